"""Choosing the language of errors, summaries, tables and plots."""

from contextlib import AbstractContextManager

from regnotes import messages
from regnotes.errors import check_choice


def set_language(lang: str) -> None:
    """Write errors, summaries, tables and plots in English or in Korean from now on.

    The environment variable `REGNOTES_LANG` does the same at the start. A function's own `lang=`
    overrides both. The names that code uses, such as the column `pvalue`, never change:
    only the printed heading does, also after `.round()`. `.columns` lists the names.

    Args:
        lang: "en" or "ko".

    >>> import regnotes as rn
    >>> fit = rn.lm("child ~ parent", rn.data.load("galton"))
    >>> rn.set_language("ko")
    >>> fit.summary().header[0]
    '선형회귀: child ~ parent'
    >>> rn.set_language("en")
    >>> fit.summary().header[0]
    'Linear regression: child ~ parent'
    """
    check_choice("lang", lang, messages.LANGUAGES)
    messages.set_default(lang)


def in_language(lang: str | None) -> AbstractContextManager[None]:
    """A context for a function's `lang=`, where None means the language in force."""
    if lang is not None:
        check_choice("lang", lang, messages.LANGUAGES)
    return messages.using(lang or messages.language())
