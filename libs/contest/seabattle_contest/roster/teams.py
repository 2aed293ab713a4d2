"""Sets a roster's column of teams beside the teams that there are."""

from collections import defaultdict
from collections.abc import Sequence

from seabattle_accounts.students import Student, team_key
from seabattle_errors import InputError
from seabattle_protocol.limits import TEAM_MEMBERS

from ..teams import Team
from .comparing import Comparison

_NAMED = 5


def plan_teams(found: Comparison, known: Sequence[Student], teams: Sequence[Team]) -> None:
    """Say in `found` who is to join which team. An empty cell takes nobody out of one."""
    present = {team_key(one.label): one for one in teams if one.label}
    listed, labels = defaultdict[str, list[str]](list), dict[str, str]()
    for row, account in zip(found.students, found.accounts, strict=True):
        if key := team_key(row.team):
            listed[key].append(account)
            labels.setdefault(key, row.team or "")
    placed, alone = {account for some in listed.values() for account in some}, []
    for key, accounts in listed.items():
        members = present[key].members if key in present else []
        if (size := len({*accounts, *(one for one in members if one not in placed)})) > TEAM_MEMBERS:
            raise InputError(
                f"{labels[key]!r} would have {size:,} members, and a team has at most {TEAM_MEMBERS}. "
                "If that column has no teams, add --team-column none. Nobody was added"
            )
        if key not in present and len(accounts) == 1:
            alone.append(labels[key])
        elif joining := sorted(set(accounts) - set(members)):
            found.teams[labels[key]] = joining
    found.notes += _notes(found, {one.name: one for one in known}, alone)


def _notes(found: Comparison, known: dict[str, Student], alone: Sequence[str]) -> list[str]:
    joining, notes = {account: label for label, some in found.teams.items() for account in some}, []
    if joining:
        notes.append(
            f"Teams: {len(joining):,} people join {len(found.teams):,}. Team-mates share one bot, "
            "its code and its grades."
        )
    if alone:
        notes.append(f"Whoever is alone in her team plays by herself: {', '.join(alone[:_NAMED])}.")
    moved = [(known[account], label) for account, label in joining.items() if account in known]
    notes += [
        f"{one.full_name or one.name} moves from {one.team} to {label}." for one, label in moved if one.team
    ]
    if any(not one.team for one, _ in moved):
        notes.append(
            "A new team starts with no hand-in. Its members keep their own grades for deadlines that have "
            "passed."
        )
    return notes
