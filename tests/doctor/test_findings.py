"""The doctor's words, and the parts that need no machine of their own."""

import asyncio
import re
import time

import pytest

from seabattle_arena.doctor import clock
from seabattle_arena.doctor.findings import KINDS, as_sentence
from seabattle_arena.doctor.starters import LANGUAGES
from seabattle_arena.doctor.waiting import Shared
from seabattle_runner.starter_files import STARTERS
from tests.support.cli import ROOT

RUSSIAN = ROOT / "services/web/seabattle_web/static/organiser/doctor/russian.js"


def test_each_trouble_names_its_cure():
    assert [
        code for code, (level, _, cure) in KINDS.items() if level in ("warning", "failure") and not cure
    ] == []


def test_each_finding_has_its_russian_with_the_same_values():
    phrases = dict(re.findall(r"(?ms)^  (\w+): \[(.*?)\],$", RUSSIAN.read_text()))
    assert phrases.keys() == KINDS.keys()
    for code, (_, *words) in KINDS.items():
        given = set(re.findall(r"\{(\w+)\}", "".join(words))) | ({"folder"} if code == "noexec" else set())
        assert set(re.findall(r"(?<!\$)\{(\w+)\}", phrases[code])) <= given, code


@pytest.mark.parametrize(
    ("words", "sentence"),
    [("in c, it fails", "In c, it fails."), ("c/a.pem is", "c/a.pem is."), ("key.pem is.", "key.pem is.")],
)
def test_a_cure_begins_with_a_capital_unless_with_a_path(words, sentence):
    assert as_sentence(words) == sentence


def test_each_starter_has_a_name_and_a_package():
    assert LANGUAGES.keys() == STARTERS.keys()


@pytest.mark.parametrize(
    ("asked_ago", "theirs_ago", "seconds"), [(0, 0, []), (60, 30, []), (1, 61, [60]), (1, -60, [60])]
)
def test_a_slow_answer_is_no_difference_of_clocks(monkeypatch, asked_ago, theirs_ago, seconds):
    monkeypatch.setattr(time, "time", lambda: 1000)
    found = clock.compared("clock_off_arena", (1000 - asked_ago) * 1000, (1000 - theirs_ago) * 1000)
    assert [one.values["seconds"] for one in found] == seconds


def test_all_who_ask_at_once_share_one_trial_though_the_first_leaves():
    async def run():
        shared, may_end, trials = Shared(), asyncio.Event(), []

        async def trial():
            trials.append(None)
            await may_end.wait()
            return len(trials)

        first, *others = [asyncio.create_task(shared.get(trial)) for _ in range(4)]
        await asyncio.sleep(0)
        first.cancel()
        may_end.set()
        assert [*await asyncio.gather(*others), await shared.get(trial)] == [1, 1, 1, 1]
        shared.forget()
        assert await shared.get(trial) == 2

    asyncio.run(run())
