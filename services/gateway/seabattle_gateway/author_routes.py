"""The routes for an account's own hand-ins, drafts, trials and places on ladders. The staff may use them."""

import asyncio
import time
from collections.abc import AsyncIterator
from functools import partial
from typing import Annotated
from weakref import WeakValueDictionary

from fastapi import Depends, Query, Request, Response

from seabattle_accounts.logins import Login
from seabattle_arena.arena import Caller, LocalArena
from seabattle_arena.ids import BotName, GameId, OptionalAssignment, OptionalContest, VersionName
from seabattle_arena.routing import GIVES_ZIP, TAKES_BYTES, Router, caller_of, read_bytes
from seabattle_contest import (
    accounts,
    challengers,
    coursework,
    draft_runs,
    drafts,
    finding,
    hand_ins,
    moves,
    trials,
)
from seabattle_contest.intake import Intake
from seabattle_errors import ConflictError, TooManyError
from seabattle_protocol import limits
from seabattle_runner.hand_ins.bounds import ONE_BOT, too_large
from seabattle_runner.starter_files import starter_of
from seabattle_service.rates import Buckets
from seabattle_service.responses import download, text_of
from seabattle_store.versions import Version
from seabattle_tournaments.jobs.toolchains import Toolchains

from .access import REFUSALS, Access


class _Uploads:
    """Reads uploads. Each takes memory and a core's time, so an author has one at once, and only so many."""

    def __init__(self) -> None:
        self._reading: dict[str, asyncio.Task[bytes]] = {}
        self._sent = Buckets(limits.HAND_INS_A_MINUTE / 60)

    def count(self, login: Login) -> None:
        if login.standing and not self._sent.take(login.name, limits.HAND_INS_A_MINUTE):
            raise TooManyError(f"an account may hand in {limits.HAND_INS_A_MINUTE} times a minute").coded(
                "too_many_hand_ins", most=limits.HAND_INS_A_MINUTE
            )

    async def body_of(self, request: Request, filename: str, login: Login) -> bytes:
        """A newer upload ends one that is still being sent, whose line may have died without a word."""
        most = ONE_BOT.archive_bytes
        read = partial(read_bytes, request, most, too_large(repr(filename[:100]), most))
        if not login.standing:
            return await read()
        self.count(login)
        if older := self._reading.get(login.name):
            older.cancel()
        reading = self._reading[login.name] = asyncio.create_task(read())
        try:
            await asyncio.wait([reading])
        finally:
            reading.cancel()
            if self._reading.get(login.name) is reading:
                del self._reading[login.name]
        if reading.cancelled():
            raise ConflictError(f"a newer hand-in of {login.name} has taken this one's place").coded(
                "hand_in_overtaken"
            )
        return reading.result()


def author_routes(arena: LocalArena, access: Access, intake: Intake) -> list[Router]:
    public, uploads = Router(arena, "hand-ins", [404]), _Uploads()
    own, ladder = (
        Router(arena, tag, REFUSALS, login=access.require_author, secret_of=access.secret_of)
        for tag in ("hand-ins", "ladders")
    )
    own.serve(hand_ins.list_versions, hand_ins.show_version, hand_ins.choose_version, hand_ins.hand_in_seed)
    own.serve(moves.bot_moves)
    own.serve(trials.list_trials, trials.start_trial, coursework.show_coursework)
    own.serve(challengers.show_openness, challengers.set_openness)
    ladder.serve(accounts.leave_ladder, accounts.join_ladder, accounts.may_opt)

    @public.serve_as(hand_ins.offered_toolchains)
    async def offered_toolchains(request: Request, contest: OptionalContest = None) -> Toolchains:
        caller = Caller(account=await access.author_if_any(request))
        return await hand_ins.offered_toolchains(arena.called_by(caller), contest)

    @public.get("/api/starters/{language}", responses=text_of("text/plain", "The file"))
    async def starter(language: str) -> Response:
        """A small bot that already plays, in `python`, `javascript`, `c`, `cpp`, `java` or `rust`."""
        file = starter_of(language)
        return Response(file.read_bytes(), media_type="text/plain", headers=download(*file.name.split(".")))

    @own.post("/api/bots/{name}/versions", openapi_extra=TAKES_BYTES)
    async def submit(
        name: BotName,
        filename: Annotated[str, Query(min_length=1, max_length=1000)],
        request: Request,
        login: Annotated[Login, Depends(access.require_author)],
        go_back: bool = True,
        assignment: OptionalAssignment = None,
        reason: str | None = None,
    ) -> Version:
        """Hands in one file, a zip or a tar. It answers before the build, so follow its `status`.

        Files that are an earlier version's make that one play again, unless `go_back` is false. It is for
        the assignment that is due next. The staff may name one that has closed, which is a ruling.
        Their `reason` goes into the history. A hand-in for somebody in a team is the team's.
        """
        began = time.monotonic()
        name = await arena.database.read(finding.player_for, name, assignment)
        async with intake.uploading(name):
            data = await uploads.body_of(request, filename, login)
            return await intake.submit(
                name,
                filename,
                data,
                seconds=time.monotonic() - began,
                go_back=go_back,
                by=caller_of(request).actor,
                assignment=assignment,
                reason=reason,
            )

    @own.serve_as(hand_ins.version_files, responses=GIVES_ZIP)
    async def files(name: BotName, version: VersionName) -> Response:
        found = await hand_ins.show_version(arena, name, version)
        data = await hand_ins.version_files(arena, name, found.version)
        return Response(data, media_type="application/zip", headers=download(f"{name}-{found.number}", "zip"))

    @own.serve_as(hand_ins.hand_in_log, responses=text_of("text/plain", "The log"))
    async def log(name: BotName, game: GameId) -> Response:
        return Response(await hand_ins.hand_in_log(arena, name, game), media_type="text/plain")

    return [public, own, _draft_routes(arena, access, intake, uploads), ladder]


def _draft_routes(arena: LocalArena, access: Access, intake: Intake, uploads: _Uploads) -> Router:
    routes = Router(arena, "drafts", REFUSALS, login=access.require_author, secret_of=access.secret_of)
    writes, turns = Buckets(limits.DRAFT_WRITES_A_MINUTE / 60), WeakValueDictionary[str, asyncio.Lock]()

    async def in_turn(name: str) -> AsyncIterator[None]:
        """A large draft takes memory and a core's time, so an account has one such request at once."""
        async with turns.setdefault(name, asyncio.Lock()):
            yield

    async def count_write(name: str) -> None:
        if not writes.take(name, most := limits.DRAFT_WRITES_A_MINUTE):
            raise TooManyError(f"a draft may be saved {most} times a minute").coded("too_many_saves")

    alone = [Depends(in_turn)]
    routes.serve(drafts.show_draft, draft_runs.list_runs, draft_runs.show_run)
    routes.serve(drafts.change_draft, dependencies=[Depends(count_write)])
    routes.serve(drafts.start_afresh, dependencies=[Depends(count_write), *alone])
    routes.serve(drafts.version_sources, draft_runs.start_run, dependencies=alone)

    @routes.serve_as(drafts.draft_files, responses=GIVES_ZIP, dependencies=alone)
    async def draft_files(name: BotName) -> Response:
        data = await drafts.draft_files(arena, name)
        return Response(data, media_type="application/zip", headers=download(f"{name}-draft", "zip"))

    @routes.post("/api/bots/{name}/draft/versions")
    async def submit_draft(
        name: BotName,
        revision: drafts.Revision,
        request: Request,
        login: Annotated[Login, Depends(access.require_author)],
        assignment: OptionalAssignment = None,
        reason: str | None = None,
    ) -> Version:
        """Hands in the draft, if it is still at that `revision`. The rest is as for any other files."""
        began = time.monotonic()
        uploads.count(login)
        player = await arena.database.read(finding.player_for, name, assignment)
        async with intake.uploading(player):
            files = await arena.database.read(drafts.files_of, name, revision)
            return await intake.submit(
                player,
                min(files) if len(files) == 1 else "draft",
                files,
                seconds=time.monotonic() - began,
                go_back=True,
                by=caller_of(request).actor,
                assignment=assignment,
                reason=reason,
            )

    return routes
