import pytest

from tests.support.forgery import copy_of
from tests.support.programs_of_bots import small_rules
from tests.support.services import running_arena


@pytest.fixture(scope="session")
def first_day(tmp_path_factory):
    """An embedded arena that has played one match of two games, and is never touched again."""
    with running_arena({}, tmp_path_factory.mktemp("first-day"), ()) as arena:
        arena.cup = arena.cli.json(
            "match", "hunter", "random", "--games", 2, "--rules", small_rules(arena.cli)
        )["id"]
        yield arena


@pytest.fixture
def site(first_day, tmp_path_factory):
    with copy_of(first_day, tmp_path_factory.mktemp("site")) as arena:
        yield arena
