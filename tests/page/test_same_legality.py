"""The Play screen checks fleets and shifts before it sends them. It must agree with the engine."""

from random import Random

import msgspec
import pytest

from seabattle_engine import (
    PRESETS,
    Fault,
    GameStarted,
    check_fleet,
    decide,
    legal_shifts,
    random_command,
    random_fleet,
    ruleset,
)
from seabattle_engine.dutchman import check_shift
from seabattle_protocol.game_stream import GameStream

FLEETS = """async ([rules, fleets]) => {
    const { fleetFault } = await import("/static/play/legality.js");
    const { explain } = await import("/static/play/naming.js");
    return JSON.parse(fleets).map((units) => fleetFault(rules, units))
        .map((fault) => fault && [fault.code, fault.units.flat(), fault.why, explain(fault)]);
}"""
SHIFTS = """async ([lines, moments]) => {
    const { stateAfter } = await import("/static/game/state.js");
    const { legalShifts, shiftFault } = await import("/static/play/legality.js");
    const events = lines.map((line) => JSON.parse(line));
    return JSON.stringify(moments.map(([seq, seat, shifts]) => {
        const { setup: { rules }, boards } = stateAfter(events, seq);
        const faults = shifts.map((by) => shiftFault(rules, boards[seat], by));
        const found = faults.map((fault) => fault && [fault.code, fault.units.flat()]);
        return [legalShifts(rules, boards[seat]), found];
    }));
}"""
PHRASES = """async () => (await import("/static/play/phrases.js")).PLAY_PHRASES"""


@pytest.fixture(scope="module")
def page(browser, site):
    page = browser.new_page()
    page.goto(f"{site.url}/healthz")
    return page


def spoiled(rules, random):
    """A legal fleet after up to two of the slips that a person might make."""
    units = [list(unit) for unit in random_fleet(rules, random)]
    random.shuffle(units)
    for _ in range(random.randrange(3)):
        unit = random.choice(units)
        (x0, y0), reach = unit[0], random.choice([1, 1, 2, 11])
        dx, dy = random.randint(-reach, reach), random.randint(-1, 1)
        match random.randrange(7):
            case 0 | 1:
                unit[:] = [(x + dx, y + dy) for x, y in unit]
            case 2:
                unit[random.randrange(len(unit))] = (x0 + dx, y0 + dy)
            case 3:
                unit[:] = [(x0 + y - y0, y0 + x - x0) for x, y in unit]
            case 4:
                steps = random.sample([(1, 0), (0, 1), (1, 1), (-1, 1)], 2)
                for place in range(1, len(unit)):
                    (x, y), (across, down) = unit[place - 1], random.choice(steps)
                    unit[place] = (x + across, y + down)
            case 5 if len(unit) > 1:
                unit.pop()
            case 6 if len(units) > 1:
                units.remove(unit)
    return units


def verdict(check, *arguments):
    try:
        check(*arguments)
    except Fault as fault:
        return fault.code, set(fault.cells)
    return None


def as_verdict(found):
    return found and (found[0], set(map(tuple, found[1])))


def test_a_fleet_has_the_fault_that_the_engine_finds(page):
    random, reasons = Random(1), set()
    for rules in [*PRESETS.values(), ruleset("russian:touching=at_corners")]:
        fleets = [spoiled(rules, random) for _ in range(300)]
        found = page.evaluate(FLEETS, [msgspec.to_builtins(rules), msgspec.json.encode(fleets).decode()])
        for units, fault in zip(fleets, found, strict=True):
            assert as_verdict(fault) == verdict(check_fleet, rules, units), (rules.name, units)
        reasons |= {fault and fault[2] for fault in found}
    shapes = {"twice", "line", "joined", "apart", "row", "column", "diagonal"}
    assert reasons == {
        None,
        "outside",
        "size",
        "zone",
        "overlap",
        "side",
        "corner",
        "spare",
        "missing",
        *shapes,
    }


@pytest.mark.parametrize("seed", range(3))
def test_a_dutchman_may_go_just_where_the_engine_lets_it(page, seed):
    random, rules = Random(seed), PRESETS["flying-dutchman"]
    setup = GameStarted(rules, ("a", "b"), 0, 1000, None, 3)
    stream = GameStream("g-1", setup)
    lines, moments, boards = [stream.append(setup, 1).body], [], []
    while not (game := stream.game).outcome:
        seat = 0 if game.wants(0) else 1
        if game.wants(seat) == "move_dutchman":
            moments.append([stream.seq, seat, [[random.randint(-9, 9) for _ in "xy"] for _ in range(30)]])
            boards.append(game.boards[seat])
        lines += [
            stream.append(event, 1).body for event in decide(game, seat, random_command(game, seat, random))
        ]
    found = msgspec.json.decode(page.evaluate(SHIFTS, [[line.decode() for line in lines], moments]))
    assert len(found) >= 7
    for (_, _, shifts), board, (legal, faults) in zip(moments, boards, found, strict=True):
        assert list(map(tuple, legal)) == legal_shifts(rules, board)
        assert list(map(as_verdict, faults)) == [verdict(check_shift, rules, board, by) for by in shifts]


def test_each_preset_has_its_rules_and_each_phrase_both_languages(page):
    phrases = page.evaluate(PHRASES)
    assert {f"brief.{name}" for name in PRESETS} <= phrases.keys()
    for key, (english, russian) in phrases.items():
        assert english != russian, key
        assert [f"{{{n}}}" in english for n in range(3)] == [f"{{{n}}}" in russian for n in range(3)], key
