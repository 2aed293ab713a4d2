"""What `bot run` says of its games."""

import sys

from seabattle_protocol.messages import GameOver
from seabattle_sdk.brains import Answer, Brain
from seabattle_sdk.seat import Seat

from .output import plain
from .reports import OWN_FAULTS


def say(line: str) -> None:
    print(plain(line), file=sys.stderr)


class Narrated:
    """A brain that says when each game starts and ends."""

    def __init__(self, brain: Brain, account: str) -> None:
        self.keeps_lines = brain.keeps_lines
        self._brain = brain
        self._account = account
        self._playing: set[str] = set()

    @property
    def games_at_once(self) -> int:
        return self._brain.games_at_once

    def ask(self, seat: Seat) -> Answer:
        if seat.game not in self._playing:
            self._playing.add(seat.game)
            view, how = seat.view(), "goes on" if seat.state.boards[seat.number].placed else "starts"
            say(f"{seat.game} {how}: {view.rules.name} against {view.opponent}")
        return self._brain.ask(seat)

    def finish(self, seat: Seat, ending: GameOver) -> None:
        self._playing.discard(seat.game)
        view, reason = seat.view(), seat.state.outcome.reason if seat.state.outcome else ""
        result = {True: "won", False: "lost", None: "nobody won"}[view.won]
        why = (
            f"; see `seabattle game log {seat.game} {self._account}`"
            if not view.won and reason in OWN_FAULTS
            else ""
        )
        say(f"{seat.game} against {view.opponent} is over: {result} ({reason}){why}")
        self._brain.finish(seat, ending)
