"""The page states some rules again in JavaScript. On generated games it must agree with Python."""

import io
import json
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from seabattle_audit import AuditError, verify
from seabattle_engine import Fire, GameFinished, GameStarted, decide, random_command
from seabattle_engine.masks import cells_of
from seabattle_engine.visibility import wrecks
from seabattle_protocol.game_stream import GameStream
from tests.support.games import SIGNER
from tests.support.rulesets import rulesets

WANTS = {"place_fleet": "place", "fire": "fire", "fire_salvo": "fire", "move_dutchman": "move", None: None}
# Whole games cross as JSON text, since Playwright is slow to carry objects.
STATES = """async ([lines, moments]) => {
    const { stateAfter, awaited, allowedMs } = await import("/static/game/state.js");
    const sorted = (cells) => cells.sort((a, b) => a[1] - b[1] || a[0] - b[0]);
    const events = JSON.parse(lines), states = moments.map((seq) => stateAfter(events, seq));
    return JSON.stringify(states.map((state) => state.boards.map((board, seat) => ({
        wants: awaited(state, seat),
        ms: awaited(state, seat) && allowedMs(state, seat),
        fired: sorted([...board.shots.values()].map((shot) => shot.cell)),
        damage: board.damage,
        strikes: board.strikes,
        wrecks: sorted(board.wrecks.flatMap((wreck) => wreck.cells)),
        sunk: board.wrecks.map((wreck) => wreck.of.size),
        units: board.units.map((unit) => sorted([...unit])),
    }))), (_, value) => value ?? null);
}"""
CHECK = """async (game) => {
    const { check } = await import("/static/game/checking.js");
    return (await check(JSON.parse(game), { over: true })).status;
}"""


@pytest.fixture(scope="module")
def page(browser, site):
    page = browser.new_page()
    page.goto(f"{site.url}/healthz")
    return page


def facts_of(stream):
    game = stream.game
    return [
        {
            "wants": WANTS[game.wants(seat)],
            "ms": game.wants(seat) and stream.limits_ms[seat],
            "fired": cells_of(board.fired),
            "damage": board.damage,
            "strikes": board.strikes,
            "wrecks": cells_of(wrecks(game.rules, replace(board, units=(), afloat=0))),
            "sunk": [sinking.size for sinking in board.sinkings],
            "units": [cells_of(unit) for unit in board.units],
        }
        for seat, board in enumerate(game.boards)
    ]


def play(rules, seed, names=("a", "b")):
    """With thinking times and illegal commands. Gives the lines, and Python's facts after each move."""
    random = Random(seed)
    setup = GameStarted(rules, names, seed % 2, random.choice([900, 7000]), random.choice([None, 90_000]), 9)
    stream = GameStream("g-1", setup)
    lines, facts = [stream.append(setup, 1).body], {}
    while not stream.game.outcome:
        stream.open_prompts()
        facts[stream.seq] = facts_of(stream)
        seat = random.choice([seat for seat in (0, 1) if stream.game.wants(seat)])
        command = Fire((99, 0)) if random.random() < 0.02 else random_command(stream.game, seat, random)
        for event in decide(stream.game, seat, command):
            extra = {} if isinstance(event, GameFinished) else {"elapsed_ms": random.randrange(90)}
            lines.append(stream.append(event, 1, **extra).body)
    facts[stream.seq] = facts_of(stream)
    return [*lines, SIGNER.receipt("game", "g-1", stream.hash)], facts


@given(rulesets, st.integers(0, 10**6))
def test_turns_clocks_and_wrecks_are_the_engines(page, rules, seed):
    lines, facts = play(rules, seed)
    moments = sorted({*list(facts)[:4], *Random(seed).choices(list(facts), k=12), max(facts)})
    found = json.loads(page.evaluate(STATES, [f"[{b','.join(lines[:-1]).decode()}]", moments]))
    assert found == json.loads(json.dumps([facts[seq] for seq in moments]))


@settings(max_examples=25)
@given(rulesets, st.integers(0, 10**6), st.text(), st.sampled_from(["", "at", "seq", "secret", "signature"]))
def test_a_game_holds_in_the_page_just_when_it_holds_in_the_audit(page, rules, seed, name, spoil):
    lines = [json.loads(line) for line in play(rules, seed, (name + "\U0001f6a2", "\ufb33"))[0]]
    if spoil:
        line = Random(seed).choice([line for line in lines if spoil in line])
        line[spoil] = {"secret": {"salt": "0"}, "signature": "0" * 128}.get(spoil, 10**6)
    try:
        audit = verify(io.BytesIO("\n".join(map(json.dumps, lines)).encode())) and "holds"
    except AuditError:
        audit = "fails"
    assert page.evaluate(CHECK, json.dumps({"events": lines[:-1], "receipt": lines[-1]})) == audit
    assert (audit == "fails") == bool(spoil)
