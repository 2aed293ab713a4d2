"""A real class is graded in sandboxes, and a stranger audits it by the command."""

import json

import pytest

from seabattle_competition.contest.events import ContestDescribed
from seabattle_store.contests import Held
from tests.support.authors import BOT, Student, call
from tests.support.cli import of_type, rows_of
from tests.support.forgery import copy_of
from tests.support.platforms import needs_sandbox
from tests.support.programs_of_bots import small_rules
from tests.support.public_log import in_home
from tests.support.services import running_arena
from tests.support.waiting import until

pytestmark = [pytest.mark.slow, needs_sandbox]

CONTEST = """
name = "algo"
[[assignments]]
name = "m1"
rules = ["small.toml"]
deadline = "2035-02-01 18:00"
move_ms = 20000
game_ms = 200000
checks = [
    { rival = "random", games = 10, wins = 1, points = 10 },
    { rival = "hunter", games = 4, wins = 2, points = 2.5 },
    { rival = "admiral", games = 2, wins = 2, points = 1 },
]
ladder = { above = { random = 5, hunter = 15 }, games = 8 }
"""
ROSTER = """login,full name,email,id
alovelace,Augusta Lovelace,countess@example.org,s7700112
bpascal,Blaise Pascal,wager@example.org,s7700113
gcantor,Georg Cantor,aleph@example.org,s7700114
"""
REASON = "pneumonia"
PRIVATE = ["lovelace", "augusta", "pascal", "blaise", "cantor", "georg", "example.org", "s770011"]


def address(arena):
    return f"{arena.url}/#/contests/algo"


def await_grades(arena):
    until(lambda: arena.json("/api/contests/algo")["assignments"][0]["status"] == "graded", 240)


@pytest.fixture(scope="module")
def term(tmp_path_factory):
    """An embedded arena that has graded its class, made one ruling, and stopped."""
    with running_arena({}, tmp_path_factory.mktemp("term"), ["all"]) as arena:
        cli = arena.cli
        small_rules(cli)
        cli.run("contest", "create", cli.write("algo.toml", CONTEST))
        added = cli.json("bot", "add", "--from", cli.write("class.csv", ROSTER), "--contest", "algo")
        *handing_in, absent = [Student(arena, one["name"], one["password"]) for one in added["bots"]]
        for student, login in zip(handing_in, ("alovelace", "bpascal"), strict=True):
            student.hand_in({f"{login}.py": BOT + f"# by {login}\n".encode()})
        call(arena.organiser_url, "POST", "contest/close")
        await_grades(arena)
        more = {"at": arena.json("/api/contests/algo")["assignments"][0]["deadline"] + 1, "reason": REASON}
        call(arena.organiser_url, "PUT", f"contest/students/{absent.name}/deadline?assignment=m1", json=more)
        await_grades(arena)
        arena.key, arena.export = cli.out("audit", "key").strip(), cli.out("contest", "export")
        arena.processes["all"].terminate()
        arena.processes["all"].wait()
        yield arena


@pytest.fixture
def site(term, tmp_path_factory):
    with copy_of(term, tmp_path_factory.mktemp("site")) as arena:
        yield arena


def contests_in(cli, export, key):
    found = cli.json("audit", "verify", "-", "--key", key, stdin=export.encode())
    assert found["in_log"]
    return found["contests"]


def test_an_export_and_an_address_give_the_gradebooks_points(term, site, cli):
    assert cli.out("contest", "export", "--arena", site.url) == term.export
    assert cli.out("audit", "export", "algo", "--proofs", "--arena", site.url) == term.export
    (contest,) = contests_in(cli, term.export, term.key)
    assert cli.json("audit", "verify", address(site), "--key", term.key)["contests"] == [contest]
    book = rows_of(site.cli.out("contest", "gradebook"))
    assert {
        one["name"]: (one["grades"]["m1"]["points"], one["grades"]["m1"]["version"] or "", one["total"])
        for one in contest["accounts"]
    } == {
        name: (float(row["m1_points"]), row["m1_hash"].removeprefix("sha256:"), float(row["total"]))
        for name, row in book.items()
    }
    words = cli.out("audit", "verify", address(site))
    assert all(name in words for name in book) and "changed an extension in m1" in words
    assert "only as far as it goes" not in words


def test_nothing_private_is_in_the_export_or_the_log(term, site, cli):
    cli.run("audit", "watch", site.url, "--state", "seen", "--once")
    public = term.export + cli.out("audit", "verify", address(site)) + site.get("/api/contests/algo").text
    public += (cli.folder / "seen.leaves").read_text(errors="replace")
    stored = b"".join(file.read_bytes() for file in (site.cli.folder / "home").glob("arena.db*")).lower()
    for word in (*PRIVATE, REASON):
        assert word.encode() in stored and word not in public.lower()


def test_a_student_verifies_one_of_her_matches(term, site, cli):
    started = of_type(map(json.loads, term.export.splitlines()), "grading_started")[0]
    words = cli.out("audit", "verify", f"{site.url}/#/tournaments/algo-t000000001", "--key", term.key)
    assert f"is a graded match of algo: {started['account']} won" in words
    assert "verify the whole contest" in words


def test_a_ladders_games_can_be_listed(site, cli):
    ladder = site.json("/api/contests/algo")["assignments"][0]["ladder_name"]
    games = cli.json("game", "list", "--ladder", ladder, "--arena", site.url)["games"]
    assert games and all(game["tournament"].startswith(f"{ladder}-m") for game in games)


def test_a_rebuild_and_a_backup_keep_a_contest_whole(term, tmp_path_factory, cli):
    with copy_of(term, tmp_path_factory.mktemp("copy"), ()) as arena:
        book = arena.cli.out("contest", "gradebook")
        arena.cli.run("db", "rebuild")
        arena.cli.run("db", "backup", cli.folder / "term.backup")
        cli.run("db", "restore", "term.backup")
        for one in (arena.cli, cli):
            assert (one.out("contest", "export"), one.out("contest", "gradebook")) == (term.export, book)
    assert REASON in cli.out("contest", "history")


def retitle(arena, title):
    in_home(arena.cli.folder / "home", lambda one: Held(one, "algo").record(ContestDescribed(title)))


def test_an_act_that_is_not_signed_yet_is_said_to_be_left_out(term, site, cli):
    retitle(site, "Later")
    done = cli.run("contest", "export", "--arena", site.url)
    assert "are left out, since they are not signed" in done.stderr
    assert "1 later event, which the arena has not signed" in cli.out("audit", "verify", address(site))
    # On its own machine, an embedded arena needs no director for that.
    (contest,) = contests_in(cli, site.cli.out("contest", "export"), term.key)
    assert (contest["title"], contest["unsigned"]) == ("Later", 0)


def test_whoever_has_kept_an_export_notices_another_history(term, site, tmp_path_factory, cli):
    with copy_of(term, tmp_path_factory.mktemp("other")) as other:
        for arena, title in ((site, "One"), (other, "Another")):
            retitle(arena, title)
            cli.write(f"{title}.jsonl", arena.cli.out("contest", "export"))
        watch = ("audit", "watch", site.url, "--state", "seen", "--once", "--against")
        assert cli.json(*watch, "One.jsonl")["verdict"] == "grown"
        assert cli.json(*watch, "Another.jsonl", code=1)["verdict"] == "forked"


def test_a_contest_that_is_not_there_is_named(site, cli):
    assert "algo2" in cli.error("contest", "export", "--contest", "algo2", "--arena", site.url)
    assert "algo2" in cli.error("audit", "verify", f"{address(site)}2")
    assert "no history yet" in cli.error("contest", "export")
