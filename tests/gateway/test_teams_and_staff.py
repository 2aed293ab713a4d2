"""Teams, staff and a jury, through the commands of people on their own laptops."""

import io
import json
import sqlite3
import subprocess
import sys
from contextlib import closing
from types import SimpleNamespace
from zipfile import ZipFile

import pytest

from seabattle_runner.starter_files import STARTERS
from tests.gateway.sites import on_both
from tests.support.authors import Student, bot, call
from tests.support.cli import Cli, of_type, rows_of
from tests.support.platforms import needs_sandbox
from tests.support.sockets import Socket, refusal
from tests.support.waiting import until

pytestmark = needs_sandbox

PLAN = """
name = "{}"
zone = "UTC"

[[assignments]]
name = "m1"
rules = ["single-cell"]
deadline = "2990-02-01 18:00"
checks = [{{ rival = "random", games = 2, wins = 1, points = 10 }}]
"""
ROSTER = """login,full name,team
aquill,Adaline Quillon,Adaline and Borislav
breed,Borislav Reedling,Adaline and Borislav
vgull,Veronika Gullsen,
"""


def by_login(sheet):
    return {row["login"]: row for row in rows_of(sheet).values()}


def a_class(site, folder, name):
    """Its assistant adds it, and hands in the pair's work as Moodle packs it."""
    site.cli.run("contest", "create", site.cli.write(f"{name}.toml", PLAN.format(name)))
    url = site.cli.json(
        "contest", "staff", "add", "Sam Lee", "--contest", name, "--arena", site.organiser_url
    )["url"]
    staff = Cli(folder, {"SEABATTLE_ARENA_URL": url})
    rows = by_login(staff.out("bot", "add", "--from", staff.write("class.csv", ROSTER)))
    (team,) = staff.json("contest", "team", "list")["teams"]
    people = {login: Student(site, row["name"], row["password"]) for login, row in rows.items()}
    return SimpleNamespace(name=name, staff=staff, team=team["name"], **people)


@pytest.fixture(scope="module")
def term(served, tmp_path_factory):
    made = a_class(served, tmp_path_factory.mktemp("assistant"), "term")
    for remark in ("first", "second"):
        made.vgull.hand_in(bot(remark))
    made.aquill.name = made.team
    made.aquill.hand_in(bot("ours"))
    return made


def test_team_mates_share_one_account_and_each_has_her_own_password(served, term, laptop):
    assert term.aquill.password != term.breed.password
    for name in ("breed", term.breed.name, term.team):
        (version,) = laptop.json("bot", "versions", "--arena", served.url_as(name, term.breed.password))[
            "versions"
        ]
        assert version["bot"] == term.team
    assert term.breed.send(bot("ours"))["bot"] == term.team
    for command in (term.staff, Cli(laptop.folder, {"SEABATTLE_ARENA_URL": term.breed.url})):
        assert command.json("bot", "versions", "--as", f"@{term.breed.name}")["versions"] == []
        assert len(command.json("bot", "versions", "--as", "breed")["versions"]) == 1
    term.staff.run("bot", "edit", term.team, "--title", "Borislav Reedling and friend")
    assert (
        "1 title" in term.staff.out("bot", "hide-names")
        and not served.json(f"/api/bots/{term.team}")["title"]
    )
    assert f"It plays as {term.team}" in laptop.out("bot", "assignments", "--arena", term.breed.url)
    assert "password of her own" in term.staff.error("bot", "reset", term.team)
    again = term.staff.run("bot", "add", "--from", "class.csv")
    assert "Teams" not in again.stderr and len(term.staff.json("contest", "team", "list")["teams"]) == 1
    term.staff.run("contest", "code")
    with ZipFile(term.staff.folder / "hand-ins.zip") as code:
        assert sorted(name for name in code.namelist() if name.endswith(".py")) == sorted(
            f"{one}/bot.py" for one in (term.team, term.vgull.name)
        )


def test_a_classs_entries_match_teams_and_the_unmatched_come_first(term):
    for who in ("Adaline Quillon_501", "Borislav Reedling_502"):
        folder = term.staff.folder / "moodle" / f"Adaline and Borislav-{who}_assignsubmission_file_"
        folder.mkdir(parents=True)
        for name, data in bot("ours").items():
            (folder / name).write_bytes(data)
    term.staff.write("moodle/zz-stranger.py", "pass")
    entries = term.staff.json("bot", "submit", "--class", "moodle", code=1)["entries"]
    assert entries[0]["status"] == "unmatched"
    assert {(one["bot"], one["status"]) for one in entries[1:]} == {
        (term.team, "accepted"),
        (term.vgull.name, "missing"),
    }


def test_a_final_is_ruled_on_and_played_again_with_the_same_versions(served, term, laptop):
    staff, vera = term.staff, term.vgull.name
    plan = f'rules = "single-cell"\ngames = 2\nbots = ["@{term.team}", "@{vera}:1", "random"]'
    final = staff.json("tournament", "run", staff.write("final.toml", plan))
    versions = {row["bot"]: row["version"] for row in final["standings"]}
    assert versions[vera] == term.vgull.version(1)["version"]
    places = by_login(staff.out("contest", "gradebook", "--tournament", final["id"]))
    assert places["aquill"]["place"] == places["breed"]["place"] != ""

    def tables():
        export = laptop.out("audit", "export", final["id"], "--arena", served.url)
        audited = laptop.json("audit", "verify", "-", stdin=export.encode())["ruled"]
        by_address = laptop.json("audit", "verify", f"{served.url}/#/tournaments/{final['id']}")["ruled"]
        shown = served.json(f"/api/tournaments/{final['id']}")
        assert "copied" not in export + json.dumps(shown)
        assert staff.json("tournament", "status", final["id"]) == shown
        assert audited == by_address == ([shown] if shown["struck"] or shown["annulled"] else [])
        return shown

    assert "--reason" in staff.error("contest", "disqualify", "vgull")
    staff.run("contest", "disqualify", "vgull", "--reason", "copied")
    assert tables()["struck"] == [vera] and {row["bot"] for row in tables()["standings"]} == {
        term.team,
        "random",
    }
    assert by_login(staff.out("contest", "gradebook", "--tournament", final["id"]))["vgull"]["place"] == ""
    assert "is disqualified" in staff.error("tournament", "run", "final.toml")
    assert call(term.aquill.url, "GET", f"bots/{term.team}/trials")["rivals"] == []
    assert vera not in [
        one["bot"] for listed in staff.json("ratings")["ladders"] for one in listed["ratings"]
    ]
    staff.run("contest", "disqualify", "vgull", "--undo")
    assert tables() == final

    staff.run("contest", "annul", final["id"], "--reason", "copied")
    assert tables()["annulled"] and "is annulled" in staff.error(
        "contest", "gradebook", "--tournament", final["id"]
    )
    term.aquill.hand_in(bot("newer"))
    again = staff.json("tournament", "again", final["id"])
    assert (
        again["id"] != final["id"] and {row["bot"]: row["version"] for row in again["standings"]} == versions
    )
    listed = {row["id"]: row["annulled"] for row in staff.json("tournament", "list")["tournaments"]}
    assert (listed[final["id"]], listed[again["id"]]) == (True, False)
    assert f"Sam Lee annulled the tournament {final['id']}" in staff.out("contest", "history")
    assert "Sam" not in staff.out("contest", "export")


def test_two_versions_of_one_account_play_each_other(served, term):
    vera = term.vgull.name
    played = served.cli.json("match", f"@{vera}:1", f"@{vera}:2", "--games", 2, "--rules", "single-cell")
    assert {row["bot"]: row["version"] for row in played["standings"]} == {
        f"{vera}-v{number}": term.vgull.version(number)["version"] for number in (1, 2)
    }
    term.staff.run("contest", "disqualify", "vgull", "--reason", "to see")
    assert served.json(f"/api/tournaments/{played['id']}")["struck"] == [f"{vera}-v1", f"{vera}-v2"]
    assert served.json(f"/api/bots/{vera}")["struck"]
    term.staff.run("contest", "disqualify", "vgull", "--undo")
    assert "has no version 9" in served.cli.error("match", f"@{vera}:9", "random")
    assert f"plays in the team @{term.team}" in served.cli.error("match", f"@{term.breed.name}", "random")


def test_the_history_names_whoever_reset_a_password_though_she_is_dismissed(served, term):
    kim = served.cli.json("contest", "staff", "add", "kim", "--contest", "term")
    assert "only the organiser" in term.staff.error("contest", "staff", "remove", "kim", code=1)
    assert "already" in served.cli.error("contest", "staff", "add", "KIM", "--contest", "term")
    made = call(kim["url"], "POST", "contest/students?only_new=1", json=[{"name": "", "login": "late"}])
    call(kim["url"], "POST", f"contest/students/{made['passwords'][0]['name']}/password")
    assert refusal(Socket, kim["url"]).status_code == 403
    served.cli.run("contest", "staff", "remove", "kim", "--contest", "term")
    acts = term.staff.json("contest", "history", "late")["acts"]
    assert [(act["by"], act["text"].split()[0]) for act in acts if act["accounts"]] == [
        ("kim", "added"),
        ("kim", "gave"),
    ]


@on_both
def test_a_members_connected_bot_plays_as_her_team_until_she_leaves_it(site, tmp_path):
    made = a_class(site, tmp_path, "sockets")
    with Socket(made.aquill.url) as socket:
        socket.hello()
        until(lambda: any(one["online"] and one["members"] for one in made.staff.json("bot", "list")["bots"]))
        call(
            made.staff.env["SEABATTLE_ARENA_URL"],
            "POST",
            "contest/tournaments",
            json={"bots": [f"@{made.team}", f"@{made.vgull.name}"], "games": 1},
        )
        with Socket(made.vgull.url) as rival:
            rival.hello()
            game = socket.hears(type="prompt")["game"]
            seats = [call(one.url, "GET", f"games/{game}")["seat"] for one in (made.aquill, made.breed)]
            assert seats[0] == seats[1] is not None
            made.staff.run("contest", "team", "leave", "aquill")
            socket.hears(code="signed_out")
            assert call(made.aquill.url, "GET", f"games/{game}")["seat"] is None


def test_to_erase_one_member_takes_her_details_and_leaves_the_others_work(served, tmp_path):
    made = a_class(served, tmp_path, "erasure")
    for login, name in (("aquill", "Zenobia Marchetti"), ("breed", "Ulrich Vandersloot")):
        made.staff.run("bot", "edit", login, "--full-name", name)
    made.staff.run("bot", "edit", made.team, "--full-name", "Zenobia and Ulrich")
    path = f"bots/{made.team}/versions"
    call(
        made.aquill.url,
        "POST",
        f"{path}?filename=Zenobia Marchetti_501.py",
        content=bot("jointly written")["bot.py"],
    )
    made.staff.run("contest", "close", "--wait", "--reason", "Zenobia Marchetti asked")
    before = by_login(made.staff.out("contest", "gradebook"))["breed"]

    def traces(*words):
        (file,) = (served.cli.folder / "home").glob("*.db")
        with closing(sqlite3.connect(file)) as database:
            dump = "\n".join(database.iterdump())
        return [word for word in words if word in dump]

    assert traces("Zenobia", "Marchetti") == ["Zenobia", "Marchetti"]
    assert "only the organiser" in made.staff.error("bot", "erase", "aquill", "--yes", code=1)
    served.cli.run("bot", "erase", "aquill", "--contest", "erasure", "--yes")
    assert traces("Zenobia", "Marchetti", "Vandersloot") == ["Vandersloot"]
    call(made.aquill.url, "GET", path, 401)
    with ZipFile(io.BytesIO(call(made.breed.url, "GET", f"{path}/1/files"))) as files:
        assert b"jointly written" in files.read(files.namelist()[0])
    after = by_login(made.staff.out("contest", "gradebook"))
    assert after.keys() == {"breed", "vgull"} and after["breed"] | {"team": before["team"]} == before

    served.cli.run("bot", "erase", "breed", "--contest", "erasure", "--yes")
    assert "erased for good" in call(served.organiser_url, "GET", path, 404)["detail"]
    assert made.staff.json("audit", "verify", f"{served.url}/#/contests/erasure")["holds"]


@pytest.mark.slow
def test_a_hand_ins_prompts_have_its_own_seed_and_never_a_rivals(served, tmp_path, laptop):
    pair = a_class(served, tmp_path, "seeds")
    ours, source = Student(served, pair.team, pair.aquill.password), STARTERS["python"].read_bytes()
    for author, remark in ((ours, b"# old"), (ours, b""), (pair.vgull, b"")):
        author.hand_in({"bot.py": source + remark})

    def trial(rival):
        wanted = {"rival": rival, "games": 1, "rules": "single-cell"}
        name = call(ours.url, "POST", f"bots/{pair.team}/trials", json=wanted)["id"]
        until(lambda: served.get(f"/api/tournaments/{name}").json().get("status") == "finished")
        return f"{name}-1"

    def repeats(game, player, command, seat=None):
        """Say whether the prompts, piped into the starter, bring the game's very shots."""
        events = served.json(f"/api/games/{game}/events")["events"]
        number = events[0]["players"].index(player)
        asked = command.run("game", "prompts", game, "--seat", seat or player)
        program = [sys.executable, "-m", "seabattle_sdk.stdio", f"{STARTERS['python']}:MyBot"]
        said = subprocess.run(program, input=asked.stdout, capture_output=True, text=True, check=True).stdout
        again = [one["cell"] for one in of_type(map(json.loads, said.splitlines()), "fire")]
        is_same = again == [one["cell"] for one in of_type(events, "shot_fired") if one["seat"] == number]
        assert is_same != ("seed is unknown" in asked.stderr)
        return is_same

    mate, rival = (Cli(laptop.folder, {"SEABATTLE_ARENA_URL": one.url}) for one in (pair.breed, pair.vgull))
    game, older = trial("1"), f"{pair.team}-v1"
    for player in (pair.team, older):
        assert [repeats(game, player, one) for one in (served.cli, mate, rival)] == [True, True, False]
    assert repeats(game, pair.team, mate, seat="breed")
    assert mate.json("audit", "rerun", game, "--seat", older)["same"]

    game = trial(f"@{pair.vgull.name}")  # She has handed in the same files.
    assert [repeats(game, pair.vgull.name, one) for one in (mate, rival)] == [False, True]
    assert call(ours.url, "GET", f"bots/{pair.team}/seeds/{game}?player={pair.vgull.name}") is None
