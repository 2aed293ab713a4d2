"""The organiser's acts and authors' trials, by the command and over HTTP."""

import io
import zipfile
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

import httpx
import pytest

from seabattle_audit import verify
from seabattle_formats.spreadsheets import csv_of
from seabattle_protocol import limits
from tests.gateway.sites import on_the_stack
from tests.support.authors import Student, bot, call
from tests.support.cli import rows_of
from tests.support.marks import new_mark
from tests.support.platforms import needs_sandbox
from tests.support.waiting import until

pytestmark = needs_sandbox

FORMULA = "=HYPERLINK(1)"


@pytest.fixture
def organiser(site):
    """The arena is shared, so its hand-ins are left open."""
    yield site.organiser_url
    call(site.organiser_url, "PUT", "contest/deadline", json={"at": None})
    call(site.organiser_url, "POST", "contest/open")
    call(site.organiser_url, "DELETE", "contest/sign-up", 204)


@pytest.mark.slow
def test_a_deadline_fixes_what_counts_and_more_time_is_for_one_student(site, organiser, laptop):
    arena, mark = ("--arena", organiser), new_mark()
    names = [f"{name}-{mark}" for name in ("ada", "boris", "vera", "gleb")]
    people = zip(names, ("Ада Перо", FORMULA, "Vera Lind", "Gleb Orlov"), strict=True)
    roster = "\n".join(["Логин;ФИО", *map(";".join, people)]).encode("cp1251")
    read = call(organiser, "POST", "contest/roster", content=roster)
    assert [one["full_name"] for one in read["students"][:2]] == ["Ада Перо", FORMULA]
    assert mark not in laptop.out("bot", "list", *arena)
    made = call(organiser, "POST", "contest/students", json=read["students"])["passwords"]
    ada, boris, vera, gleb = (Student(site, **one) for one in made)

    ada.hand_in(bot(mark))
    ada.hand_in(bot(f"{mark} second"))
    call(ada.url, "POST", f"bots/{ada.name}/versions/1/choose")
    vera.hand_in({"notes.txt": mark.encode()})
    assert "closed at" in laptop.out("contest", "close", *arena)
    assert "closed on" in boris.hand_in(bot(mark), 409)["detail"]
    assert "closed on" in laptop.error("bot", "choose", 2, "--arena", ada.url)
    assert "closed at" in laptop.out("bot", "versions", "--arena", ada.url)

    assert laptop.json("contest", "extend", boris.name, "2d", *arena)["open"]
    boris.hand_in(bot(mark, "renamed.py") | {"README.md": b"All my own work"})
    ada.hand_in(bot("too late"), 409)
    rows = rows_of(laptop.out("contest", "gradebook", *arena).encode())
    assert [(rows[name]["hand_in"], rows[name]["version"], rows[name]["identical_to"]) for name in names] == [
        ("accepted", "1", boris.name),
        ("accepted", "1", ada.name),
        ("rejected", "1", ""),
        ("none", "", ""),
    ]
    assert rows[boris.name]["full_name"] == f"'{FORMULA}"
    assert rows[boris.name]["deadline"] > rows[ada.name]["deadline"] == rows[gleb.name]["deadline"]
    groups = laptop.json("contest", "identical", *arena)["identical"]
    assert [ada.name, boris.name] in [[copy["bot"] for copy in group] for group in groups]
    assert boris.name in laptop.out("contest", "status", *arena)

    # A deadline that is set afterwards goes by what was chosen at that time.
    closed_at = laptop.json("contest", "status", *arena)["desk"]["deadline"]
    laptop.run("contest", "open", *arena)
    call(ada.url, "POST", f"bots/{ada.name}/versions/2/choose")
    call(organiser, "PUT", "contest/deadline", json={"at": closed_at})
    laptop.run("contest", "code", *arena)
    with zipfile.ZipFile(laptop.folder / "hand-ins.zip") as code:
        assert code.read(f"{ada.name}/bot.py") == bot(mark)["bot.py"]
        assert code.read(f"{vera.name}/notes.txt") and rows_of(code.read("index.csv"))[gleb.name]
    form = {"bots": [f"@{ada.name}", "random"], "rules": ["single-cell"]}
    assert "after the deadline" in call(organiser, "POST", "contest/forecast", json=form)["warnings"][0]
    assert "exists already" in laptop.error("contest", "code", *arena)

    gleb.hand_in({"notes.txt": b"by e-mail"}, by=organiser)
    assert rows_of(call(organiser, "GET", "contest/gradebook?zone=Asia/Tokyo"))[gleb.name]["late"] == "yes"


@on_the_stack
def test_a_link_makes_no_more_accounts_than_it_has_places(site, organiser, laptop):
    link = laptop.json("contest", "sign-up", "--places", 3, "--arena", organiser)
    assert link["url"] == f"{site.url}/#/sign-up/{link['code']}"
    mark, path = new_mark(), f"sign-up/{link['code']}"

    def join(name):
        body = {"name": name, "full_name": f"Secret {mark}"}
        return httpx.post(f"{site.url}/api/{path}", json=body, trust_env=False, timeout=60)

    assert [join(name).status_code for name in ("organiser", "hunter", "Ада")] == [409, 409, 422]
    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(join, [f"twin-{mark}"] * 4))
        answers += pool.map(join, [f"s{number}-{mark}" for number in range(4)])
    made = [Student(site, one.json()["name"], one.json()["password"]) for one in answers if one.is_success]
    assert len({one.name for one in made}) == len(made) == 3
    assert all(call(one.url, "GET", f"bots/{one.name}/versions")["versions"] == [] for one in made)
    assert "Secret" not in site.get(f"/api/bots/twin-{mark}").text + site.get("/api/bots").text
    laptop.run("contest", "sign-up", "--revoke", "--arena", organiser)
    assert join(f"late-{mark}").status_code == 404


@on_the_stack
def test_a_tournament_from_a_form_is_steered_and_graded(site, organiser):
    ada, absent = Student(site), Student(site)
    ada.hand_in(bot(ada.name))
    form = {"bots": [f"@{ada.name}", f"@{absent.name}", "random"], "rules": ["single-cell"], "games": 2}
    assert call(organiser, "POST", "contest/forecast", json=form)["games"] == 6
    assert (
        absent.name
        in call(organiser, "POST", "contest/tournaments", 422, json=form | {"hand_ins_only": True})["detail"]
    )

    cup = call(organiser, "POST", "contest/tournaments", json=form)["id"]
    acts = f"contest/tournaments/{cup}"
    assert call(organiser, "POST", f"{acts}/pause")["status"] == "paused"
    assert "not final" in call(organiser, "GET", f"contest/gradebook?tournament={cup}", 409)["detail"]
    call(organiser, "POST", f"{acts}/withdraw", json={"bot": f"@{absent.name}"})
    call(organiser, "POST", f"{acts}/resume")
    until(lambda: site.json(f"/api/tournaments/{cup}")["status"] == "finished")
    call(organiser, "POST", f"{acts}/cancel", 409)
    assert verify(io.BytesIO(site.get(f"/api/tournaments/{cup}/export").content)).games == 2
    rows = rows_of(call(organiser, "GET", f"contest/gradebook?tournament={cup}"))
    assert (rows[absent.name]["place"], rows[absent.name]["withdrawn"]) == ("3", "yes")
    assert int(rows[ada.name]["points"]) >= 2


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"bots": ["random", "mine=touch made"]}, "no command line or file"),
        ({"bots": ["random", "handin/*"]}, "no command line or file"),
        ({"rules": ["examples/rules.toml"]}, "examples/rules.toml"),
        ({"bots": ["random", "@nobody"]}, "not registered"),
        ({"format": "swiss"}, "1 to 1 rounds"),
        ({"gmaes": 2}, "no field 'gmaes'"),
        ({"games": "ten"}, "games"),
        ({"title": "a\x00b"}, "title"),
    ],
)
def test_a_form_that_makes_no_tournament_is_refused(served, change, cause):
    form = {"bots": ["random", "hunter"]} | change
    for route in ("forecast", "tournaments"):
        assert cause in call(served.organiser_url, "POST", f"contest/{route}", 422, json=form)["detail"]


def test_an_embedded_arena_need_not_run_for_the_organisers_commands(cli):
    cli.run("bot", "add", "ada")
    assert "set a deadline first" in cli.error("contest", "extend", "ada", "2d")
    deadline = cli.json("contest", "deadline", "31.05.2035", "18:00", "+03:00")["deadline"]
    assert deadline == datetime(2035, 5, 31, 15, tzinfo=UTC).timestamp() * 1000
    assert cli.json("contest", "extend", "ada", "2d")["deadline"] == deadline + 2 * 86_400_000
    assert "must end after" in cli.error("contest", "extend", "ada", "2035-01-01")
    assert "cannot read 'friday'" in cli.error("contest", "deadline", "friday")
    assert "ladder list" in cli.error("contest", "gradebook", "--ladder", "none")
    assert "no deadline" in cli.out("contest", "deadline", "none")


@pytest.mark.slow
def test_an_author_tries_her_bot_against_a_built_in_a_rival_and_her_older_version(site, laptop):
    ada, boris = Student(site), Student(site)
    trial = ("--rules", "single-cell", "--games", 2, "--arena", ada.url)
    assert "no accepted hand-in" in laptop.error("bot", "trial", "hunter", *trial)
    older, newer = (ada.hand_in(bot(f"{ada.name} {number}"))["version"] for number in (1, 2))
    theirs = boris.hand_in(bot(boris.name))["version"]
    for rival, seat, version in (
        ("hunter", "hunter", None),
        (f"@{boris.name}", boris.name, theirs),
        ("1", f"{ada.name}-v1", older),
    ):
        report = laptop.json("bot", "trial", rival, *trial)
        assert {row["bot"]: row["version"] for row in report["standings"]} == {ada.name: newer, seat: version}
        assert (report["status"], report["games"]) == ("finished", 2)
        assert all(set(row["losses_by_reason"]) <= {"fleet_destroyed"} for row in report["standings"])
        assert report["id"] not in site.get("/api/tournaments").text
    until(lambda: b"thinking" in call(ada.url, "GET", f"bots/{ada.name}/logs/{report['id']}-1"))
    assert ada.name not in laptop.out("ratings", "--arena", site.url)
    assert "is no rival" in laptop.error("bot", "trial", "python3 bot.py", *trial)
    assert call(ada.url, "GET", f"bots/{ada.name}/trials")["left"] == limits.TRIALS_AN_HOUR - 3


@on_the_stack
def test_the_rate_of_trials_holds_across_gateways(site):
    site.start("gateway2")
    try:
        ada = Student(site)
        ada.hand_in(bot(ada.name))
        until(lambda: site.is_ready("gateway2"))
        urls = [ada.url, site.url_as(ada.name, ada.password, "gateway2")]
        wanted = {"rival": "random", "rules": "single-cell", "games": 1}

        def start(url):
            return httpx.post(f"{url}/api/bots/{ada.name}/trials", json=wanted, trust_env=False, timeout=60)

        with ThreadPoolExecutor(8) as pool:
            answers = list(pool.map(start, urls * (limits.TRIALS_AN_HOUR // 2 + 2)))
        assert sorted(answer.status_code for answer in answers) == [200] * limits.TRIALS_AN_HOUR + [429] * 4
        assert "again in 60 min" in start(urls[0]).text
        for one in call(ada.url, "GET", f"bots/{ada.name}/trials")["trials"]:
            path = f"/api/tournaments/{one['id']}"
            until(lambda path=path: site.json(path)["status"] in ("finished", "cancelled"))
    finally:
        (process := site.processes.pop("gateway2")).terminate()
        process.wait()


def test_text_stays_text_whichever_sign_a_spreadsheet_splits_on():
    row = ["=1", "a;+2", "b,@c", -3, 0.5]
    assert csv_of([row]) == b"""'=1,a;'+2,"b,@c",-3,0.5\r\n"""
    assert csv_of([row], semicolons=True) == b"""'=1;"a;+2";b,'@c;-3;0,5\r\n"""


def test_a_roster_from_the_page_makes_no_full_name_public_unless_it_is_asked_to(served):
    def titles(**columns):
        roster = "login,full name\nada,Ada Quill\n"
        read = call(served.organiser_url, "POST", "contest/roster", content=roster, params=columns)
        return [(one["title"], one["full_name"]) for one in read["students"]]

    assert titles() == [(None, "Ada Quill")]
    assert titles(title_column="full name") == [("Ada Quill", "Ada Quill")]
