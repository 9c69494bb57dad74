"""Runs a reader's cell, in the browser."""

import ast
import json
import linecache
import sys
import traceback
import warnings

import numpy as np

from . import int64

FILE = "cell"
LONGEST_ERROR = 5000  # characters


def run(code: str, inputs: str) -> str:
    """The traceback, if it fails: that is kept apart, lest long output hide it."""
    names = {
        name: int64.widen(np.array(value)) if isinstance(value, list) else value
        for name, value in json.loads(inputs).items()
    }
    linecache.cache[FILE] = (len(code), None, code.splitlines(True), FILE)
    shown = set()
    sys.displayhook = show

    def warn_at_the_cell(message: Warning | str, category: type[Warning], *_: object) -> None:
        line = next(
            n for frame, n in traceback.walk_stack(None) if frame.f_code.co_filename == FILE
        )
        text = warnings.formatwarning(message, category, FILE, line)
        if text not in shown:
            shown.add(text)
            sys.stderr.write(text)

    try:
        tree = ast.fix_missing_locations(int64.Rewriter().visit(ast.parse(code, FILE)))
        # As in a notebook, the value of a closing expression is shown.
        last = [tree.body.pop()] if tree.body and isinstance(tree.body[-1], ast.Expr) else []
        programs = [compile(tree, FILE, "exec")]
        programs += [compile(ast.Interactive(last), FILE, "single")] if last else []
        scope = {"__name__": "__main__", "np": np, **int64.HELPERS, **names}
        with warnings.catch_warnings(action="always"):
            warnings.showwarning = warn_at_the_cell  # type: ignore[assignment]
            for program in programs:
                exec(program, scope)
    except BaseException as error:
        if isinstance(error, NameError):
            error.add_note(f"This cell is given: {', '.join(['np', *names])}")
        report = traceback.TracebackException.from_exception(error)
        ours = (__file__, int64.__file__, ast.__file__)
        report.stack[:] = [frame for frame in report.stack if frame.filename not in ours]
        return "".join(report.format())[-LONGEST_ERROR:].rstrip()
    finally:
        sys.stdout.flush()
    return ""


def show(value: object) -> None:
    """A bare `x.mean()` reads 12.5, not np.float64(12.5)."""
    if value is not None:
        print(value if isinstance(value, np.number | np.bool) else repr(value))
