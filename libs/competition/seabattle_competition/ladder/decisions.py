"""Whether an event may come next on a ladder. The director and the audit both ask."""

from seabattle_errors import ConflictError

from .events import (
    BotRemoved,
    BotRestored,
    LadderAction,
    LadderClosed,
    LadderCreated,
    LadderEvent,
    LadderFinished,
    LadderPaused,
    LadderResumed,
    LadderSigned,
    MatchRecorded,
    MatchStarted,
    OptedIn,
    OptedOut,
    VersionEntered,
)
from .state import Ladder


def check_event(ladder: Ladder, event: LadderEvent) -> None:
    """Raises `ConflictError`, and changes nothing."""
    is_winding_up = isinstance(event, MatchRecorded | LadderFinished | LadderSigned)
    if ladder.over or (ladder.closed and not is_winding_up):
        raise ConflictError(f"{ladder.name} is closed")
    if problem := _problem(ladder, event):
        raise ConflictError(problem)


def _problem(ladder: Ladder, event: LadderEvent) -> str | None:
    match event:
        case LadderCreated():
            return f"there is a ladder named {ladder.name} already"
        case VersionEntered():
            return _problem_of_entry(ladder, event)
        case BotRemoved() if event.bot not in ladder.current:
            return f"{event.bot[:60]!r} is removed, but was not on the ladder"
        case BotRestored() if event.bot not in ladder.removals:
            return f"{event.bot[:60]!r} is restored, but was not removed"
        case MatchStarted():
            return _problem_of_match(ladder, event)
        case MatchRecorded() if event.number not in ladder.in_play:
            return f"match {event.number} is recorded, but was not in play"
        case LadderFinished() if ladder.in_play or not ladder.closed:
            return "the ladder finishes before it is closed, or with matches still to record"
        case LadderPaused() | LadderResumed() | LadderClosed() | OptedOut() | OptedIn():
            return _problem_of_action(ladder, event)
    return None


def _problem_of_entry(ladder: Ladder, event: VersionEntered) -> str | None:
    contender = event.contender
    if event.entry != ladder.entry_for(contender):
        return f"a version of {contender.bot[:60]!r} enters under the wrong number"
    if contender.kind == "connection" and ladder.setup.hand_ins_only:
        return f"{ladder.name} takes only hand-ins, and {contender.bot[:60]!r} is none"
    return None


def _problem_of_match(ladder: Ladder, event: MatchStarted) -> str | None:
    if ladder.paused:
        return f"{ladder.name} is paused, and so starts nothing"
    if event.number != ladder.matches + 1:
        return f"match {ladder.matches + 1} should come here"
    listed = {
        entry for entry in event.entries if 0 <= entry < len(ladder.entries) and ladder.is_listed(entry)
    }
    return None if len(listed) == 2 else f"match {event.number} is not between two versions in the table"


def _problem_of_action(ladder: Ladder, action: LadderAction) -> str | None:
    match action:
        case LadderPaused() if ladder.paused:
            return f"{ladder.name} is paused already"
        case LadderResumed() if not ladder.paused:
            return f"{ladder.name} is not paused"
        case OptedOut() if action.account in ladder.opted_out:
            return f"{action.account} has left {ladder.name} already"
        case OptedIn() if action.account not in ladder.opted_out:
            return f"{action.account} has not left {ladder.name}"
    return None
