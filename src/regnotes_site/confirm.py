"""`python -m regnotes_site.confirm [folder ...]` records that a page's two languages agree.

It confirms the page in each folder that is named, or of each file, or else every page in docs/.
"""

import os
import sys
from pathlib import Path

from regnotes_site.checks.translations import RECORD, VARIABLE, passages, record_text
from regnotes_site.common.cache import Cache
from regnotes_site.common.files import LANGUAGES, BookError, page_files, read_text
from regnotes_site.examples.runner import run_examples
from regnotes_site.pages.outline import find_folders, read_source


def confirm(folder: Path) -> None:
    page = page_files(folder)["en"]
    if page.suffix == ".ipynb":
        return  # a notebook has no passages
    if not page.exists():
        cause = "no index.en.md here: name a page's folder, as in docs/lines, or run beside docs/"
        raise BookError(folder, 0, cause)
    # The home page's folder is the outermost one that holds a page.
    docs = [f for f in (folder, *folder.parents) if page_files(f)["en"].exists()][-1]
    name = folder.relative_to(docs).as_posix()
    sources = [read_source(docs, name, lang, 0, {*folder.iterdir()}) for lang in LANGUAGES]
    example, values = folder / "example.py", {}
    if example.exists() and VARIABLE in read_text(example):
        cache = Cache(docs.parent / ".cache" / "regnotes")
        run = run_examples([example], docs, cache)[example]
        if run.error:
            raise run.error
        values = run.values
    text, record = record_text(passages(sources, example, values)), folder / RECORD
    if not record.exists() or read_text(record) != text:
        print("Confirmed", folder.name)
        record.write_text(text, encoding="utf-8", newline="\n")


def main(folders: list[str]) -> None:
    for folder in folders or [f"docs/{name}" for name in find_folders(Path("docs"))] or ["docs"]:
        path = Path(os.path.abspath(folder))  # noqa: PTH100 (a link has to stay a link)
        confirm(path.parent if path.is_file() else path)


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except BookError as error:
        sys.exit(str(error))
