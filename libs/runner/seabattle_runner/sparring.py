"""A game in memory, with no broker or database. Bots get the prompts of a real one."""

import msgspec

from seabattle_engine import Command, Event, GameFinished, GameStarted, decide, time_out
from seabattle_protocol.game_stream import GameStream
from seabattle_protocol.messages import GameOver, Prompt, events_for
from seabattle_sdk.brains import Answer, Brain
from seabattle_sdk.seat import Seat

_prompt = msgspec.json.Decoder(Prompt).decode


class Sparring:
    def __init__(
        self, game: str, setup: GameStarted, brain: Brain, rival: Brain | None = None, *, timed: bool = False
    ) -> None:
        """The bot has seat 0. Whoever calls `move` plays seat 1, and may leave some moves to a `rival`.

        Only in a `timed` game does a brain's thinking run its clocks down.
        """
        self._timed = timed
        self.stream = GameStream(game, setup)
        self._brains = [brain, rival] if rival else [brain]
        self._seats = [Seat(game, seat, keeps_lines=one.keeps_lines) for seat, one in enumerate(self._brains)]
        self.write([setup])

    def move(self, command: Command) -> list[Event]:
        return self.write(decide(self.stream.game, 1, command))

    async def let_bot_move(self, seat: int = 0) -> list[Event]:
        return await self.take_answer(self.ask_bot(seat), seat)

    def ask_bot(self, seat: int = 0) -> Answer:
        return self._brains[seat].ask(self._seats[seat])

    async def take_answer(self, thought: Answer, seat: int = 0) -> list[Event]:
        answer = thought if isinstance(thought, bytes) else await thought
        if answer is None:
            return self.write([time_out([seat])])
        elapsed_ms = min(self._seats[seat].thinking_ms, self.stream.limits_ms[seat]) if self._timed else 0
        return self.write(events_for(self.stream.game, seat, answer), elapsed_ms)

    def write(self, events: list[Event], elapsed_ms: int = 0) -> list[Event]:
        stream = self.stream
        for event in events:
            if isinstance(event, GameStarted | GameFinished):
                stream.append(event, 0)
            else:
                stream.append_answer(event, 0, elapsed_ms)
        for number, line in stream.open_prompts():
            if number < len(self._seats):
                seat, prompt = self._seats[number], _prompt(line)
                seat.take(prompt.events, prompt.turn, prompt.want)
                seat.turn, seat.time_ms = prompt.turn, prompt.time_ms
        if stream.game.outcome:
            stream.receipt = b"{}"
            for brain, seat in zip(self._brains, self._seats, strict=True):
                ending = msgspec.json.decode(stream.game_over(seat.number), type=GameOver)
                seat.take(ending.events)
                brain.finish(seat, ending)
        return events
