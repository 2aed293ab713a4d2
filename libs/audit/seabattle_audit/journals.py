"""Holds a bot's journal against an export, or against all that an arena has of its games."""

import tempfile
from collections.abc import AsyncIterator
from contextlib import aclosing
from pathlib import Path
from typing import BinaryIO

from seabattle_arena import reading
from seabattle_arena.arena import Arena
from seabattle_errors import InputError, NotFoundError
from seabattle_formats.compressed import CompressionError
from seabattle_formats.files import opened
from seabattle_protocol import limits, names

from .public_client import Link, PublicClient
from .verifier.journal import Journal
from .verifier.journal_check import JournalCheck, JournalReport
from .verifier.reading import lines_in


def against_file(path: Path, export: Path) -> JournalReport:
    check = JournalCheck(_read_journal(path))
    with opened(export) as file:
        return _read_all(check, file, str(export)).conclude(is_all=False)


async def against_link(path: Path, link: Link) -> JournalReport:
    async with aclosing(PublicClient(link.address)) as client, aclosing(client.export(link)) as parts:
        return await _against_download(path, _read_journal(path), parts, is_all=False)


async def against_arena(path: Path, arena: Arena) -> JournalReport:
    journal, keys = _read_journal(path), (await reading.public_keys(arena)).keys
    signers = journal.keys
    if not keys or (signers and signers.isdisjoint(keys)):  # Or every game would seem to be missing.
        raise InputError(
            "the arena that was asked does not have the key that signed this journal's games; "
            "name the right one with --arena URL"
        )
    return await _against_download(path, journal, _exports_for(arena, journal), is_all=True)


def _read_journal(path: Path) -> Journal:
    with opened(path) as file, lines_in(file, str(path)) as lines:
        try:
            return Journal(lines)
        except CompressionError:
            raise
        except InputError as error:
            raise InputError(f"{path} is not a journal: {error}") from None


def _read_all(check: JournalCheck, export: BinaryIO, source: str) -> JournalCheck:
    with lines_in(export, source) as lines:
        for line in lines:
            check.read(line)
    return check


async def _against_download(
    path: Path, journal: Journal, parts: AsyncIterator[bytes], *, is_all: bool
) -> JournalReport:
    """The bot may be playing meanwhile. So its journal is read again, once the download is whole."""
    with tempfile.TemporaryFile() as file:
        async for part in parts:
            file.write(part)
        file.seek(0)
        check = JournalCheck(_read_journal(path) if path.is_file() else journal)
        return _read_all(check, file, "the export").conclude(is_all=is_all, known=journal.games)


async def _exports_for(arena: Arena, journal: Journal) -> AsyncIterator[bytes]:
    """Of each tournament in which the journal or the arena says that the bot played."""
    tournaments = dict.fromkeys(map(names.tournament_of, journal.games))
    for bot, began in journal.began.items():
        tournaments |= dict.fromkeys(await _tournaments_since(arena, names.listed_account(bot), began))
    for tournament in tournaments:
        try:
            await reading.stream_status(arena, tournament)
        except NotFoundError:
            continue
        async for part in await reading.export(arena, tournament):
            yield part


async def _tournaments_since(arena: Arena, bot: str, began: int) -> list[str]:
    found, after = list[str](), None
    while True:
        page = await reading.list_games(
            arena, reading.GameFilter(limit=limits.PAGE_ROWS, bot=bot, after=after, current=True)
        )
        found += (recent := [game.tournament for game in page.games if game.started_at >= began])
        if len(recent) < len(page.games) or not (after := page.next):
            return found
