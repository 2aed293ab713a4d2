"""Reads an export line by line, holding only what is still open."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any, BinaryIO, TypeAlias

import msgspec

from seabattle_competition.ladder.plan import ladder_and_number
from seabattle_competition.ladder.table import LadderReport
from seabattle_protocol import names
from seabattle_protocol.codec import EventError
from seabattle_protocol.lines import LineError

from .chain import Chain, signer_of
from .errors import AuditError, Flaw
from .game_replay import GameReplay, Played
from .inclusion import Coverage, Inclusions
from .ladder_replay import LadderReplay, PlayedMatch
from .reading import entry_of, fields_in, lines_in
from .tournament_replay import TournamentReplay

_Replay: TypeAlias = GameReplay | TournamentReplay | LadderReplay
_REPLAYS: dict[str, type[_Replay]] = {
    "game": GameReplay,
    "tournament": TournamentReplay,
    "ladder": LadderReplay,
}


@dataclass
class Verified:
    """A ladder's matches are not among the `tournaments`, unless the file lacks their ladder.

    `in_log` says that all of it is proved to be in the public log, under these signed `checkpoints`.
    """

    games: int = 0
    moves: int = 0
    tournaments: list[str] = field(default_factory=list)
    keys: list[str] = field(default_factory=list)
    ladders: list[LadderReport] = field(default_factory=list)
    in_log: bool = False
    checkpoints: list[str] = field(default_factory=list)


def verify(export: BinaryIO, keys: Collection[str] = ()) -> Verified:
    """Raises `AuditError` at the first flaw. Without `keys`, any one signer is accepted."""
    audit = Audit(keys)
    for line in lines_in(export):
        audit.read(line)
    return audit.conclude()


class Audit:
    def __init__(
        self, keys: Collection[str] | None, wanted: str | None = None, coverage: Coverage | None = None
    ) -> None:
        """`wanted` is a game, a tournament or a ladder that the export must have.

        `keys` of None accepts any signers, for whoever goes on to check the checkpoints.
        """
        self._trusted = {key.lower() for key in keys or ()}
        self._needs_one_signer = not keys and keys is not None
        self._coverage = coverage
        self._wanted = wanted
        self._inclusions = Inclusions(self._trusted, coverage)
        self._verified = Verified()
        self._open: dict[tuple[str, str], tuple[Chain, _Replay]] = {}
        self._closed: set[str] = set()  # Tournaments and ladders.
        # In our own exports each game or match is next to its record, so these four stay all but empty.
        self._played: dict[str, Played] = {}
        self._recorded: dict[str, Played] = {}
        self._played_matches: dict[str, PlayedMatch] = {}
        self._recorded_matches: dict[str, PlayedMatch] = {}
        self._line = 0
        self._place: tuple[str, str | None] = ("game", None)
        self._seq: int | None = None

    def read(self, line: bytes) -> None:
        self._line += 1
        try:
            if line and not line.isspace() and not self._inclusions.take(fields := fields_in(line)):
                self._take(line, fields)
        except LineError as error:
            self._seq = self._seq + 1 if self._seq and self._place in self._open else None
            self._place = self._place if self._seq else ("game", None)
            raise self._error(f"this is not a whole JSON object: {error}") from None
        except EventError as error:
            raise self._error(error.problem) from None
        except (Flaw, msgspec.ValidationError) as flaw:
            raise self._error(str(flaw)) from None

    def _error(self, problem: str) -> AuditError:
        return AuditError(problem, line=self._line, kind=self._place[0], stream=self._place[1], seq=self._seq)

    def _take(self, line: bytes, fields: dict[str, Any]) -> None:
        kind = next((kind for kind in _REPLAYS if kind in fields), "tournament")
        stream, seq = fields.get(kind), fields.get("seq")
        if (kind, stream) != self._place and not (
            isinstance(stream, str) and names.STREAM_ID.fullmatch(stream)
        ):
            stream = None
        self._place, self._seq = (kind, stream), seq if type(seq) is int else None
        if stream is None or not isinstance(fields.get("type"), str):
            raise Flaw("this is not an event or a receipt: it needs a type, and an id such as a game's")
        chain, checker = self._open.get((kind, stream)) or (Chain(), None)
        if fields["type"] == "receipt":
            self._seq = chain.seq
            if checker is None or not checker.is_over:
                raise Flaw(f"the receipt does not follow the end of its {kind}")
            self._admit(chain.signer(fields))
            self._inclusions.expect_receipt(kind, fields)
            self._close(kind, stream)
            return
        previous = chain.hash
        chain.extend(fields)
        entry = entry_of(stream, chain.seq, line, fields)
        if checker is None:
            self._open[kind, stream] = chain, _REPLAYS[kind](entry)
            if kind == "tournament":
                self._inclusions.expect_start(stream, chain.hash)
        elif isinstance(checker, GameReplay):
            checker.take(entry, fields)
        elif isinstance(checker, LadderReplay):
            if match := checker.take(entry):
                self._recorded_matches[match[0]] = match[1]
                self._compare_match(match[0])
            if signed := checker.signature:
                self._admit(signer_of(previous, signed.key, signed.signature, "its"))
        elif recorded := checker.take(entry):
            self._recorded[recorded[0]] = recorded[1]
            self._compare(recorded[0])

    def _admit(self, key: str) -> None:
        verified = self._verified
        if self._trusted and key not in self._trusted:
            raise Flaw(f"it is signed by the key {key}, which is not one that you gave")
        if key not in verified.keys:
            if verified.keys and self._needs_one_signer:
                raise Flaw(f"mixed keys: this is signed by {key}, and what came before by {verified.keys[0]}")
            verified.keys.append(key)

    def _close(self, kind: str, stream: str) -> None:
        if stream in self._played or stream in self._closed:
            raise Flaw(f"the {kind} is in the file twice")
        verified, (chain, checker) = self._verified, self._open.pop((kind, stream))
        self._wanted = None if stream == self._wanted else self._wanted
        if self._coverage:
            self._coverage.streams.add(stream)
            self._coverage.open_ladders.update([] if checker.is_over else [stream])
        if isinstance(checker, GameReplay):
            verified.games += 1
            verified.moves += checker.moves
            self._played[stream] = checker.played(chain.hash)
            self._compare(stream)
            return
        self._closed.add(stream)
        if isinstance(checker, LadderReplay):
            verified.ladders.append(checker.report())
        elif match := checker.as_match(chain.hash):
            self._played_matches[stream] = match
            self._compare_match(stream)
        else:
            verified.tournaments.append(stream)

    def _compare_match(self, match: str) -> None:
        if match in self._played_matches and match in self._recorded_matches:
            found, due = self._played_matches.pop(match), self._recorded_matches.pop(match)
            if due.is_whole and not found.is_whole:
                raise Flaw(f"match {match} of the closing round has games that were not played out")
            found = found._replace(is_whole=due.is_whole)
            if differing := [name for name in found._fields if getattr(found, name) != getattr(due, name)]:
                raise Flaw(f"match {match} is not the one that the ladder recorded: see its {differing[0]}")

    def _compare(self, game: str) -> None:
        if game in self._played and game in self._recorded:
            found, due = self._played.pop(game), self._recorded.pop(game)
            # Before there were hand-ins, a bot's own word for its version could look like a hash.
            fixed = tuple(one and said for one, said in zip(due.versions, found.versions, strict=True))
            sides = zip(Played._fields, found._replace(versions=fixed), due, strict=True)
            if differing := [name for name, played, recorded in sides if played != recorded]:
                raise Flaw(f"game {game} is not the one that the tournament recorded: see its {differing[0]}")

    def conclude(self) -> Verified:
        try:
            self._inclusions.check_none_due()
        except Flaw as flaw:
            raise self._error(str(flaw)) from None
        # A ladder that is still open holds as far as its last signature.
        for (kind, stream), (_, checker) in list(self._open.items()):
            if isinstance(checker, LadderReplay) and checker.signature and stream not in self._closed:
                self._close(kind, stream)
        for (kind, stream), (chain, checker) in reversed(self._open.items()):
            problem = "the receipt is missing" if checker.is_over else f"the {kind} is cut off before its end"
            raise AuditError(problem, line=0, kind=kind, stream=stream, seq=chain.seq)
        for game in self._recorded:
            raise AuditError("the tournament records this game, but the file lacks it", line=0, stream=game)
        for game in self._played:
            if names.tournament_of(game) in self._closed:
                raise AuditError(
                    "the game is there twice, or its tournament has no record of it", line=0, stream=game
                )
        self._conclude_matches()
        if not self._verified.keys:
            raise AuditError("the file holds no game", line=0)
        if self._wanted:
            raise AuditError(f"it is not the history of {self._wanted}", line=0)
        self._verified.checkpoints = [checkpoint.note for checkpoint in self._inclusions.checkpoints]
        self._verified.in_log = self._inclusions.has_all and bool(self._verified.checkpoints)
        return self._verified

    def _conclude_matches(self) -> None:
        for match in self._recorded_matches:
            problem = "the ladder records this match, but the file lacks it"
            raise AuditError(problem, line=0, kind="tournament", stream=match)
        for match in self._played_matches:
            if ladder_and_number(match)[0] in self._closed:
                raise AuditError(
                    "its ladder has no record of this match", line=0, kind="tournament", stream=match
                )
            self._verified.tournaments.append(match)
