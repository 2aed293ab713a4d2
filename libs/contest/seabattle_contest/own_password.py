"""Lets an author change her password.

She takes a new one that the arena suggests, and only then puts it in force. So she has it even if an answer
is lost, and is never locked out.
"""

from dataclasses import dataclass

from seabattle_accounts.passwords import as_drawn, could_be_drawn, matches, new_password
from seabattle_accounts.registry import standings
from seabattle_arena.arena import LocalArena
from seabattle_arena.use_cases import use_case
from seabattle_errors import ForbiddenError, InputError


@dataclass
class Suggestion:
    password: str


@dataclass
class PasswordChange:
    """`new` is one that the arena has suggested."""

    present: str
    new: str


@use_case("GET /api/passwords/suggestion")
async def suggest_password(arena: LocalArena) -> Suggestion:
    """A new password of words. It is nobody's until she changes to it."""
    return Suggestion(new_password())


# Beside /api/session, since a browser keeps the new cookie for the folder of the route that sets it.
@use_case("PUT /api/password")
async def change_password(arena: LocalArena, change: PasswordChange) -> None:
    """Changes an author's own password. Her other sessions end, and her connected bot is signed out."""
    if not (person := arena.caller.person if arena.caller else None):
        raise ForbiddenError(
            "only an author can change a password of her own; the organiser resets the staff's"
        )
    if not could_be_drawn(new := as_drawn(change.new)):
        raise InputError("the new password must be one that the arena has suggested").coded(
            "password_not_suggested"
        )
    standing = (await arena.database.read(standings, [person])).get(person)
    # A session is not enough, since she may have left a shared computer signed in.
    if standing is None or not matches(as_drawn(change.present), standing.password_hash):
        raise ForbiddenError("that is not your present password").coded("wrong_present_password")
    if standing.cut_off:  # A new password would let it back in.
        raise ForbiddenError("your bot is cut off for flooding, so ask the staff for a new password").coded(
            "cut_off"
        )
    await arena.registry.reset(person, new)
