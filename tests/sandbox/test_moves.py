"""Each thing that a hand-in prints or shows goes to the right move of the right game."""

import asyncio
import json
import textwrap
from collections import defaultdict

import pytest

from seabattle_contest.moves import steps_of
from seabattle_engine import GameStarted, ruleset_from_toml
from seabattle_protocol import limits
from seabattle_protocol.entries import Entry
from seabattle_runner.entrants import LocalBuilds, entrant_of, program_for
from seabattle_runner.processes.move_log import MoveLog
from seabattle_runner.processes.pool import open_pool
from seabattle_runner.processes.print_order import Care
from seabattle_runner.processes.program_state import ProgramState
from seabattle_runner.processes.stdio_brain import StdioBrain
from seabattle_runner.sandbox.limits import Limits, Sandbox
from seabattle_runner.sparring import Sparring
from seabattle_runner.starter_files import STARTERS
from seabattle_sdk import Bot
from seabattle_sdk.brains import InlineBrain, derived_seed
from tests.support.platforms import needs_sandbox

pytestmark = [pytest.mark.slow, needs_sandbox]

RULES = ruleset_from_toml("width = 4\nheight = 4\nfleet = [{size = 1, count = 3}]")
OVER = 'print("over", game, file=sys.stderr)'
PROGRAM = """import json, os, sys, time
print("loading", file=sys.stderr)
print(json.dumps({{"type": "hello", "games_at_once": {at_once}}}))
asked = {{}}
for line in sys.stdin:
    prompt = json.loads(line)
    game = prompt["game"]
    if prompt["type"] != "prompt":
        sum(range(100_000))
        print("over", game, file=sys.stderr)
        continue
    asked[game] = asked.get(game, 0) + 1
    answer, here = prompt["suggestion"], f"{{game}} {{prompt['turn']}}"
{before}
    print(json.dumps(answer | dict(game=game)))
{after}
"""


def program(before="", after="", at_once=8):
    parts = {"before": before, "after": after}
    indented = {name: textwrap.indent(textwrap.dedent(text), "    ") for name, text in parts.items()}
    return PROGRAM.format(at_once=at_once, **indented)


def played(
    folder, code, games=8, *, file="bot.py", care=Care.ALWAYS, in_turn=False, move_ms=5000, memory_mb=512
):
    """Give each game's steps and its prompts' turns. A line would go to a game whose id had a hyphen."""
    (folder / file).write_text(code)
    logs, sandbox = defaultdict(MoveLog), Sandbox(Limits(memory_mb=memory_mb))

    async def play(game):
        while not (state := game.stream.game).outcome:
            seat = 0 if state.wants(0) else 1
            turns[game.stream.id] += [game.stream.turns[0]] * (seat == 0)
            await game.let_bot_move(seat)

    async def run():
        bot = await LocalBuilds(folder / "home", sandbox).built(entrant_of(file, folder, sandboxed=True))
        async with open_pool() as pool:
            state = ProgramState(program_for(bot), None, print, care=care)
            await (brain := StdioBrain(pool, state, derived_seed, logs.__getitem__)).start()
            setup = GameStarted(RULES, ("bot", "rival"), 0, move_ms, None, 3)
            all_games = [Sparring(f"g{n}", setup, brain, InlineBrain(Bot, len)) for n in range(games)]
            for some in [[one] for one in all_games] if in_turn else [all_games]:
                await asyncio.gather(*map(play, some))
        return all_games

    turns, found = defaultdict(list), {}
    for game in asyncio.run(asyncio.wait_for(run(), 120)):
        name, lines = game.stream.id, [*game._seats[0].lines, b'{"type":"receipt"}']
        history = [Entry(name, seq, json.loads(line)["type"], line) for seq, line in enumerate(lines, 1)]
        found[name] = steps_of(history, 0, logs[name].text(), logs[name].index()), turns[name]
    return found


def of_stage(steps, *stages):
    return [step for step in steps if step.stage in stages]


def said(step):
    return sorted(step.text.splitlines())


# For each starter: a place where it has a prompt in hand, and what to put before that.
PRINTS = {
    "javascript": (
        "  if (prompt.want ===",
        "const here = `${prompt.game} ${prompt.turn}`; console.log('out', here); console.error('err', here);",
    ),
    "c": (
        '    if (strstr(prompt, "\\"want',
        r"""const Text turn = between(prompt, "\"turn\":", ",");
        printf("out %.*s %.*s\n", game.length, game.start, turn.length, turn.start);
        fprintf(stderr, "err %.*s %.*s\n", game.length, game.start, turn.length, turn.start);""",
    ),
    "cpp": (
        "        // std::endl flushes",
        r"""const std::string here = game + " " + between(line, "\"turn\":", ',');
        std::cout << "out " << here << "\n"; std::cerr << "err " << here << "\n";""",
    ),
    "java": (
        "            // System.out flushes",
        r"""String here = game + " " + between(line, "\"turn\":", ',');
        System.out.println("out " + here); System.err.println("err " + here);""",
    ),
    "rust": (
        "            // println! flushes",
        r"""let turn = between(&line, "\"turn\":", ',');
        println!("out {} {}", game, turn); eprintln!("err {} {}", game, turn);""",
    ),
}


@pytest.mark.parametrize("language", PRINTS)
def test_a_starters_two_streams_go_to_their_moves_in_a_rated_match(tmp_path, language):
    starter, (place, prints) = STARTERS[language], PRINTS[language]
    code = starter.read_text().replace(place, f"{prints}\n{place}")
    for game, (steps, turns) in played(
        tmp_path, code, 30, file=starter.name, care=Care.ONCE_IT_PRINTS
    ).items():
        assert [said(step) for step in steps] == [
            [f"err {game} {turn}", f"out {game} {turn}"] for turn in turns
        ]


@pytest.mark.parametrize(("at_once", "in_turn"), [(8, False), (1, True)])
def test_text_before_and_after_an_answer_and_at_both_ends_has_its_place(tmp_path, at_once, in_turn):
    before = """
        print("before", here, file=sys.stderr)
        print(json.dumps(dict(type="show", cells=[[prompt["turn"], int(game[1:]), None, 0.1]] * 4)))
        if asked[game] == 3:
            answer = dict(type="fire", cell=[9, 9])
    """
    after = 'sum(range(20_000)); print("after", here); print("last", here, file=sys.stderr)'
    found = played(tmp_path, program(before, after, at_once), in_turn=in_turn)
    assert [step.text for steps, _ in found.values() for step in of_stage(steps, "start")] == ["loading\n"]
    for game, (steps, turns) in found.items():
        moves = of_stage(steps, "move")
        for number, (step, turn) in enumerate(zip(moves, turns, strict=True), 1):
            own = [line for line in said(step) if not line.startswith("[seabattle] the answer was rejected")]
            assert own == [f"{word} {game} {turn}" for word in ("after", "before", "last")]
            assert ("rejected" in step.text) == (number == 3)
            assert step.cells == [[turn, int(game[1:]), None, 0.1]] * 4
        assert [step.text for step in of_stage(steps, "end")] == [f"over {game}\n"]


SDK_BOT = """import os, sys
from seabattle_sdk import Bot
print("loading")
class Mine(Bot):
    games_at_once = {at_once}
    def fire(self, view):
        turn = len(view.events)
        print("out", turn)
        print("err", turn, file=sys.stderr)
        {more}
        self.show([[0] * 4] * 4)
        self.show({{(1, 2): turn}} if len(view.shots) != 1 else [[1]])
        return super().fire(view)
    def game_over(self, view):
        print("over", len(view.events))
"""


@pytest.mark.parametrize(("at_once", "more"), [(8, ""), (8, 'os.write(2, b"raw %d\\n" % turn)'), (1, "")])
def test_a_class_has_its_prints_and_its_last_map_in_each_move(tmp_path, at_once, more):
    found = played(tmp_path, SDK_BOT.format(at_once=at_once, more=more), 6, care=Care.ONCE_IT_PRINTS)
    wrong = "[seabattle] the map is not drawn: the board has 4 rows of 4, and it has 1 of 1"
    for steps, turns in found.values():
        placing, *shots = of_stage(steps, "move")
        assert (placing.text, placing.cells) == ("", None)
        for number, (step, turn) in enumerate(zip(shots, turns[1:], strict=True)):
            lines = [f"err {turn}", f"out {turn}"] + [f"raw {turn}"] * bool(more)
            assert said(step) == [wrong] * (number == 1) + lines
            assert (step.cells and step.cells[2][1]) == (None if number == 1 else turn)
        assert (steps[-1].stage, steps[-1].text) == ("end", f"over {steps[-1].seq}\n")
    starts = [step.text for steps, _ in found.values() for step in of_stage(steps, "start")]
    assert set(starts) == {"loading\n"}


@pytest.mark.parametrize(
    ("failure", "words"), [("os._exit(3)", "exited with code 3"), ("time.sleep(1.5)", "1,000 ms")]
)
def test_last_words_are_in_the_move_that_was_not_made_and_no_other(tmp_path, failure, words):
    before = f"""
        print("at", here, file=sys.stderr)
        if game == "g2" and asked[game] == 3:
            {failure}
    """
    found = played(tmp_path, program(before), 4, move_ms=1000)
    steps, turns = found["g2"]
    (last,) = of_stage(steps, "unanswered")
    assert last.text.startswith(f"at g2 {turns[-1]}\n[seabattle] no answer") and words in last.text
    for game, (steps, turns) in found.items():
        for step, turn in zip(of_stage(steps, "move", "unanswered"), turns, strict=True):
            assert [line for line in said(step) if line.startswith("at ")] == [f"at {game} {turn}"]


def test_what_a_new_process_prints_for_earlier_prompts_leaves_those_moves_alone(tmp_path):
    before = """
        print("at", here, file=sys.stderr)
        print(json.dumps(dict(type="show", cells=[[prompt["turn"]] * 4] * 4)))
        if len(asked) > 4 and asked[game] == 3:
            raise MemoryError
    """
    found, replays = played(tmp_path, program(before)), 0
    for game, (steps, turns) in found.items():
        for step, turn in zip(of_stage(steps, "move"), turns, strict=True):
            replays += "gets the earlier prompts again" in step.text
            own = step.text.rpartition(f"now gets turn {turn}\n")[2].splitlines()
            assert [line for line in own if line.startswith("at ")] == [f"at {game} {turn}"]
            assert step.cells[0][0] == turn
    assert replays >= len(found)


def test_a_bad_map_is_said_in_its_move_and_costs_no_game(tmp_path):
    before = r"""
        show = '{"type":"show","cells":%s}'
        good = json.dumps([[float("nan"), 1, 2, 3]] * 4)
        maps = {1: [good], 2: ["[[1]]", "[1,"], 3: [[[0.5] * 300] * 300], 4: [good] * 99}
        for cells in maps.get(asked[game], []):
            print(show % cells)
    """
    ((steps, _),) = played(tmp_path, program(before), 1).values()
    blank, wrong, huge, many = of_stage(steps, "move")[:4]
    assert "for A1 is NaN" in blank.text and blank.cells == many.cells == [[None, 1, 2, 3]] * 4
    assert "the rows are 1" in wrong.text and "JSON is malformed" in wrong.text and wrong.cells is None
    assert len(huge.text) < 200 and "65,536 bytes" in huge.text
    assert many.text == f"[seabattle] a move may show {limits.MAPS_A_MOVE} maps, so the rest are not drawn\n"
    assert not of_stage(steps, "unanswered")


def test_a_first_print_that_comes_amid_other_games_prompts_says_so(tmp_path):
    code = program('if asked[game] >= 6: print("at", here, file=sys.stderr)').replace(OVER, "pass")
    found = played(tmp_path, code, care=Care.ONCE_IT_PRINTS)
    for game, (steps, turns) in found.items():
        for step, turn in zip(of_stage(steps, "move"), turns, strict=True):
            is_in_doubt = "may be about another" in step.text
            assert is_in_doubt or set(said(step)) <= {f"at {game} {turn}"}


def test_printing_buys_no_time_to_think(tmp_path):
    """It counts the thoughts that it finished after an answer, before its next line came."""
    after = """
        until = time.process_time() + 0.02
        while time.process_time() < until:
            pass
        print("charged" if __import__("select").select([0], [], [], 0)[0] else "free", file=sys.stderr)
    """
    text = "".join(
        step.text for steps, _ in played(tmp_path, program(after=after)).values() for step in steps
    )
    assert text.count("charged") > 2 * text.count("free")
