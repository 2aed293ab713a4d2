"""A tournament's stream: its entries, and the games that they call for."""

import msgspec

from seabattle_competition.events import Event, GameScheduled, TournamentStarted
from seabattle_competition.tournament import Tournament
from seabattle_competition.transitions import evolve, fits
from seabattle_engine import GameStarted, Ruleset
from seabattle_engine.events import GuestClocks

from .codec import Codec, EventError
from .entries import Entry, hash_of, read_stamp
from .hashing import seal
from .signing import Signer

TOURNAMENT_EVENTS = Codec[Event](Event)


def _sealed(tournament: str, seq: int, previous: str, event: Event, at: int) -> tuple[str, Entry]:
    fields = msgspec.to_builtins(event)
    digest, body = seal(previous, fields | {"tournament": tournament, "seq": seq, "at": at})
    return digest, Entry(tournament, seq, fields["type"], body)


def first_entry(tournament: str, setup: TournamentStarted, at: int) -> Entry:
    return _sealed(tournament, 1, "", setup, at)[1]


def rulesets_of(setup: TournamentStarted) -> list[Ruleset]:
    return [msgspec.convert(rules, Ruleset) for rules in setup.rules]


def game_setup(plan: TournamentStarted, rulesets: list[Ruleset], game: GameScheduled) -> GameStarted:
    """What the director asks of the referee, and what the audit holds the game to."""
    rules, own = rulesets[game.ruleset], None
    if plan.guest_ms:
        seats = (
            game.players.index(one.name) for one in plan.players if one.guest and one.name in game.players
        )
        own = next((GuestClocks(seat, *plan.guest_ms) for seat in seats), None)
    return GameStarted(rules, game.players, game.first, plan.move_ms, plan.game_ms, plan.strikes, own)


class TournamentStream:
    """The tournament as it stands after the entry `seq`, whose hash is `hash`."""

    def __init__(self, first: Entry) -> None:
        setup, stamp = TOURNAMENT_EVENTS.expect(first, TournamentStarted), read_stamp(first.body)
        try:
            self.rulesets = rulesets_of(setup)
        except msgspec.ValidationError as error:
            raise EventError(first, str(error)) from None
        self.tournament = Tournament(first.stream, setup)
        self.started_at = stamp.at
        self.seq = first.seq
        self.hash = stamp.hash
        self.signed = False

    def take(self, entries: list[Entry]) -> None:
        """Apply stored entries. After an `EventError` the stream is half changed, and must be dropped."""
        TOURNAMENT_EVENTS.check_known(entries)
        for entry, event in TOURNAMENT_EVENTS.decode_all(entries):
            if not fits(self.tournament, event):
                raise EventError(entry, "it names a bot, a game or a ruleset that is unknown")
            evolve(self.tournament, event)
        if entries:
            self.seq, self.signed = entries[-1].seq, entries[-1].type == "receipt"
            self.hash = self.hash if self.signed else hash_of(entries[-1])

    def append(self, event: Event, at: int) -> Entry:
        """Add a new event to the chain."""
        evolve(self.tournament, event)
        self.seq += 1
        self.hash, entry = _sealed(self.tournament.id, self.seq, self.hash, event, at)
        return entry

    def sign(self, signer: Signer) -> Entry:
        self.seq, self.signed = self.seq + 1, True
        receipt = signer.receipt("tournament", self.tournament.id, self.hash)
        return Entry(self.tournament.id, self.seq, "receipt", receipt)
