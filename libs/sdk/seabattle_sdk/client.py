"""A bot's side of the protocol: it reconnects, syncs, and repeats cached answers."""

import asyncio
import time
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path

import msgspec

from seabattle_bus.link import BotBus, BotLink, BusError, Delivery, DismissedError, RefusedError, to_referee
from seabattle_protocol import names
from seabattle_protocol.messages import REPLACED, Error, GameOver, Hello, Prompt, Sync, ToBot, Welcome, encode

from .brains import Brain
from .journal import Journal
from .seat import Seat

_RETRY_SECONDS = 0.25
_HELLO_SECONDS = 3
_LONGEST_HELLO_SECONDS = 300
# A broker that dies during the handshake looks like one that refuses the password.
_REFUSALS = 8
_FINISHED_KEPT = 4096
_read = msgspec.json.Decoder[ToBot](ToBot).decode


class Client:
    def __init__(
        self,
        bus: BotBus,
        brain: Brain,
        hello: Callable[[], Hello],
        say: Callable[[str], None] = lambda _: None,
        journal: Path | None = None,
    ) -> None:
        """`hello` is said again if it changes. `say` gets a line for people about any trouble."""
        account = names.account_of(bus.user)
        if account is None:
            raise RefusedError(f"{bus.user!r} is not a bot's account; use the URL from `seabattle bot add`")
        self._inbox = names.inbox(account)
        self._journal = Journal(journal, account, say) if journal else None
        self._bus = bus
        self._brain = brain
        self._hello = hello
        self._say = say
        self._seats: dict[str, Seat] = {}
        self._finished: dict[str, None] = {}
        self._thinking: dict[str, asyncio.Future[bytes | None]] = {}
        self._outbox: defaultdict[str, list[bytes]] = defaultdict(list)
        self._link: BotLink | None = None
        self._welcomed = False

    @property
    def is_idle(self) -> bool:
        return not self._seats

    @property
    def _is_holding(self) -> bool:
        """Whether the outbox waits for more answers. Only a host may do that, since it keeps the clocks."""
        return False

    async def run(self, *, patient: bool = False) -> None:
        """Plays until cancelled or refused. Unless `patient`, it also gives up if it never connects."""
        refusals, trouble = 0, ""
        try:
            while True:
                try:
                    async with self._bus.connect() as link:
                        self._link = link
                        await self._serve(link)
                except BusError as error:
                    if self._welcomed:
                        refusals, trouble, self._welcomed = 0, "", False
                    refusals += isinstance(error, RefusedError)
                    if (
                        not (self._link or patient)
                        or refusals == _REFUSALS
                        or isinstance(error, DismissedError)
                    ):
                        raise
                    if not trouble:
                        self._say(trouble := f"{error}; trying again")
                await asyncio.sleep(_RETRY_SECONDS)
        finally:
            for thought in self._thinking.values():
                thought.cancel()
            if self._journal:
                self._journal.close()

    async def _serve(self, link: BotLink) -> None:
        # Hello comes first, so that the director never sees us online with an old capacity.
        said = self._hello()
        if self._journal:
            self._journal.account = names.account_of(self._bus.user) or ""  # The URL may have had her login.
            self._journal.write("sent", [encode(said)])
        await link.publish(to_referee(names.LOBBY, [encode(said)]))
        greeted_at, patience = time.monotonic(), _HELLO_SECONDS
        await link.consume(self._inbox)
        for seat in self._seats.values():
            self._outbox[seat.route].append(encode(Sync(seat.game)))  # It may have ended meanwhile.
        while True:
            is_due = self._outbox and not self._is_holding
            deliveries = await link.take(0 if is_due else None if self._welcomed else _HELLO_SECONDS)
            self._read(deliveries)
            hello = self._hello()
            if hello != said or (not self._welcomed and time.monotonic() - greeted_at >= patience):
                self._outbox[names.LOBBY].append(encode(said := hello))
                # They pile up while no referee runs, and must not then look like a flood.
                greeted_at, patience = time.monotonic(), min(2 * patience, _LONGEST_HELLO_SECONDS)
            if self._outbox and not self._is_holding:
                outbox, self._outbox = self._outbox, defaultdict(list)
                if self._journal:  # First, so that no move is ever made without being in it.
                    self._journal.write("sent", [line for lines in outbox.values() for line in lines])
                await link.publish([message for key in outbox for message in to_referee(key, outbox[key])])
            if deliveries:
                await link.ack(deliveries[-1])

    def _read(self, deliveries: list[Delivery]) -> None:
        # All of it is read before any is answered, since a later prompt outdates an earlier one.
        prompted: dict[str, Seat] = {}
        for delivery in deliveries:
            for line in delivery.body.split(b"\n"):
                try:
                    message = _read(line)
                except msgspec.DecodeError:
                    continue  # A type from a later release.
                if self._journal:
                    self._journal.write("told", [line])
                if isinstance(message, (Prompt, GameOver)):
                    self._follow(message, delivery.reply_to or names.LOBBY, prompted)
                elif message == REPLACED:
                    if self._welcomed:  # One that comes before the welcome was for an earlier connection.
                        raise DismissedError(REPLACED.message)
                elif isinstance(message, Error):
                    self._say(f"the referee says {message.code}: {message.message}")
                elif isinstance(message, Welcome) and not self._welcomed:
                    self._welcomed = True
                    self._say(f"online as {message.bot}")
        for seat in prompted.values():
            self._ask(seat)

    def _follow(self, message: Prompt | GameOver, route: str, prompted: dict[str, Seat]) -> None:
        game = message.game
        seat = self._seats.get(game)
        if seat is None and (game in self._finished or isinstance(message, GameOver)):
            self._remember_finished(game)
            return
        seat = seat or Seat(game, message.seat, keeps_lines=self._brain.keeps_lines)
        if isinstance(message, Prompt):
            is_whole = seat.take(message.events, message.turn, message.want)
        else:
            is_whole = seat.take(message.events)
        if not is_whole:
            self._outbox[route].append(encode(Sync(game)))
        elif isinstance(message, GameOver):
            del self._seats[game]
            prompted.pop(game, None)
            self._remember_finished(game)
            if thought := self._thinking.pop(game, None):
                thought.cancel()
            self._brain.finish(seat, message)
        elif message.turn >= seat.turn:
            # A bot that was told of no time may not have been asked, and an outage can give time back.
            if message.turn > seat.turn or (seat.answer == b"" and seat.time_ms <= 0):
                seat.answer = None
            seat.turn, seat.time_ms, seat.route = message.turn, message.time_ms, route
            self._seats[game] = prompted[game] = seat

    def _remember_finished(self, game: str) -> None:
        self._finished[game] = None
        if len(self._finished) > 2 * _FINISHED_KEPT:
            self._finished = dict.fromkeys(list(self._finished)[_FINISHED_KEPT:])

    def _ask(self, seat: Seat) -> None:
        if seat.game in self._thinking:
            return
        # A prompt told again while its answer is on its way comes with events that already close it.
        answer = seat.answer
        if answer is None and seat.wants():
            thought = self._brain.ask(seat)
            if not isinstance(thought, bytes):
                future = self._thinking[seat.game] = asyncio.ensure_future(thought)
                future.add_done_callback(partial(self._on_answer, seat, seat.turn))
                return
            answer = seat.answer = thought
        if answer:
            self._outbox[seat.route].append(answer)

    def _on_answer(self, seat: Seat, turn: int, thought: asyncio.Future[bytes | None]) -> None:
        if thought.cancelled() or not self._thinking.pop(seat.game, None):
            return
        try:
            answer = thought.result()
            if seat.turn == turn:
                seat.answer = self._line_for(seat, answer)
            self._ask(seat)
        except Exception as error:  # Not the bot's own, which a brain turns into a crash.
            self._on_brain_error(error)
        self._send_answers()

    def _send_answers(self) -> None:
        if self._link:
            self._link.wake()

    def _on_brain_error(self, error: Exception) -> None:
        self._say(f"a prompt could not be put to the bot: {error!r}")

    def _line_for(self, seat: Seat, answer: bytes | None) -> bytes:
        """A late bot is silent, for the referee's clock to judge."""
        return answer or b""
