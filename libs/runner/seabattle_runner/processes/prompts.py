"""The lines that a bot on standard input gets: the referee's, with all that one without memory needs."""

from collections.abc import Container, Iterator, Sequence
from random import Random

import msgspec
from msgspec import Raw
from msgspec.structs import replace

from seabattle_engine import Board, Game, Ruleset, legal_shifts, random_command
from seabattle_engine.masks import STRIDE, cells_of
from seabattle_engine.visibility import board_marks
from seabattle_protocol.entries import Entry, read_stamp
from seabattle_protocol.game_stream import GameStream
from seabattle_protocol.messages import EDITION, GameOver, Prompt, encode
from seabattle_sdk.seat import Seat

_VIEW = b',"view":{"enemy":%b,"own":%b,"sunk":%b,"salvos":%b%b}'
_MISS, _WATER = b"o."
# Released starters match this text literally, so it keeps its order and has no spaces.
_PROMPT = (
    b'{"type":"prompt","game":%b,"turn":%d,"seat":%d,"want":"%b","time_ms":%d,'
    b'"events":[%b]%b%b%b%b,"seed":%d}\n'
)


class _Rows:
    """One board's rows, in which only the cells that have changed are drawn again."""

    __slots__ = ("_board", "_is_hidden", "_marks", "_rules", "_text")

    def __init__(self, rules: Ruleset, *, is_hidden: bool) -> None:
        self._rules = rules
        self._is_hidden = is_hidden
        self._text = bytearray(encode(["." * rules.width] * rules.height))
        self._board = Board()
        self._marks: dict[str, int] = {}

    def of(self, board: Board) -> bytearray:
        drawn = self._board
        if board is drawn:
            return self._text
        self._board = board
        if board.hit == drawn.hit and board.units is drawn.units and self._rules.shots == 1:
            # Only misses, as in most moves. A miss hides no other mark.
            self._draw(_MISS, board.fired ^ drawn.fired)
            return self._text
        marks = board_marks(self._rules, replace(board, units=(), afloat=0) if self._is_hidden else board)
        changed = board.fired ^ drawn.fired
        for mark in marks.keys() | self._marks.keys():
            changed |= marks.get(mark, 0) ^ self._marks.get(mark, 0) if mark != "o" else 0
        self._draw(_WATER, changed & ~board.fired)
        for mark, mask in marks.items():
            self._draw(ord(mark), mask & changed)
        self._marks = marks
        return self._text

    def _draw(self, mark: int, cells: int) -> None:
        text, spare = self._text, STRIDE - self._rules.width - len('","')
        while cells:
            place = cells.bit_length() - 1
            text[len('["') + place - place // STRIDE * spare] = mark
            cells ^= 1 << place


class ViewText:
    """A prompt's `view` as JSON, kept up move by move."""

    __slots__ = ("_enemy", "_own", "_seat")

    def __init__(self, rules: Ruleset, seat: int) -> None:
        self._seat = seat
        self._enemy, self._own = _Rows(rules, is_hidden=True), _Rows(rules, is_hidden=False)

    def of(self, state: Game) -> bytes:
        """Give the view with its key, and a comma before it."""
        own, enemy = state.boards[self._seat], state.boards[1 - self._seat]
        sunk = encode([sinking.size for sinking in enemy.sinkings])
        salvos = encode([salvo._asdict() for salvo in enemy.salvos]) if enemy.salvos else b"[]"
        moves = b""
        if state.moving == self._seat:
            outline, shifts = cells_of(own.units[0]), legal_shifts(state.rules, own)
            moves = b',"outline":%b,"shifts":%b' % (encode(outline), encode(shifts))
        return _VIEW % (self._enemy.of(enemy), self._own.of(own), sunk, salvos, moves)


_random = Random()


class Prompter:
    """Makes one game's lines, each with its newline."""

    __slots__ = ("_edition", "_game", "_rules", "_seat", "_seed", "_view", "told")

    def __init__(self, seat: Seat, seed: int, *, is_remote: bool = False) -> None:
        """A game goes on, and is repeated, by the edition in which it began. No arena reruns a remote bot."""
        self._edition = b"" if is_remote else None
        self.told = 0  # How many of the game's events the process has had.
        self._seat = seat
        self._seed = seed
        self._game = encode(seat.game)
        self._rules = b""
        self._view: ViewText | None = None

    def for_seat(self, seat: Seat) -> "Prompter":
        other = Prompter(seat, self._seed)
        other._edition = self._edition
        return other

    def _news(self) -> list[bytes]:
        told, self.told = self.told, self._seat.seq
        return (self._seat.lines or [])[told:]

    def prompt(self, omit: Container[str] = ()) -> bytes:
        seat = self._seat
        want = (seat.wants() or "").encode()
        rules = view = suggestion = b""
        if "rules" not in omit:
            rules = self._rules = self._rules or b',"rules":' + encode(seat.state.rules)
        if "view" not in omit:
            self._view = self._view or ViewText(seat.state.rules, seat.number)
            view = self._view.of(seat.state)
        if "suggestion" not in omit:
            _random.seed(self._seed << 16 | seat.turn)
            suggestion = b',"suggestion":' + encode(random_command(seat.state, seat.number, _random))
        if self._edition is None:
            edition = read_stamp(seat.lines[0]).edition if seat.lines else EDITION
            self._edition = b"" if edition == EDITION else b',"edition":%d' % edition
        news = b",".join(self._news())
        return _PROMPT % (
            self._game, seat.turn, seat.number, want, seat.time_ms, news, rules, view, suggestion,
            self._edition, self._seed,
        )  # fmt: skip

    def game_over(self, ending: GameOver) -> bytes:
        return encode(replace(ending, events=[Raw(line) for line in self._news()])) + b"\n"


def replay_seat(history: Sequence[Entry], seat: Seat) -> Iterator[GameOver | None]:
    """Bring a new seat to each prompt that it had in a finished game, and last yield its `game_over`."""
    stream = GameStream.opening(history)
    for prompted, line in stream.replay(history):
        if prompted == seat.number:
            prompt = msgspec.json.decode(line, type=Prompt)
            seat.take(prompt.events)
            seat.turn, seat.time_ms = prompt.turn, prompt.time_ms
            yield None
    ending = msgspec.json.decode(stream.game_over(seat.number), type=GameOver)
    seat.take(ending.events)
    yield ending


def replay_prompts(history: Sequence[Entry], number: int, seed: int) -> Iterator[bytes]:
    """Give a finished game's input for one seat, made again from the log, without the newlines."""
    prompter = Prompter(seat := Seat(history[0].stream, number, keeps_lines=True), seed)
    for ending in replay_seat(history, seat):
        yield (prompter.game_over(ending) if ending else prompter.prompt())[:-1]
