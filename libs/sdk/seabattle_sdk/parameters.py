"""A class's parameters, as in `bot.py:MyBot:edge=3,waste=0.5`."""

import re
from collections.abc import Mapping
from functools import partialmethod

from seabattle_errors import InputError

from .bot import Bot

# Only a comma may be followed by spaces, so that a command line is not taken for a class.
WRITTEN = r"(?:,\s+|\S)*+"
_TARGET = re.compile(rf"(.+?\.py:[^\W\d]\w*+|[\w.]++:[^\W\d]\w*+):({WRITTEN})")
_FLAGS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
_KINDS = {bool: "true or false", int: "a whole number", float: "a number", str: "text"}
_LONGEST = 1000


class ParameterError(InputError):
    """Parameters cannot be read, or do not fit their class."""


def split_target(target: str) -> tuple[str, str]:
    """Give `file.py:Class`, and its parameters as they are written. Any other text has none."""
    found = _TARGET.fullmatch(target)
    return (found[1], found[2]) if found else (target, "")


def read_parameters(written: str) -> dict[str, str]:
    """Give each value as text, since only the class knows its type."""
    if len(written) > _LONGEST:
        raise ParameterError(f"parameters may take {_LONGEST:,} characters, and these take {len(written):,}")
    given: dict[str, str] = {}
    for part in filter(None, map(str.strip, written.split(","))):
        name, equals, value = part.partition("=")
        if not (equals and name.isidentifier() and value.isprintable()):
            hint = "; a fraction takes a point, as in 0.5" if given and part.isdecimal() else ""
            raise ParameterError(f"{part[:60]!r} is not NAME=VALUE, as in edge=3,waste=0.5{hint}")
        if name in given:
            raise ParameterError(f"the parameter {name} is given twice")
        given[name] = value
    return given


def write_parameters(given: Mapping[str, str]) -> str:
    return ",".join(f"{name}={value}" for name, value in given.items())


def set_parameters(bot: type[Bot], given: Mapping[str, str]) -> None:
    """Change the class itself, so that `MyBot.edge` agrees with `self.edge`. Its process plays no other."""
    if not given:
        return
    attributes = {name: getattr(bot, name) for name in dir(bot) if not name.startswith("_")}
    arguments = _arguments_of(bot)
    defaults = attributes | arguments
    if unknown := [name for name in given if name not in defaults]:
        known = [f"{name}={value!r:.40}" for name, value in sorted(defaults.items()) if _kind_of(value)]
        raise ParameterError(
            f"{bot.__name__} has no parameter {unknown[0]}; it has {', '.join(known)}. "
            "A parameter is an attribute of the class, or an argument of __init__ with a default"
        )
    values = {name: _value_of(f"{bot.__name__}.{name}", text, defaults[name]) for name, text in given.items()}
    for name in values.keys() & attributes.keys():
        setattr(bot, name, values[name])
    # A dataclass's `__init__` has its own copy of each default.
    if passed := {name: values[name] for name in values.keys() & arguments.keys()}:
        bot.__init__ = partialmethod(bot.__init__, **passed)  # type: ignore[assignment]


def _arguments_of(bot: type[Bot]) -> dict[str, object]:
    import inspect  # It is slow to import, and most bots have no parameters.

    found = inspect.signature(bot.__init__).parameters.values()
    return {one.name: one.default for one in found if one.default is not one.empty}


def _kind_of(default: object) -> type | None:
    return next((kind for kind in _KINDS if isinstance(default, kind)), None)


def _value_of(name: str, text: str, default: object) -> object:
    if (kind := _kind_of(default)) is None:
        raise ParameterError(
            f"{name} cannot be set: a value takes the type of its default, which must be "
            f"bool, int, float or str, and not {type(default).__name__}"
        )
    try:
        return _FLAGS[text.lower()] if kind is bool else type(default)(kind(text))  # type: ignore[call-arg]
    except (KeyError, ValueError):
        hint = f". For fractions, write its default as {default}.0" if kind is int and "." in text else ""
        raise ParameterError(
            f"{name} must be {_KINDS[kind]}, like its default {default!r:.40}, and not {text[:40]!r}{hint}"
        ) from None
