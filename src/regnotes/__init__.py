"""Linear and logistic regression, in the vocabulary of R.

The book's API reference lists where it differs from R.

>>> import regnotes as rn
>>> fit = rn.lm("child ~ parent", rn.data.load("galton"))
>>> print(fit.coef["parent"].round(2))
0.65
"""

import gc
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from regnotes import data as data
    from regnotes import plots as plots
    from regnotes.analysis.anova import anova as anova
    from regnotes.analysis.anova import anova_table as anova_table
    from regnotes.analysis.anova import drop1 as drop1
    from regnotes.analysis.autocorrelation import durbin_watson as durbin_watson
    from regnotes.analysis.best_subsets import subsets as subsets
    from regnotes.analysis.bootstrapping import Bootstrap as Bootstrap
    from regnotes.analysis.bootstrapping import bootstrap as bootstrap
    from regnotes.analysis.box_cox import BoxCox as BoxCox
    from regnotes.analysis.box_cox import boxcox as boxcox
    from regnotes.analysis.classification import auc as auc
    from regnotes.analysis.classification import calibration as calibration
    from regnotes.analysis.classification import classification_metrics as classification_metrics
    from regnotes.analysis.classification import confusion_matrix as confusion_matrix
    from regnotes.analysis.classification import log_loss as log_loss
    from regnotes.analysis.classification import roc as roc
    from regnotes.analysis.compare import compare as compare
    from regnotes.analysis.cross_validation import CrossValidation as CrossValidation
    from regnotes.analysis.cross_validation import cv as cv
    from regnotes.analysis.density import ConditionalDensity as ConditionalDensity
    from regnotes.analysis.density import conditional_density as conditional_density
    from regnotes.analysis.effects import effects as effects
    from regnotes.analysis.goodness_of_fit import hosmer_lemeshow as hosmer_lemeshow
    from regnotes.analysis.heteroscedasticity import breusch_pagan as breusch_pagan
    from regnotes.analysis.hypothesis import linear_hypothesis as linear_hypothesis
    from regnotes.analysis.pairwise import tukey as tukey
    from regnotes.analysis.proportional_odds import brant as brant
    from regnotes.analysis.stepwise import step as step
    from regnotes.design import Design as Design
    from regnotes.errors import ConvergenceError as ConvergenceError
    from regnotes.errors import DependentColumnsError as DependentColumnsError
    from regnotes.errors import RegnotesError as RegnotesError
    from regnotes.errors import SeparationError as SeparationError
    from regnotes.errors import TooFewRowsError as TooFewRowsError
    from regnotes.language import set_language as set_language
    from regnotes.models.discriminant import DiscriminantFit as DiscriminantFit
    from regnotes.models.discriminant import lda as lda
    from regnotes.models.firth import FirthFit as FirthFit
    from regnotes.models.fit import Fit as Fit
    from regnotes.models.glm import glm as glm
    from regnotes.models.glm_fit import BinomialFit as BinomialFit
    from regnotes.models.glm_fit import GLMFit as GLMFit
    from regnotes.models.gls import GLSFit as GLSFit
    from regnotes.models.gls import gls as gls
    from regnotes.models.linear import LinearFit as LinearFit
    from regnotes.models.linear import lm as lm
    from regnotes.models.multinom import MultinomialFit as MultinomialFit
    from regnotes.models.multinom import multinom as multinom
    from regnotes.models.overdispersion import NegativeBinomialFit as NegativeBinomialFit
    from regnotes.models.overdispersion import QuasiFit as QuasiFit
    from regnotes.models.pcr import PCRFit as PCRFit
    from regnotes.models.pcr import pcr as pcr
    from regnotes.models.penalised import PenalisedFit as PenalisedFit
    from regnotes.models.penalised import lasso as lasso
    from regnotes.models.penalised import ridge as ridge
    from regnotes.models.polr import OrdinalFit as OrdinalFit
    from regnotes.models.polr import polr as polr
    from regnotes.models.quantile import QuantileFit as QuantileFit
    from regnotes.models.quantile import rq as rq
    from regnotes.models.refits import Refits as Refits
    from regnotes.models.robust import RobustFit as RobustFit
    from regnotes.models.robust import rlm as rlm
    from regnotes.plots.density_plot import cdplot as cdplot
    from regnotes.tables.comparison import Comparison as Comparison
    from regnotes.tables.summary import Summary as Summary

# A module is imported when one of its names is first used, so a script loads only what it needs.
_NAMES = {
    "analysis.anova": "anova anova_table drop1",
    "analysis.autocorrelation": "durbin_watson",
    "analysis.best_subsets": "subsets",
    "analysis.bootstrapping": "Bootstrap bootstrap",
    "analysis.box_cox": "BoxCox boxcox",
    "analysis.classification": "auc calibration classification_metrics confusion_matrix "
    "log_loss roc",
    "analysis.compare": "compare",
    "analysis.cross_validation": "CrossValidation cv",
    "analysis.density": "ConditionalDensity conditional_density",
    "analysis.effects": "effects",
    "analysis.goodness_of_fit": "hosmer_lemeshow",
    "analysis.heteroscedasticity": "breusch_pagan",
    "analysis.hypothesis": "linear_hypothesis",
    "analysis.pairwise": "tukey",
    "analysis.proportional_odds": "brant",
    "analysis.stepwise": "step",
    "design": "Design",
    "errors": "ConvergenceError DependentColumnsError RegnotesError SeparationError "
    "TooFewRowsError",
    "language": "set_language",
    "models.discriminant": "DiscriminantFit lda",
    "models.firth": "FirthFit",
    "models.fit": "Fit",
    "models.glm": "glm",
    "models.glm_fit": "BinomialFit GLMFit",
    "models.gls": "GLSFit gls",
    "models.linear": "LinearFit lm",
    "models.multinom": "MultinomialFit multinom",
    "models.overdispersion": "NegativeBinomialFit QuasiFit",
    "models.pcr": "PCRFit pcr",
    "models.penalised": "PenalisedFit lasso ridge",
    "models.polr": "OrdinalFit polr",
    "models.quantile": "QuantileFit rq",
    "models.refits": "Refits",
    "models.robust": "RobustFit rlm",
    "plots.density_plot": "cdplot",
    "tables.comparison": "Comparison",
    "tables.summary": "Summary",
}
_HOMES = {name: module for module, names in _NAMES.items() for name in names.split()}
_MODULES = ("data", "plots")


def _load(module: str) -> ModuleType:
    return import_module(f"regnotes.{module}")


def _load_essentials() -> None:
    """Import pandas, SciPy and what every fit needs, without the garbage collector's passes."""
    pause = gc.isenabled() and not gc.get_freeze_count()  # leave a program's own settings alone
    if pause:
        gc.disable()
    try:
        _load("models.fit")
    finally:
        if pause:
            gc.freeze()  # this pair counts all objects as old, or the passes would only be put off
            gc.unfreeze()
            gc.enable()


_load_essentials()

if not TYPE_CHECKING:  # or a type checker would accept any name
    __all__ = sorted([*_HOMES, *_MODULES])

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise _load("slips").no_such_name(name)
        globals()[name] = _load(name) if name in _MODULES else getattr(_load(_HOMES[name]), name)
        return globals()[name]

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
