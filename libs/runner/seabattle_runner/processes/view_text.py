"""A prompt's `view` as JSON, kept up move by move."""

from msgspec.structs import replace

from seabattle_engine import Board, Game, Ruleset, legal_shifts
from seabattle_engine.masks import STRIDE, cells_of
from seabattle_engine.visibility import board_marks
from seabattle_protocol.messages import encode

_VIEW = b',"view":{"enemy":%b,"own":%b,"sunk":%b,"salvos":%b%b}'
_MISS, _WATER = b"o."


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
    __slots__ = ("_enemy", "_own", "_seat")

    def __init__(self, rules: Ruleset, seat: int) -> None:
        self._seat = seat
        self._enemy, self._own = _Rows(rules, is_hidden=True), _Rows(rules, is_hidden=False)

    def of(self, state: Game) -> bytes:
        """With its key, and a comma before it."""
        own, enemy = state.boards[self._seat], state.boards[1 - self._seat]
        sunk = encode([sinking.size for sinking in enemy.sinkings])
        salvos = encode([salvo._asdict() for salvo in enemy.salvos]) if enemy.salvos else b"[]"
        moves = b""
        if state.moving == self._seat:
            outline, shifts = cells_of(own.units[0]), legal_shifts(state.rules, own)
            moves = b',"outline":%b,"shifts":%b' % (encode(outline), encode(shifts))
        return _VIEW % (self._enemy.of(enemy), self._own.of(own), sunk, salvos, moves)
