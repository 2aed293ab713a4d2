"""`game list`, `tournament list` and `ratings`."""

import re
from typing import Any, get_args

from seabattle_engine import Reason, RulesError
from seabattle_engine.ruleset_parser import suggest
from seabattle_errors import InputError
from seabattle_formats.files import read_rules
from seabattle_protocol import names
from seabattle_readmodel import lists
from seabattle_readmodel.rulesets import ruleset_key

from ..arenas import chosen_arena
from ..views.lists import show_games, show_ratings, show_tournaments
from ..views.output import plain, print_json


def _key_for(written: str | None) -> str | None:
    """`NAME#DIGEST` is what the lists print for rules from a file, and needs no file."""
    if not written or re.search("#[0-9a-fA-F]+$", written.strip()):
        return written.strip() if written else None
    try:
        return ruleset_key(read_rules(written))
    except RulesError as error:
        raise RulesError(
            f"{error}\nRules of your own are given as their file, or as the NAME#DIGEST in the lists."
        ) from None


def game_filter(**wanted: Any) -> dict[str, Any]:
    """From the options as they were typed."""
    if (reason := wanted["reason"]) and reason not in get_args(Reason):
        raise InputError(f"unknown reason {reason[:40]!r}; {suggest(reason, get_args(Reason))}")
    for key in ("tournament", "bot", "loser"):
        wanted[key] = wanted[key] and names.typed_account(wanted[key])
        if wanted[key] and not names.STREAM_ID.fullmatch(wanted[key]):
            raise InputError(f"--{key} {wanted[key][:50]!r} is not a name or an id")
    if wanted.get("after") and not re.fullmatch(lists.CURSOR, wanted["after"]):
        raise InputError("--after takes the text that the last page ended with")
    return {key: value or None for key, value in wanted.items()} | {"rules": _key_for(wanted["rules"])}


def none_fits(wanted: dict[str, Any]) -> str:
    given = ", ".join(f"--{key} {plain(value)}" for key, value in wanted.items() if value)
    return f"No game fits {given}." if given else "No game has been played here yet."


async def list_games(limit: int, *, as_json: bool, **typed: Any) -> None:
    wanted = game_filter(**typed)
    async with chosen_arena() as arena:
        page = await arena.games(limit, **wanted)
    if as_json:
        print_json(page)
    elif page.games:
        show_games(page.games)
        if page.next:
            print(f"These are the newest {limit:,}. For the next: --after {page.next}")
    else:
        print(none_fits(wanted))


async def list_tournaments(limit: int, *, as_json: bool) -> None:
    async with chosen_arena() as arena:
        page = await arena.tournaments(limit)
    if as_json:
        print_json(page)
    else:
        show_tournaments(page.tournaments)


async def list_ratings(rules: str | None, *, as_json: bool) -> None:
    only = _key_for(rules)
    async with chosen_arena() as arena:
        ladders = await arena.ratings(only)
    if as_json:
        print_json({"ladders": ladders})
    elif ladders:
        show_ratings(ladders)
    else:
        print(
            f"No game under {plain(rules)} has been rated." if rules else "No game has been rated here yet."
        )
