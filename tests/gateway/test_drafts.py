"""The draft that an account writes in the browser, and its runs."""

import io
import zipfile
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from seabattle_protocol import limits
from seabattle_runner.starter_files import STARTERS
from tests.gateway.sites import on_both
from tests.support.authors import Student, bot, call
from tests.support.waiting import until

pytestmark = pytest.mark.slow
STARTER = STARTERS["python"].read_text()
LOUD = STARTER.replace("        # Finish off", '        print("aiming")\n        # Finish off')


class Writer(Student):
    def ask(self, method, path="", status=200, **how):
        return call(self.url, method, f"bots/{self.name}/draft{path}", status, **how)

    def save(self, *changes, status=200):
        changes = [dict(zip(("path", "text", "base"), one, strict=True)) for one in changes]
        return self.ask("PATCH", status=status, json={"changes": changes})

    def write(self, files):
        bases = {one["path"]: one["revision"] for one in self.ask("GET")["files"]}
        return self.save(*((path, text, bases.get(path, 0)) for path, text in files.items()))

    def press_run(self, status=200, headers=None, **wanted):
        wanted = {"revision": self.ask("GET")["revision"], "rival": "hunter"} | wanted
        return self.ask("POST", "/runs", status, json=wanted, headers=headers)

    def settled(self, run):
        while run["status"] in ("waiting", "building"):
            run = self.ask("GET", f"/runs/{run['id']}?after={run['status']}")
        return run

    def played(self, site, **wanted):
        run = self.settled(self.press_run(**wanted))
        assert run["status"] == "started", run
        until(lambda: status_of(site, run) == "finished")
        return run


def status_of(site, run):
    return httpx.get(f"{site.url}/api/tournaments/{run['id']}", trust_env=False).json().get("status")


def texts(draft):
    return {one["path"]: one["text"] for one in draft["files"]}


def shots(site, run):
    events = site.json(f"/api/games/{run['id']}-1/events")["events"]
    return [(one["seat"], one["cell"]) for one in events if one["type"] == "shot_fired"]


def test_anybody_can_fetch_a_starter(served):
    answer = httpx.get(f"{served.url}/api/starters/java", trust_env=False)
    assert answer.text == STARTERS["java"].read_text()
    assert 'filename="Bot.java"' in answer.headers["content-disposition"]
    assert "python" in call(served.url, "GET", "starters/cobol", 404)["detail"]


@on_both
def test_no_change_overwrites_one_that_its_writer_has_not_seen(site):
    ada = Writer(site)
    assert ada.ask("GET") == {"revision": 0, "files": [], "earlier_at": None}
    first = ada.save(("bot.py", "one", 0), ("ход/aim.py", "aim\0", 0))
    assert [(one["revision"], one["by"]) for one in first["files"]] == [(1, ada.name)] * 2
    assert ada.ask("GET", "?known=1")["files"] is None
    second = ada.save(("bot.py", "two", 1))
    assert ada.save(("bot.py", "two", 1)) == second  # Its answer was lost.

    refused = ada.save(("new.py", "", 0), ("bot.py", "other tab", 1), status=409)
    assert (refused["code"], refused["values"]) == ("draft_changed", {"path": "bot.py"})
    ada.save(("bot.py", None, 1), status=409)
    ada.save(("bot.py", "made twice", 0), status=409)
    ada.ask("PUT", status=409, json={"base": 1, "language": "c"})
    ada.ask("POST", "/versions?revision=1", 409)
    ada.press_run(409, revision=1)
    assert ada.ask("GET") == second
    assert texts(ada.save(("ход/aim.py", None, 1))) == {"bot.py": "two"}
    ada.save(("ход/aim.py", "typed after it was deleted", 1), status=409)

    def race(number):
        body = {"changes": [{"path": "bot.py", "text": str(number), "base": 2}]}
        return httpx.patch(f"{ada.url}/api/bots/{ada.name}/draft", json=body, trust_env=False).status_code

    with ThreadPoolExecutor(6) as pool:
        assert sorted(pool.map(race, range(6))) == [200] + [409] * 5


def test_what_a_hand_in_would_not_keep_is_refused_with_nothing_lost(served):
    ada = Writer(served)
    before = ada.write({"bot.py": STARTER})
    for path in ("", "../up.py", "/top.py", "a\\b.py", "a//b.py", "x\0.py", ".git/a", "bot.py~", "n" * 256):
        assert ada.save((path, "", 0), status=422)["code"] == "bad_file_name", path
    assert ada.save(("bot.py/inner.py", "", 0), status=422)["code"] == "file_and_folder"
    full = "x" * limits.DRAFT_FILE_BYTES
    assert ada.save(("big.py", full + "x", 0), status=422)["code"] == "draft_file_too_large"
    assert ada.save(*((f"{n}.py", full, 0) for n in range(8)), status=422)["code"] == "draft_too_large"
    assert ada.save(*((f"{n}.py", "", 0) for n in range(2000)), status=422)["code"] == "too_many_draft_files"
    assert ada.ask("GET") == before


def test_a_draft_starts_from_a_version_with_its_data_and_is_handed_in_as_the_same_files(served):
    ada, files = Writer(served), bot("mine") | {"weights.npy": b"\x93NUMPY\0\xff"}
    version = ada.hand_in(files)
    draft = ada.ask("PUT", json={"base": 0, "version": "1"})
    assert ada.ask("PUT", json={"base": 0, "version": "1"}) == draft
    assert texts(draft) == {path: None if path.endswith("npy") else files[path].decode() for path in files}
    assert texts({"files": call(ada.url, "GET", f"bots/{ada.name}/versions/1/sources")}) == texts(draft)
    with zipfile.ZipFile(io.BytesIO(ada.ask("GET", "/files"))) as saved:
        assert {name: saved.read(name) for name in saved.namelist()} == files
    assert ada.ask("POST", "/versions?revision=1")["version"] == version["version"]

    ada.write({"bot.py": STARTER})
    assert [ada.ask("POST", "/versions?revision=2")["number"] for _ in range(2)] == [2, 2]
    until(lambda: ada.version(2)["status"] == "accepted")
    assert texts(ada.ask("PUT", json={"base": 2, "language": "python"})) == {"bot.py": STARTER}


@on_both
def test_a_run_plays_an_unrated_game_that_can_be_repeated_and_makes_no_version(site):
    ada = Writer(site)
    ada.write({"bot.py": LOUD})
    key = {"idempotency-key": "pressed once"}
    first = ada.played(site, headers=key)
    assert ada.press_run(headers=key) == first
    assert site.json(f"/api/games/{first['id']}-1/events")["events"][0]["rated"] is False
    until(lambda: b"aiming" in call(ada.url, "GET", f"bots/{ada.name}/logs/{first['id']}-1"))
    assert isinstance(call(ada.url, "GET", f"bots/{ada.name}/seeds/{first['id']}-1"), int)

    ada.write({"bot.py": STARTER})
    assert shots(site, ada.played(site, again=first["id"])) == shots(site, first)
    assert shots(site, ada.played(site)) != shots(site, first)
    assert call(ada.url, "GET", f"bots/{ada.name}/versions")["versions"] == []
    listed = ada.ask("GET", "/runs")
    assert (len(listed["runs"]), listed["left"]) == (3, limits.RUNS_AN_HOUR - 3)

    boris = Writer(site)
    boris.write({"bot.py": STARTER})
    assert boris.press_run(404, again=first["id"])["code"] == "no_run"
    boris.ask("GET", f"/runs/{first['id']}", 404)


def test_a_draft_that_cannot_start_says_why_and_leaves_nothing_public(served):
    ada = Writer(served)
    assert ada.press_run(404)["code"] == "empty_draft"
    for files, words in (
        ({"notes.txt": "no bot"}, "no bot"),
        ({"bot.py": STARTER + "import nowhere\n"}, "nowhere"),
        ({"bot.py": None, "bot.c": "int main() { return oops; }"}, "oops"),
    ):
        ada.write(files)
        run = ada.settled(ada.press_run())
        assert run["status"] == "failed" and words in run["log"], run
        call(served.url, "GET", f"tournaments/{run['id']}", 404)


def test_a_new_run_cancels_the_last_and_a_rivals_log_is_not_kept(served):
    ada, boris = Writer(served), Writer(served)
    boris.hand_in(bot("rival"))
    ada.write({"bot.py": STARTER + "import time; time.sleep(600)\n"})
    stuck = ada.press_run()
    ada.write(
        {"bot.py": STARTER.replace("        # Finish", "        __import__('time').sleep(1)\n        #")}
    )
    slow = ada.settled(ada.press_run(games=100))
    ada.write({"bot.py": LOUD})
    last = ada.played(served, rival=f"@{boris.name}", rules="single-cell")
    assert [one["status"] for one in ada.ask("GET", "/runs")["runs"]] == ["started", "cancelled", "cancelled"]
    until(lambda: status_of(served, slow) == "cancelled")
    call(served.url, "GET", f"tournaments/{stuck['id']}", 404)
    until(lambda: call(ada.url, "GET", f"bots/{ada.name}/logs/{last['id']}-1"))
    assert call(boris.url, "GET", f"bots/{boris.name}/logs/{last['id']}-1") == b""


def test_what_was_replaced_or_deleted_can_be_had_back(served):
    ada = Writer(served)
    work = texts(ada.write({"bot.py": LOUD, "aim.py": "# mine"}))
    assert ada.ask("PUT", status=404, json={"base": 1, "earlier": True})["code"] == "no_earlier_draft"
    for base, language in ((1, "rust"), (2, "java")):  # A bare starter is not worth keeping.
        assert ada.ask("PUT", json={"base": base, "language": language})["earlier_at"]
    assert [texts(ada.ask("PUT", json={"base": 3, "earlier": True})) for _ in range(2)] == [work] * 2
    ada.save(("aim.py", None, 4))
    ada.save(("bot.py", None, 4), ("main.py", LOUD, 0))  # To rename loses nothing.
    assert texts(ada.ask("PUT", json={"base": 6, "earlier": True})) == work
    ada.ask("PUT", status=409, json={"base": 5, "earlier": True})
    assert texts(ada.ask("PUT", json={"base": 7, "earlier": True})) == {"main.py": LOUD}


def test_a_class_whose_methods_are_never_called_is_warned_of(served):
    ada = Writer(served)
    ada.write({"bot.py": STARTER.replace("def fire", "def Fire") + "\n    def placeFleet(self, view): ...\n"})
    revision = (run := ada.played(served))["revision"]
    ada.ask("POST", f"/versions?revision={revision}")
    until(lambda: ada.version(1)["status"] == "accepted")
    for log in (run["log"], ada.version(1)["log"]):
        assert "MyBot has no method fire" in log and "rename placeFleet to place_fleet" in log
    ada.write({"bot.py": STARTER})
    assert ada.played(served)["log"] == ""


def test_the_log_of_a_hung_bot_comes_before_its_process_has_been_stopped(served):
    ada = Writer(served)
    hangs = "        print('stuck'); __import__('time').sleep(600)\n        # Finish"
    ada.write({"bot.py": STARTER.replace("        # Finish", hangs)})
    run = ada.played(served)
    log = until(lambda: call(ada.url, "GET", f"bots/{ada.name}/logs/{run['id']}-1"))
    assert b"stuck" in log and b"given up" not in log and b"is stopped" not in log


def test_erasing_an_account_leaves_nothing_of_its_draft(served):
    ada = Writer(served)
    ada.write({"bot.py": LOUD + "# a private remark\nprint('a private remark')\n"})
    ada.played(served)
    ada.ask("PUT", json={"base": 1, "language": "c"})

    def traces():
        files = (one for one in (served.cli.folder / "home").rglob("*") if one.is_file())
        return {one.name for one in files if b"a private remark" in one.read_bytes()}

    assert "bot.py" in traces()
    served.cli.run("bot", "erase", ada.name, "--yes")
    assert traces() == set()
