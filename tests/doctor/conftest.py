import pytest

from tests.support.checkups import add_sandbox, bare_folder


@pytest.fixture
def bare_path(tmp_path):
    """A PATH with the sandbox's programs and no compiler, which also spares the builds."""
    add_sandbox(folder := bare_folder(tmp_path))
    return str(folder)
