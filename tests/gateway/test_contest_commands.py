"""The organiser's commands for contests and their deadlines: embedded, and from a laptop with --arena."""

from datetime import UTC, datetime

import pytest

from tests.support.authors import Student, bot, call
from tests.support.cli import Cli
from tests.support.marks import new_mark
from tests.support.platforms import needs_sandbox
from tests.support.terminals import at_terminal
from tests.support.waiting import until

TERM = """name = "NAME"
title = "Algorithms"
zone = "Europe/Helsinki"

[[assignments]]
name = "m1"
rules = ["single-cell"]
deadline = "2035-02-01 18:00"
checks = [{ rival = "random", games = 40, wins = 1, points = 2.5 }]

[[assignments]]
name = "m2"
rules = ["single-cell"]
deadline = "2035-03-01 18:00"
"""


class Teacher:
    """She has a contest of her own, and her machine is in Tokyo."""

    def __init__(self, cli):
        self.cli, self.name = cli, f"c{new_mark()}"
        cli.env["TZ"] = "Asia/Tokyo"

    def file(self, text=TERM):
        return self.cli.write("term.toml", text.replace("NAME", self.name))

    def create(self, text=TERM, *options):
        return self.cli.run("contest", "create", self.file(text), *options)

    def args(self, *args):
        return "contest", *args, "--contest", self.name

    def run(self, *args):
        return self.cli.run(*self.args(*args))

    def json(self, *args):
        return self.cli.json(*self.args(*args))

    def error(self, *args):
        return self.cli.error(*self.args(*args))

    def add(self):
        name = f"s{new_mark()}"
        return name, self.cli.json("bot", "add", name, "--contest", self.name)["password"]

    def assignments(self, key):
        return {one["name"]: one[key] for one in self.json("status")["contest"]["assignments"]}


@pytest.fixture
def remote(served, tmp_path):
    with Cli(tmp_path, {"SEABATTLE_ARENA_URL": served.organiser_url}) as laptop:
        yield Teacher(laptop)


@pytest.fixture
def embedded(cli):
    return Teacher(cli)


@pytest.fixture(params=["embedded", pytest.param("remote", marks=pytest.mark.slow)])
def teacher(request):
    return request.getfixturevalue(request.param)


def at(*when):
    return 1000 * datetime(*when, tzinfo=UTC).timestamp()


def test_a_file_makes_a_contest_and_brings_it_up_to_date(teacher):
    cli = teacher.cli
    assert "Would make" in teacher.create(TERM, "--dry-run").stdout
    assert teacher.name not in cli.out("contest", "list")
    assert "2035-02-01 18:00 EET" in teacher.create().stdout
    assert "is up to date" in teacher.create().stdout

    revised = TERM.replace("wins = 1", "wins = 20").replace('"m2"', '"final"')
    code, said = at_terminal(cli, "n", "contest", "create", teacher.file(revised))
    assert code == 2 and "m2 is not in the file, so it is dropped" in said
    said = teacher.create(revised).stdout
    assert "final is new" in said and "m2 is dropped" in said and "luck would decide 20 wins of 40" in said
    assert "was: 2.5 for 1 of 40 against random" in said
    assert "m1: open" in cli.out("contest", "list")
    assert "The organiser changed checks in m1" in teacher.run("history").stdout


@pytest.mark.slow
def test_times_are_typed_and_shown_in_the_contests_zone(teacher):
    teacher.create()
    ada, _ = teacher.add()
    said = teacher.run("deadline", "2035-02-02", "18:00").stdout
    assert "m1: hand-ins are open until 2035-02-02 18:00 EET, which is 2035-02-03 01:00 JST here" in said
    extended = teacher.cli.json("contest", "extend", ada, "2035-03-05 12:00", "--assignment", "M2")
    assert (extended["assignment"], extended["deadline"]) == ("m2", at(2035, 3, 5, 10))
    assert "2035-03-05 12:00:00 EET" in teacher.run("status", "--assignment", "m2").stdout
    assert "has been moved since, and stays" in teacher.create().stdout
    assert "it has m1, m2" in teacher.error("deadline", "2d", "--assignment", "m3")


def test_closing_twice_does_not_close_the_next_assignment(teacher):
    teacher.create()
    teacher.add()
    assert teacher.json("close")["assignment"] == "m1"
    assert "name it: --assignment m2" in teacher.error("close")
    assert "which one to open" in teacher.error("open", "2d")
    assert "add --assignment m1" in teacher.run("open").stderr
    assert teacher.json("open", "--assignment", "m1")["deadline"] == at(2035, 2, 1, 16)
    assert teacher.assignments("status") == {"m1": "open", "m2": "open"}


@pytest.mark.slow
def test_a_no_at_a_terminal_changes_nothing(teacher):
    teacher.create()
    acts = teacher.json("history")["acts"]
    for act, loss in (
        (["close"], "This closes m1, which was to be open until 2035-02-01 18:00 EET"),
        (["deadline", "2020-05-31 12:00"], "2020-05-31 12:00 EEST has passed"),
        (["deadline", "none"], "graded only once you close it"),
    ):
        code, said = at_terminal(teacher.cli, "", *teacher.args(*act))
        assert code == 2 and loss in said and "nothing was changed" in said
    code, said = at_terminal(teacher.cli, None, *teacher.args("close"))
    assert code == 130 and "Traceback" not in said
    assert teacher.json("history")["acts"] == acts
    assert "Go ahead?" not in at_terminal(teacher.cli, "", *teacher.args("deadline", "2d"))[1]
    assert at_terminal(teacher.cli, "", *teacher.args("close", "--yes"))[0] == 0
    assert teacher.assignments("status")["m1"] != "open"


@pytest.mark.slow
def test_what_could_be_another_mistake_is_said_or_refused(embedded):
    cli, later = embedded.cli, TERM.replace('name = "m1"', 'name = "m1"\nopens = "2035-01-01"')
    said = embedded.create(later.replace('zone = "Europe/Helsinki"', ""))
    assert "takes this machine's: Asia/Tokyo" in said.stderr and "2035-02-01 18:00 JST" in said.stdout
    assert f"For {embedded.name}, add --contest" in cli.run("contest", "deadline", "2d").stderr
    assert "open at 2035-01-01 00:00 JST" in embedded.run("status", "--assignment", "m1").stdout
    assert "cannot close yet" in embedded.error("close", "--assignment", "m1")
    assert "has passed" in embedded.error("open", "2020-01-01")
    assert "serve all" in embedded.error("close", "--wait")
    assert "contest list" in cli.error("contest", "history", "--contest", "nothing")
    assert embedded.assignments("status") == {"m1": "upcoming", "m2": "open"}


@pytest.mark.slow
def test_more_time_is_for_the_assignment_that_is_due_next_for_her(embedded):
    embedded.create()
    ada, _ = embedded.add()
    embedded.run("close")
    embedded.run("extend", ada, "2d", "--assignment", "m1")
    assert embedded.json("extend", ada, "3d")["assignment"] == "m1"
    assert "would have less" in embedded.run("extend", ada, "1d").stderr
    assert f"This closes m1 for {ada}" in embedded.run("extend", ada, "none").stderr


@pytest.mark.slow
def test_a_student_is_found_by_her_login(teacher):
    teacher.create()
    login = f"Quill.{teacher.name}"
    name = teacher.cli.json("bot", "add", "--login", login, "--contest", teacher.name)["name"]
    assert f"hand-ins for {name} are open" in teacher.cli.out("contest", "extend", login.lower(), "2d")
    assert f"gave {name} until" in teacher.cli.out("contest", "history", login)
    assert login in teacher.run("status").stdout


def test_main_answers_as_it_did_before_there_were_contests(cli):
    def desk(*args, zone="Asia/Tokyo"):
        answer = cli.json("contest", *args, TZ=zone)
        return answer["open"], answer["deadline"], answer["extended"]

    cli.run("bot", "add", "ada")
    assert desk("deadline", "2035-05-31 18:00", zone="Europe/Helsinki") == (True, at(2035, 5, 31, 15), False)
    assert desk("extend", "ada", "2035-06-02 18:00") == (True, at(2035, 6, 2, 9), True)
    assert desk("deadline", "2035-05-31 18:00") == (True, at(2035, 5, 31, 9), False)
    assert (closed := desk("close")) == desk("close") and not closed[0]
    assert desk("open") == (True, at(2035, 5, 31, 9), False)
    assert not desk("deadline", "2020-05-31")[0]
    assert desk("open") == (True, None, False)
    listed = cli.json("contest", "status")
    assert listed.keys() >= {"desk", "sign_up", "students", "identical"}
    keys = "name title roster_id full_name email desk hand_in identical_to ladder tournament"
    assert listed["students"][0].keys() >= set(keys.split())


@pytest.mark.slow
@needs_sandbox
def test_an_assignment_is_closed_graded_and_ruled_on(served, remote):
    remote.create()
    ada, boris = (Student(served, *remote.add()) for _ in range(2))
    ada.hand_in(bot(ada.name))

    def points(*options):
        students = remote.json("status", *options)["students"]
        return [next(one["total"] for one in students if one["name"] == who.name) for who in (ada, boris)]

    assert "graded" in remote.run("close", "--wait").stdout
    assert points() == [2.5, 0]
    assert "--assignment m2" in remote.error("close", "--wait")
    graded = remote.json("history")["acts"][-1]["seq"]

    ruling = ("extend", boris.name, "1h", "--assignment", "m1", "--reason", "Был болен")
    code, said = at_terminal(remote.cli, "", *remote.args(*ruling))
    assert code == 2 and "takes back the points of 1 student" in said and points() == [2.5, 0]
    assert "This is a ruling" in remote.run(*ruling).stderr
    assert points() == [2.5, None] and points("--as-of", graded) == [2.5, 0]
    boris.hand_in(bot(boris.name))
    assert "--assignment m2" in remote.error("close")  # That hand-in was for m1.
    remote.run("extend", boris.name, "1s", "--assignment", "m1")
    until(lambda: points() == [2.5, 2.5])
    assert "m1 points" in remote.run("status").stdout

    ada.hand_in(bot(f"{ada.name} again"))
    assert remote.json("close", "--wait")["assignment"] == "m2"
    remote.run("open", "--assignment", "m1", "--reason", "A power cut")
    said = remote.run("history", boris.name, "--assignment", "m1").stdout
    assert f"The points before it: {boris.name} 0." in said and ada.name not in said
    assert "Reason: Был болен" in said and "Reason: A power cut" in said
    call(ada.url, "GET", f"contest/history?contest={remote.name}", 403)


@pytest.mark.slow
@needs_sandbox
def test_grading_that_waits_says_for_what_and_keeps_the_next_assignment_open(served, remote):
    remote.create(TERM.replace("checks =", "ladder = { above = { random = 5 }, games = 6 }\nchecks ="))
    ada, (boris, _) = Student(served, *remote.add()), remote.add()
    ada.hand_in(bot(ada.name))
    until(lambda: remote.assignments("ladder_name")["m1"])
    remote.run("extend", boris, "1d")
    waiting = remote.cli.spawn(*remote.args("close", "--wait"))
    until(lambda: "closes once the time is up for 1 student" in remote.run("status").stdout)
    ada.hand_in(bot(f"{ada.name} too late"))
    assert "name it: --assignment m2" in remote.error("close")
    remote.run("open", "--assignment", "m1")
    assert waiting.wait(60) == 1 and "opened again" in (remote.cli.folder / "spawned.log").read_text()


@pytest.mark.slow
def test_a_ladder_is_a_contests_or_an_assignments(remote):
    def create(name, *options):
        return "ladder", "create", f"{name}-{remote.name}", "--contest", remote.name, *options

    cli = remote.cli
    remote.create(TERM + "move_ms = 700\n")
    assert "give no others" in cli.error(*create("a", "--assignment", "m2", "--rules", "salvo"))
    made = cli.json(*create("a", "--assignment", "m2", "--max-games", 20))
    assert [made[key] for key in ("rules", "move_ms", "contest")] == [["single-cell"], 700, remote.name]
    until(lambda: remote.assignments("ladder_name")["m2"])
    assert f"m2 in {remote.name}" in cli.out("ladder", "list")
    assert "closes for good" in remote.create(TERM, "--dry-run").stderr

    few = ("--rules", "single-cell", "--max-games", 20)
    early = cli.run(*create("b", *few, "--closes", "2035-01-31 18:00"))
    assert "closes before the deadline of m1" in early.stderr and "2035-01-31 18:00:00 EET" in early.stdout
    assert not cli.run(*create("c", *few, "--closes", "2035-02-01 18:00")).stderr
    remote.run("extend", name := remote.add()[0], "1d")
    assert f"time is up for {name}" in cli.run(*create("d", *few, "--closes", "2035-02-01 18:00")).stderr


@pytest.mark.slow
def test_with_two_classes_she_is_asked_before_the_empty_main_is_changed(embedded):
    cli, other = embedded.cli, Teacher(embedded.cli)
    for teacher in (embedded, other):
        teacher.create()
        teacher.add()
    for act in (
        ["bot", "add", "ada"],
        ["contest", "close"],
        ["contest", "deadline", "2d"],
        ["contest", "sign-up"],
    ):
        code, said = at_terminal(cli, "n", *act)
        assert code == 2 and embedded.name in said and other.name in said and "--contest" in said
    assert "add --contest" in cli.run("contest", "export", "--no-proofs", code=None).stderr
    assert cli.json("contest", "status")["desk"]["deadline"] is None


@pytest.mark.slow
def test_renaming_a_frozen_assignment_asks_and_a_ruling_names_the_student(embedded):
    embedded.create()
    roster = embedded.cli.write("class.csv", "First name,Last name,Email address\nAda,Quill,aq@example.edu\n")
    embedded.cli.run("bot", "add", "--from", roster, "--contest", embedded.name)
    embedded.run("close")
    code, said = at_terminal(
        embedded.cli, "n", "contest", "create", embedded.file(TERM.replace('"m1"', '"one"'))
    )
    assert code == 2 and "m1 has frozen its versions" in said and "one is added beside it" in said
    more = ("extend", "AQ@example.edu", "--assignment", "m1")
    assert "frozen again for Ada Quill" in embedded.run(*more, "2d").stderr
    assert embedded.json(*more, "now")["open"] is False
