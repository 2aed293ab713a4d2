import pytest

from tests.support.cli import Cli
from tests.support.services import running_arena


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    """A whole arena with no servers."""
    with running_arena({}, tmp_path_factory.mktemp("served"), ["all"]) as running:
        yield running


@pytest.fixture
def site(request):
    """`sites.py` has the marks that choose."""
    return request.getfixturevalue("arena" if getattr(request, "param", None) == "stack" else "served")


@pytest.fixture
def laptop(tmp_path):
    """The command on another machine, which has no database and no key."""
    with Cli(tmp_path) as command:
        yield command
