"""`bot submit`, `versions`, `choose`, `download`, `trial` and `toolchains`."""

import sys
from collections.abc import AsyncIterator
from contextlib import aclosing, asynccontextmanager
from pathlib import Path

from seabattle_bus.address import ArenaAddress
from seabattle_client.api import ApiClient
from seabattle_contest import class_hand_ins
from seabattle_contest.hand_ins import Versions
from seabattle_contest.trials import NewTrial
from seabattle_contest.uploads import HandInClient, read_upload
from seabattle_errors import InputError
from seabattle_tournaments.runs import follow

from ..arenas import authors_account, authors_address, gateway_address
from ..remote_wiring import open_remote
from ..settings import read_settings
from ..views import hand_ins as view
from ..views.contest import desk_in_words
from ..views.output import print_json
from ..views.progress import progress_bar
from .reporting import print_report


@asynccontextmanager
async def _client(address: ArenaAddress) -> AsyncIterator[HandInClient]:
    async with aclosing(ApiClient(address, "/api")) as api:
        yield HandInClient(api)


async def submit(path: Path, account: str | None, *, as_json: bool) -> bool:
    bot, upload = authors_account(account), read_upload(path, read_settings().folder)
    async with _client(authors_address(account)) as client:
        version, follower = await client.submit(bot, *upload), view.Follower(quiet=as_json)
        version = await client.verdict(version, follower.show)
        if as_json:
            print_json(version)
        else:
            follower.show(version)
            kept = (await client.versions(bot)).versions
            view.show_verdict(version, next((one for one in kept if one.chosen), None))
    return version.status == "accepted"


async def submit_class(path: Path, account: str | None, *, as_json: bool) -> bool:
    if account:
        raise InputError("--class finds each entry's account by itself, so leave --as out")
    settings = read_settings()
    async with open_remote(settings, gateway_address(settings)) as arena:
        students = [bot.student for bot in await arena.bots()]
    matches = class_hand_ins.read_class(path, settings.folder, students)
    async with _client(gateway_address(settings)) as client:
        show = view.class_progress(len(matches), quiet=as_json)
        outcomes = await class_hand_ins.submit_class(client, matches, students, show)
    if as_json:
        print_json({"entries": outcomes})
    else:
        view.show_class(outcomes)
    return all(outcome.status in ("accepted", "missing") for outcome in outcomes)


async def versions(account: str | None, wanted: str | None, *, as_json: bool) -> None:
    bot = authors_account(account)
    async with _client(authors_address(account)) as client:
        found = Versions([await client.find(bot, wanted)]) if wanted else await client.versions(bot)
    if as_json:
        print_json(found.versions[0] if wanted else found)
        return
    if found.versions:
        view.show_versions(found.versions, with_logs=bool(wanted))
    else:
        print(f"{bot} has handed nothing in.", file=sys.stderr)
    if found.desk and found.desk.deadline:
        print(f"\n{desk_in_words(found.desk, bot)}")


async def choose(account: str | None, wanted: str, *, as_json: bool) -> None:
    async with _client(authors_address(account)) as client:
        version = await client.choose(authors_account(account), wanted)
    if as_json:
        print_json(version)
    else:
        print(f"{view.label(version)} now plays for @{version.bot}.")


async def download(account: str | None, wanted: str, file: Path | None) -> None:
    async with _client(authors_address(account)) as client:
        version = await client.find(bot := authors_account(account), wanted)
        data = await client.archive(bot, version.version)
    if (file := file or Path(f"{bot}-{version.number}.zip")).exists():
        raise InputError(f"{file} exists already; name another file")
    file.touch(0o600)
    file.write_bytes(data)
    print(f"Wrote {file}")


async def trial(account: str | None, wanted: NewTrial, *, as_json: bool) -> None:
    bot, address = authors_account(account), authors_address(account)
    async with _client(address) as client:
        begun = await client.start_trial(bot, wanted)
    async with open_remote(read_settings(), address) as arena:
        with progress_bar(begun.id, quiet=as_json) as watch:
            played = await follow(arena, begun.id, watch)
        await print_report(arena, played, as_json=as_json)
    if not as_json:
        print(f"\nTo watch its games: {address.base}/#/tournaments/{begun.id}")


async def toolchains(*, as_json: bool) -> None:
    async with _client(authors_address(None)) as client:
        (print_json if as_json else view.show_toolchains)(await client.toolchains())
