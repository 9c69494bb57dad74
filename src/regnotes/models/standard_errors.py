"""The choice of standard errors that `lm`, `glm`, `multinom` and `polr` offer."""

from dataclasses import dataclass

import numpy as np

from regnotes.arrays import Array
from regnotes.design.record import Design
from regnotes.errors import RegnotesError, check_choice, check_whole
from regnotes.messages import say
from regnotes.solvers.covariance import clustered_meat, independent_meat, serial_meat
from regnotes.tables.results import Remark

KINDS = ("classical", "HC0", "HC1", "HC2", "HC3")
WITHOUT_LEVERAGE = KINDS[:3]


@dataclass(frozen=True)
class StandardErrors:
    """One of `KINDS`, or "NW" with a lag; `clustered` goes with "HC0" or "HC1"."""

    kind: str = "classical"
    lag: int = 0
    clustered: bool = False

    @property
    def robust(self) -> bool:
        """Whether they come from a sandwich."""
        return self.kind != "classical"

    def meat(self, design: Design, z: Array, scores: Array, hat: Array | None) -> Array:
        """The middle of the sandwich. Only "HC2" and "HC3" need the leverages `hat`."""
        factor = self.factor(design, z.shape[1])
        if self.clustered and design.cluster is not None:
            return factor * clustered_meat(z, scores, design.cluster)
        if self.kind == "NW":
            return serial_meat(z, scores, self.lag)
        if hat is None:
            return factor * independent_meat(z, scores)
        if hat.max() == 1:
            row = design.index[int(hat.argmax())]
            raise RegnotesError(say("model.full_leverage", kind=self.kind, row=row))
        return independent_meat(z, scores / (np.sqrt(1 - hat) if self.kind == "HC2" else 1 - hat))

    def factor(self, design: Design, coefficients: int) -> float:
        """The small-sample correction of the meat. Too few rows or clusters are refused."""
        n, count = len(design.y), clusters(design)
        if n <= coefficients:
            raise RegnotesError(say("model.robust_rows", kind=self.kind))
        if not self.clustered:
            return n / (n - coefficients) if self.kind == "HC1" else 1
        if count < 2:
            raise RegnotesError(say("model.one_cluster"))
        return count / (count - 1) * ((n - 1) / (n - coefficients) if self.kind == "HC1" else 1)

    def df(self, design: Design) -> int:
        """The degrees of freedom of a t test."""
        return clusters(design) - 1 if self.clustered else len(design.y) - len(design.names)

    def describe(self, design: Design) -> str:
        """A line for a summary or a table."""
        key, fields = self.remark(design)
        return say(key, **fields)

    def remark(self, design: Design) -> Remark:
        """The same line, to be worded when it is printed."""
        if self.clustered:
            return "model.se_clustered", {"count": clusters(design)}
        if self.kind == "NW":
            return "model.se_newey_west", {"lag": self.lag}
        return "model.se_robust" if self.robust else "model.se_classical", {"kind": self.kind}


CLASSICAL = StandardErrors()


def clusters(design: Design) -> int:
    """How many clusters the rows used fall into; 0 if there are none."""
    return 0 if design.cluster is None else int(design.cluster.max()) + 1


def choose_errors(
    design: Design, vcov: str | None, lag: int | None, clustered_as: str
) -> StandardErrors:
    """Check the arguments of a fit. With clusters, `vcov` is `clustered_as` unless it is given."""
    if vcov is None and lag is None and design.cluster is None:
        return CLASSICAL
    check_choice("vcov", vcov, (None, *KINDS, "NW"))
    if (vcov == "NW") != (lag is not None):
        raise RegnotesError(say("model.lag", suggested=int(4 * (len(design.y) / 100) ** (2 / 9))))
    if lag is not None:
        check_whole("lag", lag, 0, len(design.y) - 1)
    if design.cluster is None:
        return StandardErrors(vcov or "classical", lag or 0)
    if vcov not in (None, "HC0", "HC1"):
        raise RegnotesError(say("model.cluster_kind", kind=vcov))
    return StandardErrors(vcov or clustered_as, clustered=True)
