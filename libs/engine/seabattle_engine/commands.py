"""What a player can ask for."""

from typing import Literal, TypeAlias

from msgspec import Struct

from .cells import Cell, Shift
from .fleet import Fleet

Want: TypeAlias = Literal["place_fleet", "fire", "fire_salvo", "move_dutchman"]


class _Command(Struct, frozen=True, tag_field="type", omit_defaults=True, gc=False):
    pass


class PlaceFleet(_Command, frozen=True, tag="place_fleet"):
    units: Fleet


class Fire(_Command, frozen=True, tag="fire"):
    cell: Cell


class FireSalvo(_Command, frozen=True, tag="fire_salvo"):
    cells: tuple[Cell, ...]


class MoveDutchman(_Command, frozen=True, tag="move_dutchman"):
    by: Shift


class Resign(_Command, frozen=True, tag="resign"):
    cause: str | None = None


Command: TypeAlias = PlaceFleet | Fire | FireSalvo | MoveDutchman | Resign
