"""An organiser's command as it is stored for the director, and the outcome that its sender reads."""

from collections.abc import Iterator
from typing import Any, Self, TypeAlias, TypeVar

import msgspec

from seabattle_competition.commands import OrganiserAction, Start
from seabattle_competition.events import TournamentStarted
from seabattle_competition.plan import MAX_GAMES, PlanError
from seabattle_engine import Ruleset
from seabattle_engine.rules import check_ruleset
from seabattle_errors import InputError, SeabattleError, codes_of

from . import limits, names
from .messages import encode

T = TypeVar("T")
Request: TypeAlias = Start | OrganiserAction
_decoder = msgspec.json.Decoder[TournamentStarted | OrganiserAction](TournamentStarted | OrganiserAction)


class Outcome(msgspec.Struct, frozen=True, omit_defaults=True):
    refusal: str | None = None  # None if it was carried out.
    status: int = 0  # A refusal's kind, as its HTTP status.
    code: str | None = None
    values: dict[str, Any] = {}

    @classmethod
    def refusing(cls, error: SeabattleError) -> Self:
        return cls(str(error), codes_of(error).http_status, error.code, dict(error.values))


def request_body(request: Request) -> bytes:
    return encode(request.setup if isinstance(request, Start) else request)


def decode_request(decoder: msgspec.json.Decoder[T], body: str) -> tuple[T, list[Ruleset]]:
    """With the rulesets that it has, if any."""
    try:
        found = decoder.decode(body)
        rulesets = [msgspec.convert(rules, Ruleset) for rules in getattr(found, "rules", ())]
        understood = msgspec.to_builtins(found) | (
            {"rules": msgspec.to_builtins(rulesets)} if rulesets else {}
        )
        # To drop a setting that we do not know would be to play another tournament than it asked for.
        for field in _dropped(msgspec.json.decode(body), understood):
            raise ValueError(f"the field {field[:40]!r} is unknown")
    except (ValueError, RecursionError) as error:
        raise InputError(f"the director cannot read this request: {str(error)[:200]}") from None
    return found, rulesets


def read_request(tournament: str, body: str) -> Request:
    """Raises `InputError`, whatever the body holds. What `decide` checks is not checked here."""
    found, rulesets = decode_request(_decoder, body)
    if not isinstance(found, TournamentStarted):
        return found
    if found.ladder is not None:
        raise InputError("only the director starts a ladder's matches")
    if not names.STREAM_ID.fullmatch(f"{tournament}-{MAX_GAMES}"):
        raise InputError(f"{tournament[:100]!r} cannot be a tournament's id")
    for player in found.players:
        names.check_name(player.name)
        names.check_name(player.rated_as or player.name)
        if player.version is not None and not (player.local and names.VERSION.fullmatch(player.version)):
            raise InputError(f"{player.name} cannot have that version: it is a hosted bot's 64 hex digits")
    for rules in rulesets:
        check_ruleset(rules)
    check_size(found)
    return Start(found)


def check_size(setup: msgspec.Struct) -> None:
    """Its first event must fit a line of an export, or it could never be verified."""
    if (size := len(encode(setup))) > limits.SETUP_BYTES:
        raise PlanError(
            "rules",
            f"a tournament's settings may take {limits.SETUP_BYTES:,} bytes, and these take {size:,}",
        )


def _dropped(given: Any, kept: Any) -> Iterator[str]:
    if isinstance(given, dict):
        for key, value in given.items():
            if key in kept:
                yield from _dropped(value, kept[key])
            elif value is not None:
                yield key
    elif isinstance(given, list):
        for item, kept_item in zip(given, kept, strict=True):
            yield from _dropped(item, kept_item)
