"""A program written against a release works against every later one.

Each folder here holds the facts of one release, and is never made again. To record a release, run these
tests in it with SEABATTLE_TEST_RECORD set to the new folder's name.
"""

import os
from pathlib import Path

import pytest

from tests.surface import facts

HERE = Path(__file__).parent


def check(part, found):
    present = set(found)
    if release := os.environ.get("SEABATTLE_TEST_RECORD"):
        (HERE / release).mkdir(exist_ok=True)
        with (HERE / release / f"{part}.txt").open("x", encoding="utf-8") as record:
            record.writelines(f"{fact}\n" for fact in sorted(present))
    records = sorted(HERE.glob(f"*/{part}.txt"))
    assert records
    for record in records:
        assert facts.breaks(set(record.read_text(encoding="utf-8").splitlines()), present) == []


@pytest.mark.parametrize("part", ["commands", "python", "settings"])
def test_what_the_code_declares(part):
    check(part, getattr(facts, part)())


@pytest.mark.parametrize("part", ["routes", "metrics"])
def test_what_the_services_answer(arena, part):
    check(part, getattr(facts, part)(arena))


def test_the_fields_of_messages(cli):
    check("messages", facts.messages(cli))


def test_what_commands_print(arena):
    check("outputs", facts.outputs(arena.cli))


@pytest.mark.parametrize(
    ("gone", "added", "breaks"),
    [
        ("", "f | takes b by name", False),
        ("", "g | requires a", False),
        ("f | requires a", "", False),
        ("f | at most 10", "f | at most 20", False),
        ("f | takes a by name", "", True),
        ("", "f | requires b", True),
        ("", "f | at least 1", True),
        ("f | at most 10", "f | at most 9", True),
    ],
)
def test_adding_is_free_and_taking_away_fails(gone, added, breaks):
    released = {"f | takes a by name", "f | requires a", "f | at most 10"}
    assert bool(facts.breaks(released, released - {gone} | {added})) == breaks
