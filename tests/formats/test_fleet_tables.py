"""Fleets as students' own programs save them."""

import json
from random import Random

import pytest

from seabattle_engine import CYRILLIC, PRESETS, UnreadableError, cell_name, check_fleet, random_fleet
from seabattle_engine.faults import Fault
from seabattle_formats.fleets import fleet_text, parse_fleet, parse_fleets

RUSSIAN = PRESETS["russian"]
SHIPS = "B1-B4; D1-D3; F1-F3; H1-H2; J1-J2; B7-B8; D9; F9; H9; J9"
FLEET = parse_fleet(SHIPS, RUSSIAN).units


def same(one, other):
    return sorted(map(sorted, one)) == sorted(map(sorted, other))


def by_ship(row):
    return lambda fleet: [row(number, unit) for number, unit in enumerate(fleet, 1)]


def by_cell(row):
    return lambda fleet: [row(number, unit, *cell) for number, unit in enumerate(fleet, 1) for cell in unit]


def direction(unit):
    return "V" if unit[0][0] == unit[-1][0] else "H"


# Each has a heading, and rows that can also be read without it.
FORMS = {
    "cells": ("id size cells", by_ship(lambda n, unit: [n, len(unit), " ".join(map(cell_name, unit))])),
    "cells in fields": ("name cells", by_ship(lambda n, unit: [f"ship {n}", *map(cell_name, unit)])),
    "Cyrillic": (
        "номер клетки",
        by_ship(lambda n, unit: [n, " ".join(cell_name(c, CYRILLIC) for c in unit)]),
    ),
    "ends": ("start end size", by_ship(lambda _, unit: [cell_name(unit[0]), cell_name(unit[-1]), len(unit)])),
    "bare ends": ("from to", by_ship(lambda _, unit: [cell_name(unit[-1]), cell_name(unit[0])])),
    "ends with ids": (
        "id from to",
        by_ship(lambda n, unit: [f"S{n}", cell_name(unit[0]), cell_name(unit[-1])]),
    ),
    "pairs": ("size coords", by_ship(lambda _, unit: [len(unit), " ".join(f"({x};{y})" for x, y in unit)])),
    "a printed list": ("size coords", by_ship(lambda _, unit: [len(unit), f'"{list(unit)}"'])),
    "flat pairs": ("size x y", by_ship(lambda _, unit: [len(unit), *(n for cell in unit for n in cell)])),
    "ends as numbers": ("id x1 y1 x2 y2", by_ship(lambda n, unit: [n, *unit[0], *unit[-1]])),
    "starts": ("x y size direction", by_ship(lambda _, unit: [*unit[0], len(unit), direction(unit)])),
    "a row for a cell": ("id x y", by_cell(lambda n, _, x, y: [n, x, y])),
    "with decimals": ("x y ship size", by_cell(lambda n, unit, x, y: [f"{x}.0", f"{y}.0", n, len(unit)])),
    "named cells": ("ship cell", by_cell(lambda n, _, x, y: [n, cell_name((x, y))])),
    "letter and number": ("ship letter number", by_cell(lambda n, _, x, y: [n, cell_name((x, 0))[0], y + 1])),
}


def table(rows, heading="", between=","):
    return "".join(between.join(map(str, row)) + "\n" for row in [heading.split()] * bool(heading) + rows)


def touching_the_top(rules, seed):
    """So that a 0 shows how it counts."""
    random = Random(seed)
    fleets = iter(lambda: random_fleet(rules, random), None)
    return next(fleet for fleet in fleets if any(y == 0 for unit in fleet for _, y in unit))


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("name", ["russian", "hasbro", "single-cell"])
def test_a_table_reads_the_same_with_any_separator_and_with_or_without_a_heading(name, form):
    rules, (heading, rows_of) = PRESETS[name], FORMS[form]
    for seed, between in enumerate([",", ";", "\t", " ", " | ", ", "]):
        fleet = touching_the_top(rules, seed)
        for top, words in (("", ""), ("", heading), ("My fleet, 2026-12-29\n\n", heading)):
            text = top + table(rows_of(fleet), words, between)
            assert same(parse_fleet(text, rules).units, fleet), text


@pytest.mark.parametrize("name", ["land-and-sea", "flying-dutchman"])
@pytest.mark.parametrize("form", ["cells", "pairs", "flat pairs", "a row for a cell"])
def test_crooked_units_too(name, form):
    fleet, (heading, rows_of) = touching_the_top(PRESETS[name], 1), FORMS[form]
    assert same(parse_fleet(table(rows_of(fleet), heading), PRESETS[name]).units, fleet)


def test_a_heading_says_which_number_is_the_row_and_otherwise_a_note_says_what_was_taken():
    rows = by_cell(lambda n, _, x, y: [n, y, x])(FLEET)
    for heading in ("id row col", "ship_id Row Column", "id y x", "n r c", "корабль строка столбец"):
        units, note = parse_fleet(table(rows, heading), RUSSIAN)
        assert same(units, FLEET) and note is None
    units, note = parse_fleet(table(rows), RUSSIAN)
    assert same(units, [[(y, x) for x, y in unit] for unit in FLEET]) and "add the heading row,col" in note
    starts = by_ship(lambda _, unit: [*unit[0][::-1], len(unit), direction(unit)])(FLEET)
    assert same(parse_fleet(table(starts, "row col length dir"), RUSSIAN).units, FLEET)


def test_on_a_board_that_is_not_square_the_order_that_fits_is_taken():
    fleet = touching_the_top(rules := PRESETS["land-and-sea"], 2)
    units, note = parse_fleet(table(by_cell(lambda n, _, x, y: [n, y, x])(fleet)), rules)
    assert same(units, fleet) and "the row and then the column" in note


def test_counting_from_0_or_1_is_told_by_the_edges_or_else_said():
    from_1 = by_cell(lambda n, _, x, y: [n, x + 1, y + 1])
    units, note = parse_fleet(table(from_1(FLEET), "id x y"), RUSSIAN)
    assert same(units, FLEET) and note is None
    inside = parse_fleet("A1-A4; C1-C3; E1-E3; G1-G2; I1-I2; A7-A8; C9; E9; G9; I9", RUSSIAN).units
    units, note = parse_fleet(table(from_1(inside), "id x y"), RUSSIAN)
    assert same(units, inside) and "counted from 1" in note


@pytest.mark.parametrize("form", FORMS)
def test_an_illegal_fleet_is_read_and_its_fault_is_named(form):
    touching, (heading, rows_of) = (*FLEET[:-1], ((8, 9),)), FORMS[form]
    with pytest.raises(Fault, match="H9 and I10 touch at a corner"):
        check_fleet(RUSSIAN, parse_fleet(table(rows_of(touching), heading), RUSSIAN).units)


def test_a_file_of_many_fleets():
    fleets = [touching_the_top(RUSSIAN, seed) for seed in range(3)]
    cells = [
        [f"cup-{n}", 0, *row] for n, fleet in enumerate(fleets) for row in FORMS["a row for a cell"][1](fleet)
    ]
    for text in (
        "\n".join(map(json.dumps, fleets)),
        json.dumps([{"units": fleet} for fleet in fleets], indent=1),
        "# mine\n" + "\n".join(map(fleet_text, fleets)),
        "\n".join(table(FORMS["ends"][1](fleet), "start end size") for fleet in fleets),
        table(cells, "game seat unit x y"),
        table(
            [[n, bot, fleet_text(fleet)] for n, fleet in enumerate(fleets) for bot in "ab"],
            "board shooter fleet",
        ),
    ):
        readings = parse_fleets(text, RUSSIAN)
        assert len(readings) == 3 and all(map(same, (one.units for one in readings), fleets)), text
    with pytest.raises(UnreadableError, match="the fleet at line 2 is not legal under russian"):
        parse_fleets(f"{SHIPS}\n{SHIPS.replace('J9', 'I10')}", RUSSIAN)


def test_the_commands_say_how_they_read_it(cli):
    file = cli.write("fleet.csv", table(FORMS["pairs"][1](FLEET), "size coords"))
    assert "column and then the row" in cli.json("fleet", "check", file, "--rules", "russian")["note"]
    assert "column and then the row" in cli.out(
        "play", "random", "--rules", "russian", "--fleet", file, code=None
    )


@pytest.mark.parametrize("base", [0, 1])
@pytest.mark.parametrize(("water", "ship"), [("0", "1"), ("False", "True"), ("", "deck")])
def test_a_row_for_every_cell_of_the_board(base, water, ship):
    decks = {cell for unit in FLEET for cell in unit}
    rows = [
        f"{y + base};{x + base};{ship if (x, y) in decks else water}" for y in range(10) for x in range(10)
    ]
    units, note = parse_fleet("\n".join(["row;col;ship", *rows]), RUSSIAN)
    assert (set(units), note) == (set(FLEET), None)


@pytest.mark.parametrize(("column", "down"), [("horizontal", "False"), ("is_vertical", "1")])
def test_a_direction_as_yes_or_no(column, down):
    rows = [f"{unit[0][0]},{unit[0][1]},{len(unit)},{down}" for unit in FLEET]
    assert set(parse_fleet("\n".join([f"x,y,length,{column}", *rows]), RUSSIAN).units) == set(FLEET)


def test_a_heading_that_looks_like_a_ship():
    text = "\n".join(",".join(map(cell_name, unit)) for unit in FLEET)
    units, note = parse_fleet(f"c1,c2,c3,c4\n{text}", RUSSIAN)
    assert units == FLEET and "c1,c2,c3,c4, was taken for a heading" in note
    assert parse_fleet(text, RUSSIAN) == (FLEET, None)  # Its first ship is B1,B2,B3,B4.


def test_numbers_as_numpy_saves_them():
    rows = [
        " ".join(f"{n:.18e}" for n in (ship, x + 1, y + 1))
        for ship, unit in enumerate(FLEET)
        for x, y in unit
    ]
    assert set(parse_fleet("\n".join(rows), RUSSIAN).units) == set(FLEET)


def test_a_table_with_a_bad_row_is_not_blamed_as_a_grid():
    rows = ["id,x,y", *(f"{ship},{x},{y}" for ship, unit in enumerate(FLEET) for x, y in unit)]
    with pytest.raises(UnreadableError, match="line 6 lacks a number"):
        parse_fleet("\n".join([*rows[:5], "1,NaN,", *rows[6:]]), RUSSIAN)
    with pytest.raises(UnreadableError, match="this table's 4 rows"):
        parse_fleet("\n".join(rows[:5]), RUSSIAN)
