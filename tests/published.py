"""The addresses and anchors that readers may have linked to. `make anchors` adds the new ones."""

import re

from tests.paths import ROOT

LIST = ROOT / "tests" / "published.txt"


def listed():
    return set(LIST.read_text(encoding="utf-8").split())


def addresses(root):
    """Every page, anchor and download below one language's root."""
    found = set()
    for page in root.rglob("index.html"):
        url = "/" + page.relative_to(root).as_posix().removesuffix("index.html")
        if not url.startswith("/en/"):
            [article] = re.findall("(?s)<article.*</article>", page.read_text(encoding="utf-8"))
            found |= {url, *(f"{url}#{id}" for id in re.findall(r' id="([^_"][^"]*)"', article))}
            found |= {url + name for name in re.findall(r'href="([\w.-]+)" download', article)}
            found |= {url + deck.name for deck in page.parent.glob("slides.html")}
    return {address for address in found if not address.endswith(".pdf")}


if __name__ == "__main__":
    LIST.write_text("\n".join(sorted(listed() | addresses(ROOT / "site"))) + "\n", encoding="utf-8")
