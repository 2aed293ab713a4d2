"""`audit journal` and `audit rerun`: whether a bot made the moves that it is credited with."""

from contextlib import aclosing
from pathlib import Path

from seabattle_audit.journal import Journal
from seabattle_audit.journal_check import JournalCheck
from seabattle_audit.reading import lines_among, lines_in
from seabattle_bus.address import is_web_url
from seabattle_errors import InputError
from seabattle_organiser.auditing.journals import exports_for
from seabattle_organiser.auditing.public_client import PublicClient, link_of
from seabattle_organiser.auditing.rerun import rerun
from seabattle_organiser.opening import opened

from ..arenas import audited_arena
from ..views.output import print_json
from ..views.own_bot import show_journal_report, show_rerun


async def check_journal(path: Path, export: str | None, *, as_json: bool) -> bool:
    with opened(path) as file:
        try:
            journal = Journal(lines_in(file))
        except InputError as error:
            raise InputError(f"{path} is not a journal: {error}") from None
    check, link = JournalCheck(journal), link_of(export) if export and is_web_url(export) else None
    if link and link.kind:
        async with aclosing(PublicClient(link.address)) as client, aclosing(client.export(link)) as parts:
            async for line in lines_among(parts):
                check.read(line)
    elif export is not None and not link:
        with opened(Path(export)) as file:
            for line in lines_in(file):
                check.read(line)
    else:
        async with audited_arena(link.address if link else None) as arena:
            if not await arena.keys():  # Or every game would seem to be missing.
                raise InputError("no game was ever played in this arena; name the right one with --arena URL")
            async for line in exports_for(arena, journal):
                check.read(line)
    report = check.conclude(is_all=export is None or bool(link and not link.kind))
    if as_json:
        print_json({"holds": not report.problems} | vars(report))
    else:
        show_journal_report(report)
    return not report.problems


async def run_again(game: str, who: str, files: Path | None, seed: int | None, *, as_json: bool) -> bool:
    async with audited_arena() as arena:
        found = await rerun(arena, game, who, files, seed)
    if as_json:
        print_json({"same": not found.differences} | vars(found))
    else:
        show_rerun(found)
    return not found.differences
