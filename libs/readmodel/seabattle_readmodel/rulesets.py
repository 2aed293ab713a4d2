"""Rulesets' keys and names. Rulesets that play alike share a key, by which games are listed and rated."""

from collections import Counter
from contextlib import suppress
from functools import lru_cache
from hashlib import sha256
from typing import Any

import msgspec

from seabattle_engine import PRESETS, RulesError, Ruleset, ruleset
from seabattle_protocol.hashing import canonical

_OPTIONS = ("again_on_hit", "height", "rounds", "shots", "touching", "width")


def ruleset_key(rules: Ruleset) -> str:
    """Give the shortest spelling as a preset with options, or else a digest of how it plays."""
    return _names_of(canonical(rules))[0]


def spelling_of(rules: Ruleset) -> str:
    """Give a ruleset's name as it was written.

    Users may give any name to rules of their own, so those also get a digest.
    """
    return _names_of(canonical(rules))[1]


@lru_cache(maxsize=1000)
def _names_of(text: bytes) -> tuple[str, str]:
    rules = msgspec.json.decode(text, type=Ruleset)
    key = _as_preset(rules) or f"custom#{sha256(canonical(_play_of(rules))).hexdigest()[:16]}"
    with suppress(RulesError):
        if ruleset(rules.name) == rules:
            return key, rules.name
    return key, f"{rules.name}#{sha256(text).hexdigest()[:8]}"


def _play_of(rules: Ruleset) -> list[Any]:
    """Describe how a ruleset plays, without names and order, which change no game.

    Units of one or two cells have only one shape.
    """
    units: Counter[tuple[Any, ...]] = Counter()
    for squadron in rules.fleet:
        shape = squadron.shape if squadron.size > 2 else "line"
        units[*rules.zones[squadron.zone], squadron.size, shape] += squadron.count
    return [sorted(units.items()), rules.movable, *(getattr(rules, option) for option in _OPTIONS)]


def _as_preset(rules: Ruleset) -> str | None:
    spellings = []
    for preset in PRESETS.values():
        options = {
            name: getattr(rules, name) for name in _OPTIONS if getattr(rules, name) != getattr(preset, name)
        }
        if preset.name == "single-cell" and rules.decks != preset.decks:
            options["ships"] = rules.decks
        elif rules.decks != preset.decks:
            continue
        given = ",".join(f"{name}={value}".lower() for name, value in sorted(options.items()))
        spellings.append((len(options), f"{preset.name}:{given}".rstrip(":")))
    for _, spelling in sorted(spellings):
        with suppress(RulesError):
            if _play_of(ruleset(spelling)) == _play_of(rules):
                return spelling
    return None
