"""The daily allowances of guests, and of accounts on ladders."""

from datetime import UTC, datetime

from sqlalchemy import Connection

from seabattle_errors import TooManyError
from seabattle_protocol import limits
from seabattle_store import allowances
from seabattle_store.allowances import Use


def charge_guest(connection: Connection, address: str) -> None:
    """Count a game or an invitation. A guest can drop her cookie, so it counts against her address."""
    if (use := allowances.spend(connection, "address", address)).spent > limits.GAMES_OF_AN_ADDRESS_A_DAY:
        raise TooManyError(
            f"guests at one address may start {limits.GAMES_OF_AN_ADDRESS_A_DAY:,} games a day; {_again(use)}"
        ).coded("address_games_a_day", most=limits.GAMES_OF_AN_ADDRESS_A_DAY, until=use.minute)
    if (use := allowances.spend(connection, "guests", "")).spent > limits.GAMES_OF_GUESTS_A_DAY:
        raise TooManyError(
            f"all guests together may start {limits.GAMES_OF_GUESTS_A_DAY:,} games a day; {_again(use)}"
        ).coded("guest_games_a_day", most=limits.GAMES_OF_GUESTS_A_DAY, until=use.minute)


def charge_return(connection: Connection, account: str) -> None:
    if (use := allowances.spend(connection, "ladder returns", account)).spent > limits.LADDER_RETURNS_A_DAY:
        raise TooManyError(
            f"an account may come back to ladders {limits.LADDER_RETURNS_A_DAY} times a day; {_again(use)}, "
            "or ask the staff"
        ).coded("returns_a_day", most=limits.LADDER_RETURNS_A_DAY, until=use.minute)


def on_ladder(ladder: str, account: str) -> str:
    """Give the holder under which an account's use of one ladder is counted."""
    return f"{ladder} {account}"


def ladder_games_a_day(max_games: int) -> int:
    """A ladder that gives each version more games than is usual gives each account more."""
    return max(limits.LADDER_GAMES_A_DAY, limits.LADDER_VERSIONS_IN_FULL * max_games)


def _again(use: Use) -> str:
    return f"try again on {datetime.fromtimestamp(use.minute / 1000, UTC):%Y-%m-%d at %H:%M} UTC"
