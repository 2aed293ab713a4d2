"""A hand-in is checked against the ladders that it will play on."""

import pytest

from tests.support.authors import Student, call
from tests.support.platforms import needs_sandbox
from tests.support.programs_of_bots import echo_bot, small_rules
from tests.support.services import running_arena
from tests.support.waiting import until

pytestmark = [pytest.mark.slow, needs_sandbox]

NO_SALVO = "assert prompt['want'] != 'fire_salvo'"


def open_ladder(site, name, *options):
    site.cli.run("ladder", "create", name, *options)
    call(site.organiser_url, "POST", f"ladders/{name}/pause")


def submit(laptop, author, each="", claim=None, code=0):
    (laptop.folder / "bot").mkdir(exist_ok=True)
    echo_bot(laptop, "bot/bot", each=each)
    laptop.write("bot/bot.toml", f'rules = ["{claim}"]' if claim else "")
    return laptop.out("bot", "submit", "bot", "--arena", author.url, code=code)


def absences(author, number):
    return {
        one["ladder"]: (one["check"] and one["check"]["outcome"], one["instead"])
        for one in author.version(number)["stays_off"]
    }


def test_it_must_play_on_some_open_ladder_and_is_told_of_the_others(served, laptop):
    ada, small = Student(served), small_rules(served.cli)
    open_ladder(served, "term", "--rules", small)
    said = submit(laptop, ada, claim="russian", code=1)
    assert "claims only russian" in said and "none of the open ladders: term" in said
    assert "is accepted" in submit(laptop, ada)
    said = submit(laptop, ada, f"{NO_SALVO}; time.sleep(0.02)")
    assert "is accepted" in said and "stays off" not in said

    open_ladder(served, "volley", "--rules", "salvo")
    open_ladder(served, "blitz", "--rules", small, "--game-ms", 100)
    until(lambda: absences(ada, 3) == {"volley": ("failed", 2), "blitz": ("slow", 2)})
    said = laptop.out("bot", "versions", "--arena", ada.url)
    assert "stays off the ladder volley. Under salvo, it crashed" in said and "Version 2 plays there" in said
    assert "AssertionError" in ada.version(3)["log"] and ada.version(3)["chosen"]

    trial = {"rival": "random", "rules": "salvo"}
    assert "failed its check" in call(ada.url, "POST", f"bots/{ada.name}/trials", 409, json=trial)["detail"]
    cup = {"bots": [f"@{ada.name}", "random"], "rules": ["salvo", "russian"], "games": 100}
    found = call(served.organiser_url, "POST", "contest/forecast", json=cup)
    assert "failed its check under salvo" in found["warnings"][0] and "russian" in found["warnings"][1]
    assert found["bots"][0]["thinking_ms"] > 2
    cup = served.cli.write("cup.toml", f"bots = {cup['bots']}\nrules = 'salvo'")
    assert "failed its check under salvo" in served.cli.error("tournament", "check", cup)


def test_the_organisers_rules_decide_the_verdict_and_a_ladders_only_who_plays_there(tmp_path, laptop):
    (tmp_path / "arena").mkdir()
    with running_arena({"SEABATTLE_HAND_IN_RULES": "hasbro"}, tmp_path / "arena", ["all"]) as site:
        open_ladder(site, "volley", "--rules", "salvo")
        said = submit(laptop, ada := Student(site), NO_SALVO)
        assert "is accepted" in said and "stays off the ladder volley" in said
        assert "is rejected" in submit(laptop, ada, "assert prompt['want'] != 'fire'", code=1)
