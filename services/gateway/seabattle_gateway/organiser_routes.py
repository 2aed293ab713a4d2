"""The routes for the organiser. A contest's staff may use most of them, within that contest."""

import asyncio
from typing import Annotated

from fastapi import Query, Request, Response

from seabattle_arena.arena import LocalArena
from seabattle_arena.ids import OptionalAssignment, OptionalContest, OptionalLadder, OptionalTournament
from seabattle_arena.room import show_usage
from seabattle_arena.routing import COMPRESSED, GIVES_ZIP, TAKES_BYTES, Router, caller_of, read_bytes
from seabattle_contest import (
    accounts,
    assignment_ladders,
    closing,
    deadlines,
    erasing,
    finals,
    history,
    house_rules,
    jury,
    planning,
    sign_up,
    staffing,
    students,
    teams,
)
from seabattle_contest.assignments import contest_meant
from seabattle_contest.class_code import everyones_code
from seabattle_contest.class_list import AsOf, class_list
from seabattle_contest.course_sites import MatchBy, Site, SiteImport, site_file
from seabattle_contest.gradebook import gradebook
from seabattle_contest.roster import Columns, roster_in
from seabattle_contest.similar.pairs import side_by_side, similar_pairs
from seabattle_errors import InputError
from seabattle_formats.files import FILE_BYTES
from seabattle_formats.moments import zone_named
from seabattle_service.responses import download, text_of
from seabattle_service.streaming import Zip
from seabattle_tournaments import checkup, entries, forecast, hosting, ladders, requests, steering

from .access import REFUSALS, Access

Column = Annotated[str | None, Query(max_length=200)]


def organiser_routes(arena: LocalArena, access: Access) -> list[Router]:
    contest, jury_room, ladder = (
        Router(arena, tag, REFUSALS, login=access.require_staff, secret_of=access.secret_of)
        for tag in ("contest", "rulings", "ladders")
    )
    own, host = (
        Router(arena, tag, REFUSALS, login=access.require_organiser, secret_of=access.secret_of)
        for tag in ("the organiser's own", "hosting")
    )
    own.serve(staffing.appoint, staffing.reset_staff, staffing.dismiss, erasing.erase, show_usage)
    own.serve(checkup.show_checkup, checkup.ask_for_checkup)

    contest.serve(contest_meant, planning.save_contest, house_rules.set_house_rules)
    contest.serve(history.show_history, dependencies=COMPRESSED)
    contest.serve(staffing.list_staff)
    contest.serve(deadlines.show_deadline)
    contest.serve(deadlines.set_deadline, deadlines.extend, deadlines.open_hand_ins, deadlines.close_hand_ins)
    contest.serve(sign_up.renew_link, sign_up.revoke_link, sign_up.list_applicants, sign_up.decide)
    # The class list is never compressed: it has the sign-up link, beside names that strangers chose.
    contest.serve(class_list, students.add_students)
    contest.serve(accounts.everybody, accounts.list_accounts, accounts.taken_names, dependencies=COMPRESSED)
    contest.serve(accounts.describe, accounts.edit, accounts.reset_password)
    contest.serve(accounts.remove, accounts.restore)
    contest.serve(teams.list_teams, dependencies=COMPRESSED)
    contest.serve(teams.join_team, teams.leave_team)
    contest.serve(finals.list_finals, dependencies=COMPRESSED)
    contest.serve(finals.forecast_tournament, finals.start_tournament, finals.play_again)
    contest.serve(steering.pause, steering.resume, steering.cancel, steering.withdraw)
    _serve_files(contest, arena)

    jury_room.serve(jury.disqualify, jury.annul, jury.count_version, jury.list_rulings)
    jury_room.serve(similar_pairs, dependencies=COMPRESSED)
    jury_room.serve(side_by_side)

    ladder.serve(assignment_ladders.create_ladder, ladders.pause_ladder, ladders.resume_ladder)
    ladder.serve(closing.forecast_closing, closing.close_ladder)

    host.serve(requests.await_director, requests.submit, requests.is_granted)
    host.serve(entries.check_workers, forecast.thinking_times, hosting.busy_rivals)
    host.serve(hosting.has_host, hosting.renew_lease, hosting.release_lease)
    host.serve(hosting.add_accounts, hosting.drop_accounts)
    return [contest, jury_room, ladder, own, host]


def _serve_files(routes: Router, arena: LocalArena) -> None:
    @routes.post("/api/contest/roster", openapi_extra=TAKES_BYTES)
    async def read_roster(
        request: Request,
        name_column: Column = None,
        title_column: Column = None,
        id_column: Column = None,
        full_name_column: Column = None,
        team_column: Column = None,
        contest: OptionalContest = None,
    ) -> students.ReadRoster:
        """Says how a roster's bytes are read, and who is new, changed or missing. It adds nobody."""
        data = await read_bytes(request, FILE_BYTES, InputError(f"a roster may have {FILE_BYTES:,} bytes"))
        chosen = Columns(
            *(one or None for one in (name_column, title_column, id_column, full_name_column, team_column))
        )
        meant = await contest_meant(arena, contest)
        roster = await asyncio.to_thread(
            roster_in, data, "the roster", chosen, private_names=meant.has_points
        )
        return await students.preview_roster(arena.called_by(caller_of(request)), roster, meant)

    @routes.serve_as(everyones_code, responses=GIVES_ZIP)
    async def code(contest: OptionalContest = None, assignment: OptionalAssignment = None) -> Response:
        return Zip("hand-ins", await everyones_code(arena, contest, assignment))

    @routes.get("/api/contest/gradebook", responses=text_of("text/csv", "CSV"), dependencies=COMPRESSED)
    async def grades(
        ladder: OptionalLadder = None,
        tournament: OptionalTournament = None,
        zone: Annotated[str, Query(max_length=100)] = "UTC",
        semicolons: bool = False,
        contest: OptionalContest = None,
        assignment: OptionalAssignment = None,
        as_of: AsOf = None,
        site: Annotated[Site | None, Query(alias="for")] = None,
        match_by: MatchBy | None = None,
    ) -> Response:
        """A row for every student. `zone` is for its times: a name such as `Europe/Riga`, or `+03:00`.

        With `for`, it is the file that Moodle or Canvas imports, which has commas and nothing but points.
        Moodle finds students by `match_by`, or else by whichever of those most of them have.
        """
        wanted = zone_named(zone)
        listed = await class_list(arena, ladder, tournament, contest, assignment, as_of)
        data = (
            site_file(listed, site, match_by).data
            if site
            else gradebook(listed, wanted, semicolons=semicolons)
        )
        name = f"gradebook-{site}" if site else "gradebook"
        return Response(data, media_type="text/csv", headers=download(name, "csv"))

    @routes.get("/api/contest/gradebook/summary")
    async def summary_of_grades(
        site: Annotated[Site, Query(alias="for")],
        match_by: MatchBy | None = None,
        contest: OptionalContest = None,
        assignment: OptionalAssignment = None,
        as_of: AsOf = None,
    ) -> SiteImport:
        """What the gradebook for Moodle or Canvas would match students by, and whom it would leave out."""
        listed = await class_list(arena, contest=contest, assignment=assignment, as_of=as_of)
        return site_file(listed, site, match_by).summary
