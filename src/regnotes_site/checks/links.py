"""Whether every link leads somewhere."""

import re
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from html import unescape
from urllib.parse import SplitResult, unquote, urljoin, urlsplit

from regnotes_site.common.files import BookError, line_at, read_text, unknown
from regnotes_site.common.settings import Settings
from regnotes_site.outputs.web import Page
from regnotes_site.pages.outline import Source


@lru_cache(maxsize=500)
def anchors(page: Page) -> list[str]:
    return re.findall(r'<[^<>]* id="([^"]*)"', page.body)


@lru_cache(maxsize=500)
def _links(page: Page) -> list[tuple[str, str, SplitResult]]:
    """Each link's tag and target, and where it leads if the site is served under /root/."""
    found = re.findall(r'<(\w+)[^<>]*? (?:href|src)="([^"]*)"', page.body)
    base = f"/root/{page.source.url}"
    return [(tag, target, urlsplit(urljoin(base, unescape(target)))) for tag, target in found]


def check_links(pages: Sequence[Page], files: Collection[str]) -> Iterator[BookError]:
    """Every link reaches a page, anchor or file, and nothing is loaded from another host."""
    ids = {page.source.url: anchors(page) for page in pages}
    broken = {page.source.url for page in pages if not page.body}
    for page in [*pages, *(page.deck for page in pages if page.deck)]:
        source = page.source
        for id in {id for id in anchors(page) if anchors(page).count(id) > 1}:
            yield BookError(
                source.path, 0, f"the id {id!r} is used twice (is a cell placed twice?)"
            )
        for tag, target, url in _links(page):
            address, anchor = unquote(url.path).removeprefix("/root/"), unquote(url.fragment)
            address += "/" * (f"{address}/" in ids)
            if url.scheme or url.netloc:
                cause = "" if tag == "a" else f"{target} would be loaded from another host"
            elif address not in ids:
                cause = "" if address in files else f"dead link {target}"
            elif anchor and anchor not in ids[address] and address not in broken:
                cause = f"dead link {target}: {unknown('anchor', anchor, ids[address])}"
            else:
                cause = ""
            if cause:
                yield BookError(source.path, _line_of(target, source), cause)


def references_to_hidden(fault: BookError, settings: Settings) -> list[BookError]:
    """If the fault is a reference to a page that is left out, every such one in its file."""
    hidden = settings.hidden_names
    first = re.match("unknown page '([^']*)'", fault.cause)
    if not first or first[1] not in hidden:
        return []
    text = read_text(fault.path)
    calls = re.finditer(r"""\b(?:ref|equation)\(\s*["']([^"'#]+)""", text)
    found = {(line_at(text, call.start()), call[1]) for call in calls if call[1] in hidden}
    cause = "refers to {!r}, which exclude_docs or draft_docs leaves out"
    places = sorted({(fault.line, first[1]), *found})
    return [BookError(fault.path, line, cause.format(name)) for line, name in places]


def _line_of(target: str, source: Source) -> int:
    """Where a link was written, allowing for the index.md that the build has taken out of it."""
    path, hash, anchor = (re.escape(part) for part in unescape(target).partition("#"))
    found = re.search(rf"""[("' <]{path}(?:index[.\w]*)?{hash}{anchor}[)"'\s>]""", source.text)
    return line_at(source.text, found.start() + 1) if found else 0
