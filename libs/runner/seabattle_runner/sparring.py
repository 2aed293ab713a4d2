"""A game in memory, with no broker, database or clock. Bots get the prompts of a real one."""

import msgspec

from seabattle_engine import Command, Event, GameFinished, GameStarted, decide, time_out
from seabattle_protocol.commands import events_for
from seabattle_protocol.game_stream import GameStream
from seabattle_protocol.messages import GameOver, Prompt
from seabattle_sdk.brains import Answer, Brain
from seabattle_sdk.seat import Seat

_prompt = msgspec.json.Decoder(Prompt).decode


class Sparring:
    def __init__(self, game: str, setup: GameStarted, brain: Brain) -> None:
        """The bot has seat 0. Whoever calls `move` plays seat 1."""
        self.stream = GameStream(game, setup)
        self._brain = brain
        self._seat = Seat(game, 0, keeps_lines=brain.keeps_lines)
        self.write([setup])

    def move(self, command: Command) -> list[Event]:
        return self.write(decide(self.stream.game, 1, command))

    async def let_bot_move(self) -> list[Event]:
        return await self.take_answer(self.ask_bot())

    def ask_bot(self) -> Answer:
        return self._brain.ask(self._seat)

    async def take_answer(self, thought: Answer) -> list[Event]:
        answer = thought if isinstance(thought, bytes) else await thought
        return self.write([time_out([0])] if answer is None else events_for(self.stream.game, 0, answer))

    def write(self, events: list[Event]) -> list[Event]:
        stream, seat = self.stream, self._seat
        for event in events:
            stream.append(
                event, 0, **({} if isinstance(event, GameStarted | GameFinished) else {"elapsed_ms": 0})
            )
        for number, line in stream.open_prompts():
            if number == 0:
                prompt = _prompt(line)
                seat.take(prompt.events)
                seat.turn, seat.time_ms = prompt.turn, prompt.time_ms
        if stream.game.outcome:
            stream.receipt = b"{}"
            ending = msgspec.json.decode(stream.game_over(0), type=GameOver)
            seat.take(ending.events)
            self._brain.finish(seat, ending)
        return events
