"""`evolve`: a tournament after one more event, which must fit it.

Unlike a game, a tournament is changed in place, since a copy would cost as much as it has bots.
"""

from itertools import chain

from . import rounds
from .elo import Score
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
)
from .plan import planned_pairs
from .scoreboard import Meeting
from .tournament import Pairing, Tournament


def fits(tournament: Tournament, event: Event) -> bool:
    """Say whether the tournament has every bot, game and ruleset that a stored event names."""
    match event:
        case GameScheduled():
            return event.players in tournament.waiting and event.ruleset < len(tournament.setup.rules)
        case GameForfeited():
            return event.players in tournament.waiting
        case GameRecorded():
            return event.game_id in tournament.in_play
        case RoundPaired():
            return all(
                bot in tournament.scoreboard.records
                for bot in chain(event.byes, *event.pairs, *event.walkovers)
            )
    return True


def evolve(tournament: Tournament, event: Event) -> None:
    match event:
        case GameScheduled():
            _issue(tournament, event.players)
            tournament.in_play[event.game_id] = event
            tournament.given_up.difference_update(event.players)
        case GameRecorded():
            _record(tournament, event)
        case GameForfeited():
            _issue(tournament, event.players)
            tournament.scoreboard.add_forfeit(event.players, event.missing)
            tournament.given_up.update(event.missing)
            _add_to_sprt(tournament, event.number, Score())
        case RoundPaired():
            _pair(tournament, event)
        case TournamentPaused() | TournamentResumed():
            tournament.paused = isinstance(event, TournamentPaused)
        case BotWithdrawn():
            _withdraw(tournament, event.bot)
        case TournamentCancelled():
            tournament.cancelled = True
        case TournamentFinished():
            tournament.over = True


def _pair(tournament: Tournament, event: RoundPaired) -> None:
    """Number a round's games now, so that a seed gives the same games however many are played at once."""
    setup, scoreboard = tournament.setup, tournament.scoreboard
    tournament.round = event
    tournament.planned += (len(event.pairs) - planned_pairs(setup, event)) * event.games
    if setup.format in ("swiss", "knockout"):
        tournament.paired.append(event)
    if event.tiebreak:
        tournament.tiebreaks.append(
            (tournament.numbered + 1, tournament.numbered + len(event.pairs) * event.games)
        )
    for pair in event.pairs:
        scoreboard.meetings.setdefault(pair, Meeting())
        tournament.waiting[pair] = pairing = Pairing(pair, tournament.numbered + 1, event.games)
        if (opener := rounds.opener(setup, scoreboard, pair)) is not None:
            pairing.opener = opener
            scoreboard.records[pair[opener]].openings += 1
            scoreboard.records[pair[1 - opener]].openings -= 1
        tournament.numbered += event.games
    for pair in event.walkovers:
        scoreboard.meetings.setdefault(pair, Meeting())
        scoreboard.add_forfeit(pair, tournament.withdrawn, event.games)
    for bot in event.byes if setup.format == "swiss" else ():
        scoreboard.add_bye(bot, event.games if setup.bye == "half" else 2 * event.games)


def _withdraw(tournament: Tournament, bot: str) -> None:
    tournament.withdrawn.add(bot)
    if tournament.setup.edition > 1 and bot in tournament.scoreboard.records:
        number = tournament.round.round if tournament.round else 0
        unfinished = [
            *tournament.waiting,
            *(game.players for game in tournament.in_play.values()),
            *rounds.still_level(tournament.setup, tournament.scoreboard, tournament.round),
        ]
        tournament.scoreboard.left.setdefault(bot, number if bot in chain(*unfinished) else number + 1)


def _issue(tournament: Tournament, players: tuple[str, str]) -> None:
    """Count one more game of a pairing."""
    pairing = tournament.waiting[players]
    pairing.issued += 1
    if pairing.issued == pairing.games:
        del tournament.waiting[players]


def _record(tournament: Tournament, event: GameRecorded) -> None:
    players = tournament.in_play.pop(event.game_id).players
    tournament.moves += event.moves
    tournament.first_start = min(tournament.first_start or event.started_at, event.started_at)
    tournament.last_end = max(tournament.last_end, event.finished_at)
    result = Score()
    if event.reason != "aborted":
        tournament.games += 1
        result = tournament.scoreboard.add_played(players, event.winner, event.reason)
    elif missing := tournament.withdrawn.intersection(players):
        tournament.scoreboard.add_forfeit(players, missing)
    _add_to_sprt(tournament, event.number, result)


def _add_to_sprt(tournament: Tournament, number: int, result: Score) -> None:
    if tournament.sprt:
        tournament.sprt.add(number, result)
