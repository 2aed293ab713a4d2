"""The rulesets that come with the game."""

from collections import Counter
from collections.abc import Mapping
from types import MappingProxyType

from msgspec.structs import replace

from .rules import Ruleset, Squadron


def _ships(*sizes: int) -> tuple[Squadron, ...]:
    return tuple(Squadron("ship", count, size, "line", "sea") for size, count in Counter(sizes).items())


_TRADITIONAL = Ruleset(
    name="traditional",
    width=10,
    height=10,
    zones={"sea": (0, 0, 9, 9)},
    fleet=_ships(4, 3, 3, 2, 2, 1, 1, 1, 1),
    touching="never",
    again_on_hit=True,
    shots=1,
    rounds=None,
    movable=False,
)

_ALL = (
    _TRADITIONAL,
    replace(_TRADITIONAL, name="salvo", again_on_hit=False, shots=5),
    replace(
        _TRADITIONAL,
        name="land-and-sea",
        width=22,
        height=14,
        zones={"sea": (0, 0, 10, 13), "land": (11, 0, 21, 13)},
        fleet=(
            *_TRADITIONAL.fleet,
            Squadron("tank", 4, 1, "line", "land"),
            Squadron("plane", 4, 4, "joined", "land"),
        ),
    ),
    replace(_TRADITIONAL, name="single-cell", fleet=_ships(*[1] * 10)),
    replace(
        _TRADITIONAL,
        name="flying-dutchman",
        width=20,
        height=20,
        zones={"sea": (0, 0, 19, 19)},
        fleet=(Squadron("ship", 1, 8, "dutchman", "sea"),),
        again_on_hit=False,
        movable=True,
    ),
    replace(_TRADITIONAL, name="russian", fleet=_ships(4, 3, 3, 2, 2, 2, 1, 1, 1, 1)),
    replace(
        _TRADITIONAL, name="hasbro", fleet=_ships(5, 4, 3, 3, 2), touching="anywhere", again_on_hit=False
    ),
)

PRESETS: Mapping[str, Ruleset] = MappingProxyType({rules.name: rules for rules in _ALL})
VARIANTS = tuple(PRESETS)[:5]
