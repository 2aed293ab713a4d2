"""One tournament under way: its stream, the entries to commit, and the games that it waits for."""

from collections.abc import Mapping

from seabattle_competition.commands import Command, Finish, RecordGame, Start
from seabattle_competition.decisions import decide, decide_start
from seabattle_competition.events import Event, GameRecorded, GameScheduled
from seabattle_engine import GameFinished, GameStarted
from seabattle_protocol import names
from seabattle_protocol.codec import GAME_EVENTS
from seabattle_protocol.entries import Entry, read_stamp
from seabattle_protocol.messages import Hello
from seabattle_protocol.signing import Signer
from seabattle_protocol.tournament_stream import TournamentStream, first_entry, game_setup


class OpenTournament:
    def __init__(self, stream: TournamentStream) -> None:
        self.tournament = tournament = stream.tournament
        self.unwritten: list[Entry] = []
        self.local = {player.name for player in tournament.setup.players if player.local}
        self.guests = {player.name for player in tournament.setup.players if player.guest}
        self.accounts = {bot: bot for bot in tournament.scoreboard.records}
        self.accounts |= {bot: names.run_account(tournament.id, bot) for bot in self.local}
        self.accounts |= {guest: names.guest_account(tournament.id, guest) for guest in self.guests}
        self.started: dict[str, int] = {}  # When each game in play began, if it has.
        self.absent_since: dict[str, float] = {}
        self._players = {player.name: player for player in tournament.setup.players}
        self._stream = stream

    @classmethod
    def begin(cls, tournament: str, command: Start, at: int) -> "OpenTournament":
        first = first_entry(tournament, decide_start(command), at)
        opened = cls(TournamentStream(first))
        opened.unwritten.append(first)
        return opened

    def handle(self, command: Command, at: int) -> list[Event]:
        """Decide a command, and add its events. A command that is refused raises, and changes nothing."""
        events = decide(self.tournament, command)
        self.unwritten += [self._stream.append(event, at) for event in events]
        return events

    def finish(self, signer: Signer, at: int) -> str:
        """End the tournament, and give the hash that is signed."""
        self.handle(Finish(), at)
        self.unwritten.append(self._stream.sign(signer))
        return self._stream.hash

    def on_game_milestone(self, milestone: Entry, at: int) -> None:
        """Take in the start or the end of one of its games. One that it has seen before changes nothing."""
        game = self.tournament.in_play.get(milestone.stream)
        if game is None:
            return
        event, stamp = GAME_EVENTS.decode(milestone), read_stamp(milestone.body)
        if not isinstance(event, GameFinished):
            self.started[game.game_id] = stamp.at
            return
        began = self.started.pop(game.game_id)
        result = (stamp.hash, event.winner, event.reason, stamp.moves, began, stamp.at)
        self.handle(RecordGame(GameRecorded(game.number, game.game_id, *result)), at)

    def setup_of(self, game: GameScheduled) -> GameStarted:
        return game_setup(self.tournament.setup, self._stream.rulesets, game)

    def rated_as(self, game: GameScheduled) -> tuple[str, str] | None:
        one, other = (self._players[bot].rated_as or bot for bot in game.players)
        return None if (one, other) == game.players else (one, other)

    def versions_of(self, game: GameScheduled, said: Mapping[str, Hello]) -> tuple[str | None, str | None]:
        one, other = (
            names.version_in_game(self._players[bot].version, said.get(self.accounts[bot], Hello()).version)
            for bot in game.players
        )
        return one, other

    def must_abort(self, game: GameScheduled) -> bool:
        return self.tournament.cancelled or not self.tournament.withdrawn.isdisjoint(game.players)
