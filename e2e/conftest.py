from pathlib import Path

import pytest

from e2e.drivers import DRIVERS
from e2e.isolation import NotIsolated, enter_namespace
from tests.conftest import home, paths  # noqa: F401 - fixtures


def pytest_addoption(parser):
    for name in DRIVERS:
        parser.addoption(f"--{name}", metavar="FOLDER", help=f"the npm prefix where {name} is installed")


@pytest.hookimpl(tryfirst=True)
def pytest_cmdline_main():
    try:
        enter_namespace()
    except NotIsolated as error:
        raise pytest.UsageError(error) from None


@pytest.fixture(params=DRIVERS)
def agent(request, home):  # noqa: F811
    prefix = request.config.getoption(request.param)
    if not prefix:
        pytest.fail(f"--{request.param} is not given: run `make test-agents`")
    modules = Path(request.config.invocation_params.dir, prefix, "node_modules")
    return DRIVERS[request.param](modules, home)
