import json
import re
from random import Random

import pytest

from seabattle_engine import CYRILLIC, LATIN, PRESETS, UnreadableError, cell_name, random_fleet
from seabattle_engine.cells import unit_name
from seabattle_errors import InputError
from seabattle_formats.fleets import parse_fleet
from seabattle_formats.text import RUSSIAN, decoded

TRADITIONAL, HASBRO = PRESETS["traditional"], PRESETS["hasbro"]
LIST = "a1-a4\nc1-c3\ne1-e3\ng1-g2\ni1-i2\na6\nc6\ne6\nj10\n"


def grid(rules, fleet, marks="#.", between="", letters=None, numbers=False):
    decks = {cell for unit in fleet for cell in unit}
    rows = [[marks[(x, y) not in decks] for x in range(rules.width)] for y in range(rules.height)]
    if letters:
        rows.insert(0, [*letters[: rules.width]])
    if numbers:
        labels = [""] * bool(letters) + [str(y + 1) for y in range(rules.height)]
        rows = [
            [label if between.strip(" ") else f"{label:>2} ", *row]
            for label, row in zip(labels, rows, strict=True)
        ]
    return "".join(between.join(row) + "\n" for row in rows)


def cells(fleet):
    return sorted(sorted(map(tuple, unit)) for unit in fleet)


def read(text, rules=TRADITIONAL):
    return cells(parse_fleet(text, rules).units)


@pytest.mark.parametrize("name", ["traditional", "land-and-sea", "flying-dutchman"])
@pytest.mark.parametrize("marks", ["#.", "X-", "х—", "10", "*0", "■□", ("x", "")], ids=ascii)
def test_a_grid_reads_the_same_however_it_is_drawn(name, marks):
    rules = PRESETS[name]
    for seed, between in enumerate(["", " ", ",", ";", "\t"][0 if marks[1] else 2 :]):
        fleet = random_fleet(rules, Random(seed))
        for letters in (None, LATIN, CYRILLIC.lower()):
            for numbers in (False, True):
                text = grid(rules, fleet, marks, between, letters, numbers)
                for dressed in (
                    text,
                    f"Мой флот, 2026\n\n{text}\n",
                    "My fleet no 1\n" + text.replace("\n", " \n\n"),
                ):
                    assert read(dressed, rules) == cells(fleet), dressed


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-16-le", "cp1251"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends_change_nothing(encoding, newline):
    text = "Флот\n" + grid(TRADITIONAL, read(LIST), "Х–", ";", CYRILLIC, True)
    assert read(decoded(text.replace("\n", newline).encode(encoding), RUSSIAN)) == read(LIST)


def test_boxes_markdown_and_programs_grids():
    fleet = read(LIST)
    rows = grid(TRADITIONAL, fleet, "X ", " | ", LATIN, True).splitlines()
    for rule in ("+---" * 11 + "+", "|---" * 11 + "|"):
        assert read("".join(f"| {row} |\n{rule}\n" for row in rows)) == fleet
    digits = grid(TRADITIONAL, fleet, "10").split()
    assert (
        read(json.dumps(digits))
        == read(json.dumps([list(map(int, row)) for row in digits], indent=1))
        == fleet
    )
    assert (
        read(json.dumps({"type": "place_fleet", "units": fleet}, indent=2))
        == read(json.dumps(fleet))
        == fleet
    )


def test_a_data_frames_decimals_and_a_pasted_code_block():
    fleet = read(LIST)
    assert read(grid(TRADITIONAL, fleet, ("1.0", "0.0"), ",", LATIN, True)) == fleet
    assert read(f"// my fleet\n```json\n{json.dumps(fleet)}\n```\n") == fleet


@pytest.mark.parametrize("name", PRESETS)
@pytest.mark.parametrize("letters", [LATIN, CYRILLIC.lower()])
def test_a_list_reads_the_same_however_it_is_written(name, letters):
    rules = PRESETS[name]
    fleet = random_fleet(rules, Random(3))
    ranges = [unit_name(unit, letters) for unit in fleet]
    spelt = [[cell_name(cell, letters) for cell in unit] for unit in fleet]
    for text in (
        "My fleet\n\n" + "\n".join(ranges).replace("-", " – "),
        "; ".join(ranges),
        "\n".join(f"{n}. ship: {unit}  # hidden well" for n, unit in enumerate(ranges, 1)),
        "\n".join(map(",".join, spelt)),
        "\n".join(re.sub(r"(\D)(\d+)", r"\2-\1", "\t".join(unit)) for unit in spelt),
    ):
        assert read(text, rules) == cells(fleet), text


def test_ships_that_touch_need_their_own_marks():
    rows = "AAAAA.....\nBBBB......\nCCC.......\nDDD.......\nEE........\n" + "..........\n" * 5
    assert sorted(map(len, read(rows, HASBRO))) == [2, 3, 3, 4, 5]
    with pytest.raises(UnreadableError, match="different marks"):
        read(re.sub("[A-E]", "#", rows), HASBRO)


def drawn(**how):
    return grid(TRADITIONAL, read(LIST), **how)


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        (LIST.replace("c6", "с6"), r"Cyrillic с \(line 7"),
        (drawn(letters="АБBГДЕЖЗИК"), r"Latin B \(line 1, column 3"),
        (drawn(letters="АБВГДЕЖЗИЙ"), "Й and Ё are skipped"),
        (LIST.replace("e6", "e six"), "line 8"),
        (LIST.replace("a4", "b4"), "not along a row or a column"),
        (drawn().replace(".\n", "\n", 1), "line 1 has 9 cells"),
        (drawn()[:-11], "has 9 rows"),
        (drawn().replace(".", "?", 1), "line 1, column 2"),
        ("Fleet\n" + ",,,,,,,,,\n" * 2 + "x,,,,,,,,x\n" * 3, "may be the first row or a gap"),
        ('{"units": [[[0, "x"]]]}', "not the JSON of place_fleet"),
        (drawn(between=",", letters=LATIN).replace(".\n", ".,note\n"), "line 2: 'note' is not the mark"),
        ("Dear diary", "no grid and no list"),
        (" \n", "empty"),
    ],
    ids=lambda value: ascii(value[:20]),
)
def test_an_unreadable_file_is_told_why(text, problem):
    with pytest.raises(UnreadableError, match=problem):
        read(text)


@pytest.mark.parametrize("data", [b"PK\x03\x04", b"\x7fELF\x02\x01\x01\0\x80 and more"])
def test_bytes_that_are_no_text_of_ours_are_refused(data):
    with pytest.raises(InputError):
        decoded(data)


def test_the_command_draws_the_fault_and_exits_0_1_or_2(cli):
    assert "Legal under traditional" in cli.out("fleet", "check", cli.write("a.txt", LIST))
    drawing = cli.out("fleet", "check", cli.write("a.txt", LIST.replace("j10", "b7")), code=1)
    assert " 7  . ! ." in drawing and "A6 and B7 touch at a corner" in drawing
    assert "too large" in cli.error("fleet", "check", cli.write("a.txt", LIST * 2000))
