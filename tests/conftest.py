import os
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
# Or each forked command would compile again whatever it imports.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
sys.dont_write_bytecode = False


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """One worker takes a whole file, or all that share the classroom. Each worker has its own servers."""
    for item in items:
        file = f"{item.path.parent.name}.{item.path.stem}"
        item.add_marker(pytest.mark.xdist_group("classroom" if "classroom" in item.fixturenames else file))


def pytest_collection_finish(session):
    """Before any arena's worker starts, since it looks for them once. Only slow tests need compilers."""
    if sys.platform == "linux":
        marks = ({mark.name for mark in item.iter_markers()} for item in session.items)
        is_any_slow = any("slow" in names and "journey" not in names for names in marks)
        provide_toolchains(*(() if is_any_slow else ("bwrap",)))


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
