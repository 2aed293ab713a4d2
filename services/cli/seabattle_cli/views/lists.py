"""Lists of games, tournaments and ratings."""

from collections.abc import Iterable

from seabattle_readmodel.lists import GameRow, TournamentRow
from seabattle_readmodel.ratings import RatingList

from .output import moment, print_table
from .reports import interval


def show_games(games: Iterable[GameRow]) -> None:
    rows = (
        [
            game.id,
            moment(game.started_at),
            game.rules,
            " - ".join(game.players),
            None if game.winner is None else game.players[game.winner],
            game.reason or ("stopped" if game.stopped else "live"),
            game.moves,
        ]
        for game in games
    )
    print_table(["game", "started", "rules", "players", "winner", "reason", ">moves"], rows)


def show_tournaments(tournaments: Iterable[TournamentRow]) -> None:
    rows = (
        [
            row.id,
            moment(row.started_at),
            "stopped" if row.stopped else row.status,
            row.format,
            row.bots,
            f"{row.games + row.forfeited}/{row.planned}",
            row.leader,
            row.title,
        ]
        for row in tournaments
    )
    print_table(["tournament", "started", "status", "format", ">bots", ">games", "leader", "title"], rows)


def show_ratings(lists: Iterable[RatingList]) -> None:
    rated = [(listed, one) for listed in lists for one in listed.ratings]
    rows = [[listed.rules, one.bot, one.games, f"{one.elo:+z.0f}", interval(one)] for listed, one in rated]
    columns = ["rules", "bot", ">games", ">Elo", "95% interval"]
    if all(one.anchor == listed.anchor for listed, one in rated):
        print_table(columns, rows)
        return
    print_table(
        [*columns, "against"], ([*row, one.anchor] for row, (_, one) in zip(rows, rated, strict=True))
    )
    print("\nNo chain of games links bots that are rated against different anchors, so do not compare them.")
