"""What has happened in a game. The log adds its own fields: seq, times, salts and hashes."""

from typing import Literal, TypeAlias

from msgspec import Struct

from .cells import Cell, Shift
from .faults import Code
from .fleet import Fleet
from .rules import Ruleset

Result: TypeAlias = Literal["miss", "hit", "sunk"]
Reason: TypeAlias = Literal[
    "fleet_destroyed", "accuracy", "resigned", "crashed", "timeout", "illegal_commands", "aborted"
]


class _Event(Struct, frozen=True, tag_field="type", omit_defaults=True, gc=False):
    pass


class GuestClocks(Struct, frozen=True):
    """The time of the person in this seat, where it differs from her rival's."""

    seat: int
    move_ms: int
    game_ms: int


class GameStarted(_Event, frozen=True, tag="game_started"):
    rules: Ruleset
    players: tuple[str, str]
    first: int
    move_ms: int
    game_ms: int | None
    strikes: int
    guest_clocks: GuestClocks | None = None


class FleetSecret(Struct, frozen=True):
    units: Fleet


class FleetPlaced(_Event, frozen=True, tag="fleet_placed"):
    seat: int
    secret: FleetSecret | None = None


class ShotFired(_Event, frozen=True, tag="shot_fired"):
    seat: int
    cell: Cell
    result: Result
    size: int | None = None


class SalvoFired(_Event, frozen=True, tag="salvo_fired"):
    seat: int
    cells: tuple[Cell, ...]
    hits: int


class MoveSecret(Struct, frozen=True):
    by: Shift


class DutchmanMoved(_Event, frozen=True, tag="dutchman_moved"):
    seat: int
    secret: MoveSecret | None = None


class RejectionSecret(Struct, frozen=True):
    code: Code
    message: str


class CommandRejected(_Event, frozen=True, tag="command_rejected"):
    seat: int
    secret: RejectionSecret | None = None


class GameFinished(_Event, frozen=True, tag="game_finished"):
    winner: int | None
    reason: Reason
    tiebreak: bool = False


Event: TypeAlias = (
    GameStarted | FleetPlaced | ShotFired | SalvoFired | DutchmanMoved | CommandRejected | GameFinished
)
