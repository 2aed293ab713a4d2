"""The ways in which each ruleset was written, since nobody would know it by its key."""

from collections.abc import Collection
from contextlib import suppress

from sqlalchemy import Connection, select

from seabattle_engine import RulesError, ruleset
from seabattle_store.tables import spellings

from .rulesets import ruleset_key


def key_of(connection: Connection, written: str) -> str:
    """Give the key of a ruleset in any spelling.

    Text that names no ruleset is given back, and so matches no game.
    """
    if key := connection.scalar(select(spellings.c.rules).where(spellings.c.spelling == written)):
        return str(key)
    with suppress(RulesError):
        return ruleset_key(ruleset(written))
    return written


def labels_of(connection: Connection, keys: Collection[str]) -> dict[str, str]:
    labels = {key: key for key in keys}
    if custom := [key for key in labels if "#" in key]:
        query = select(spellings.c.rules, spellings.c.spelling).where(spellings.c.rules.in_(custom))
        latest_first = query.order_by(spellings.c.first_at.desc(), spellings.c.spelling.desc())
        labels |= {row.rules: row.spelling for row in connection.execute(latest_first)}
    return labels
