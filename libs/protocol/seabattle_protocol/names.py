"""Names of bots, games, queues and broker users."""

import re
from unicodedata import category

from seabattle_errors import InputError

EXCHANGE = "seabattle.commands"
LOBBY = "lobby"
LOBBY_QUEUE = "seabattle.lobby"
RELAYED = "relayed"  # The routing key by which the lobby's lines go on to every partition.
DEAD_LETTERS = "seabattle.dead-letters"
# The broker's user for gateways. It alone may speak for an account that is not its own.
GATEWAY_USER = "seabattle.gateway"
ORGANISER = "organiser"
WORKER = "worker"
BUILD = "build"
PREVIEW = "preview"
DRAFT = "draft"
# The gateway names the account in its answer to a WebSocket, since the URL may have had a login.
ACCOUNT_HEADER = "seabattle-account"

BOT_NAME = re.compile(r"[a-z0-9][a-z0-9_-]{0,39}")
STREAM_ID = re.compile(r"[a-z0-9][a-z0-9_-]{0,79}")
# No other holder of a lease has such a name, so a worker's token is of no use for theirs.
WORKER_NAME = re.compile(r"worker-[a-z0-9]{1,40}")
VERSION = re.compile(r"[0-9a-f]{64}")
TITLE_CHARACTERS = 200
BUILT_INS = ("random", "hunter", "admiral")
_HASH_MARK = "sha256:"


def typed_account(text: str) -> str:
    """Read a name as people type it: `@Ada` is the account `ada`."""
    return text.strip().lstrip("@").lower()


def route(partition: int) -> str:
    return f"p{partition}"


def command_queue(partition: int) -> str:
    return f"{EXCHANGE}.{route(partition)}"


def inbox(account: str) -> str:
    return f"seabattle.inbox.{account}"


def shared_inbox(process: str) -> str:
    """The queue for all the accounts that play through one gateway or worker."""
    return f"seabattle.shared.{process}"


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
    """The account of a bot that a command started itself. The dots keep it apart from registered names."""
    return f"{run_lease(tournament)}.{player}"


def worker_lease(holder: str) -> str:
    return f"{WORKER}.{holder}"


def build_lease(account: str, version: str) -> str:
    return f"{BUILD}.{account}.{version}"


def preview_lease(account: str, version: str) -> str:
    return f"{PREVIEW}.{account}.{version}"


def draft_lease(account: str, run: str) -> str:
    return f"{DRAFT}.{account}.{run}"


def version_in_game(handed_in: str | None, said: str | None) -> str | None:
    """For `game_started`: a hand-in's hash, or else a bot's own word, which must never pass for one."""
    if handed_in:
        return f"{_HASH_MARK}{handed_in}"
    return f"claims {said}" if said and said.lstrip().lower().startswith(_HASH_MARK) else said


def hash_in(version: str | None) -> str | None:
    """The hand-in that a version in `game_started` names, if any."""
    return version.removeprefix(_HASH_MARK) if version and version.startswith(_HASH_MARK) else None


def guest_account(tournament: str, player: str) -> str:
    """A guest has an account for each game."""
    return f"guest.{tournament}.{player}"


def rating_name(name: str, *, local: bool) -> str:
    """Give the name in the ratings of a bot that has a built-in's name, and is not that built-in."""
    return f"{name}-{'local' if local else 'account'}"


def listed_account(account: str) -> str:
    """Give the name under which an account's games are listed and rated."""
    return rating_name(account, local=False) if account in BUILT_INS else account


def check_name(name: str, of: str = "bot") -> None:
    """The refusal names the rule that is broken."""
    if BOT_NAME.fullmatch(name):
        return
    shown = name[:50]

    def refusal(rule: str) -> InputError:
        return InputError(f"{shown!r} cannot be a {of}'s name: {rule}")

    if not name:
        raise refusal("it is empty").coded("name_empty")
    if odd := re.search("[^a-z0-9_-]", name):
        error = refusal(f"use only a-z, 0-9, _ and -, and not {odd[0]!r}")
        if odd[0].isspace():
            raise error.coded("name_space", name=shown)
        raise error.coded("name_character", name=shown, character=odd[0])
    if name[0] in "_-":
        raise refusal("it must start with a letter or a digit").coded("name_start", name=shown)
    raise refusal(f"it has {len(name):,} characters, and may have 40").coded("name_long", length=len(name))


def check_title(title: str | None) -> None:
    if title and (len(title) > TITLE_CHARACTERS or any(category(c) in ("Cc", "Cs") for c in title)):
        raise InputError(
            f"a title is one line of at most {TITLE_CHARACTERS} characters, with no control codes"
        )
