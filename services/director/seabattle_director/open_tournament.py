"""One tournament under way: its fold, the end of its chain, and the games that it waits for."""

from typing import Any

import msgspec

from seabattle_competition.events import Event, GameRecorded, GameScheduled, TournamentStarted
from seabattle_engine import GameFinished, GameStarted, Ruleset
from seabattle_protocol import names
from seabattle_protocol.entries import Entry, read_stamp
from seabattle_protocol.hashing import seal
from seabattle_protocol.signing import Signer
from seabattle_store.tournaments import TournamentReader

_finished = msgspec.json.Decoder(GameFinished).decode


def _sealed(tournament: str, seq: int, previous: str, event: Event, at: int) -> tuple[str, Entry]:
    fields: dict[str, Any] = msgspec.to_builtins(event) | {"tournament": tournament, "seq": seq, "at": at}
    digest, body = seal(previous, fields)
    return digest, Entry(tournament, seq, fields["type"], body)


class OpenTournament:
    def __init__(self, reader: TournamentReader) -> None:
        self.tournament = tournament = reader.tournament
        self.unwritten: list[Entry] = []
        self.accounts = {
            player.name: names.run_account(tournament.id, player.name) if player.local else player.name
            for player in tournament.setup.players
        }
        self.started: dict[str, int] = {}  # When each game in flight began, if it has.
        self.absent_since: dict[str, float] = {}
        self._rules = [msgspec.convert(rules, Ruleset) for rules in tournament.setup.rules]
        self._seq, self._hash = reader.seq, reader.hash

    @classmethod
    def begin(cls, tournament: str, setup: TournamentStarted, at: int) -> "OpenTournament":
        _, first = _sealed(tournament, 1, "", setup, at)
        opened = cls(TournamentReader(first))
        opened.unwritten.append(first)
        return opened

    def write(self, event: Event, at: int) -> None:
        self.tournament.apply(event)
        self._seq += 1
        self._hash, entry = _sealed(self.tournament.id, self._seq, self._hash, event, at)
        self.unwritten.append(entry)

    def finish(self, signer: Signer, at: int) -> None:
        self.write(self.tournament.ending(), at)
        receipt = signer.receipt("tournament", self.tournament.id, self._hash)
        self.unwritten.append(Entry(self.tournament.id, self._seq + 1, "receipt", receipt))

    def on_game_milestone(self, milestone: Entry, at: int) -> None:
        """The start or the end of one of its games. One that it has seen before changes nothing."""
        game = self.tournament.in_play.get(milestone.stream)
        if game is None:
            return
        stamp = read_stamp(milestone.body)
        if milestone.type == "game_started":
            self.started[game.game_id] = stamp.at
            return
        end, began = _finished(milestone.body), self.started.pop(game.game_id)
        result = (stamp.hash, end.winner, end.reason, stamp.moves, began, stamp.at)
        self.write(GameRecorded(game.number, game.game_id, *result), at)

    def setup_of(self, game: GameScheduled) -> GameStarted:
        plan = self.tournament.setup
        rules = self._rules[game.ruleset]
        return GameStarted(rules, game.players, game.first, plan.move_ms, plan.game_ms, plan.strikes)

    def must_abort(self, game: GameScheduled) -> bool:
        return self.tournament.cancelled or not self.tournament.withdrawn.isdisjoint(game.players)
