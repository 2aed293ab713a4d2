"""A draft is the bot that an account is writing in the browser. The arena keeps it as she types.

Each write names the revision that its writer last saw, so nobody overwrites what she has not seen.
"""

import asyncio
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Annotated

from pydantic import Field
from sqlalchemy import Connection

from seabattle_accounts import registry
from seabattle_arena.arena import LocalArena
from seabattle_arena.ids import BotName, VersionName
from seabattle_arena.use_cases import Body, use_case
from seabattle_errors import ConflictError, InputError, NotFoundError
from seabattle_protocol import limits
from seabattle_runner.hand_ins.archives import ONE_BOT, Bounds, Files, is_junk, pack, unpack
from seabattle_runner.hand_ins.paths import safe_path, shown
from seabattle_runner.starter_files import STARTERS, starter_of
from seabattle_store import drafts, versions
from seabattle_store.drafts import Content, DraftFile

from .hand_ins import version_files

Revision = Annotated[int, Field(ge=0, lt=2**53)]

_BOUNDS = Bounds(ONE_BOT.archive_bytes, limits.DRAFT_BYTES, ONE_BOT.files)


@dataclass
class Draft:
    """`revision` counts its changes, and is 0 if there is no draft. `files` is null if that is `known`.

    `earlier_at` is when files were last replaced or deleted. The draft as it was before that can be had back.
    """

    revision: int
    files: list[DraftFile] | None
    earlier_at: int | None


@dataclass
class FileChange:
    """A null `text` deletes the file. `base` is the file's revision as she last saw it, or 0 if it is new."""

    path: str
    text: str | None
    base: int


@dataclass
class DraftChanges:
    changes: list[FileChange]


@dataclass
class FreshStart:
    """From one of her `version`s, a starter's `language`, or the `earlier` draft. `base` is the revision."""

    base: int
    version: str | None = None
    language: str | None = None
    earlier: bool = False


@dataclass
class Source:
    """`text` is null for data, or for what is too large to edit."""

    path: str
    text: str | None
    size: int


@use_case("GET /api/bots/{name}/draft")
async def show_draft(arena: LocalArena, name: BotName, known: Revision | None = None) -> Draft:
    """The files that an account is writing in the browser."""
    return await arena.database.read(_draft_of, name, known)


@use_case("PATCH /api/bots/{name}/draft")
async def change_draft(
    arena: LocalArena, name: BotName, wanted: Annotated[DraftChanges, Body(2 * limits.DRAFT_TEXT_BYTES)]
) -> Draft:
    """Makes all of the changes, or none if another has changed one of those files since its `base`.

    A file that is as asked already is no conflict, so a request may be sent again.
    """
    _check_count(len(wanted.changes) // 2)
    for change in wanted.changes:
        if change.text is not None and not change.base:
            _check_name(change.path)
    return await arena.database.write(_change, name, wanted.changes, _person(arena))


@use_case("PUT /api/bots/{name}/draft")
async def start_afresh(arena: LocalArena, name: BotName, wanted: FreshStart) -> Draft:
    """Replaces the whole draft with other files, unless it has changed since `base`."""
    if sum((wanted.version is not None, wanted.language is not None, wanted.earlier)) != 1:
        raise InputError("a draft starts from just one of a version, a language and the earlier draft")
    if wanted.earlier:
        return await arena.database.write(_bring_back, name, wanted.base, _person(arena))
    if wanted.version is None:
        starter = starter_of(wanted.language or "")
        files = {starter.name: starter.read_bytes()}
    else:
        files = await _files_of_version(arena, name, wanted.version)
    return await arena.database.write(_replace, name, _contents(files), wanted.base, _person(arena))


@use_case("GET /api/bots/{name}/draft/files")
async def draft_files(arena: LocalArena, name: BotName) -> bytes:
    """The draft's files, as a zip."""
    return await asyncio.to_thread(pack, await arena.database.read(files_of, name, None))


@use_case("GET /api/bots/{name}/versions/{version}/sources")
async def version_sources(arena: LocalArena, name: BotName, version: VersionName) -> list[Source]:
    """A version's files, as the editor would have them."""
    contents = _contents(await _files_of_version(arena, name, version))
    return [
        Source(path, data.decode() if is_text else None, len(data))
        for path, (data, is_text) in sorted(contents.items())
    ]


def files_of(connection: Connection, account: str, revision: int | None) -> Files:
    """Give a draft's files. Raise if it is empty, or is not at the revision that she means."""
    registry.find(connection, account)
    present, files = drafts.contents(connection, account)
    if revision not in (None, present):
        raise _changed("")
    if not files:
        raise NotFoundError(f"the draft of {account} has no files").coded("empty_draft")
    return files


def _person(arena: LocalArena) -> str | None:
    return arena.caller.person if arena.caller else None


def _draft_of(connection: Connection, account: str, known: int | None = None) -> Draft:
    registry.find(connection, account)
    # Read first, so that a change between the two reads is only fetched again.
    revision = drafts.revision_of(connection, account)
    files = None if revision == known else drafts.listed(connection, account)
    earlier = drafts.earlier(connection, account)
    return Draft(revision, files, earlier.at if earlier else None)


def _change(connection: Connection, account: str, changes: list[FileChange], by: str | None) -> Draft:
    versions.lock_account(connection, account)
    registry.find(connection, account)
    kept = {one.path: one for one in drafts.listed(connection, account)}
    due = dict[str, Content | None]()
    for change in changes:
        text, file = change.text, kept.get(change.path)
        if (file is None) if text is None else (file and file.text == text):
            continue
        if change.base != (file.revision if file else 0):
            raise _changed(change.path)
        due[change.path] = None if text is None else Content(text.encode(), True)
    if due:
        _check_result(kept, due)
        _keep_if_deleting(connection, account, due)
        drafts.save(connection, account, due, by)
    return _draft_of(connection, account)


def _replace(
    connection: Connection, account: str, contents: Mapping[str, Content], base: int, by: str | None
) -> Draft:
    versions.lock_account(connection, account)
    registry.find(connection, account)
    revision, files = drafts.contents(connection, account)
    due: dict[str, Content | None] = dict.fromkeys(files.keys() - contents.keys())
    if due or any(files.get(path) != one.data for path, one in contents.items()):
        if base != revision:
            raise _changed("")
        _keep(connection, account, revision, files)
        drafts.save(connection, account, {**due, **contents}, by)
    return _draft_of(connection, account)


def _keep_if_deleting(connection: Connection, account: str, due: Mapping[str, Content | None]) -> None:
    """A file whose content is written under another name is only renamed."""
    if gone := [path for path, content in due.items() if content is None]:
        revision, files = drafts.contents(connection, account)
        if {files[path] for path in gone} - {content.data for content in due.values() if content}:
            _keep(connection, account, revision, files)


def _keep(connection: Connection, account: str, revision: int, files: Files) -> None:
    """Keep files that are about to go. A bare starter must not push real work out."""
    if files and all(files != {one.name: one.read_bytes()} for one in STARTERS.values()):
        drafts.keep_as_earlier(connection, account, revision, files)


def _bring_back(connection: Connection, account: str, base: int, by: str | None) -> Draft:
    versions.lock_account(connection, account)
    if (earlier := drafts.earlier(connection, account)) is None:
        raise NotFoundError(f"no files of the draft of {account} have been replaced or deleted").coded(
            "no_earlier_draft"
        )
    if earlier.revision == base:  # The two have changed places, as at a first try whose answer was lost.
        return _draft_of(connection, account)
    return _replace(connection, account, _contents(drafts.earlier_files(connection, account)), base, by)


def _changed(path: str) -> ConflictError:
    error = ConflictError(f"{shown(path) or 'the draft'} has been changed elsewhere; look at it again first")
    return error.coded("draft_changed", path=shown(path))


async def _files_of_version(arena: LocalArena, account: str, version: str) -> Files:
    data = await version_files(arena, account, version)
    try:
        return await asyncio.to_thread(unpack, "version.zip", data, _BOUNDS, whole=True)
    except InputError:
        raise _too_large() from None


def _contents(files: Files) -> dict[str, Content]:
    """Say which files the editor gets: those that are text, from the smallest, while there is room."""
    room, contents = limits.DRAFT_TEXT_BYTES // 2, {}  # The other half is for what she will write.
    for path, data in sorted(files.items(), key=lambda file: len(file[1])):
        is_text = False
        if len(data) <= min(room, limits.DRAFT_FILE_BYTES):
            with suppress(UnicodeDecodeError):
                is_text = "\0" not in data.decode()
        room -= len(data) * is_text
        contents[path] = Content(data, is_text)
    return contents


def _check_name(path: str) -> None:
    """Refuse a name that a hand-in would not keep as it is."""
    with suppress(InputError):
        if path and safe_path(path, "the draft") == path and not is_junk(path):
            return
    raise InputError(
        f"{shown(path)!r} cannot be the name of a bot's file; use one like aim.py or tools/aim.py"
    ).coded("bad_file_name", path=shown(path))


def _check_result(kept: Mapping[str, DraftFile], due: Mapping[str, Content | None]) -> None:
    sizes = {path: one.size for path, one in kept.items() if path not in due}
    data_bytes = sum(size for path, size in sizes.items() if kept[path].text is None)
    for path, content in due.items():
        if content:
            sizes[path] = len(content.data)
            if sizes[path] > limits.DRAFT_FILE_BYTES:
                most = limits.DRAFT_FILE_BYTES // 1024
                raise InputError(f"{shown(path)} is over the editor's limit of {most} kB for a file").coded(
                    "draft_file_too_large", path=shown(path), kb=most
                )
    _check_count(len(sizes))
    if (total := sum(sizes.values())) > limits.DRAFT_BYTES or total - data_bytes > limits.DRAFT_TEXT_BYTES:
        raise _too_large()
    _check_folders(sizes)


def _check_count(files: int) -> None:
    if files > ONE_BOT.files:
        raise InputError(f"a draft may have {ONE_BOT.files:,} files").coded(
            "too_many_draft_files", most=ONE_BOT.files
        )


def _check_folders(paths: Collection[str]) -> None:
    for path in paths:
        if "/" in path and (
            clash := next((str(up) for up in PurePosixPath(path).parents if str(up) in paths), "")
        ):
            raise InputError(f"{shown(clash)} would be both a file and a folder; rename one of them").coded(
                "file_and_folder", path=shown(clash)
            )


def _too_large() -> InputError:
    mb, text_mb = limits.DRAFT_BYTES >> 20, limits.DRAFT_TEXT_BYTES >> 20
    return InputError(
        f"a draft may have {mb} MB of files, of which {text_mb} MB are text; hand a larger bot in as a zip"
    ).coded("draft_too_large", mb=mb, text_mb=text_mb)
