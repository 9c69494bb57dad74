import pytest

from tests.math.printed import Equation, equations, pages


@pytest.fixture
def eq(request):
    """The equation that the test's module and function are named after."""
    printed = equations(pages().get(request.path.stem, []))
    name = request.node.originalname
    if name not in printed:
        pytest.fail(f"No equation on the page of {request.path.name} is named like {name}.")
    return Equation(printed[name])


@pytest.hookimpl(wrapper=True)
def pytest_pyfunc_call(pyfuncitem):
    result = yield
    equation = pyfuncitem.funcargs.get("eq")
    if isinstance(equation, Equation):
        equation.finish()
    return result
