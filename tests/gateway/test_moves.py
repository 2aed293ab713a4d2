"""A hand-in's moves over HTTP and at the shell: whose they are, and what a live game gives away."""

import sqlite3
from contextlib import closing

import pytest

from tests.gateway.sites import on_both
from tests.gateway.test_drafts import Writer
from tests.support.authors import Student, call
from tests.support.platforms import needs_sandbox
from tests.support.waiting import until

pytestmark = [pytest.mark.slow, needs_sandbox]
SETTINGS = b'rules = ["traditional"]\n'
BOT = """import time
from seabattle_sdk import Bot

class Mine(Bot):
    def fire(self, view):
        if view.opponent == "hunter":
            time.sleep(0.7)
        if view.opponent == "random":
            print("shot", len(view.shots), "\\x1b[2J")
            self.show({"b1": len(view.shots) / 4})
        return view.unfired[0]
"""


@pytest.fixture(scope="module")
def ada(served):
    ada = Student(served)
    ada.hand_in({"bot.py": BOT.encode(), "bot.toml": SETTINGS})
    return ada


def begun(site, author, rival):
    trial = call(author.url, "POST", f"bots/{author.name}/trials", json={"rival": rival, "games": 1})
    call(site.url, "GET", f"games/{trial['id']}-1/events?wait=30")
    return f"{trial['id']}-1"


def moves(author, game, by=None, status=200):
    return call(by or author.url, "GET", f"bots/{author.name}/moves/{game}", status)


def with_text(author, game):
    until(lambda: any(one["text"] for one in moves(author, game)["steps"]))
    return moves(author, game)


def stored(site, statement, *values):
    (file,) = (site.cli.folder / "home").glob("*.db")
    with closing(sqlite3.connect(file, timeout=30)) as database, database:
        return database.execute(statement, values).fetchall()


@on_both
def test_a_drafts_run_has_its_moves_and_its_log_is_still_plain(site):
    ada = Writer(site)
    ada.write({"bot.py": BOT})
    # The request waits for the game, which has not been built yet.
    game = f"{ada.press_run(rival='random')['id']}-1"
    assert call(site.url, "GET", f"games/{game}/events?wait=30")["events"]
    found, events = with_text(ada, game), site.json(f"/api/games/{game}/events")["events"]
    own = [one for one in events if one.get("seat") == found["seat"]]
    assert [(one["seq"], one["ms"]) for one in found["steps"]] == [
        (one["seq"], one["elapsed_ms"]) for one in own
    ]
    for number, step in enumerate(found["steps"][1:]):
        assert step["text"].startswith(f"shot {number} ") and step["cells"][0][:2] == [None, number / 4]
    assert found["files"] == ["bot.py"]
    text = call(ada.url, "GET", f"bots/{ada.name}/logs/{game}").decode()
    assert text == "".join(step["text"] for step in found["steps"])


def test_the_shell_lists_the_moves_and_an_older_log_is_one_step(served, ada, laptop):
    with_text(ada, game := begun(served, ada, "random"))
    listed = laptop.out("game", "log", game, ada.name, "--moves", "--arena", ada.url)
    assert "ms)\n    shot 1 " in listed and " 1    . 0.25    ." in listed and "\x1b" not in listed
    refused = laptop.run("game", "log", game, "random", "--moves", "--arena", ada.url, code=2)
    assert "leave out --moves" in refused.stderr
    stored(served, "UPDATE bot_logs SET moves = NULL WHERE game = ?", game)
    *steps, whole = moves(ada, game)["steps"]
    assert whole["stage"] == "whole" and "shot 1 " in whole["text"] and not any(one["text"] for one in steps)
    stranger = Student(served)
    moves(ada, game, by=stranger.url, status=403)
    assert moves(stranger, game, status=404)["code"] == "did_not_play"


def test_a_silent_bot_has_its_times_and_takes_no_room(served, ada):
    game = begun(served, ada, "1")
    found = until(lambda: (found := moves(ada, game))["steps"] and found)
    assert all(step["ms"] is not None for step in found["steps"]) and not found["may_be_dropped"]
    with_text(ada, begun(served, ada, "random"))
    assert stored(served, "SELECT size FROM bot_logs WHERE game = ?", game) == []


def test_a_live_game_shows_its_owner_her_fleet_and_nobody_else_any(served, ada):
    game = begun(served, ada, "hunter")
    until(lambda: len(served.json(f"/api/games/{game}/events")["events"]) > 3)
    found, events = moves(ada, game), served.json(f"/api/games/{game}/events")["events"]
    (placed,) = (one for one in events if one["type"] == "fleet_placed" and one["seat"] == found["seat"])
    assert list(found["secrets"]) == [str(placed["seq"])] and found["steps"] == []
    assert moves(ada, game, by=served.organiser_url)["secrets"] == {}
    served.cli.run("tournament", "cancel", game.removesuffix("-1"))


def test_a_game_that_never_begins_is_not_found_after_the_wait(served):
    call(served.url, "GET", "games/none-1/events?wait=1", 404)
    call(served.url, "GET", "games/none-1/events?wait=31", 422)
