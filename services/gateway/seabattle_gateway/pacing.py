"""How fast each client may connect and send. What is refused here never reaches a queue."""

from seabattle_errors import TooManyError
from seabattle_protocol import limits
from seabattle_protocol.messages import FORGIVEN_PER_MOVE, FORGIVEN_PER_SECOND, allowed_with, waste_of
from seabattle_service.rates import Buckets

from .session import TooFastError

_CONNECTS, _CONNECTS_A_SECOND = 40, 5
_GUEST_LINES, _GUEST_LINES_A_SECOND = 100, 20
_GUEST_PAUSE_SECONDS = 5
_NEW_GAMES, _NEW_GAMES_A_SECOND = 100, 0.1


class Pacing:
    def __init__(self) -> None:
        self._connects = Buckets(_CONNECTS_A_SECOND)
        self._waste = Buckets(FORGIVEN_PER_SECOND)
        self._guest_lines = Buckets(_GUEST_LINES_A_SECOND)
        self._new_games = Buckets(_NEW_GAMES_A_SECOND)

    def count_connect(self, account: str) -> None:
        if not self._connects.take(account, _CONNECTS):
            raise TooManyError(f"an account may connect {_CONNECTS_A_SECOND} times a second")

    def count_new_game(self, address: str) -> None:
        if not self._new_games.take(address, _NEW_GAMES):
            raise TooManyError(
                f"one address may ask for {_NEW_GAMES} games at once, and then for one every "
                f"{1 / _NEW_GAMES_A_SECOND:.0f} s"
            )

    def is_flood(self, account: str, frame: bytes, lines: int, prompts: int, games: int) -> bool:
        """By the referee's own measure, with each prompt standing for the move that answers it."""
        waste = self._waste.add(account, waste_of(frame, lines), prompts * FORGIVEN_PER_MOVE)
        if flooding := waste > allowed_with(games):
            self._waste.forget(account)
        return flooding

    def count_guest_frame(self, account: str, frame: bytes, lines: int) -> None:
        if len(frame) > limits.GUEST_FRAME_BYTES:
            problem = f"a guest's frame may have {limits.GUEST_FRAME_BYTES:,} bytes"
        elif (
            self._guest_lines.add(account, min(max(1, lines) + len(frame) // 1024, _GUEST_LINES + 1))
            > _GUEST_LINES
        ):
            problem = f"a guest may send {_GUEST_LINES_A_SECOND} lines a second"
        else:
            return
        self._connects.add(
            account, _CONNECTS + _GUEST_PAUSE_SECONDS * _CONNECTS_A_SECOND - self._connects.add(account, 0)
        )
        raise TooFastError(problem)
