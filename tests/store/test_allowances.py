"""Daily allowances on both databases, and guests' games under them."""

import asyncio

import pytest
from sqlalchemy import func, select, update

from seabattle_errors import TooManyError
from seabattle_protocol import limits
from seabattle_store import allowances, tables
from seabattle_store.database import time_now
from seabattle_tournaments import challenges
from seabattle_tournaments.challenges import Rivals

RIVALS = Rivals(True, ["random"], [])


def a_day_passes(connection):
    connection.execute(update(tables.allowances).values(until=tables.allowances.c.until - allowances.DAY_MS))


def rows(connection):
    return connection.scalar(select(func.count()).select_from(tables.allowances))


async def test_a_day_begins_with_the_first_charge_and_is_then_forgotten(database):
    first = await database.write(allowances.spend, "trials", "ada", 5)
    assert first.until == pytest.approx(await database.read(time_now) + allowances.DAY_MS, abs=60_000)
    assert await database.write(allowances.spend, "trials", "ada", 2) == (7, first.until)
    await database.write(allowances.spend, "hand-ins", "ada")
    await database.write(a_day_passes)
    assert await database.read(allowances.of_kind, "trials") == {}
    assert (await database.write(allowances.spend, "trials", "ada")).spent == 1
    await database.write(allowances.sweep)
    assert await database.read(rows) == 1


async def test_guests_are_counted_by_address_and_together(database, monkeypatch):
    monkeypatch.setattr(limits, "GAMES_OF_AN_ADDRESS_A_DAY", 3)
    monkeypatch.setattr(limits, "GAMES_OF_GUESTS_A_DAY", 5)

    async def create(guest, address, rival="random", secret=None):
        try:
            return await database.write(
                challenges.create, -1, guest, "salvo", rival, RIVALS, None, secret, address=address
            )
        except TooManyError as error:
            assert "try again on 2" in str(error) and error.values["until"]
            return error.code

    invitation = await create("anna", "school", None, "ab" * 8)
    at_once = await asyncio.gather(*(create(f"new cookie {number}", "school") for number in range(6)))
    assert at_once.count("address_games_a_day") == 4
    assert await create("anna", "school", None, "ab" * 8) == invitation  # Its answer was lost.
    at_once = await asyncio.gather(*(create(f"far {number}", f"home {number}") for number in range(4)))
    assert at_once.count("guest_games_a_day") == 2
    assert (await database.write(challenges.accept, -1, invitation.id, "boris")).status == "starting"
    await database.write(a_day_passes)
    assert (await create("anna", "school")).mine
