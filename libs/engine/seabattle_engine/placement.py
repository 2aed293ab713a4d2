"""Random legal fleets, for any ruleset that has one."""

from random import Random

from .fleet import Fleet, berth
from .masks import STRIDE, cells_of, random_cell
from .rules import RulesError, Ruleset, Squadron, check_ruleset
from .shapes import all_forms, anchors, grown_unit

# The search is bounded by units placed, so that a hopeless ruleset is refused quickly.
_EFFORT = 20_000


def check_playable(rules: Ruleset) -> None:
    """Refuse a ruleset that contradicts itself, or for which no placement is found."""
    check_ruleset(rules)
    _known_fleet(rules)


def random_fleet(rules: Ruleset, random: Random) -> Fleet:
    """Units are placed one after another, so not every fleet is equally likely."""
    return _search(rules, random, _EFFORT // 10) or _known_fleet(rules)


def _known_fleet(rules: Ruleset) -> Fleet:
    fleet = _search(rules, Random(0), _EFFORT)
    if fleet is None:
        raise RulesError("no placement was found for this fleet; use a larger board or fewer units")
    return fleet


def _search(rules: Ruleset, random: Random, effort: int) -> Fleet | None:
    units = [squadron for squadron in rules.fleet for _ in range(squadron.count)]
    units.sort(key=lambda squadron: -squadron.size)
    tries = max(effort // rules.decks, 12)
    for attempt in range(tries):
        # A crowded fleet only fits when packed, so later tries pack more and more of it.
        packing = max(0.0, min(1.0, 3 * attempt / tries - 1))
        if fleet := _place(rules, units, random, packing):
            return fleet
    return None


def _place(rules: Ruleset, units: list[Squadron], random: Random, packing: float) -> Fleet | None:
    placed, denied = [], 0
    for squadron in units:
        free = rules.zone_mask(squadron.zone) & ~denied
        unit = _unit(squadron, free, random, packed=packing > 0 and random.random() < packing)
        if not unit:
            return None
        placed.append(tuple(cells_of(unit)))
        denied |= berth(unit, rules.touching)
    return tuple(placed)


def _unit(squadron: Squadron, free: int, random: Random, *, packed: bool) -> int:
    forms = all_forms(squadron.shape, squadron.size)
    if forms is None:
        return next(
            filter(None, (grown_unit(squadron.shape, squadron.size, free, random) for _ in range(8))), 0
        )
    # Packing likes to lay units the same way, so half of the time it takes the forms in their order.
    start = 0 if packed and random.random() < 0.5 else random.randrange(len(forms))
    for form in forms[start:] + forms[:start]:
        if fitting := anchors(form, free):
            if packed:
                return form * (fitting & -fitting)
            x, y = random_cell(fitting, random)
            return form << (y * STRIDE + x)
    return 0
