"""A contest's acts in English. Each is said without its subject, as in `closed m1`."""

from typing import Any

from seabattle_competition.contest.events import (
    AccountDisqualified,
    AccountsChanged,
    AssignmentDropped,
    AssignmentSet,
    ChoiceUndone,
    ContestDescribed,
    ContestEvent,
    Counted,
    DeadlineExtended,
    DeadlineSet,
    Deed,
    DeedNoted,
    HandInsClosed,
    LadderAttached,
    PointsGiven,
    StaffChanged,
    TableRecorded,
    TeamChanged,
    TournamentAnnulled,
    VersionAdmitted,
    VersionsFrozen,
)

from .windows import written

_NAMED = 5
_DEEDS: dict[Deed, str] = {
    "password_reset": "gave {account} a new password",
    "details_changed": "changed the details of {account}",
    "link_made": "made a sign-up link",
    "link_revoked": "revoked the sign-up link",
    "sign_up_refused": "refused somebody who had signed up",
    "house_rules_set": "changed the house rules",
    "tournament_started": "started the tournament {subject}",
    "tournament_paused": "paused the tournament {subject}",
    "tournament_resumed": "resumed the tournament {subject}",
    "tournament_cancelled": "cancelled the tournament {subject}",
    "bot_withdrawn": "withdrew {account} from {subject}",
    "ladder_created": "made the ladder {subject}",
    "ladder_paused": "paused the ladder {subject}",
    "ladder_resumed": "resumed the ladder {subject}",
    "ladder_closed": "closed the ladder {subject}",
    "ladder_left": "took {account} off the ladder {subject}",
    "ladder_joined": "put {account} back on the ladder {subject}",
}


def _some_of(parts: list[str]) -> str:
    return ", ".join(parts[:_NAMED]) + (f" and {len(parts) - _NAMED:,} more" if len(parts) > _NAMED else "")


def _version_in_words(one: Counted | None) -> str:
    if one is None:
        return "nothing"
    return f"version {one.number}" + ("" if one.status == "accepted" else f", {one.status}")


def in_words(event: ContestEvent, details: dict[str, Any], zone: str | None) -> str | None:
    """Give None for what is no act: a signature, or one match of a grading. `details` are as in an `Act`."""
    is_change, changed = details["is_change"], details.get("changed", ())

    def when(at: int | None) -> str:
        return "none" if at is None else written(at, zone)

    match event:
        case ContestDescribed():
            named = f"set the title to {event.title or 'none'}, and the zone to {event.zone or 'none'}"
            acts = [] if [*changed] == ["challenges"] else [named if is_change else "made the contest"]
            if "challenges" in changed or not (is_change or event.challenges):
                acts.append(f"{'allowed' if event.challenges else 'forbade'} people's games against hand-ins")
            return "; ".join(acts)
        case AccountsChanged():
            kinds = (("added", event.added), ("removed", event.removed), ("erased", event.erased))
            return "; ".join(f"{verb} {_some_of(list(some))}" for verb, some in kinds if some)
        case StaffChanged():
            return (
                f"{'dismissed' if event.dismissed else 'appointed'} {details['name']}, "
                f"number {event.number} of the staff"
            )
        case TeamChanged():
            moved = (
                f"put {', '.join(event.joined)} into"
                if event.joined
                else f"took {', '.join(event.left)} out of"
            )
            return f"{moved} the team {event.team}" + (
                f", also for {', '.join(event.regraded)}" if event.regraded else ""
            )
        case AccountDisqualified():
            act = "lifted the disqualification of" if event.undo else "disqualified"
            return f"{act} {event.account}" + (f" from {event.assignment}" if event.assignment else "")
        case TournamentAnnulled():
            return f"{'lifted the annulment of' if event.undo else 'annulled'} the tournament {event.name}"
        case ChoiceUndone():
            return f"took back the staff's choice of version for {event.account}, in {event.assignment}"
        case DeedNoted():
            return _DEEDS[event.deed].format(account=event.account, subject=event.subject)
        case AssignmentSet():
            deadline = when(details["deadline"])
            act = f"changed {', '.join(changed) or 'nothing'} in" if is_change else "made"
            return f"{act} {event.plan.name}; its deadline is {deadline}"
        case AssignmentDropped():
            return f"dropped {event.assignment}"
        case DeadlineSet(deadline=None):
            return f"left {event.assignment} open, with no deadline"
        case DeadlineSet():
            return f"set the deadline of {event.assignment} to {when(event.deadline)}"
        case HandInsClosed():
            return f"closed {event.assignment} on {when(event.since)}"
        case DeadlineExtended() if event.until:
            return f"gave {event.account} until {when(event.until)} for {event.assignment}"
        case DeadlineExtended():
            return f"took back the extension of {event.account} for {event.assignment}"
        case VersionAdmitted():
            which = f"version {details['number']}" if details["number"] else event.version[:12]
            if event.by == "arena":
                return (
                    f"took in an upload that began in time: {which} of {event.account}, "
                    f"for {event.assignment}"
                )
            return f"handed in or chose {which} of {event.account}, for {event.assignment}"
        case VersionsFrozen():
            each = [f"{name} ({_version_in_words(one)})" for name, one in event.counted.items()]
            return f"froze {event.assignment} for {_some_of(each)}"
        case LadderAttached():
            return f"opened the ladder {event.name} for {event.assignment}"
        case TableRecorded() if is_change:
            return f"worked out the final table for {event.assignment} again"
        case TableRecorded():
            return f"took the final table for {event.assignment}"
        case PointsGiven():
            each = [f"{name} {points}" for name, points in event.points.items()]
            return f"graded {event.assignment}{' again, after that ruling' * is_change}: {_some_of(each)}"
    return None
