"""Saving a matplotlib figure as SVG, and seeing that the Korean one has Korean labels."""

import io
import logging
import re
import warnings
from functools import cache

import matplotlib
import matplotlib.pyplot as plt
from matplotlib import font_manager
from matplotlib.figure import Figure
from matplotlib.text import Text

from regnotes_site.common import vendor
from regnotes_site.common.paths import STYLE
from regnotes_site.examples.cells import Result
from regnotes_site.examples.labels import Translator
from regnotes_site.examples.relabel import relabel

FINE_DIGITS = re.compile(rb"(?<=\.\d\d)\d+")
PHONE_WIDTH = 328  # CSS pixels of text on a 360 px screen
TICK = r"\mathdefault"  # in a number that matplotlib has set as mathematics
SMALLEST_TEXT = 9  # CSS pixels


class _LogAsWarning(logging.Handler):
    """In a label with mathematics, matplotlib only logs a missing glyph."""

    def emit(self, record: logging.LogRecord) -> None:
        warnings.warn(record.getMessage(), stacklevel=1)


@cache
def use_book_style() -> None:
    matplotlib.use("svg")
    for weight in ("Regular", "Bold"):
        font_manager.fontManager.addfont(vendor.font_file(weight))
    plt.style.use(STYLE)
    logging.getLogger("matplotlib.mathtext").addHandler(_LogAsWarning(logging.WARNING))


def warm_up() -> None:
    """Load the fonts, the SVG writer and the parser of mathematics by drawing once."""
    use_book_style()
    figure = Figure()
    figure.subplots().set_title(r"$\hat\beta_1 = \sum x_i$ 가")
    _svg(figure)


def keep_english(figure: Figure, result: Result, translator: Translator) -> None:
    width, height = figure.get_size_inches()
    result.figure_size, result.figure = (round(72 * width), round(72 * height)), _svg(figure)
    texts = _texts(figure)
    _check_legible(figure, texts)
    for label in _labels(texts):
        try:
            result.labels.append((label, translator.required(label)))
        except LookupError:  # no fault yet: the package may word it in Korean by itself
            result.labels.append((label, ""))


def keep_korean(figure: Figure, result: Result, english: Result, translator: Translator) -> None:
    """Give it the labels that the English figure's call for, where its code has not."""
    result.figure_size, result.figure = english.figure_size, english.figure
    labels, wanted = _labels(_texts(figure)), dict(english.labels)
    if len(labels) == len(english.labels):  # one that was joined from parts is known by its place
        for label, (_, korean) in zip(labels, english.labels, strict=True):
            if korean and label not in wanted.values():
                wanted.setdefault(label, korean)
    wanted |= {label: translator.required(label) for label in labels if wanted.get(label) == ""}
    result.renamed = {label: wanted[label] for label in labels if wanted.get(label, label) != label}
    if result.renamed or labels != [label for label, _ in english.labels]:
        relabel(figure, result.renamed)
        result.figure = _svg(figure)


def _texts(figure: Figure) -> list[Text]:
    for axes in figure.axes:  # an axis writes its tick labels only when asked
        axes.get_xticklabels()
        axes.get_yticklabels()
    return [text for text in figure.findobj(Text) if text.get_visible() and text.get_text()]


def _labels(texts: list[Text]) -> list[str]:
    """The texts that are not mere numbers, each once."""
    labels = dict.fromkeys(text.get_text() for text in texts)
    return [label for label in labels if re.search("[A-Za-z가-힣]", label) and TICK not in label]


def _check_legible(figure: Figure, texts: list[Text]) -> None:
    scale = PHONE_WIDTH / (72 * figure.get_figwidth())
    for text in texts:
        if (pixels := float(text.get_fontsize()) * scale) < SMALLEST_TEXT:
            raise ValueError(
                f"{text.get_text()!r} would be {pixels:.1f} px high on a phone, under "
                f"{SMALLEST_TEXT}: make the figure narrower or the text larger"
            )


def _svg(figure: Figure) -> bytes:
    # Left to itself, savefig would lay the figure out by drawing all of it an extra time.
    if engine := figure.get_layout_engine():
        figure.set_dpi(72)  # as in any SVG
        engine.execute(figure)
        with plt.rc_context({"figure.constrained_layout.use": False, "figure.autolayout": False}):
            figure.set_layout_engine(None)
    file = io.BytesIO()
    figure.savefig(file, format="svg", metadata={"Date": None, "Creator": None})
    # A hundredth of a point is finer than any screen, and more digits are a quarter of the file.
    return re.sub(rb' [xyd]="[^"]*"', lambda at: FINE_DIGITS.sub(b"", at[0]), file.getvalue())
