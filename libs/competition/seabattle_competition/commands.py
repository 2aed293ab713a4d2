"""What can be asked of a tournament: by its organiser, and by the director that runs it."""

from typing import TypeAlias

from msgspec import Struct

from .events import GameRecorded, RoundPaired, TournamentStarted


class _Command(Struct, frozen=True, tag_field="type", gc=False):
    pass


class Start(_Command, frozen=True):
    setup: TournamentStarted


# A stored request is tagged with the event that it asks for, so that every release reads every other's.
class Pause(_Command, frozen=True, tag="tournament_paused"):
    pass


class Resume(_Command, frozen=True, tag="tournament_resumed"):
    pass


class Withdraw(_Command, frozen=True, tag="bot_withdrawn"):
    bot: str


class Cancel(_Command, frozen=True, tag="tournament_cancelled"):
    pass


class PairRound(_Command, frozen=True):
    proposed: RoundPaired


class ScheduleGame(_Command, frozen=True):
    number: int
    players: tuple[str, str]
    partition: int


class ForfeitGame(_Command, frozen=True):
    number: int
    players: tuple[str, str]
    missing: tuple[str, ...]


class RecordGame(_Command, frozen=True):
    result: GameRecorded


class Finish(_Command, frozen=True):
    pass


OrganiserAction: TypeAlias = Pause | Resume | Withdraw | Cancel
Command: TypeAlias = Start | OrganiserAction | PairRound | ScheduleGame | ForfeitGame | RecordGame | Finish
