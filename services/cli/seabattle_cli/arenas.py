"""Which arena a command uses: the one that `--arena` names, or else this machine's.

What brings SQLAlchemy is imported where it is needed, since a public read with `--arena` needs none of it.
"""

import os
import sys
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager, suppress
from typing import TYPE_CHECKING

from seabattle_arena.arena import Arena, LocalArena, RemoteArena
from seabattle_arena.reading import stream_status
from seabattle_bus.address import ArenaAddress, is_web_url
from seabattle_errors import ForbiddenError, InputError, LoginError, NotFoundError
from seabattle_protocol import names

from .home_lock import last_url, served_url
from .remote import open_remote
from .settings import Settings, read_settings

if TYPE_CHECKING:
    from seabattle_contest.finding import Found

_SERVE = "run `seabattle serve all` in another terminal, and then this again"


def _open_local(settings: Settings | None = None) -> AbstractAsyncContextManager[LocalArena]:
    from .wiring import open_arena

    return open_arena(settings)


def _as_organiser(settings: Settings, url: str) -> ArenaAddress:
    address = ArenaAddress(url, use_proxy=False, public_url=settings.links_url or last_url(settings.folder))
    return address.with_login(names.ORGANISER, settings.token())


def _served(settings: Settings) -> AbstractAsyncContextManager[Arena] | None:
    url = served_url(settings.folder)
    return open_remote(settings, _as_organiser(settings, url)) if url else None


def gateway_address(settings: Settings) -> ArenaAddress:
    """Give the gateway's address. On the arena's own machine, it has the organiser's token."""
    if settings.arena_url:
        return ArenaAddress(settings.arena_url.get_secret_value())
    url = None if settings.database_url else served_url(settings.folder)
    if url := url or settings.api_url:
        return _as_organiser(settings, url)
    own = "set SEABATTLE_API_URL to its gateway's" if settings.database_url else _SERVE
    raise InputError(
        f"this needs a running arena: give its address with --arena URL, or in SEABATTLE_ARENA_URL. "
        f"For one of your own, {own}"
    )


def workers_address(settings: Settings) -> ArenaAddress:
    from seabattle_accounts.passwords import worker_token

    token = settings.worker_token and settings.worker_token.get_secret_value().strip()
    if token and settings.api_url and not settings.arena_url:
        address = ArenaAddress(settings.api_url, use_proxy=False)
    else:
        address = gateway_address(settings)
    if address.name == names.ORGANISER:
        return address.with_login(names.WORKER, worker_token(address.password))
    if address.name:
        return address
    if not token:
        raise InputError(
            "a worker needs its token, as worker:TOKEN@ in the arena's URL or in SEABATTLE_WORKER_TOKEN. "
            "`seabattle organiser token --worker` prints it on the arena's machine"
        )
    return address.with_login(names.WORKER, token)


def chosen_arena(account: str | None = None) -> AbstractAsyncContextManager[Arena]:
    """Open the arena. Embedded, an `account` that must play is connected to `serve all`, so that is asked."""
    settings = read_settings()
    if settings.arena_url:
        return open_remote(settings, ArenaAddress(settings.arena_url.get_secret_value()))
    if account is None or settings.database_url:
        return _open_local()
    if served := _served(settings):
        return served
    raise InputError(f"@{account} needs an arena to connect to, and this one is embedded; {_SERVE}")


@asynccontextmanager
async def arena_of(tournament: str, *, to_play: bool) -> AsyncIterator[Arena]:
    """Open the arena of a tournament that has begun. One that `serve all` began stays with it."""
    settings = read_settings()
    chosen = chosen_arena()
    if not (settings.arena_url or settings.database_url):
        async with _open_local(settings) as arena:
            is_served = await _is_served(arena, tournament)
        if is_served:
            if not (served := _served(settings)) and to_play:
                raise InputError(f"{tournament} is played by this home's `serve all`; {_SERVE}")
            chosen = served or chosen
    async with chosen as found:
        yield found


async def _is_served(arena: LocalArena, tournament: str) -> bool:
    try:
        stream = await stream_status(arena, tournament)
    except NotFoundError:
        return False  # The use case says so, in its own words.
    return stream.open and stream.partition == arena.partition


def _bots_address(settings: Settings) -> ArenaAddress | None:
    """An author who has only set her bot's URL means that arena and that account."""
    url = os.environ.get("SEABATTLE_BOT_URL", "")
    return ArenaAddress(url) if is_web_url(url) and not settings.arena_url else None


def _authors_address(account: str | None) -> ArenaAddress:
    settings = read_settings()
    own = None if account else _bots_address(settings)
    return own or gateway_address(settings)


def authors_arena(account: str | None) -> AbstractAsyncContextManager[RemoteArena]:
    """Open the running arena in which an author has her account. `account` is what --as names."""
    return open_remote(read_settings(), _authors_address(account))


def running_arena() -> AbstractAsyncContextManager[Arena]:
    """Open one whose director stays. Embedded, only `serve all` has such a one, so that is asked."""
    settings = read_settings()
    if settings.database_url and not settings.arena_url:
        return _open_local(settings)
    return open_remote(settings, gateway_address(settings))


def audited_arena(address: ArenaAddress | None = None) -> AbstractAsyncContextManager[Arena]:
    """Open the one at that address, else the one of `--arena` or of the author's bot, else this machine's."""
    settings = read_settings()
    address = address or _bots_address(settings)
    return open_remote(settings, address) if address else chosen_arena()


async def authors_account(arena: Arena, given: str | None, assignment: str | None = None) -> str:
    """Give the account that takes the hand-ins of whoever --as or the arena's URL names. It may be a team."""
    return (await author_meant(arena, given, assignment)).player


async def versions_owner(arena: Arena, given: str | None, assignment: str | None = None) -> str:
    """Give the account whose versions are meant.

    One in a team has her own too, and they have the same numbers.
    """
    found = await author_meant(arena, given, assignment)
    owner = found.name if given and names.typed_account(given) == found.name else found.player
    if given and found.name != found.player:
        other = found.player if owner == found.name else found.name
        whose = (
            "her own versions, and not her team's"
            if owner == found.name
            else "her team's versions, and not her own"
        )
        print(f"These are {whose}. For those: --as @{other}", file=sys.stderr)
    return owner


async def author_meant(arena: Arena, given: str | None, assignment: str | None = None) -> "Found":
    from seabattle_contest.finding import find_account

    if given:
        return await find_account(arena, given, assignment=assignment)
    address = _authors_address(None)
    if not address.name:
        raise InputError(f"the arena's URL needs your account, as in {address.url('http', 'NAME:PASSWORD')}")
    # An account may be called `organiser`, and its password is no token.
    if address.name == names.ORGANISER and names.VERSION.fullmatch(address.password.lower()):
        raise InputError("the organiser has no bot of her own; say whose this is, with --as NAME")
    return await find_account(arena)


def has_own_contest() -> bool:
    """Say whether `--arena` signs in as one of the staff or as an author, who have only one contest."""
    url = read_settings().arena_url
    return url is not None and ArenaAddress(url.get_secret_value()).name.strip().lower() not in (
        "",
        names.ORGANISER,
    )


async def public_contest(arena: Arena, named: str | None) -> str:
    """Give the contest that a public read means: the staff's or an author's own, or else the usual one."""
    from seabattle_contest.assignments import contest_meant, list_contests
    from seabattle_contest.finding import find_account

    if named is None and has_own_contest():
        with suppress(LoginError, ForbiddenError):  # The password may be a proxy's.
            try:
                return (await contest_meant(arena)).name
            except ForbiddenError:
                return (await find_account(arena)).contest
    return named or (await list_contests(arena)).usual
