"""Wrong passwords, in virtual time."""

import asyncio
import base64
import time

import pytest

from seabattle_accounts.logins import Logins
from seabattle_accounts.registry import Registry
from seabattle_accounts.students import Student
from seabattle_accounts.users import without_broker
from seabattle_errors import LoginError, TooManyError
from tests.support.rig import rigged


def basic(name, password):
    return "Basic " + base64.b64encode(f"{name}:{password}".encode()).decode()


@rigged
async def test_guessing_gets_slower_and_delays_no_right_password(rig):
    password = await Registry(rig.database, without_broker).add(Student("ada"))
    logins = Logins(rig.database, "token")

    async def seconds_to_refuse(address):
        began = time.monotonic()
        with pytest.raises(LoginError):
            await logins.check(basic("organiser", "guess"), address)
        return time.monotonic() - began

    waits = [await seconds_to_refuse("school") for _ in range(60)]
    assert waits[0] < 0.2 and 1.9 < waits[-1] < 2.3
    assert await seconds_to_refuse("elsewhere") < 0.2
    guesses = [asyncio.create_task(logins.check(basic("ada", n), "school")) for n in range(30)]
    await asyncio.sleep(0.1)
    began = time.monotonic()
    assert (await logins.check(basic("ada", password), "school")).name == "ada"
    assert (await logins.check(basic("organiser", "token"), "school")).is_organiser
    assert time.monotonic() - began < 0.05
    refusals = await asyncio.gather(*guesses, return_exceptions=True)
    assert sum(isinstance(refusal, TooManyError) for refusal in refusals) == 10
