"""Rulings that strike an account or a tournament, or count another version. Each can be undone.

A ruling changes no game. Its reason is private, and to make one twice changes nothing.
"""

from dataclasses import dataclass, field
from typing import Annotated

from sqlalchemy import Connection

from seabattle_accounts.kinds import ERASED, REMOVED
from seabattle_arena.arena import LocalArena
from seabattle_arena.ids import BotName, OptionalAssignment, OptionalContest, TournamentId
from seabattle_arena.use_cases import Body, use_case
from seabattle_competition.contest.events import AccountDisqualified, Actor, ChoiceUndone, TournamentAnnulled
from seabattle_competition.contest.state import Assignment
from seabattle_competition.rulings import gives_places
from seabattle_errors import ConflictError, InputError, NotFoundError
from seabattle_readmodel.rulings import tournament_setup
from seabattle_store import contests, log, versions
from seabattle_store.choices import Choices, chosen_by_staff, undo_choices
from seabattle_store.contests import Held
from seabattle_tournaments.in_contests import contest_of as contest_of_tournament

from .acting import GradeChange, Grades, carry_out
from .assignment_ladders import follow_rulings, give_points
from .deadlines import contest_of
from .freezing import admit, choice_of, counted_in, follow_accounts, freeze_due
from .hand_ins import find_accepted
from .history import Act, acts_of
from .windows import assignment_in

_FORM = Body(16 * 1024)


@dataclass
class Ruling:
    """It needs a `reason`, unless it is to `undo` one or is a dry run."""

    reason: str | None = None
    undo: bool = False


@dataclass
class CountedVersion(Ruling):
    """`version` is a number or a hash."""

    version: str | None = None


@dataclass
class Verdict:
    """What a ruling does. It has not `changed` anything if things were so already.

    `subject` is the account or the tournament, and `grades` has each person whose points change. A ruling
    stops no game, so `playing` has the tournaments under way that it bears on. `team` is set if a person is
    ruled on by herself, while her team is not. After an undoing, other rulings leave the account
    `still_struck` from those assignments.
    """

    contest: str
    subject: str
    changed: bool
    assignment: str | None = None
    grades: list[GradeChange] = field(default_factory=list)
    playing: list[str] = field(default_factory=list)
    team: str | None = None
    still_struck: list[str] = field(default_factory=list)


@use_case("POST /api/contest/students/{name}/disqualification")
async def disqualify(
    arena: LocalArena,
    name: BotName,
    ruling: Annotated[Ruling, _FORM],
    contest: OptionalContest = None,
    assignment: OptionalAssignment = None,
    dry_run: bool = False,
) -> Verdict:
    """Strikes an account from one assignment and its ladder, or else from all its contest's tables.

    It gets 0 there, and the tables are worked out again without it. With `dry_run`, this and the two rulings
    below only say what they would do.
    """
    _check_reason(ruling, dry_run=dry_run)
    return await carry_out(arena, _disqualify, name, ruling, contest, assignment, dry_run=dry_run)


@use_case("POST /api/contest/tournaments/{id}/annulment")
async def annul(
    arena: LocalArena,
    id: TournamentId,
    ruling: Annotated[Ruling, _FORM],
    contest: OptionalContest = None,
    dry_run: bool = False,
) -> Verdict:
    """Annuls a tournament, which then gives no places."""
    _check_reason(ruling, dry_run=dry_run)
    return await carry_out(arena, _annul, id, ruling, contest, dry_run=dry_run)


@use_case("POST /api/contest/students/{name}/counted")
async def count_version(
    arena: LocalArena,
    name: BotName,
    ruling: Annotated[CountedVersion, _FORM],
    contest: OptionalContest = None,
    assignment: OptionalAssignment = None,
    dry_run: bool = False,
) -> Verdict:
    """Counts another of her versions, or of her team's, in an assignment that has closed, and grades that.

    To undo it counts the version from before, with the games and the points that it had.
    """
    _check_reason(ruling, dry_run=dry_run)
    if ruling.undo == bool(ruling.version):
        raise InputError("give either the version that is to count, or undo").coded("version_or_undo")
    return await carry_out(arena, _count, name, ruling, contest, assignment, dry_run=dry_run)


@use_case("GET /api/contest/rulings")
async def list_rulings(arena: LocalArena, contest: OptionalContest = None) -> list[Act]:
    """The acts of the history that made those of the three rulings above which still stand."""
    return await arena.database.read(_standing, contest)


def _check_reason(ruling: Ruling, *, dry_run: bool) -> None:
    if not (dry_run or ruling.undo or (ruling.reason or "").strip()):
        raise InputError("a ruling needs a reason, which only the staff can read").coded("reason_needed")


def _disqualify(
    connection: Connection, by: Actor, account: str, ruling: Ruling, name: str | None, assignment: str | None
) -> Verdict:
    held = Held(connection, contest_of(connection, name, account, REMOVED, *[ERASED] * ruling.undo), by=by)
    follow_accounts(held)
    contest, event = held.contest, AccountDisqualified(account, assignment, ruling.undo)
    own = assignment_in(contest, assignment, held.at) if assignment else None
    if ruling.undo and assignment and account in contest.struck_from(None):
        raise ConflictError(
            f"{account} is disqualified from all of {contest.name}, so undo that without naming an assignment"
        ).coded("struck_from_all", bot=account)
    changed = ruling.undo == ((account, assignment) in contest.struck)
    grades = Grades(contest)
    if changed:
        held.act(event, ruling.reason)
        follow_rulings(held)
    team = contest.player_of(own, account) if own else contest.team_of.get(account, account)
    playing = [] if assignment or ruling.undo else _playing(connection, account)
    return Verdict(
        contest.name,
        account,
        changed,
        assignment,
        grades.changes(),
        playing,
        None if team == account else team,
        sorted(one for who, one in contest.struck if ruling.undo and who == account and one),
    )


def _playing(connection: Connection, account: str) -> list[str]:
    setups = ((name, tournament_setup(connection, name)) for name in log.open_tournaments(connection))
    return [
        name
        for name, setup in setups
        if setup and gives_places(setup) and any(one.account == account for one in setup.players)
    ]


def _annul(connection: Connection, by: Actor, tournament: str, ruling: Ruling, wanted: str | None) -> Verdict:
    if (setup := tournament_setup(connection, tournament)) is None:
        raise NotFoundError.named("tournament", tournament, see="seabattle tournament list")
    if not gives_places(setup):
        raise ConflictError(
            f"{tournament} is a trial, a person's game, or a ladder's or a grading's match, "
            "so it cannot be annulled"
        ).coded("no_places_given")
    ruled = next((one.name for one in contests.every(connection) if tournament in one.annulled), None)
    own = ruled or contest_of_tournament(connection, setup) or wanted
    if wanted not in (None, own):
        raise ConflictError(f"{tournament} is of the contest {own}, and not of {wanted}")
    held = Held(connection, own, by=by)
    if changed := ruling.undo == (tournament in held.contest.annulled):
        held.act(TournamentAnnulled(tournament, ruling.undo), ruling.reason)
    is_playing = not ruling.undo and log.find(connection, [tournament])[tournament].open
    return Verdict(held.contest.name, tournament, changed, playing=[tournament] * is_playing)


def _count(
    connection: Connection,
    by: Actor,
    person: str,
    ruling: CountedVersion,
    name: str | None,
    wanted: str | None,
) -> Verdict:
    held = Held(connection, contest_of(connection, name, person), by=by)
    follow_accounts(held)
    contest, assignment = held.contest, _closed_one(held, person, wanted)
    account = contest.hands_in_as(assignment, person)
    versions.lock_account(connection, account)
    freeze_due(held, assignment, patient=False)
    grades = Grades(contest)
    if ruling.version:
        version = find_accepted(connection, account, ruling.version)
        counted = counted_in(assignment, account, Choices(connection, account=account))
        if changed := not counted or counted.version != version.version:
            versions.choose(
                connection, version, choice := choice_of(contest, account, held.at, assignment.name, by)
            )
            admit(held, version, choice, ruling.reason)
    elif changed := (account, assignment.name) in chosen_by_staff(connection):
        undo_choices(connection, account, assignment.name)
        held.act(ChoiceUndone(assignment.name, account), ruling.reason)
    # A version that has been graded before has its points again at once.
    freeze_due(held, assignment, patient=False)
    give_points(held, assignment)
    return Verdict(contest.name, account, changed, assignment.name, grades.changes())


def _closed_one(held: Held, person: str, wanted: str | None) -> Assignment:
    contest, at = held.contest, held.at
    among = [assignment_in(contest, wanted, at)] if wanted else contest.assignments.values()
    closed = [one for one in among if one.is_past(contest.hands_in_as(one, person), at)]
    if not closed:
        error = ConflictError(
            f"{wanted or 'every assignment'} is still open for {person}, who can choose for herself"
        )
        raise error.coded("still_open", bot=person)
    if len(closed) > 1:
        raise InputError(
            f"say which assignment it counts for: {' or '.join(one.name for one in closed)}"
        ).coded("which_assignment")
    return closed[0]


def _standing(connection: Connection, name: str | None) -> list[Act]:
    contest = contests.find(connection, name)
    stands: set[tuple[str, str | None, str | None]] = {
        ("account_disqualified", *one) for one in contest.struck
    }
    stands |= {("tournament_annulled", one, None) for one in contest.annulled}
    stands |= {("version_admitted", *one) for one in chosen_by_staff(connection)}
    latest = {
        (act.type, act.details.get("account") or act.details.get("name"), act.assignment): act
        for act in acts_of(connection, contest.name)
        if act.by != "arena" and not act.details.get("undo")
    }
    return sorted((act for key, act in latest.items() if key in stands), key=lambda act: act.seq)
