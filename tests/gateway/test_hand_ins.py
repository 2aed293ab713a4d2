import io
import json
import shutil
import sqlite3
import zipfile
from contextlib import closing

import httpx
import pytest

from seabattle_audit import verify
from seabattle_protocol import limits
from seabattle_runner.hand_ins.archives import pack
from tests.gateway.sites import on_the_stack
from tests.support.cli import of_type
from tests.support.marks import new_mark
from tests.support.platforms import needs_sandbox
from tests.support.programs_of_bots import echo_bot, hello, moves_by_game, small_rules
from tests.support.services import running_arena
from tests.support.waiting import until

pytestmark = [pytest.mark.slow, needs_sandbox]

LANGUAGES = ("python", "javascript", "c", "cpp", "java", "rust")
ONE_RULESET = b'rules = ["traditional"]'


class Author:
    def __init__(self, site, laptop):
        self.name, self.password = site.add_account()
        self.arena = ("--arena", site.url_as(self.name, self.password))
        self.versions = f"{self.arena[1]}/api/bots/{self.name}/versions"
        self._laptop = laptop

    def files(self, **habits):
        echo_bot(self._laptop, self.name, **habits)
        return {"bot.py": (self._laptop.folder / f"{self.name}.py").read_bytes(), "bot.toml": ONE_RULESET}

    def post(self, data, filename="bot.zip"):
        return httpx.post(
            self.versions, params={"filename": filename}, content=data, trust_env=False, timeout=30
        )

    def submit(self, code=0, **habits):
        file = self._laptop.write(f"{self.name}.zip", pack(self.files(**habits)))
        return self._laptop.json("bot", "submit", file, *self.arena, code=code)


def get(url, **how):
    return httpx.get(url, trust_env=False, **how)


@pytest.fixture
def second_worker(site):
    site.start("worker2")
    until(lambda: site.is_ready("worker2") and site.json("/api/toolchains")["workers"] == 2)
    yield
    (process := site.processes.pop("worker2")).terminate()
    process.wait()


@on_the_stack
def test_a_class_hands_in_all_six_languages_and_they_play(site, laptop, second_worker):
    arena, mark = ("--arena", site.organiser_url), new_mark()
    people = {
        f"{language}-{mark}": f"Ada{mark} Quill{language}" for language in (*LANGUAGES, "broken", "late")
    }
    rows = (f"{full.replace(' ', ',')},{name},{name}@school.example" for name, full in people.items())
    roster = laptop.write("class.csv", "\n".join(["First name,Last name,Username,Email address", *rows]))
    laptop.run("bot", "add", "--from", roster, *arena)
    for number, language in enumerate((*LANGUAGES, "broken", "stranger")):
        folder = f"class/Ada{mark} Quill{language}_{number + 1000}_assignsubmission_file_"
        laptop.run("bot", "new", folder, "--lang", language if language in LANGUAGES else "c")
        laptop.write(f"{folder}/bot.toml", ONE_RULESET)
        if language == "broken":
            laptop.write(f"{folder}/bot.c", "int main() { return undeclared_name; }")

    entries = laptop.json("bot", "submit", "class", "--class", *arena, code=1)["entries"]
    outcomes = {entry["bot"]: entry for entry in entries if entry["bot"] in (*people, None)}
    statuses = [*["accepted"] * 6, "rejected", "missing", "unmatched"]
    assert {bot: one["status"] for bot, one in outcomes.items()} == dict(
        zip([*people, None], statuses, strict=True)
    )
    assert "undeclared_name" in outcomes[f"broken-{mark}"]["log"]

    playing = list(people)[:6]
    cup = f"bots = {[f'@{name}' for name in playing]}\ngames = 2\nrules = '{small_rules(laptop)}'"
    report = laptop.json("tournament", "run", laptop.write("cup.toml", cup), *arena)
    assert {row["bot"]: row["version"] for row in report["standings"]} == {
        bot: outcomes[bot]["version"] for bot in playing
    }
    export = site.get(f"/api/tournaments/{report['id']}/export").content
    assert verify(io.BytesIO(export)).games == 30
    assert b"school.example" not in export and b"Quill" not in export
    history = [json.loads(line) for line in export.splitlines()]
    assert {end["reason"] for end in of_type(history, "game_finished")} == {"fleet_destroyed"}
    for game in of_type(history, "game_started"):
        assert game["versions"] == [f"sha256:{outcomes[bot]['version']}" for bot in game["players"]]
    for worker in ("worker", "worker2"):
        assert f'"job": "run.{report["id"]}.' in site.log(worker)


@on_the_stack
def test_a_killed_workers_games_go_on_elsewhere_with_nobody_charged(site, laptop, second_worker):
    one, other = Author(site, laptop), Author(site, laptop)
    for author in (one, other):
        author.submit(
            start=hello(games_at_once=4), each="time.sleep(0.01 * prompt['game'].startswith('match'))"
        )
    options = (
        "--games",
        12,
        "--move-ms",
        1000,
        "--rules",
        small_rules(laptop),
        "--arena",
        site.organiser_url,
    )
    running, match = laptop.begin("match", f"@{one.name}", f"@{other.name}", *options)
    until(lambda: site.json("/api/games", tournament=match)["games"])
    assert site.metric("worker2", "seabattle_worker_jobs")
    site.processes["worker2"].kill()
    report = laptop.finish(running)
    assert report["games"] == 12 and site.log("worker").count(f'"job": "run.{match}.') == 2
    assert {reason for row in report["standings"] for reason in row["losses_by_reason"]} == {
        "fleet_destroyed"
    }


def test_a_rejected_version_says_why_and_she_can_go_back(served, laptop):
    author = Author(served, laptop)

    def chosen():
        return [one["number"] for one in get(author.versions).json()["versions"] if one["chosen"]]

    first, second = author.submit(), author.submit(start="# another")
    assert (first["status"], second["number"], chosen()) == ("accepted", 2, [2])
    rejected = author.submit(code=1, each="if shots == 3: answer = 1 / 0")
    assert rejected["status"] == "rejected" and "ZeroDivisionError" in rejected["log"] and chosen() == [2]
    assert "only an accepted one" in laptop.error("bot", "choose", 3, *author.arena)
    laptop.run("bot", "choose", first["version"][:8], *author.arena)
    assert chosen() == [1]
    assert author.submit(start="# another")["number"] == 2 and chosen() == [2]
    (laptop.folder / "class").mkdir()
    laptop.write(f"class/{author.name}.zip", pack(author.files()))
    table = laptop.out("bot", "submit", "class", "--class", "--arena", served.organiser_url)
    assert "a later choice plays" in table and chosen() == [2]
    assert len(laptop.json("bot", "versions", SEABATTLE_BOT_URL=author.arena[1])["versions"]) == 3
    laptop.run("bot", "download", 1, "back.zip", *author.arena)
    with zipfile.ZipFile(laptop.folder / "back.zip") as back:
        assert {name: back.read(name) for name in back.namelist()} == author.files()
    two = author.post(pack({"a.py": author.files()["bot.py"], "b.py": author.files()["bot.py"]})).json()
    assert two["status"] == "rejected" and all(word in two["log"] for word in ("a.py", "b.py", "bot.toml"))


def test_a_tournament_keeps_the_version_that_it_started_with_beside_a_laptops_bot(served, laptop):
    author, arena = Author(served, laptop), ("--arena", served.organiser_url)
    first = author.submit(each="print('first', prompt['seed'], file=sys.stderr)")
    held_up = echo_bot(laptop, each="while number > 1 and not os.path.exists('go'): time.sleep(0.01)")
    options = ("--games", 3, "--seed", 5, "--move-ms", 60_000, "--rules", small_rules(laptop))
    running, match = laptop.begin("match", f"@{author.name}", held_up, *options, *arena)
    until(lambda: served.json("/api/games", tournament=match)["games"])
    author.submit(each="print('second', file=sys.stderr)")
    laptop.write("go", "")
    standings = {row["bot"]: row["version"] for row in laptop.finish(running)["standings"]}
    assert standings == {author.name: first["version"], "mine": None}
    assert until(lambda: laptop.out("game", "log", f"{match}-3", author.name, *author.arena)).startswith(
        "first"
    )

    at_home = laptop.json("match", echo_bot(laptop, author.name), held_up, *options)
    assert moves_by_game(laptop.history(at_home["id"])) == moves_by_game(served.cli.history(match))


def test_a_version_that_no_longer_builds_loses_its_games_and_the_match_ends(served, laptop):
    author = Author(served, laptop)
    version = author.submit(start=f"# {author.name}")["version"]
    with closing(sqlite3.connect(served.cli.folder / "home/arena.db")) as database, database:
        broken = pack({"bot.toml": b'build = "echo no compiler; false"\nrun = "./bot"'})
        database.execute("UPDATE archives SET data = ? WHERE version = ?", (broken, version))
    (built,) = (served.cli.folder / "home/builds").glob(f"{version}-*")
    shutil.rmtree(built)
    match = served.cli.json("match", f"@{author.name}", "random", "--games", 2)
    assert match["standings"][1]["losses_by_reason"] == {"crashed": 2}
    log = until(lambda: laptop.out("game", "log", f"{match['id']}-1", author.name, *author.arena))
    assert "can no longer be built" in log and "no compiler" in log


def test_only_its_author_and_the_organiser_reach_a_bots_code_and_logs(served, laptop):
    author, rival = Author(served, laptop), Author(served, laptop)
    version = author.submit(each="print('private words', file=sys.stderr)")["version"]
    match = served.cli.json(
        "match", f"@{author.name}", "random", "--games", 1, "--rules", small_rules(served.cli)
    )
    own, game = f"/api/bots/{author.name}", f"{match['id']}-1"
    until(lambda: "private words" in get(f"{author.arena[1]}{own}/logs/{game}").text)
    assert "private words" in served.cli.out("game", "log", game, author.name)
    worker = served.url_as("worker", served.cli.out("organiser", "token", "--worker").strip())
    callers = {
        served.url: 401,
        rival.arena[1]: 403,
        worker: 403,
        author.arena[1]: 200,
        served.organiser_url: 200,
    }
    reads = ("versions", f"versions/{version}", f"versions/{version}/files", f"logs/{game}", f"seeds/{game}")
    for caller, status in callers.items():
        paths = [f"{own}/{path}" for path in reads]
        answers = [get(caller + path) for path in paths]
        for path in ("versions/1/choose", "versions?filename=notes.txt"):
            answers.append(httpx.post(f"{caller}{own}/{path}", content=b"notes", trust_env=False))
        assert {answer.status_code for answer in answers} == {status}, caller
    assert get(f"{worker}/api/contest/accounts").status_code == 403
    job = f"/api/arena/workers/worker-1/build.{author.name}.{version}/files"
    assert (get(worker + job).status_code, get(author.arena[1] + job).status_code) == (409, 403)

    served.cli.run("bot", "remove", author.name)
    for path in ("versions", f"logs/{game}"):
        assert get(f"{served.organiser_url}{own}/{path}").status_code == 404


def test_a_session_needs_the_pages_origin_and_ends_with_its_password(served, laptop):
    author, page = Author(served, laptop), {"Origin": served.url}
    login, versions = (
        {"name": f" {author.name.upper()}", "password": author.password},
        f"/api/bots/{author.name}/versions",
    )
    with httpx.Client(base_url=served.url, trust_env=False) as browser:
        assert browser.post("/api/session", json=login).status_code == 403
        assert browser.post("/api/session", json=login | {"password": "x"}, headers=page).status_code == 401
        assert browser.post("/api/session", json=login, headers=page).json() == {
            "name": author.name,
            "organiser": False,
            "person": author.name,
            "staff_of": None,
        }
        for origin, status in (({}, 403), ({"Origin": "http://other.example"}, 403), (page, 200)):
            assert (
                browser.post(f"{versions}?filename=a.txt", content=b"a", headers=origin).status_code == status
            )
        ((called, cookie),) = browser.cookies.items()
        name, secret = cookie.split(".")
        for forged in (f"organiser.{secret}", f"{name}.{secret[::-1]}"):
            assert get(served.url + versions, headers={"Cookie": f"{called}={forged}"}).status_code == 401
        served.cli.run("bot", "reset", author.name)
        refusal = browser.get(versions, headers={"X-Requested-With": "fetch"})
        assert refusal.status_code == 401 and "www-authenticate" not in refusal.headers


def test_what_is_too_large_or_leads_outside_is_refused_by_name(served, laptop):
    author = Author(served, laptop)
    refused = {
        "over the limit of 20 MB": bytes(20 * 2**20 + 1),
        "2,000 files": pack({f"{number}.txt": b"" for number in range(2001)}),
        "../evil.py": pack({"../evil.py": b"print()"}),
    }
    for words, data in refused.items():
        assert (answer := author.post(data)).status_code == 422 and words in answer.json()["detail"]
    assert get(author.versions).json()["versions"] == []


def test_an_accounts_versions_and_its_rate_are_bounded(served, laptop):
    author = Author(served, laptop)
    accepted = author.submit()
    statuses = [
        author.post(b"%d" % number, "notes.txt").status_code for number in range(2 * limits.HAND_INS_A_MINUTE)
    ]
    assert statuses[0] == 200 and 429 in statuses
    author.versions = f"{served.organiser_url}/api/bots/{author.name}/versions"
    for number in range(5):
        author.post(b"more %d" % number, "notes.txt").raise_for_status()
    kept = get(author.versions).json()["versions"]
    assert len(kept) == limits.VERSIONS and [one["version"] for one in kept if one["chosen"]] == [
        accepted["version"]
    ]


def test_a_contest_may_admit_only_hand_ins(served, laptop):
    cup = laptop.write("cup.toml", f"bots = ['@{served.add_account()[0]}', 'hunter']\nhand_ins_only = true")
    assert "has no accepted hand-in" in laptop.error(
        "tournament", "check", cup, "--arena", served.organiser_url
    )


def test_an_arena_without_a_sandbox_keeps_a_hand_in_waiting_and_says_why(tmp_path, laptop):
    (tmp_path / "arena").mkdir()
    with running_arena({}, tmp_path / "arena", ()) as site:
        site.start("all", PATH=site.cli.env["PATH"].partition(":")[0])
        site.await_ready()
        author = Author(site, laptop)
        kept = author.post(pack(author.files())).json()
        assert kept["status"] == "waiting" and "Install bubblewrap" in kept["log"]
        said = laptop.out("bot", "submit", laptop.write("bot.py", "print(input())"), *author.arena, code=1)
        assert "Install bubblewrap" in said and "is waiting" in said
        assert "no bwrap" in site.json("/api/toolchains")["problem"]
