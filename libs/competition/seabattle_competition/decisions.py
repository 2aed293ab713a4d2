"""`decide`: the events that a command leads to, or why it is refused. It changes nothing."""

from seabattle_errors import ConflictError

from . import rounds
from .commands import (
    Cancel,
    Command,
    Finish,
    ForfeitGame,
    OrganiserAction,
    PairRound,
    Pause,
    RecordGame,
    Resume,
    ScheduleGame,
    Start,
    Withdraw,
)
from .events import (
    BotWithdrawn,
    Event,
    GameForfeited,
    GameRecorded,
    GameScheduled,
    RoundPaired,
    TournamentCancelled,
    TournamentFinished,
    TournamentPaused,
    TournamentResumed,
    TournamentStarted,
)
from .plan import check_plan
from .standings import placings
from .tournament import Pairing, Tournament


def decide_start(command: Start) -> TournamentStarted:
    """The first event, before there is a tournament to ask. Raises `PlanError`."""
    check_plan(command.setup)
    return command.setup


def decide(tournament: Tournament, command: Command) -> list[Event]:
    """Raises `ConflictError`."""
    if tournament.over:
        raise ConflictError(f"{tournament.id} is {tournament.status}")
    if isinstance(command, ScheduleGame | ForfeitGame | PairRound) and tournament.status != "running":
        raise ConflictError(f"{tournament.id} is {tournament.status}, and so starts nothing")
    match command:
        case ScheduleGame():
            return [_schedule(tournament, command)]
        case RecordGame():
            return [_record(tournament, command.result)]
        case ForfeitGame():
            return [_forfeit(tournament, command)]
        case PairRound():
            return [_pair(tournament, command.proposed)]
        case Finish():
            return [_finish(tournament)]
        case Start():
            raise ConflictError("the tournament starts twice")
        case _:
            return [_organise(tournament, command)]


def _pair(tournament: Tournament, proposed: RoundPaired) -> RoundPaired:
    setup = tournament.setup
    if not (
        tournament.may_pair and rounds.is_lawful(setup, tournament.scoreboard, tournament.round, proposed)
    ):
        raise ConflictError(f"round {proposed.round} is not paired as a {setup.format} must be")
    return proposed


def _pairing_of(tournament: Tournament, command: ScheduleGame | ForfeitGame) -> Pairing:
    pairing = tournament.waiting.get(command.players)
    if pairing is None or pairing.next_number != command.number:
        raise ConflictError(f"game {command.number} is not the next one of its pairing")
    return pairing


def _schedule(tournament: Tournament, command: ScheduleGame) -> GameScheduled:
    """Rulesets take turns, and within each the first shot alternates."""
    pairing = _pairing_of(tournament, command)
    if withdrawn := tournament.withdrawn.intersection(command.players):
        raise ConflictError(f"game {command.number} is scheduled for {min(withdrawn)}, which is withdrawn")
    if tournament.is_stopping:
        raise ConflictError(f"game {command.number} is scheduled after the SPRT was decided")
    lap, ruleset = divmod(pairing.issued, len(tournament.setup.rules))
    game_id, first = f"{tournament.id}-{command.number}", (pairing.opener + lap + ruleset) % 2
    return GameScheduled(command.number, game_id, command.partition, command.players, ruleset, first)


def _forfeit(tournament: Tournament, command: ForfeitGame) -> GameForfeited:
    if not command.missing or not set(command.missing) <= set(command.players):
        raise ConflictError(f"game {command.number} is forfeited by none of its players")
    if winners := tournament.withdrawn.intersection(command.players).difference(command.missing):
        raise ConflictError(f"game {command.number} is forfeited to {min(winners)}, which is withdrawn")
    _pairing_of(tournament, command)
    return GameForfeited(command.number, command.players, command.missing)


def _record(tournament: Tournament, result: GameRecorded) -> GameRecorded:
    scheduled = tournament.in_play.get(result.game_id)
    if scheduled is None or scheduled.number != result.number or result.winner not in (0, 1, None):
        raise ConflictError(f"game {result.number} is recorded, but was not in play")
    return result


def _finish(tournament: Tournament) -> TournamentFinished:
    if not tournament.is_complete:
        raise ConflictError("the tournament finishes with games still to play or to record")
    if tournament.cancelled and tournament.setup.edition > 2:
        return TournamentFinished(())
    return TournamentFinished(placings(tournament.scoreboard, tournament.ranking()))


def _organise(tournament: Tournament, action: OrganiserAction) -> Event:
    if tournament.cancelled:
        raise ConflictError(f"{tournament.id} is cancelled")
    match action:
        case Pause():
            if tournament.paused:
                raise ConflictError(f"{tournament.id} is paused already").coded("paused_already")
            return TournamentPaused()
        case Resume():
            if not tournament.paused:
                raise ConflictError(f"{tournament.id} is not paused").coded("not_paused")
            return TournamentResumed()
        case Withdraw():
            if action.bot not in tournament.scoreboard.records:
                raise ConflictError(f"{tournament.id} has no bot named {action.bot[:40]!r}")
            if action.bot in tournament.withdrawn:
                raise ConflictError(f"{action.bot} is withdrawn already").coded(
                    "withdrawn_already", name=action.bot
                )
            return BotWithdrawn(action.bot)
        case Cancel():
            return TournamentCancelled()
