import ast
import inspect
import subprocess
import sys

import pytest

import regnotes as rn


def test_a_type_checker_sees_the_names_that_a_program_does():
    tree = ast.parse(inspect.getsource(rn))
    imports = (node for node in ast.walk(tree) if isinstance(node, ast.ImportFrom))
    typed = {alias.asname: node.module for node in imports for alias in node.names if alias.asname}
    assert sorted(typed) == rn.__all__ and set(typed) <= set(dir(rn))
    for name, module in typed.items():
        assert getattr(rn, name) is getattr(sys.modules[module], name)


@pytest.mark.parametrize("setting", ["enable", "disable", "freeze"])
def test_a_fit_loads_no_other_model_and_leaves_the_collector_as_it_was(setting):
    code = f"""if True:
        import gc, sys
        gc.{setting}()
        before = gc.isenabled(), gc.get_freeze_count() > 0
        import regnotes as rn
        rn.lm("y ~ x", dict(x=[0, 1, 2], y=[1, 4, 4])).summary()
        assert before == (gc.isenabled(), gc.get_freeze_count() > 0)
        unused = {{"regnotes.models.glm", "regnotes.solvers.newton", "lark"}}
        assert unused.isdisjoint(sys.modules)"""
    subprocess.run([sys.executable, "-c", code], check=True)
