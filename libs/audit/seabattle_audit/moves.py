"""Comparing what a bot answered with what a history credits to it."""

from seabattle_engine import (
    CommandRejected,
    DutchmanMoved,
    Event,
    FleetPlaced,
    GameFinished,
    SalvoFired,
    ShotFired,
)
from seabattle_engine.cells import cell_name


def move_in(event: Event) -> str:
    """In words. They are the same for the same move, in whatever order its cells were given."""
    match event:
        case ShotFired():
            return f"a shot at {cell_name(event.cell)}"
        case SalvoFired():
            return f"a salvo at {' '.join(map(cell_name, sorted(event.cells)))}"
        case FleetPlaced() if event.secret:
            units = sorted(map(sorted, event.secret.units), key=lambda unit: (-len(unit), unit))
            return f"the fleet {' '.join('+'.join(map(cell_name, unit)) for unit in units)}"
        case DutchmanMoved() if event.secret:
            return f"a move of the Dutchman by {list(event.secret.by)}"
        case CommandRejected():
            return "an illegal command"
        case GameFinished():
            return {"crashed": "a crash", "resigned": "a resignation"}.get(event.reason, "no answer in time")
    return "a move whose secret is missing"
