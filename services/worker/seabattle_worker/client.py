"""The client of a hosted bot, whose clock the referee leaves to us."""

import asyncio

from seabattle_protocol.messages import OutOfTime, encode
from seabattle_sdk.client import Client
from seabattle_sdk.seat import Seat
from seabattle_service.tasks import background


class HostedClient(Client):
    """A built-in that answers on the spot takes microseconds, so its commands carry no time."""

    async def run(self, *, patient: bool = False) -> None:
        self._brain_error: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        async with background(super().run(patient=patient)):
            await self._brain_error

    def _on_brain_error(self, error: Exception) -> None:
        """The host stops, and can be resumed. The bot must not lose for this, or wait for ever."""
        if not self._brain_error.done():
            self._brain_error.set_exception(error)

    def _line_for(self, seat: Seat, answer: bytes | None) -> bytes:
        if answer is None:
            return encode(OutOfTime(seat.game, seat.turn))
        return b'%b,"elapsed_ms":%d}' % (answer[:-1], seat.thinking_ms)
