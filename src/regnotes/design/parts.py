"""Some rows or some terms of a design, cut from its matrix with nothing learned anew."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from regnotes.arrays import Positions, take_rows
from regnotes.design.record import Design


def with_rows(design: Design, rows: Positions) -> Design:
    """These rows of the matrix, in any order and any number of times."""
    cluster = design.cluster
    return replace(
        design,
        x=take_rows(design.x, rows),
        y=design.y[rows],
        weights=None if design.weights is None else design.weights[rows],
        offset=None if design.offset is None else design.offset[rows],
        cluster=None if cluster is None else np.unique(cluster[rows], return_inverse=True)[1],
        rows=design.rows.take(rows),
        used=design.positions[rows],
    )


def with_counts(design: Design, rows: Positions, counts: Positions) -> Design:
    """These cells of a frequency table, with other counts."""
    return replace(with_rows(design, rows), weights=counts.astype(np.float64))


def columns_of(design: Design, terms: Collection[str]) -> list[int]:
    """The intercept's column, if there is one, and those of these terms."""
    return ([0] if design.intercept else []) + [j for term in terms for j in design.terms[term]]


def with_terms(design: Design, terms: Collection[str]) -> Design:
    """These terms of a fit to arrays, in which each term is one variable."""
    columns, encoding = columns_of(design, terms), design.encoding
    names = tuple(design.names[j] for j in columns)
    places = {term: tuple(map(columns.index, design.terms[term])) for term in terms}
    if encoding is not None:
        kept = [encoding.products[design.terms[term][0]][0][0] for term in terms]
        products = (encoding.products[j] for j in columns)
        encoding = replace(
            encoding,
            variables=tuple(encoding.variables[i] for i in kept),
            levels=tuple(encoding.levels[i] for i in kept),
            products=tuple(tuple((kept.index(i), k) for i, k in each) for each in products),
            names=names,
            terms=places,
        )
    return replace(design, x=design.x[:, columns], names=names, terms=places, encoding=encoding)


class Hierarchy:
    """Which terms of a design lie within which, as `a` and `b` lie within `a:b`."""

    def __init__(self, design: Design) -> None:
        encoding, self._design = design.encoding, design
        self.variables = {
            term: frozenset(i for i, _ in encoding.products[j]) if encoding else frozenset([j])
            for term, (j, *_) in design.terms.items()
        }
        self.factors = {i for i, levels in enumerate(encoding.levels if encoding else ()) if levels}
        self.within = {
            term: {other for other, theirs in self.variables.items() if theirs < own}
            for term, own in self.variables.items()
        }

    def keeps_columns(self, terms: Collection[str]) -> bool:
        """Whether a model of these terms alone is sure to code them as the design does.

        A factor's coding depends on the terms beside it, and so do the cells that are left out.
        """
        if not self.factors:
            return True
        if not self._design.intercept and len(self.factors) > 1:
            return False
        if self._design.left_out and sum(len(each) > 1 for each in self.variables.values()) > 1:
            return False
        present = {self.variables[term] for term in terms}
        everything = {*self.variables.values()}
        for own in (each for each in present if len(each) > 1 and each & self.factors):
            if any(other < own for other in everything - present):
                return False
            # Where the rest of a term is absent, R's coding looks for it within other terms.
            absent = [own - {i} for i in own & self.factors if own - {i} not in present]
            if any(rest < other for rest in absent for other in everything - present):
                return False
            if not self._design.intercept and not all(map(present.__contains__, self._alone)):
                return False
        return True

    @property
    def _alone(self) -> list[frozenset[int]]:
        return [frozenset([i]) for i in self.factors]
