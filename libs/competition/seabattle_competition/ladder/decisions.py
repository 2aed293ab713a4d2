"""Whether an event may come next on a ladder. The director and the audit both ask."""

from seabattle_errors import ConflictError

from .closing import steps_for
from .events import (
    BotRemoved,
    BotRestored,
    ClosingRoundBegan,
    Contender,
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
from .plan import closing_games
from .state import Ladder


def check_event(ladder: Ladder, event: LadderEvent) -> None:
    """Raises `ConflictError`, and changes nothing."""
    is_winding_up = isinstance(event, MatchRecorded | LadderFinished | LadderSigned)
    if ladder.over or (ladder.closed and not ladder.closed.games and not is_winding_up):
        raise ConflictError(f"{ladder.name} is closed").coded("ladder_closed", name=ladder.name)
    if problem := _problem(ladder, event):
        if isinstance(event, LadderCreated):
            raise ConflictError(problem).coded("ladder_taken", name=ladder.name)
        raise ConflictError(problem)


def may_enter(ladder: Ladder, contender: Contender) -> bool:
    """Say whether a version may still take its bot's place. In a closing round only a title can change."""
    if ladder.entry_for(contender) == ladder.current.get(contender.bot):
        return True
    is_frozen = ladder.round or contender.bot in ladder.frozen or contender.kind == "connection"
    return not (ladder.closed and is_frozen)


def is_played_out(ladder: Ladder) -> bool:
    """Say whether it is closed, and has nothing left to play or to record."""
    if ladder.in_play or not ladder.closed:
        return False
    if ladder.round:
        return not ladder.round.unplayed(ladder.listed())
    return not (ladder.awaits_round and ladder.closing_field())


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
        case MatchRecorded() if min(*event.score, *event.used_ms or ()) < 0:
            return f"match {event.number} is recorded with a figure below 0"
        case LadderClosed():
            return _problem_of_closing(ladder, event)
        case ClosingRoundBegan():
            return _problem_of_round(ladder, event)
        case LadderFinished() if not is_played_out(ladder):
            return "the ladder finishes before it is closed, or with matches still to play or to record"
        case LadderPaused() if ladder.paused:
            return f"{ladder.name} is paused already"
        case LadderResumed() if not ladder.paused:
            return f"{ladder.name} is not paused"
        case OptedOut() | OptedIn():
            return _problem_of_opting(ladder, event)
    return None


def _problem_of_entry(ladder: Ladder, event: VersionEntered) -> str | None:
    contender = event.contender
    if event.entry != ladder.entry_for(contender):
        return f"a version of {contender.bot[:60]!r} enters under the wrong number"
    if contender.kind == "connection" and ladder.setup.hand_ins_only:
        return f"{ladder.name} takes only hand-ins, and {contender.bot[:60]!r} is none"
    if not may_enter(ladder, contender):
        return f"a version of {contender.bot[:60]!r} enters after the versions were frozen"
    return None


def _problem_of_match(ladder: Ladder, event: MatchStarted) -> str | None:
    if ladder.paused:
        return f"{ladder.name} is paused, and so starts nothing"
    if event.number != ladder.matches + 1:
        return f"match {ladder.matches + 1} should come here"
    listed = {
        entry for entry in event.entries if 0 <= entry < len(ladder.entries) and ladder.is_listed(entry)
    }
    if len(listed) != 2:
        return f"match {event.number} is not between two versions in the table"
    games = ladder.setup.games if event.games is None else event.games
    if not ladder.closed:
        is_lawful = games % 2 == 0 and 0 < games <= ladder.setup.games
        return None if is_lawful else f"match {event.number} cannot have {games} games"
    due = ladder.round and ladder.round.pairing(event.entries)
    is_due = due and games and (due.entries, due.next_games) == (event.entries, games)
    return None if is_due else f"match {event.number} is not on the closing round's schedule"


def _problem_of_closing(ladder: Ladder, event: LadderClosed) -> str | None:
    most = closing_games(ladder.setup)
    if event.games is not None and (event.now or event.games != closing_games(ladder.setup, event.games)):
        return f"a closing round of {ladder.name} cannot have {event.games:,} games"
    if (event.games or 0) > most:
        return f"a closing round of {ladder.name} has at most {most:,} games for each bot"
    if ladder.closed and (now := ladder.closed.games) and not (event.now or (event.games or now) < now):
        return f"{ladder.name} is closing already, with {now:,} games for each bot, and can only have fewer"
    return None


def _problem_of_round(ladder: Ladder, event: ClosingRoundBegan) -> str | None:
    if not (ladder.awaits_round and ladder.closed and ladder.closed.games) or ladder.in_play:
        return "a closing round begins that was not asked for, or with matches still in play"
    if not event.entries or sorted(event.entries) != sorted(ladder.closing_field()):
        return "the closing round is not among the hand-ins and built-ins of the table"
    if event.steps != steps_for(len(event.entries), ladder.closed.games // len(ladder.setup.rules)):
        return "the closing round does not give every bot its games, spread evenly"
    return None


def _problem_of_opting(ladder: Ladder, event: OptedOut | OptedIn) -> str | None:
    account, name = event.account, ladder.name
    if ladder.closed and not event.by_organiser:
        return f"{name} is closing, so only the organiser can change who is on it"
    if isinstance(event, OptedOut):
        is_out = account in ladder.taken_off if event.by_organiser else ladder.is_out(account)
        return f"{account} has left {name} already" if is_out else None
    if not ladder.is_out(account):
        return f"{account} has not left {name}"
    if account in ladder.taken_off and not event.by_organiser:
        return f"the organiser has taken {account} off {name}, and only she can undo that"
    playing = ladder.round.pairings if ladder.round else None
    if playing and all(ladder.entries[entry].contender.account != account for entry in playing):
        return f"the closing round of {name} has begun without {account}"
    return None
