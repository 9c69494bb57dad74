"""Finding TeX in a page, and setting it with MathJax at build time."""

import io
import json
import os
import re
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from html import unescape
from pathlib import Path
from typing import Any, NamedTuple

from regnotes_site.common import vendor
from regnotes_site.common.cache import Cache, digest, digest_files

# Pandoc's rule: no space just inside either dollar and no digit after the second. Nor does a
# price open a formula that would close on the first dollar of a real one, as in "$5 ($x$)".
INLINE = (
    r"\$(?!\d[^$]*\$[A-Za-z\\])"
    r"(?P<inline>(?![\s$])(?:[^$\\\n`]|\\.|\n(?!\s*\n))+?(?<!\s))\$(?!\d)"
)
DISPLAY = r"\$\$(?P<display>(?:[^$\n]|\n(?!\s*\n))+)\$\$"
LABEL = re.compile(r"\\label\{([^}]*)\}")
COMMON_FONTS = [f"assets/math/mjx-tex-{name}.woff2" for name in ("n", "b", "lo", "so", "s3", "s4")]
WORTH_A_PROCESS = 1500  # formulas, for what it takes to start MathJax
SCRIPT = vendor.PINS / "typeset.mjs"


class Formula(NamedTuple):
    tex: str
    display: bool


@dataclass(eq=False)
class Typeset:
    html: dict[Formula, str] = field(default_factory=dict)
    errors: dict[Formula, str] = field(default_factory=dict)
    css_rules: dict[str, None] = field(default_factory=dict)  # an ordered set
    characters: set[str] = field(default_factory=set)


def plain_formulas(text: str) -> list[Formula]:
    """A quick guess at the formulas that a page will print just as they are written."""
    return [
        Formula(LABEL.sub("", found["display"] or found["inline"]).strip(), bool(found["display"]))
        for found in re.finditer(f"{DISPLAY}|{INLINE}", text)
        if "<<" not in found[0]
    ]


def typeset(formulas: Iterable[Formula], cache: Cache) -> Typeset:
    """Set the formulas, starting MathJax only for those that no earlier build has set."""
    key = digest_files([Path(__file__), *vendor.PINS.iterdir()])
    done: Typeset = cache.get("formulas", key) or Typeset()
    new = [f for f in dict.fromkeys(formulas) if f not in done.html and f not in done.errors]
    if new:
        shares = min(os.cpu_count() or 1, 1 + len(new) // WORTH_A_PROCESS)
        batches = [new[start::shares] for start in range(shares)]
        with ThreadPoolExecutor(shares) as pool:
            replies = list(pool.map(_mathjax, batches))
        for batch, reply in zip(batches, replies, strict=True):
            for formula, result in zip(batch, reply["formulas"], strict=True):
                if error := result.get("error") or _silent_fault(formula.tex):
                    done.errors[formula] = error
                else:
                    done.html[formula] = result["html"]
        css = "\n".join(reply["css"] for reply in replies)
        rules = (re.sub(r"\s*\n\s*", "", rule) for rule in re.split(r"(?<=\})\n", css))
        done.css_rules |= dict.fromkeys(rules)
        escapes = re.findall(r"\\([0-9A-Fa-f]{2,5})", css)
        done.characters |= {*unescape("".join(done.html.values())), *css}
        done.characters |= {chr(int(code, 16)) for code in escapes}
        cache.put("formulas", key, done)
    return done


def _mathjax(formulas: list[Formula]) -> Any:
    # Deno resolves imports from the script's folder, so the script goes to the libraries.
    script = SCRIPT.read_text(encoding="utf-8")
    return json.loads(vendor.deno(vendor.installed(), "eval", script, stdin=json.dumps(formulas)))


def for_paper(html: str) -> str:
    """Without the copy of each formula that only a screen reader uses."""
    return re.sub("<mjx-assistive-mml.*?</mjx-assistive-mml>", "", html)


def math_files(done: Typeset, cache: Cache) -> dict[str, bytes]:
    """The style sheet, and the fonts that most pages load, cut down to the book's characters."""
    characters = "".join(sorted(done.characters))
    key = digest(characters, COMMON_FONTS, vendor.installed().name)
    if not (fonts := cache.get("fonts", key)):
        cache.put("fonts", key, fonts := {name: _subset(name, characters) for name in COMMON_FONTS})
    return {"assets/math.css": "\n".join(done.css_rules).encode(), **fonts}


def _subset(name: str, characters: str) -> bytes:
    from fontTools import subset, ttLib  # slow to import, and seldom needed

    font = ttLib.TTFont(str(vendor.math_fonts()[name]), recalcTimestamp=False)
    # WOFF2 compresses plain outlines better than it does subroutines.
    options = subset.Options(drop_tables=["FFTM", "ltag"], desubroutinize=True, hinting=False)
    subsetter = subset.Subsetter(options)
    subsetter.populate(text=characters)
    subsetter.subset(font)
    font.save(file := io.BytesIO())
    return file.getvalue()


def _silent_fault(tex: str) -> str:
    """What MathJax would set without complaint, though it is wrong."""
    if command := re.search(r"\\(eqref|ref|tag|label)\b", tex):
        return (
            f"{command[0]} cannot stand here: number a display with one \\label{{eq-name}}, "
            'and refer to it with << ref("#eq-name") >>'
        )
    if re.search(r"(?<!\\)%", tex):
        return r"% would hide the rest of the line; write \%"
    braces = re.sub(r"\\.", "", tex)
    return "unbalanced braces" if braces.count("{") != braces.count("}") else ""
