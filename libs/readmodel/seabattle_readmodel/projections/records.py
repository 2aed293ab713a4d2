"""Each bot's score and habits under each ruleset, and its score against each rival."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

import msgspec
from sqlalchemy import Connection, select, tuple_

from seabattle_competition.elo import Score
from seabattle_competition.scoreboard import result_of
from seabattle_protocol.entries import read_stamp
from seabattle_protocol.hashing import canonical
from seabattle_store.database import upsert
from seabattle_store.tables import meetings, records

from ..habits import Habits, observe
from ..rulesets import ruleset_key
from .base import FinishedGame, FromFinishedGames


@dataclass
class _Gains:
    """What some games add to the records, by bot and ruleset.

    A pair of bots has one row, from the side of the name that sorts first.
    """

    habits: dict[tuple[str, str], Habits] = field(default_factory=dict)
    scores: defaultdict[tuple[str, str], Score] = field(default_factory=lambda: defaultdict(Score))
    meetings: defaultdict[tuple[str, str, str], Score] = field(default_factory=lambda: defaultdict(Score))

    def add(self, game: FinishedGame, result: Score) -> None:
        rules, reason = ruleset_key(game.setup.rules), game.ending.reason
        players = read_stamp(game.events[0][0].body).rated_as or game.setup.players
        if players[0] == players[1]:
            return
        for bot, score in zip(players, (result, result.for_rival()), strict=True):
            if (bot, rules) not in self.habits:
                self.habits[bot, rules] = Habits.blank(game.setup.rules)
            if score.losses:
                losses = self.habits[bot, rules].losses_by_reason
                losses[reason] = losses.get(reason, 0) + 1
            self.scores[bot, rules] = self.scores[bot, rules].plus(score)
            if bot == min(players):
                self.meetings[bot, max(players), rules] = self.meetings[bot, max(players), rules].plus(score)
        observe(game.events, [self.habits[bot, rules] for bot in players])


class Records(FromFinishedGames[_Gains]):
    name = "records"
    tables = (records, meetings)

    def changes_of(self, games: Iterable[FinishedGame]) -> _Gains:
        gains = _Gains()
        for game in games:
            result = result_of(game.ending.winner, game.ending.reason)
            if result.games and read_stamp(game.events[0][0].body).rated:
                gains.add(game, result)
        return gains

    def save(self, connection: Connection, changes: _Gains) -> None:
        if not changes.habits:
            return
        stored = select(records.c.bot, records.c.rules, records.c.habits)
        for bot, rules, habits in connection.execute(
            stored.where(tuple_(records.c.bot, records.c.rules).in_(changes.habits))
        ):
            changes.habits[bot, rules].absorb(msgspec.json.decode(habits, type=Habits))
        rows = [
            {"bot": bot, "rules": rules, "habits": canonical(changes.habits[bot, rules]).decode()}
            | score._asdict()
            for (bot, rules), score in changes.scores.items()
        ]
        upsert(connection, records, rows, adding=Score._fields)
        rows = [
            {"bot": bot, "rival": rival, "rules": rules} | score._asdict()
            for (bot, rival, rules), score in changes.meetings.items()
        ]
        upsert(connection, meetings, rows, adding=Score._fields)
