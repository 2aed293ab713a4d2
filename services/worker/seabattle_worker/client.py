"""The client of a hosted bot, whose clock the referee leaves to us."""

from seabattle_protocol.messages import OutOfTime, encode
from seabattle_sdk.client import Client
from seabattle_sdk.seat import Seat


class HostedClient(Client):
    """A built-in that answers on the spot takes microseconds, so its commands carry no time."""

    def _line_for(self, seat: Seat, answer: bytes | None) -> bytes:
        if answer is None:
            return encode(OutOfTime(seat.game, seat.turn))
        return b'%b,"elapsed_ms":%d}' % (answer[:-1], seat.thinking_ms)
