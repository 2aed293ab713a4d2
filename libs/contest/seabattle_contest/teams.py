"""Teams. Each is one account that plays and is graded for its members, who keep their own passwords."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Literal

from sqlalchemy import Connection

from seabattle_accounts import registry
from seabattle_accounts.kinds import REMOVED
from seabattle_accounts.students import Student, check_details, login_key, team_key
from seabattle_arena.arena import LocalArena
from seabattle_arena.ids import BotName, OptionalAssignment, OptionalContest
from seabattle_arena.use_cases import use_case
from seabattle_competition.contest.events import AccountsChanged, Actor, TeamChanged, VersionAdmitted
from seabattle_competition.contest.plan import most_points
from seabattle_competition.contest.state import Assignment, Contest
from seabattle_errors import ConflictError, InputError, NotFoundError
from seabattle_protocol import limits
from seabattle_store import contests, versions
from seabattle_store.choices import Choices
from seabattle_store.contests import Held

from .acting import GradeChange, Grades, carry_out
from .assignment_ladders import give_points
from .deadlines import contest_of
from .freezing import CountedHandIn, counted_in, follow_accounts, freeze_due
from .windows import assignment_in


@dataclass
class Team:
    """`name` is its account, which is public.

    `label` is private, and `members` are its people's own accounts. The `former` ones have left it.
    """

    name: str
    label: str | None
    members: list[str]
    former: list[str] = field(default_factory=list)
    title: str | None = None


@dataclass
class Joining:
    """`team` is a label or a team's account. If there is no such team, or none is given, one is made.

    A deadline that has passed is not affected, but for the assignments to `regrade`: there they get the
    team's grade in place of their own, which is a ruling. If it has no version there, it takes their latest.
    """

    members: list[str]
    team: str | None = None
    regrade: list[str] = field(default_factory=list)
    reason: str | None = None


@dataclass
class Leaving:
    """She keeps her grades, but for the assignments to `regrade`, where she is graded by herself.

    With the account of a `team`, it is refused if she has meanwhile moved to another.
    """

    regrade: list[str] = field(default_factory=list)
    reason: str | None = None
    team: str | None = None


@dataclass
class TeamNotice:
    """Something that the staff may not expect. `text` says it in English."""

    code: Literal[
        "leaves_another",
        "keeps_grade",
        "hand_in_stays_behind",
        "extension_stays_behind",
        "has_nothing",
        "takes_version",
    ]
    text: str
    account: str
    assignment: str | None = None


@dataclass
class TeamChange:
    """`team` is as it now stands. In a dry run, a new one's `name` is not the one that it will get."""

    team: Team | None
    is_new: bool
    notices: list[TeamNotice]
    grades: list[GradeChange]


@use_case("GET /api/contest/teams")
async def list_teams(
    arena: LocalArena, contest: OptionalContest = None, assignment: OptionalAssignment = None
) -> list[Team]:
    """The teams of one contest or of all.

    With an `assignment`, their members are those who hand in for it together.
    """
    if contest:
        await arena.database.read(contests.find, contest)
    return await arena.database.read(teams_in, contest, assignment)


def teams_in(connection: Connection, name: str | None, assignment: str | None = None) -> list[Team]:
    teams = []
    for contest in contests.every(connection):
        if contest.teams and name in (None, contest.name):
            own = contest.assignments.get(assignment or "")
            labels = registry.full_names(connection, contest.name)
            accounts = registry.registered(connection, contest.name)
            for team in contest.teams.keys() & accounts.keys():
                members = [
                    one for one in contest.members(team) if not own or contest.hands_in_as(own, one) == team
                ]
                former = sorted(
                    one for one in contest.teams[team] & contest.accounts if contest.team_of.get(one) != team
                )
                teams.append(Team(team, labels[team], members, former, accounts[team].title))
    return sorted(teams, key=lambda one: (len(one.label or ""), one.label or "", one.name))


@use_case("POST /api/contest/teams")
async def join_team(
    arena: LocalArena, wanted: Joining, contest: OptionalContest = None, dry_run: bool = False
) -> TeamChange:
    """Puts people into a team, and takes them out of any other. To ask again changes nothing."""
    if not wanted.members:
        raise InputError("say who is in the team").coded("team_needs_members")
    check_details(Student("", team=wanted.team))
    return await carry_out(arena, _join, wanted, contest, dry_run=dry_run)


@use_case("POST /api/contest/students/{name}/leave")
async def leave_team(arena: LocalArena, name: BotName, wanted: Leaving, dry_run: bool = False) -> TeamChange:
    """Takes her out of her team. She hands in by herself from now on, and can no longer read its work."""
    return await carry_out(arena, _leave, wanted, name, dry_run=dry_run)


def _begin(connection: Connection, contest: str | None, by: Actor, regrade: Sequence[str]) -> Held:
    held = Held(connection, contest, by=by)
    follow_accounts(held)
    for name in regrade:
        assignment_in(held.contest, name, held.at)
    _settle(held)
    return held


def _join(connection: Connection, by: Actor, wanted: Joining, name: str | None) -> TeamChange:
    people = list(dict.fromkeys(wanted.members))
    held = _begin(connection, _contest_of_all(connection, people, name), by, wanted.regrade)
    contest, grades = held.contest, Grades(held.contest)
    _check_are_people(contest, people)
    teams = teams_in(connection, contest.name)
    old = _team_meant(teams, wanted.team, people)
    if len({*people, *(old.members if old else ())}) > limits.TEAM_MEMBERS:
        error = InputError(f"a team has at most {limits.TEAM_MEMBERS} members")
        raise error.coded("team_too_large", most=limits.TEAM_MEMBERS)
    team = old or _new_team(held, teams, (wanted.team or "").strip(), people)
    brought = _brought(held, team.name, people, wanted.regrade)
    notices = _enter(held, team.name, people, wanted)
    for assignment, (person, one) in brought.items():
        versions.copy(connection, one.version, person, team.name, assignment)
        held.act(VersionAdmitted(assignment, team.name, one.version), wanted.reason)
        text = (
            f"The team has nothing for {assignment}, so it takes version {one.number} of {person}, "
            "which is graded anew."
        )
        notices.append(TeamNotice("takes_version", text, person, assignment))
    _settle(held)
    return TeamChange(
        replace(team, members=contest.members(team.name)), old is None, notices, grades.changes()
    )


def _brought(
    held: Held, team: str, people: Sequence[str], regrade: Sequence[str]
) -> dict[str, tuple[str, CountedHandIn]]:
    """Give the members' latest work for each closed assignment that is regraded, where the team has none."""
    contest, choices, found = held.contest, Choices(held.connection, contest=held.contest.name), {}
    for assignment in map(contest.assignments.__getitem__, regrade):
        own = (
            (one, counted_in(assignment, one, choices))
            for one in people
            if contest.player_of(assignment, one) == one
        )
        usable = [(one, work) for one, work in own if work and work.status == "accepted" and not work.gone]
        if usable and assignment.is_past(None, held.at) and not counted_in(assignment, team, choices):
            found[assignment.name] = max(usable, key=lambda pair: pair[1].at)
    return found


def _settle(held: Held) -> None:
    """Freeze what is due, and give the points that need no games, so that a dry run shows a 0 as one."""
    for assignment in held.contest.assignments.values():
        freeze_due(held, assignment, patient=False)
        give_points(held, assignment)


def _contest_of_all(connection: Connection, people: Sequence[str], wanted: str | None) -> str | None:
    """The refusal must not tell the staff whether another contest has such an account."""
    found = registry.contests_among(connection, people)
    name = wanted or found.get(people[0])
    for person in people:
        if name is None or found.get(person) != name:
            raise NotFoundError(
                f"{name or 'the arena'} has no account {person[:50]!r}", see="seabattle bot list"
            )
        registry.find(connection, person)
    return name


def _check_are_people(contest: Contest, accounts: Sequence[str]) -> None:
    if team := next((one for one in accounts if one in contest.teams), None):
        raise InputError(f"{team} is a team, and only people join or leave one").coded(
            "team_in_team", bot=team
        )


def _new_team(held: Held, teams: Sequence[Team], label: str, people: Sequence[str]) -> Team:
    if len(people) == 1:
        named = f"there is no team {label[:50]!r}, and " if label else ""
        raise InputError(f"{named}a new team needs two members or more").coded("team_needs_members")
    if same := _team_meant(teams, None, people):
        raise ConflictError(
            f"they are the team {same.label or same.name!r} already, and a new one would not have its work. "
            f"To relabel it: seabattle bot edit {same.name} --full-name LABEL"
        ).coded("team_already", bot=same.name)
    name = registry.add_team(held.connection, held.contest.name, label := label or _next_label(teams))
    held.act(AccountsChanged(added=(name,)))
    return Team(name, label, [])


def _team_meant(teams: Sequence[Team], typed: str | None, people: Sequence[str]) -> Team | None:
    if not (typed and typed.strip()):
        return next((one for one in teams if set(one.members) == set(people)), None)
    if not team_key(typed):
        raise InputError("a team's label needs a letter or a digit").coded("bad_team_label")
    named = next((one for one in teams if one.name == login_key(typed)), None)
    return named or next((one for one in teams if team_key(one.label) == team_key(typed)), None)


def _next_label(teams: Sequence[Team]) -> str:
    taken = {team_key(one.label) for one in teams}
    return next(label for number in count(len(teams) + 1) if team_key(label := f"Team {number}") not in taken)


def _enter(held: Held, team: str, people: Sequence[str], wanted: Joining) -> list[TeamNotice]:
    contest, choices = held.contest, Choices(held.connection, contest=held.contest.name)
    past = [one for one in contest.assignments.values() if one.is_past(None, held.at)]
    notices, groups = list[TeamNotice](), defaultdict[tuple[str, ...], list[str]](list)

    def is_regraded(assignment: Assignment, person: str) -> bool:
        player, is_new = contest.player_of(assignment, person), contest.team_of.get(person) != team
        if assignment.name in wanted.regrade:
            return is_new or player != team
        # Where neither has any work, as when a class is added after its deadline, she has nothing to keep.
        return is_new and not any(counted_in(assignment, one, choices) for one in (player, team))

    for person in sorted(people):
        before, regraded = (
            contest.team_of.get(person),
            tuple(one.name for one in past if is_regraded(one, person)),
        )
        if before != team:
            notices += _on_joining(contest, person, regraded, choices, held.at)
            if before:
                held.act(TeamChanged(before, left=(person,)), wanted.reason)
        if regraded or before != team:
            groups[regraded].append(person)
    for regraded, joined in groups.items():
        held.act(TeamChanged(team, joined=tuple(joined), regraded=regraded), wanted.reason)
    return notices


def _on_joining(
    contest: Contest, person: str, regraded: Sequence[str], choices: Choices, at: int
) -> Iterator[TeamNotice]:
    if before := contest.team_of.get(person):
        yield TeamNotice(
            "leaves_another", f"{person} leaves the team {before}, and can no longer read its work.", person
        )
    for one in contest.assignments.values():
        if one.is_past(None, at) and one.name not in regraded and most_points(one.plan) is not None:
            text = (
                f"{one.name} is past its deadline, so {person} keeps her grade there, "
                "and does not get the team's."
            )
            yield TeamNotice("keeps_grade", text, person, one.name)
        if not before and (one.extensions.get(person) or 0) > at:
            text = f"The extension of {person} for {one.name} does not pass to the team, so give it one."
            yield TeamNotice("extension_stays_behind", text, person, one.name)
    if (
        not before
        and not (present := contest.present(None, at)).is_past(None, at)
        and counted_in(present, person, choices)
    ):
        text = (
            f"In {present.name}, only the team's hand-ins will count, "
            f"and not what {person} has handed in by herself."
        )
        yield TeamNotice("hand_in_stays_behind", text, person, present.name)


def _leave(connection: Connection, by: Actor, wanted: Leaving, person: str) -> TeamChange:
    held = _begin(connection, contest_of(connection, None, person, REMOVED), by, wanted.regrade)
    _check_are_people(contest := held.contest, [person])
    grades, team = Grades(contest), contest.team_of.get(person)
    if team and wanted.team not in (None, team):
        error = ConflictError(f"{person} is now in the team {team}, so nothing was changed")
        raise error.coded("in_another_team", bot=person, team=team)
    regraded = dict[str, list[str]]({team: []} if team else {})
    for name in wanted.regrade:
        if (player := contest.player_of(contest.assignments[name], person)) != person:
            regraded.setdefault(player, []).append(name)
    for each, names in regraded.items():
        held.act(TeamChanged(each, left=(person,), regraded=tuple(names)), wanted.reason)
    _settle(held)
    notices, present = [], contest.present(person, held.at)
    if team and not present.is_past(person, held.at):
        text = f"The team's work no longer counts for {person}, who must hand in for {present.name} herself."
        notices.append(TeamNotice("has_nothing", text, person, present.name))
    left = next((one for one in teams_in(connection, contest.name) if one.name == team), None)
    return TeamChange(left, False, notices, grades.changes())
