"""What a phone downloads before the reader touches anything."""

import gzip
from pathlib import Path
from urllib.parse import unquote, urlparse

from tests.paths import CHAPTERS, DOCS

LIMIT = 200_000  # bytes
# On a slow connection Chromium fetches a lazy picture from 2,500 px away, and not always at once.
NEAR_PICTURES = """Promise.all([...document.images]
    .filter((image) => image.offsetWidth && image.getBoundingClientRect().top < innerHeight + 2500)
    .map((image) => Object.assign(image, { loading: "eager" }).decode()))"""
HEADERS = 300  # bytes of each response


def test_a_first_visit_to_a_chapter_is_light(site, browser):
    sizes, loaded = {}, set()

    def serve(route):
        path = site / unquote(urlparse(route.request.url).path).lstrip("/")
        loaded.add(path := path / "index.html" if path.is_dir() else path)
        route.fulfill(path=path)

    for address in (Path(top, c.relative_to(DOCS)) for c in CHAPTERS for top in ("", "en")):
        loaded.clear()
        with browser.new_page(viewport={"width": 360, "height": 740}, is_mobile=True) as tab:
            tab.route("**/*", serve)
            tab.goto(f"http://localhost/{address.as_posix()}/", wait_until="networkidle")
            tab.evaluate(NEAR_PICTURES)
        assert len(loaded) > 5
        sizes[address] = sum(HEADERS + len(gzip.compress(p.read_bytes(), 6)) for p in loaded)
    assert {address: size for address, size in sizes.items() if size >= LIMIT} == {}
