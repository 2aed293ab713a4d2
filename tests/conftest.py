import re
import sys

import pytest
from hypothesis import HealthCheck, settings

from tests.support.cli import Cli
from tests.support.programs import provide_toolchains
from tests.support.servers import private_servers
from tests.support.services import SERVICES, running_arena

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
Cli.forks = True


def pytest_sessionstart():
    """Before any worker starts, since it looks for them once."""
    if sys.platform == "linux":
        provide_toolchains()


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """One worker takes all the tests that share servers or the classroom, so that those start once."""
    for item in items:
        shares = "servers" in item.fixturenames or re.search(r"\[(stack|postgres|rabbitmq)\b", item.name)
        own = "classroom" if "classroom" in item.fixturenames else item.path.stem
        item.add_marker(pytest.mark.xdist_group("servers" if shares else own))


@pytest.fixture(scope="session")
def servers(tmp_path_factory):
    with private_servers(tmp_path_factory.mktemp("servers")) as running:
        yield running


@pytest.fixture(scope="session")
def arena(servers, tmp_path_factory):
    """The services as the stack runs them, over real servers."""
    with running_arena(servers.fresh(), tmp_path_factory.mktemp("arena"), [*SERVICES, "worker"]) as running:
        yield running


@pytest.fixture
def cli(tmp_path):
    """The command, embedded, in an empty folder."""
    with Cli(tmp_path) as command:
        yield command
