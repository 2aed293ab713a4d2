"""The sandbox as the settings have it."""

import re
from collections.abc import Sequence

import msgspec

from seabattle_engine import RulesError, ruleset
from seabattle_errors import InputError
from seabattle_runner.entrants import Entrant, LocalBuilds
from seabattle_runner.sandbox.limits import Limits, Policy, Sandbox

from .settings import Settings, read_settings


def limits_in(settings: Settings) -> Limits:
    given = {}
    for field in msgspec.structs.fields(Limits):
        if (value := getattr(settings, f"sandbox_{field.name}")) is not None:
            try:
                given[field.name] = msgspec.convert(value, field.type)
            except msgspec.ValidationError:
                bounds = field.type.__metadata__[0]
                raise InputError(
                    f"SEABATTLE_SANDBOX_{field.name.upper()} goes from {bounds.ge} to {bounds.le:,}"
                ) from None
    return Limits(**given)


def sandbox_in(settings: Settings) -> Sandbox:
    return Sandbox(limits_in(settings), settings.private_folders())


def policy_in(settings: Settings) -> Policy:
    words = (settings.hand_in_rules or "").split()
    # After a colon, commas part a ruleset's options.
    written = [
        part for word in words for part in ([word.strip(",")] if ":" in word else re.findall("[^,]+", word))
    ]
    try:
        rules = tuple(dict.fromkeys(ruleset(one).name for one in written))
    except RulesError as error:
        raise InputError(f"SEABATTLE_HAND_IN_RULES: {error}") from None
    return Policy(limits_in(settings), rules)


async def built(bots: Sequence[Entrant]) -> list[Entrant]:
    """For a command that needs no arena. Only those that are sandboxed need anything."""
    if not any(bot.sandboxed for bot in bots):
        return list(bots)
    settings = read_settings()
    builds = LocalBuilds(settings.folder, sandbox_in(settings))
    return [await builds.built(bot) for bot in bots]
