"""A contest's house rules: a page of plain text that its staff write, and anybody may read."""

from dataclasses import dataclass
from hashlib import sha256
from typing import Annotated
from unicodedata import category

from sqlalchemy import Connection, select

from seabattle_arena.arena import LocalArena
from seabattle_arena.ids import ContestName, OptionalContest
from seabattle_arena.use_cases import Body, use_case
from seabattle_competition.contest.events import Actor, DeedNoted
from seabattle_errors import InputError
from seabattle_protocol.limits import HOUSE_RULES_CHARACTERS
from seabattle_store import contests
from seabattle_store.database import upsert
from seabattle_store.tables import house_rules


@dataclass
class HouseRules:
    """`text` is empty if there are none."""

    text: str


@use_case("GET /api/contests/{contest}/house-rules")
async def show_house_rules(arena: LocalArena, contest: ContestName) -> HouseRules:
    """A contest's own rules, as plain text."""
    await arena.database.read(contests.find, contest)
    return HouseRules(await arena.database.read(_text_of, contest))


@use_case("PUT /api/contest/house-rules")
async def set_house_rules(
    arena: LocalArena,
    rules: Annotated[HouseRules, Body(16 * HOUSE_RULES_CHARACTERS)],
    contest: OptionalContest = None,
) -> HouseRules:
    """Replaces them. They are public, and the contest's history records the text's SHA-256."""
    text = "\n".join(line.rstrip() for line in rules.text.splitlines()).strip("\n")
    if len(text) > HOUSE_RULES_CHARACTERS or any(
        category(c) in ("Cc", "Cs") and c not in "\n\t" for c in text
    ):
        error = InputError(
            f"house rules are plain text of at most {HOUSE_RULES_CHARACTERS:,} characters, "
            "with no control codes"
        )
        raise error.coded("bad_house_rules", most=HOUSE_RULES_CHARACTERS)
    await arena.database.write(_save, contest, arena.actor, text)
    return HouseRules(text)


def _text_of(connection: Connection, contest: str) -> str:
    return connection.scalar(select(house_rules.c.text).filter_by(contest=contest)) or ""


def _save(connection: Connection, contest: str | None, by: Actor, text: str) -> None:
    held = contests.Held(connection, contest, by=by)
    if text != _text_of(connection, held.contest.name):
        held.act(DeedNoted("house_rules_set", subject=sha256(text.encode()).hexdigest() if text else None))
        upsert(connection, house_rules, [{"contest": held.contest.name, "text": text}])
