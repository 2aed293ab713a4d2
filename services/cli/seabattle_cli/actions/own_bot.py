"""`audit journal` and `audit rerun`: whether a bot made the moves that it is credited with."""

from pathlib import Path

from seabattle_audit import journals
from seabattle_audit.public_client import link_of
from seabattle_audit.rerun import rerun
from seabattle_bus.address import is_web_url
from seabattle_errors import InputError

from ..arenas import audited_arena
from ..views.output import print_json
from ..views.own_bot import show_journal_report, show_rerun


async def check_journal(path: Path, export: str | None, *, as_json: bool) -> bool:
    link = link_of(export) if export and is_web_url(export) else None
    if link and link.kind:
        report = await journals.against_link(path, link)
    elif export is not None and not link:
        report = journals.against_file(path, Path(export))
    else:
        async with audited_arena(link.address if link else None) as arena:
            report = await journals.against_arena(path, arena)
    if as_json:
        print_json({"holds": not report.problems} | vars(report))
    else:
        show_journal_report(report)
    return not report.problems


async def run_again(game: str, who: str, files: Path | None, seed: int | None, *, as_json: bool) -> bool:
    async with audited_arena() as arena:
        found = await rerun(arena, game, who, files, seed)
    if found.differences and found.seed is None:
        raise InputError(
            f"{found.bot} moved otherwise, but without the game's seed that shows nothing. "
            "The arena tells it to the bot's author, who can pass it on for --seed N. "
            "For a bot that uses none, give --seed 0"
        )
    if as_json:
        print_json({"same": not found.differences} | vars(found))
    else:
        show_rerun(found)
    return not found.differences
