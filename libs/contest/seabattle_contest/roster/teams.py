"""Sets a roster's column of teams beside the teams that there are."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from seabattle_accounts.students import Student, team_key
from seabattle_errors import InputError
from seabattle_protocol.limits import TEAM_MEMBERS

from ..teams import Team
from .comparing import Comparison

_NAMED = 5


def plan_teams(found: Comparison, known: Sequence[Student], teams: Sequence[Team]) -> None:
    """Say in `found` who is to join which team. An empty cell takes nobody out of one."""
    listed, labels = defaultdict[str, set[str]](set), dict[str, str]()
    for row, account in zip(found.students, found.accounts, strict=True):
        if key := team_key(row.team):
            listed[labels.setdefault(key, row.team or "")].add(account)
    called = {one.name: one.full_name or one.name for one in known}
    placed, meant, alone = set[str]().union(*listed.values()), _teams_meant(listed, teams), []
    for label, accounts in listed.items():
        members = set(meant[label].members if label in meant else ())
        if (size := len(accounts | (members - placed))) > TEAM_MEMBERS:
            raise InputError(
                f"{label!r} would have {size:,} members, and a team has at most {TEAM_MEMBERS}. "
                "If that column has no teams, add --team-column none. Nobody was added"
            )
        if label not in meant and len(accounts) == 1:
            alone.append(label)
            continue
        # The roster may well be older than a change that was made by hand.
        left = accounts.intersection(meant[label].former if label in meant else ())
        found.notes += [
            f"{called.get(one, one)} has left {label}, and stays out of it. "
            "`seabattle contest team add` puts her back."
            for one in sorted(left)
        ]
        if joining := sorted(accounts - members - left):
            found.teams[(meant[label].label or meant[label].name) if label in meant else label] = joining
    found.notes += [
        f"The roster's {label!r} is the team that you know as {team.label or team.name!r}, "
        "and keeps its work. "
        f"To relabel it: seabattle bot edit {team.name} --full-name LABEL"
        for label, team in meant.items()
        if team_key(label) != team_key(team.label)
    ]
    found.notes += [f"Whoever is alone in her team plays by herself: {', '.join(alone[:_NAMED])}."] * bool(
        alone
    )
    _note_joining(found, {one.name: one for one in known})


def _teams_meant(listed: Mapping[str, set[str]], teams: Sequence[Team]) -> dict[str, Team]:
    """Find the team behind each label.

    It is known by its members first, or new numbers would swap teams' work.
    """
    by_label, meant = {team_key(one.label): one for one in teams}, dict[str, Team]()
    for label, accounts in listed.items():
        if whole := [one for one in teams if one.members and accounts.issuperset(one.members)]:
            meant[label] = max(
                whole, key=lambda one: (one is by_label.get(team_key(label)), len(one.members))
            )
    for label in [label for label in listed if label not in meant and team_key(label) in by_label]:
        if (team := by_label[team_key(label)]) in meant.values():
            raise InputError(
                f"the members of {team.label!r} are under another label in this roster, "
                "and other people under "
                f"theirs. Relabel it first: seabattle bot edit {team.name} --full-name LABEL. "
                "Nobody was added"
            )
        meant[label] = team
    return meant


def _note_joining(found: Comparison, known: Mapping[str, Student]) -> None:
    joining = {account: label for label, some in found.teams.items() for account in some}
    if joining:
        found.notes.append(
            f"Teams: {len(joining):,} people join {len(found.teams):,}. Team-mates share one bot, "
            "its code and its grades."
        )
    there = [(known[account], label) for account, label in joining.items() if account in known]
    found.moved = [one.name for one, _ in there]
    found.notes += [
        f"{one.full_name or one.name} {f'moves from {one.team} to' if one.team else 'joins'} {label}."
        for one, label in there
    ]
    if there:
        found.notes.append(
            "A new team starts with no hand-in. Its members keep their own grades for deadlines that have "
            "passed."
        )
