"""Names of bots, games, queues and broker users."""

import re

EXCHANGE = "seabattle.commands"
LOBBY = "lobby"
DEAD_LETTERS = "seabattle.dead-letters"

BOT_NAME = re.compile(r"[a-z0-9][a-z0-9_-]{0,39}")
STREAM_ID = re.compile(r"[a-z0-9][a-z0-9_-]{0,79}")


def route(partition: int) -> str:
    return f"p{partition}"


def command_queue(partition: int) -> str:
    return f"{EXCHANGE}.{route(partition)}"


def inbox(account: str) -> str:
    return f"seabattle.inbox.{account}"


def owner_of(queue: str) -> str | None:
    return queue.removeprefix(inbox("")) if queue.startswith(inbox("")) else None


def broker_user(account: str) -> str:
    return f"bot.{account}"


def account_of(user: str) -> str | None:
    return user[4:] if user.startswith("bot.") else None


def tournament_of(game: str) -> str:
    """`cup-17` is game 17 of `cup`."""
    return game.rpartition("-")[0]


def run_lease(tournament: str) -> str:
    return f"run.{tournament}"


def run_account(tournament: str, player: str) -> str:
    """The account of a bot that a command started itself. No registered name has a dot."""
    return f"{run_lease(tournament)}.{player}"


def run_lease_of(account: str) -> str | None:
    """The lease of the run that an account belongs to; None for a registered bot."""
    return account.rpartition(".")[0] or None
