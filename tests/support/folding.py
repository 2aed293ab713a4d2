"""Tournaments played straight through `decide` and `evolve`, with results that the test chooses."""

from collections import Counter

from seabattle_competition.commands import Finish, ForfeitGame, PairRound, RecordGame, ScheduleGame, Start
from seabattle_competition.decisions import decide, decide_start
from seabattle_competition.events import LATEST_EDITION, GameRecorded, Player, TournamentStarted
from seabattle_competition.tournament import Tournament
from seabattle_competition.transitions import evolve, fits


def tournament(kind, bots, rounds=None, games=1, rulesets=1, edition=LATEST_EDITION, **settings):
    players = tuple(Player(f"b{n}", True) for n in range(bots))
    rules = tuple({"name": f"r{n}"} for n in range(rulesets))
    setup = TournamentStarted(
        kind, players, rules, games, 1000, 3, 0, rounds=rounds, edition=edition, **settings
    )
    return Tournament("t", decide_start(Start(setup)))


def handle(cup, command, log=None):
    (event,) = decide(cup, command)
    assert fits(cup, event)
    evolve(cup, event)
    if log is not None:
        log.append(event)
    return event


def play_out(cup, winner_of, log=None, after=lambda game: None):
    """The rounds, and the games in the order in which they were scheduled. `after` sees each one's end."""
    rounds, games = [], []
    while not cup.is_complete:
        while paired := cup.round_due():
            handle(cup, PairRound(paired), log)
            rounds.append(paired)
        for pairing in list(cup.waiting.values()):
            for _ in range(pairing.games):
                if missing := tuple(bot for bot in pairing.players if bot in cup.withdrawn):
                    handle(cup, ForfeitGame(pairing.next_number, pairing.players, missing), log)
                    continue
                games.append(game := handle(cup, ScheduleGame(pairing.next_number, pairing.players, 0), log))
                result = GameRecorded(game.number, game.game_id, "", winner_of(game), "accuracy", 1, 1, 2)
                handle(cup, RecordGame(result), log)
                after(game)
    handle(cup, Finish(), log)
    assert cup.withdrawn or sorted(game.number for game in games) == list(range(1, cup.planned + 1))
    for paired in rounds if cup.setup.format != "gauntlet" else ():
        assert set(Counter([*(bot for pair in paired.pairs for bot in pair), *paired.byes]).values()) <= {1}
    return rounds, games
