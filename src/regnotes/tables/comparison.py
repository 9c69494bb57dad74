"""The table of several models, in each format. Every name in it stays text."""

import unicodedata
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import NamedTuple, TypeAlias

from regnotes.tables.layout import escape, printable, width, wrap

File: TypeAlias = str | PathLike[str]


class Cell(NamedTuple):
    """A name or a number, and its stars."""

    text: str
    stars: str = ""


Row: TypeAlias = tuple[Cell, ...]

_LABEL = "text-align:left;padding:.1em .3em"
_NUMBER = "text-align:center;padding:.1em 1.3em;white-space:nowrap"
# Entities, since not every Markdown lets a backslash escape these.
_MARKDOWN = {ord(c): f"&#{ord(c)};" for c in "&<>~$|^@"} | {ord(c): f"\\{c}" for c in r"\`*_[]{}#"}
_LATEX = {
    **{c: f"\\{c}" for c in "&%$#_{}"},
    **{c: f"{{{c}}}" for c in "[]*-',"},  # or they would join what comes before them
    "\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}",
    "<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "`": r"\textasciigrave{}",
    '"': r"\texttt{\char34}", "−": "$-$", "²": "$^2$", "∞": r"$\infty$", "≤": r"$\le$",
    "≥": r"$\ge$", "×": r"$\times$", "ℓ": r"$\ell$", "λ": r"$\lambda$", "Λ": r"$\Lambda$",
    **{c: f"$\\{unicodedata.name(c).split()[-1].lower()}$" for c in "αβγδεζηθικμνξπρστυφχψω"},
    **{c: f"$\\{unicodedata.name(c).split()[-1].title()}$" for c in "ΓΔΘΞΠΣΦΨΩ"},
}  # fmt: skip


@dataclass(frozen=True, repr=False)
class Comparison:
    """What `compare` returns. It prints as text, and shows as a table in a notebook.

    Attributes:
        title: The caption, or "".
        header: An empty corner, then the name of each model.
        estimates: Rows of cells, each with `text` and `stars`. A row's first cell is its label.
        measures: The rows below them.
        notes: The lines below the table.
        lang: "en" or "ko".

    >>> import regnotes as rn
    >>> fit = rn.lm("child ~ parent", rn.data.load("galton"))
    >>> rn.compare([fit]).estimates[2]
    (Cell(text='parent', stars=''), Cell(text='0.646', stars='***'))
    """

    title: str
    header: tuple[str, ...]
    estimates: tuple[Row, ...]
    measures: tuple[Row, ...]
    notes: tuple[str, ...]
    lang: str

    def to_html(self, path: File | None = None) -> str:
        """The table as HTML, with its own styles.

        Args:
            path: A file to write it to as well.

        >>> import regnotes as rn
        >>> fit = rn.lm("child ~ parent", rn.data.load("galton"))
        >>> "<table" in rn.compare([fit]).to_html()
        True
        """

        def cell(tag: str, scope: str, content: Cell, align: str) -> str:
            style = f"font-weight:normal;{align}"
            stars = content.stars and (
                f'<sup style="display:inline-block;width:0;line-height:0">{content.stars}</sup>'
            )
            scope = scope and f' scope="{scope}"'
            return f'<{tag}{scope} style="{style}">{escape(content.text)}{stars}</{tag}>'

        def row(cells: Row, tag: str, scope: str) -> str:
            label = ("th", "row") if cells[0].text else ("td", "")
            others = "".join(cell(tag, scope, each, _NUMBER) for each in cells[1:])
            return f"<tr>{cell(*label, cells[0], _LABEL)}{others}</tr>"

        head, *parts = self._parts
        caption = self.title and f"<caption>{escape(self.title)}</caption>"
        lines = [
            # The classes stop a notebook from reading two dollar signs as mathematics.
            f'<div class="regnotes-summary tex2jax_ignore mathjax_ignore" lang="{self.lang}">',
            f'<table style="border-collapse:collapse;border-block:2px solid">{caption}',
            f"<thead>{row(head[0], 'th', 'col')}</thead>",
        ]
        for part in parts:
            rows = (row(cells, "td", "") for cells in part)
            lines += ['<tbody style="border-top:1px solid">', *rows, "</tbody>"]
        notes = "<br>".join(map(escape, self.notes))
        lines += ["</table>", f'<p style="font-size:smaller">{notes}</p>', "</div>"]
        text = _saved(lines, None)
        _saved(["<!doctype html>", '<meta charset="utf-8">', *lines], path)
        return text

    def to_markdown(self, path: File | None = None) -> str:
        """The table in Markdown, with pipes.

        Args:
            path: A file to write it to as well.

        >>> import regnotes as rn
        >>> fit = rn.lm("child ~ parent", rn.data.load("galton"))
        >>> table = rn.compare([fit], stars=False)
        >>> table.to_markdown().splitlines()[4]
        '| parent | 0.646 |'
        """
        head, *rows = (
            "| " + " | ".join(_markdown(cell.text + cell.stars) for cell in row) + " |"
            for part in self._parts
            for row in part
        )
        title = [f"**{_markdown(self.title).strip()}**", ""] if self.title else []
        rule = "|:--|" + ":-:|" * (len(self.header) - 1)
        notes = map(_markdown, self.notes)
        return _saved([*title, head, rule, *rows, "", "  \n".join(notes)], path)

    def to_latex(self, path: File | None = None) -> str:
        r"""A LaTeX `table`. It needs `\usepackage{booktabs}`, and `\usepackage{kotex}` for Korean.

        Args:
            path: A file to write it to as well.

        >>> import regnotes as rn
        >>> fit = rn.lm("child ~ parent", rn.data.load("galton"))
        >>> table = rn.compare([fit], stars=False)
        >>> print(table.to_latex().splitlines()[8])
        parent & 0.646 \\
        """

        def cell(content: Cell) -> str:
            return _latex(content.text) + (content.stars and rf"\rlap{{$^{{{content.stars}}}$}}")

        columns = "l" + r"c@{\hspace{1.5em}}" * (len(self.header) - 1)
        caption = [rf"\caption{{{_latex(self.title)}}}\smallskip"] if self.title else []
        lines = [r"\begin{table}[htbp]", r"\centering\small", *caption]
        lines.append(rf"\sbox0{{\begin{{tabular}}{{{columns}}}")  # so the notes can take its width
        for k, part in enumerate(self._parts):
            lines.append(r"\midrule" if k else r"\toprule")
            lines += [" & ".join(map(cell, row)) + r" \\" for row in part]
        lines += [r"\bottomrule", r"\end{tabular}}"]
        lines += [r"\begin{minipage}{\wd0}", r"\usebox0\par\smallskip\footnotesize\raggedright"]
        lines += [_latex(note) + r"\par" for note in self.notes]
        return _saved([*lines, r"\end{minipage}", r"\end{table}"], path)

    def to_docx(self, path: File) -> None:
        """Write the table to a Word file. This needs the package python-docx: the extra `word`.

        Args:
            path: The file to write.

        >>> import regnotes as rn
        >>> fit = rn.lm("child ~ parent", rn.data.load("galton"))
        >>> table = rn.compare([fit])
        >>> table.to_docx("table.docx")  # doctest: +SKIP
        """
        from regnotes.tables.word import write_docx

        write_docx(self.title, self._parts, self.notes, self.lang, path)

    def __repr__(self) -> str:
        parts = [[[printable(row[0].text), *map(_hung, row[1:])] for row in p] for p in self._parts]
        rows = [row for part in parts for row in part]
        first, *widths = (max(map(width, column)) for column in zip(*rows, strict=True))
        rule = "-" * (first + sum(widths) + len(widths))
        lines = wrap([self.title]) if self.title else []
        for part in parts:
            lines.append(rule)
            for name, *cells in part:
                padded = (" " * (w + 1 - width(c)) + c for c, w in zip(cells, widths, strict=True))
                lines.append((name + " " * (first - width(name)) + "".join(padded)).rstrip())
        return "\n".join([*lines, rule, *wrap(self.notes)])

    def _repr_html_(self) -> str:
        return self.to_html()

    @property
    def _parts(self) -> list[tuple[Row, ...]]:
        """The groups of rows that rules divide."""
        return [*filter(None, [(tuple(map(Cell, self.header)),), self.estimates, self.measures])]


def _hung(cell: Cell) -> str:
    """Stars and closing brackets hang to the right, so that the last digits are in line."""
    return printable(cell.text) + cell.stars.ljust(2 if cell.text.endswith((")", "]")) else 3)


def _markdown(text: str) -> str:
    return printable(text).translate(_MARKDOWN)


def _latex(text: str) -> str:
    return "".join(_LATEX.get(letter, letter) for letter in printable(text))


def _saved(lines: list[str], path: File | None) -> str:
    text = "\n".join(lines) + "\n"
    if path is not None:
        Path(path).write_text(text, encoding="utf-8")
    return text
