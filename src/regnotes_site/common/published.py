"""Which of the files in docs/ may reach the site."""

import os
import posixpath
from collections.abc import Callable
from pathlib import Path
from unicodedata import normalize

from regnotes_site.common.files import NOTEBOOK_NAMES, PAGE_NAMES, page_files


def published(
    docs: Path, names: list[str], excluded: Callable[[str], bool]
) -> tuple[frozenset[Path], list[str]]:
    """The files that may, and the folders of the pages that may not.

    A page that is excluded in one language is hidden in both, with the files that belong to it.
    """
    real = docs.resolve()

    def with_target(name: str) -> set[str]:
        """A link is hidden with the file that it leads to."""
        target = Path(os.path.realpath(docs / name))
        return (
            {name, target.relative_to(real).as_posix()} if target.is_relative_to(real) else {name}
        )

    places = {name: with_target(name) for name in names}

    def hidden_by_name(name: str) -> bool:
        spellings = {normalize(form, place) for place in places[name] for form in ("NFC", "NFD")}
        return any(map(excluded, places[name] | spellings))

    shown = {name for name in names if not hidden_by_name(name)}
    pages = [name for name in names if posixpath.basename(name) in PAGE_NAMES + NOTEBOOK_NAMES]
    pages = [name for name in pages if docs / name in page_files((docs / name).parent).values()]
    folders = {posixpath.dirname(name) for name in pages}
    hidden = {posixpath.dirname(name) for name in pages if name not in shown}

    def page_of(name: str) -> str:
        folder = posixpath.dirname(name)
        return folder if folder in folders or not folder else page_of(folder)

    files = [name for name in shown if hidden.isdisjoint(map(page_of, places[name]))]
    return frozenset(docs / name for name in files), sorted(hidden)
