"""Drawing variants of a problem from its generator, the same ones for the same seed."""

import contextlib
import hashlib
import inspect
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from itertools import islice
from typing import Any

import numpy as np

from regnotes.errors import RegnotesError
from regnotes_site.examples.values import plain
from regnotes_site.problems import Answer, Choice, Unsuitable, Variant

ON_THE_SITE = 20  # variants of each problem
MOST_TRIES = 3000  # for one variant

Generator = Callable[[np.random.Generator], Mapping[str, Any]]


def generators(namespace: Mapping[str, Any]) -> dict[str, Generator]:
    """The public functions that a problems.py defines, by their problem's id."""
    return {
        name.replace("_", "-"): value
        for name, value in namespace.items()
        if inspect.isfunction(value)
        and value.__module__ == namespace["__name__"]
        and not name.startswith("_")
    }


def answers(variant: Variant) -> tuple[str, ...]:
    """The answers as a student writes them. Variants count as one if these are the same."""
    return tuple(str(value) for value in variant.values() if isinstance(value, Answer | Choice))


def draw(generator: Generator, seed: str, used: set[tuple[str, ...]]) -> Iterator[Variant]:
    """Variants whose answers are not in `used`, to which they are added."""
    rng = np.random.default_rng(int.from_bytes(hashlib.sha256(seed.encode()).digest()))
    while True:
        causes: Counter[str] = Counter()
        for _ in range(MOST_TRIES):
            try:
                with np.errstate(all="raise", under="ignore"):
                    variant = _quotable(generator(rng))
            except (Unsuitable, ArithmeticError, np.linalg.LinAlgError, RegnotesError) as error:
                causes[str(error)] += 1
                continue
            if answers(variant) not in used:
                break
            causes["its answers are those of an earlier variant"] += 1
        else:
            name, cause = generator.__name__, causes.most_common()[0][0]
            raise ValueError(f"{name}() gave no usable draw in {MOST_TRIES:,}; mostly {cause}")
        used.add(answers(variant))
        yield variant


def site_variants(name: str, generator: Generator) -> list[Variant]:
    return list(islice(draw(generator, f"site/{name}", set()), ON_THE_SITE))


def _quotable(variables: Mapping[str, Any]) -> Variant:
    if not isinstance(variables, Mapping):
        raise TypeError("a generator ends with `return locals()`; start a helper's name with _")
    variant: Variant = {}
    for name, value in variables.items():
        with contextlib.suppress(TypeError):
            variant[name] = value if isinstance(value, Answer | Choice) else plain(value)
    if not answers(variant):
        raise ValueError("a generator needs a variable that holds an Answer or a Choice")
    return variant
