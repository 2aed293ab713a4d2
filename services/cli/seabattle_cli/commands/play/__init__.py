"""`play`: a person against a bot, in the terminal."""

import re
import signal
import sys
from pathlib import Path
from random import Random
from typing import Annotated, Literal

from msgspec.structs import replace
from typer import Option

from seabattle_engine import (
    Cell,
    Command,
    DutchmanMoved,
    Event,
    Fault,
    Fire,
    FireSalvo,
    GameFinished,
    GameStarted,
    MoveDutchman,
    PlaceFleet,
    Resign,
    Ruleset,
    SalvoFired,
    ShotFired,
    UnreadableError,
    attempt,
    cell_name,
    parse_cell,
    random_fleet,
)
from seabattle_engine.dutchman import reach
from seabattle_errors import InputError
from seabattle_formats.files import read_fleet, read_rules
from seabattle_runner.entrants import Entrant, base_seed, brain_of, entrant_of
from seabattle_runner.processes.pool import open_pool
from seabattle_runner.sparring import Sparring
from seabattle_sdk.brains import derived_seed

from ...boards import board_lines, counted_rows, print_boards
from ...options import (
    Bot,
    Commands,
    Rules,
    Sandboxed,
    Seed,
)
from ...output import plain
from ...sandboxes import built
from .phrases import ENGLISH, RUSSIAN, Phrases

_PERSON = 1
_BOT_MS = 10_000
_LEAVING = ("q", "quit", "exit", "resign", "выход", "сдаюсь")
_CELL = r"[^\W\d_][ -]*\d+|\d+[ -]*[^\W\d_]"

app = Commands()


@app.command()
async def play(
    bot: Bot,
    rules: Rules = "traditional",
    fleet: Annotated[Path | None, Option(metavar="FILE", help="Your fleet. A random one unless set.")] = None,
    lang: Annotated[Literal["en", "ru"], Option(case_sensitive=False)] = "en",
    seed: Seed = None,
    sandboxed: Sandboxed = False,
) -> None:
    await _play(entrant_of(bot, sandboxed=sandboxed), read_rules(rules), fleet, lang, seed)


async def _play(bot: Entrant, rules: Ruleset, fleet_file: Path | None, lang: str, seed: str | None) -> None:
    secret = base_seed(seed)
    if fleet_file is None:
        fleet = random_fleet(rules, Random(derived_seed(secret)))
    else:
        fleet, _, fault, note = read_fleet(fleet_file, rules)
        if note:
            print(note)
        if fault:
            raise InputError(f"the fleet in {fleet_file} is not legal under {rules.name}: {fault}")
    (bot,) = await built([bot])
    async with open_pool() as pool:
        brain = await brain_of(bot, pool, lambda game: derived_seed(secret, game))
        sparring = Sparring("play-1", GameStarted(rules, (bot.name, "you"), _PERSON, _BOT_MS, None, 3), brain)
        sparring.move(PlaceFleet(fleet))
        await _TerminalGame(sparring, bot.name, RUSSIAN if lang == "ru" else ENGLISH).play()


def _typed(prompt: str) -> str:
    """The event loop stands still while a person thinks, so Ctrl-C needs a handler that raises."""
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        print(prompt, end="", flush=True)
        line = sys.stdin.buffer.readline(4096)
    except KeyboardInterrupt:
        line = b""
    finally:
        signal.signal(signal.SIGINT, previous or signal.SIG_DFL)
    if not (line and sys.stdin.isatty()):
        print()
    text = line.decode(sys.stdin.encoding, "replace").strip().lstrip("\ufeff")
    return re.sub("[‐-―−]", "-", text) if line else "quit"


class _OffBoardError(InputError):
    """Its message is in the person's language."""


class _TerminalGame:
    def __init__(self, sparring: Sparring, bot: str, phrases: Phrases) -> None:
        self._sparring = sparring
        self._bot = bot
        self._phrases = phrases

    async def play(self) -> None:
        stream = self._sparring.stream
        print(plain(self._phrases.welcome.format(rules=stream.game.rules.name, bot=self._bot)))
        if (shots := stream.game.rules.shots) > 1:
            print(self._phrases.counts, *[self._phrases.large_counts] * (shots > 9))
        while not stream.game.outcome:
            if stream.game.wants(0):
                events = await self._sparring.let_bot_move()
            else:
                self._draw()
                events = self._sparring.move(self._legal_command())
            for event in events:
                self._narrate(event)

    def _draw(self) -> None:
        game, phrases = self._sparring.stream.game, self._phrases
        enemy = game.boards[0] if game.outcome else replace(game.boards[0], units=(), afloat=0)
        sides = ((game.boards[_PERSON], phrases.own), (enemy, phrases.enemy.format(bot=self._bot)))
        print()
        print_boards(
            *(board_lines(game.rules, counted_rows(game.rules, b), c, phrases.letters) for b, c in sides)
        )

    def _legal_command(self) -> Command:
        """Asks until it gets one, so that a typing mistake costs nothing."""
        game, phrases = self._sparring.stream.game, self._phrases
        want = game.wants(_PERSON) or ""
        while True:
            text = _typed(getattr(phrases, want).format(size=game.salvo_size(_PERSON)))
            try:
                command = self._command(want, text)
                attempt(game, _PERSON, command)
            except _OffBoardError as error:
                print(plain(error))
            except Fault as fault:
                print(phrases.mistakes.get(fault.code, re.sub(r", \[\d+, \d+\],?", "", fault.message)))
            except UnreadableError as error:
                print(phrases.mistakes.get("shift" if want == "move_dutchman" else "cell", plain(error)))
            else:
                return command

    def _command(self, want: str, text: str) -> Command:
        if text.lower() in _LEAVING:
            return Resign()
        if want == "fire":
            return Fire(self._cell(text))
        if want == "fire_salvo":
            if stray := re.sub(_CELL, "", text).strip(" ,;\t"):
                parse_cell(stray)
            return FireSalvo(tuple(map(self._cell, re.findall(_CELL, text))))
        shift = re.fullmatch(
            r"([-+]?[0-9]{1,3})[ ,;]+([-+]?[0-9]{1,3})", "0 0" if text in ("", "stay") else text
        )
        if not shift:
            raise UnreadableError
        return self._shift(int(shift[1]), int(shift[2]))

    def _shift(self, dx: int, dy: int) -> MoveDutchman:
        game = self._sparring.stream.game
        xs, ys = reach(game.rules, game.boards[_PERSON])
        if dx not in xs or dy not in ys:
            raise _OffBoardError(
                self._phrases.too_far.format(left=xs[0], right=xs[-1], up=ys[0], down=ys[-1])
            )
        return MoveDutchman((dx, dy))

    def _cell(self, text: str) -> Cell:
        cell, letters = self._cell_on_board(text), self._phrases.letters
        if letters[cell[0]] not in text.upper():
            name = cell_name(cell, letters)
            print(self._phrases.other_alphabet.format(typed=text, number=cell[0] + 1, cell=name))
        return cell

    def _cell_on_board(self, text: str) -> Cell:
        rules, letters = self._sparring.stream.game.rules, self._phrases.letters
        try:
            x, y = parse_cell(text)
            if x < rules.width and y < rules.height:
                return x, y
        except UnreadableError:
            # A letter and a number name a place, even if no board has it. Й and Ё have a better message.
            if not re.fullmatch(_CELL, text) or re.search("(?i)[йё]", text):
                raise
        first, last = cell_name((0, 0), letters), cell_name((rules.width - 1, rules.height - 1), letters)
        typed = text.upper()[:20]
        raise _OffBoardError(self._phrases.no_such_cell.format(typed=typed, first=first, last=last))

    def _narrate(self, event: Event) -> None:
        phrases, bot = self._phrases, self._bot
        shooters = {_PERSON: phrases.you, 0: bot}
        if isinstance(event, ShotFired):
            cell = cell_name(event.cell, phrases.letters)
            print(f"{shooters[event.seat]}, {cell}: {phrases.results[event.result]}")
        elif isinstance(event, SalvoFired):
            cells = " ".join(cell_name(cell, phrases.letters) for cell in event.cells)
            print(f"{shooters[event.seat]}, {cells}: {phrases.salvo.format(hits=event.hits)}")
        elif isinstance(event, DutchmanMoved) and event.seat != _PERSON:
            print(phrases.may_have_moved.format(bot=bot))
        elif isinstance(event, GameFinished):
            self._draw()
            verdict = {_PERSON: phrases.won, 0: phrases.lost, None: phrases.drawn}[event.winner]
            print(f"{verdict.format(bot=bot)}: {phrases.reasons[event.reason]}.")
