"""A hand-in's log by move, and the maps that a bot shows, with no process."""

import json
from random import Random

import numpy as np
import pytest

from seabattle_engine import ruleset, ruleset_from_toml
from seabattle_protocol import limits
from seabattle_runner.processes import shown
from seabattle_runner.processes.bot_output import OutputReader
from seabattle_runner.processes.move_log import MoveLog, by_turn
from seabattle_sdk import Bot, play
from seabattle_sdk.showing import rows_of

TEN, TINY = ruleset("traditional"), ruleset_from_toml("width = 3\nheight = 2\nfleet = [{size = 1}]")


def stored(log):
    assert len(log.index()) <= limits.LOG_INDEX_BYTES
    return by_turn(log.text(), log.index())


def noise(random, rules):
    return [[random.random() for _ in range(rules.width)] for _ in range(rules.height)]


@pytest.mark.parametrize("size", [10, 327, 328, 655, 656, 5000, 100_000])
def test_each_turn_keeps_its_own_text_and_says_if_some_is_cut(size):
    log, printed = MoveLog(), {turn: bytes([128 + turn]) * size for turn in range(100)}
    for turn, text in printed.items():
        log.reach(turn)
        log.write(text[:3])
        log.write(text[3:])
    parts = stored(log)
    for turn, text in printed.items():
        assert set(parts[turn].text) <= set(text)
        assert parts[turn].text_is_cut == (parts[turn].text != text)
    assert sum(len(part.text) for part in parts.values()) == min(100 * size, 2 * limits.LOG_END_BYTES)


def test_a_log_of_an_earlier_release_has_no_turns():
    assert by_turn(b"thinking\n", None) is None


def test_an_ordinary_games_maps_all_fit_and_keep_their_numbers():
    log, random = MoveLog(), Random(1)
    maps = {turn: noise(random, TEN) for turn in range(1, 121)}
    for turn, cells in maps.items():
        log.reach(turn)
        log.keep_map(shown.pack(noise(random, TEN), TEN).packed)
        log.keep_map(shown.pack(cells, TEN).packed)
    for turn, part in stored(log).items():
        np.testing.assert_allclose(shown.unpack(part.map, TEN), maps.pop(turn), rtol=1e-6)
    assert not maps


def test_past_the_bound_the_middle_maps_give_way():
    log, rules = MoveLog(), ruleset_from_toml("width = 26\nheight = 26\nfleet = [{size = 1}]")
    packed = shown.pack(noise(Random(1), rules), rules).packed
    for turn in range(1, 1400):
        log.reach(turn)
        log.write(b"a" * 99)
        log.keep_map(packed)
    kept = [turn for turn, part in stored(log).items() if part.map]
    assert kept[:10] == [*range(1, 11)] and kept[-10:] == [*range(1390, 1400)]
    assert len(kept) == limits.LOG_MAPS_BYTES // len(packed) and stored(log)[700].map == b""


def read(*chunks):
    messages, text = [], []
    reader = OutputReader(lambda message: not messages.append(message), text.append)
    for chunk in chunks:
        reader.feed(chunk)
    return messages, b"".join(text)


@pytest.mark.parametrize(
    "odd", ["NaN", "nan", "-nan", "inf", "-inf", "Infinity", "-Infinity", "1e39", "9" * 50]
)
def test_a_number_that_cannot_be_drawn_leaves_its_cell_blank(odd):
    (message,), text = read(f'{{"type":"show","cells":[[0.1, {odd},true],[null,-7,{odd}]]}}\n'.encode())
    packed, blanked = shown.pack(message["cells"], TINY)
    assert (shown.unpack(packed, TINY), blanked, text) == ([[0.1, None, 1], [None, -7, None]], "B1", b"")


@pytest.mark.parametrize(
    ("cells", "words"),
    [
        (None, "2 rows of 3 numbers"),
        ([1, 2, 3, 4, 5, 6], "2 rows of 3 numbers"),
        ([[1, 2], [3, 4], [5, 6]], "the rows are 3"),
        ([[1, 2, 3], [4, 5]], "a row has 2"),
        ([[1, 2, 3], [4, "x", 6]], "B2 has 'x'"),
    ],
)
def test_a_wrong_map_says_what_is_wrong(cells, words):
    with pytest.raises(shown.ShowError, match=words):
        shown.pack(cells, TINY)


def test_a_huge_map_is_dropped_whole_and_the_answer_after_it_is_read():
    data = json.dumps({"type": "show", "cells": [[0.5] * 300] * 300}).encode() + b'\n{"type":"fire"}\n'
    (problem, answer), text = read(*(data[at : at + 65536] for at in range(0, len(data), 65536)))
    assert "65,536 bytes" in str(problem["cells"]) and answer == {"type": "fire"} and not text


def test_a_command_on_a_maps_line_stays_text_for_its_hint():
    line = b'{"type":"show","cells":[]}{"type":"fire","cell":[0,0]}\n'
    assert read(line) == ([], line)


@pytest.mark.parametrize(
    "numbers",
    [
        [[0, 1, None], [3, 4.5, float("inf")]],
        ((0, True, None), np.array([3, 4.5, np.nan], np.float32)),
        np.array([[0, 1, None], [3, 4.5, -np.inf]]),
        {(0, 0): 0, "b1": np.int64(1), (np.int8(0), 1): 3, (1, 1): 4.5, (2, 1): 10**400},
    ],
)
def test_the_sdk_takes_rows_an_array_or_a_dict(numbers):
    assert rows_of(numbers, TINY) == [[0, 1, None], [3, 4.5, "NaN"]]


@pytest.mark.parametrize(
    ("numbers", "words"),
    [
        ({(3, 0): 1}, "not on the board"),
        ({5: 1}, "5 is not a cell"),
        ({(0, 0): "x"}, "'x' is not a number"),
        (np.zeros((3000, 2)), "2 rows of 3, and it has 3,000 of 2"),
    ],
)
def test_the_sdk_says_why_a_map_does_not_fit(numbers, words):
    with pytest.raises(ValueError, match=words):
        rows_of(numbers, TINY)


def showing(numbers):
    class Showing(Bot):
        def fire(self, view):
            self.show(numbers)
            return super().fire(view)

    return Showing


def test_in_memory_a_map_changes_nothing(capfd):
    assert play(showing(np.ones((10, 10)))).view.shots == play(Bot).view.shots
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("numbers", [None, 3, "text", [1, 2], ["..o", "x.."], {(0, 0)}, np.zeros(100)])
def test_anything_else_is_an_error_wherever_the_bot_plays(numbers):
    with pytest.raises(TypeError, match=r"show takes rows of numbers.*It was given"):
        play(showing(numbers))
