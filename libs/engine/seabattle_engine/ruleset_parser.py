"""Rulesets as people write them: a preset with options, or TOML."""

import re
from collections.abc import Collection, Mapping
from typing import Any

import msgspec

from .placement import check_playable
from .presets import PRESETS
from .rules import RulesError, Ruleset, Squadron

_OPTIONS = ("shots", "rounds", "ships", "touching", "again_on_hit", "width", "height")
_BOOK_RANGES = {"shots": (3, 10), "ships": (1, 20)}
_WORDS = {"true": True, "yes": True, "false": False, "no": False, "none": None}


def suggest(word: str, known: Collection[str]) -> str:
    """The end of a message about an unknown word."""
    from difflib import get_close_matches  # Every bot imports this module as it starts.

    close = get_close_matches(word.lower()[:100], known, n=1)
    return f"did you mean {close[0]}?" if close else f"choose from {', '.join(known)}"


def ruleset(spec: str) -> Ruleset:
    """A preset by name, with any options: `salvo:shots=3,rounds=6`."""
    written, _, rest = spec.strip().lower().partition(":")
    name = re.sub(r"[\s_‐-―]+", "-", written.strip())
    if name not in PRESETS:
        raise RulesError(f"unknown ruleset {written[:60]!r}; {suggest(name, PRESETS)}")
    options = _options(rest)
    fields = _adjusted(PRESETS[name], options)
    if msgspec.to_builtins(PRESETS[name]) == fields:
        return PRESETS[name]
    fields["name"] = f"{name}:" + ",".join(f"{key}={options[key]}".lower() for key in sorted(options))
    return _checked(fields)


def ruleset_from_toml(text: str, default_name: str = "custom") -> Ruleset:
    """Fields left out follow `traditional`, or the preset named by `base`."""
    import tomllib  # Every bot imports this module as it starts.

    try:
        written = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise RulesError(f"not valid TOML: {error}") from None
    if not written:
        raise RulesError("it sets nothing; `seabattle rules show traditional` prints a file to start from")
    written = _known_keys(written, ("base", *Ruleset.__struct_fields__), "")
    base = ruleset(str(written.pop("base", "traditional")))
    if "shots" in written and written["shots"] != 1:
        written.setdefault("again_on_hit", False)
    if isinstance(fleet := written.get("fleet"), list):
        written["fleet"] = [_squadron(entry, place) for place, entry in enumerate(fleet, 1)]
    return _checked(_adjusted(base, {"name": default_name} | written))


def _options(text: str) -> dict[str, Any]:
    options: dict[str, Any] = {}
    for part in filter(str.strip, re.split(r"[,;:]", text)):
        key, equals, value = (piece.strip().replace("-", "_") for piece in part.partition("="))
        if key not in _OPTIONS:
            raise RulesError(f"unknown option {key[:40]!r}; {suggest(key, _OPTIONS)}")
        if not equals or key in options:
            raise RulesError(f"give the option {key} once, as {key}=VALUE")
        options[key] = int(value) if re.fullmatch(r"[0-9]{1,9}", value) else _WORDS.get(value, value)
        if key in _BOOK_RANGES:
            low, high = _BOOK_RANGES[key]
            if type(options[key]) is not int or not low <= options[key] <= high:
                raise RulesError(f"{key} must be a number from {low} to {high}, not {part.strip()[:40]!r}")
    return options


def _adjusted(base: Ruleset, changes: Mapping[str, Any]) -> dict[str, Any]:
    fields: dict[str, Any] = {**msgspec.to_builtins(base), **changes}
    if "ships" in fields:
        if base.name != "single-cell":
            raise RulesError("the option ships is for single-cell only")
        fields["fleet"][0]["count"] = fields.pop("ships")
    if isinstance(fields["touching"], str):
        fields["touching"] = re.sub(r"[ -]", "_", fields["touching"].lower())
    width, height = fields["width"], fields["height"]
    if "zones" not in changes and len(base.zones) == 1 and type(width) is type(height) is int:
        fields["zones"] = {"sea": (0, 0, width - 1, height - 1)}
    return fields


def _squadron(entry: object, place: int) -> object:
    if not isinstance(entry, dict):
        return entry
    fields = {"kind": "ship", "count": 1, "shape": "line", "zone": "sea"}
    fields |= _known_keys(entry, Squadron.__struct_fields__, f" in fleet entry {place}")
    return fields | {"shape": str(fields["shape"]).lower()}


def _known_keys(table: Mapping[str, Any], known: Collection[str], where: str) -> dict[str, Any]:
    fields = {key.lower().replace("-", "_"): value for key, value in table.items()}
    for key in fields:
        if key not in known:
            raise RulesError(f"unknown key {key[:40]!r}{where}; {suggest(key, known)}")
    if len(fields) != len(table):
        raise RulesError(f"a key is given twice{where}, in two spellings")
    return fields


def _checked(fields: Mapping[str, Any]) -> Ruleset:
    try:
        rules = msgspec.convert(fields, Ruleset)
    except msgspec.ValidationError as error:
        choices = {"touching": "never, at_corners, anywhere", "shape": "line, joined, dutchman"}
        hints = [f"; choose from {words}" for key, words in choices.items() if f".{key}`" in str(error)]
        raise RulesError(str(error).replace("`$.", "`")[:200] + "".join(hints)) from None
    check_playable(rules)
    return rules
