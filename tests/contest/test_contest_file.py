"""A contest's file, as people type and save it."""

import re
from datetime import UTC, datetime

import pytest

from seabattle_contest.contest_file import read_contest
from seabattle_contest.planning import plans_of
from seabattle_errors import InputError
from tests.support.cli import ROOT
from tests.support.mutations import mutations

TERM = """name = "algorithms"
title = "Алгоритмы, весенний семестр"
zone = "Europe/Helsinki"

[[assignments]]
name = "m1"
rules = ["traditional"]
deadline = "2035-02-01 18:00"
checks = [
    { rival = "random", games = 100, wins = 80, points = 10 },
    { rival = "hunter", games = 200, wins = 90, points = 2.5 },
]

[[assignments]]
name = "final"
rules = ["traditional", "salvo"]
opens = "2035-02-02"
deadline = "2035-05-31"
move_ms = 1000
ladder = { above = { random = 5, hunter = 15 } }
"""
CHECKS = TERM[TERM.index("checks = [") : TERM.index('\n[[assignments]]\nname = "final"')]
LADDER = "ladder = { above = { random = 5, hunter = 15 } }"
TABLES = """[[assignments.checks]]
rival = "random"
games = 100
wins = 80
points = 10
[[assignments.checks]]
rival = "hunter"
games = 200
wins = 90
points = 2.5
"""


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8"):
        (tmp_path / "term.toml").write_bytes(text if isinstance(text, bytes) else text.encode(encoding))
        form, warnings = read_contest(tmp_path / "term.toml")
        return form.name, form.title, plans_of(form, form.zone), warnings

    return read


def at(*when):
    return 1000 * datetime(*when, tzinfo=UTC).timestamp()


def test_times_are_in_the_contests_zone_and_a_date_alone_is_the_whole_day(read):
    name, title, (first, final), warnings = read(TERM)
    assert (name, title, warnings) == ("algorithms", "Алгоритмы, весенний семестр", [])
    assert first.deadline == at(2035, 2, 1, 16)
    assert (final.opens, final.deadline) == (at(2035, 2, 1, 22), at(2035, 5, 31, 21))
    assert [(one.rival, one.games, one.wins, one.points) for one in first.checks] == [
        ("random", 100, 80, 10),
        ("hunter", 200, 90, 2.5),
    ]
    assert (final.move_ms, final.ladder.above) == (1000, {"random": 5, "hunter": 15})


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1251"])
def test_a_file_as_windows_saves_it_means_the_same(read, encoding):
    assert read(TERM.replace("\n", "\r\n"), encoding) == read(TERM)


@pytest.mark.parametrize(
    ("clean", "typed"),
    [
        ('"2035-02-01 18:00"', "2035-02-01T18:00:00"),
        ('"2035-02-01 18:00"', "2035-02-01 16:00:00Z"),
        ('"2035-02-01 18:00"', "2035-02-01T19:00:00+03:00"),
        ('"2035-02-01 18:00"', '"1 февраля 2035, 18:00"'),
        ('"2035-05-31"', "2035-05-31"),
        ('"2035-02-02"', "2035-02-02"),
        ('"algorithms"', '" Algorithms"'),
        ("Europe/Helsinki", "europe/helsinki"),
        ("move_ms = 1000", 'Move-MS = "1000"'),
        ("2.5", '"2,5"'),
        ("hunter", "Hunter"),
        ('["traditional"]', '"Traditional"'),
        (CHECKS, TABLES),
        (LADDER, "[assignments.ladder.above]\nhunter = 15\nrandom = 5"),
        (LADDER, "ladder.above.random = 5\nladder.above.hunter = 15.0"),
    ],
)
def test_other_spellings_mean_the_same(read, clean, typed):
    assert clean in TERM and read(TERM.replace(clean, typed)) == read(TERM)


@pytest.mark.parametrize(
    ("right", "wrong", "problem"),
    [
        ("checks", "cheks", "line 9: unknown key 'cheks' in an assignment; did you mean checks?"),
        ("wins = 90", "win = 90", "line 11: unknown key 'win' in a check; did you mean wins?"),
        ("[[assignments]]", "[[assignment]]", "line 5: unknown key 'assignment' in the file; did you mean"),
        ("move_ms = 1000", 'zone = "UTC"', "line 19: zone is the whole contest's, so put it above"),
        ("move_ms = 1000", "move_ms = 1\nmove-ms = 2", "line 20: move_ms is given twice"),
        ("move_ms = 1000", "move_ms = 1\nmove_ms = 2", "line 20: this is not valid TOML"),
        ("move_ms = 1000", "move_ms = 0", "line 19: move_ms goes from 1"),
        ("move_ms = 1000", "move_ms = 0.5", "line 19: move_ms must be a whole number"),
        ("move_ms = 1000", 'built_ins = "no"', "line 19: built_ins is true or false"),
        ("move_ms = 1000", "built_ins = True", "true or false, in lower case"),
        ('name = "algorithms"', "", "term.toml: the file has no name"),
        ('name = "final"', "", "line 14: an assignment has no name"),
        ('"final"', '"M1"', "line 15: two assignments are named m1"),
        ('"final"', '"Milestone 2"', "line 15: 'milestone 2' cannot be"),
        ("Helsinki", "Helsinky", "line 3: there is no time zone"),
        ("Алгоритмы", "\\u001b[2J", "line 2: a title is one line"),
        ('"salvo"', '"slavo"', "line 16: unknown ruleset 'slavo'; did you mean salvo?"),
        ('"salvo"', '"small.toml"', "line 16: cannot read"),
        ("2035-02-01 18:00", "01/02/2035", "line 8: cannot read '01/02/2035'"),
        ("2035-02-01 18:00", "2035-03-25 03:30", "the clocks change that night"),
        ('"2035-02-01 18:00"', "2035-02-01 6pm", "line 8: this is not valid TOML"),
        ('"2035-02-01 18:00"', "18:00:00", "line 8: deadline must be a date and time"),
        ('"2035-02-01 18:00"', "20350201", "line 8: deadline must be a date and time"),
        ("2035-02-02", "2035-06-02", "line 17: it must open before its deadline"),
        ("name", "```toml\nname", "take out the lines with ```"),
        ('"m1"', "“m1”", "line 6: use straight quotes"),
        ('"hunter"', "“hunter”", "not curly ones"),
        ('"hunter"', '"hunetr"', "line 11: 'hunetr' is no built-in; did you mean hunter?"),
        ("wins = 90", "wins = 201", "line 11: wins goes from 1 to 200, not 201"),
        ("wins = 90", 'wins = "45%"', "line 11: wins must be a whole number"),
        (", wins = 90", "", "line 11: a check has no wins"),
        ("2.5", "2,5", "write a half as 0.5"),
        ("2.5", "nan", "line 11: points go from 0"),
        ("points = 10 },", "points = 10 }", "a comma or a closing bracket is missing"),
        ('["traditional"]', '["traditional", "salvo", "hasbro"]', "line 10: a check's games are shared"),
        (CHECKS, TABLES.replace("wins = 90", "wins = 0"), "line 17: wins goes from 1"),
        ("hunter = 15", "huntr = 15", "line 20: unknown key 'huntr' in above; did you mean hunter?"),
        ("hunter = 15", "hunter = -1", "line 20: points go from 0"),
        (LADDER, "ladder = 20", "line 20: ladder must be a table"),
        (LADDER, "ladder = 0", "line 20: ladder must be a table"),
        (LADDER, "[assignments.ladder]\ngames = 5000", "line 21: games goes from 4"),
        (LADDER, "[assignments.leader.above]\nrandom = 5", "line 20: unknown key 'leader'"),
    ],
)
def test_a_mistake_is_named_with_its_place(read, right, wrong, problem):
    with pytest.raises(InputError, match=re.escape(problem)):
        read(TERM.replace(right, wrong, 1))


def test_a_file_of_rules_is_found_beside_it(read, tmp_path):
    (tmp_path / "small.toml").write_text("width = 5\nheight = 5\nfleet = [{size = 2}]", "utf-16")
    first = read(TERM.replace('["traditional"]', '["small.toml"]'))[2][0]
    assert (first.rules[0]["name"], first.rules[0]["width"], first.game_ms) == ("small", 5, 2500)


def test_a_span_is_warned_of_since_it_moves(read):
    (warning,) = read(TERM.replace("2035-02-01 18:00", "2w"))[3]
    assert "line 8: 2w counts from now" in warning


@pytest.mark.parametrize(
    "sample",
    [(ROOT / "examples/contest.toml").read_text(), TERM.replace(CHECKS, TABLES)],
    ids=["example", "tables"],
)
def test_any_bytes_give_a_contest_or_an_error(read, sample):
    assert len(read(sample)[2]) == 2
    for data in mutations(sample.encode()):
        try:
            read(data)
        except InputError as error:
            assert "term.toml" in str(error), data
