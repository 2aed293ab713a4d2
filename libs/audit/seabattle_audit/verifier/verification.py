"""Reads an export line by line, holding only what is still open."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any, BinaryIO, TypeAlias

import msgspec

from seabattle_competition.contest.state import Contest
from seabattle_competition.ladder.plan import ladder_and_number
from seabattle_competition.ladder.table import LadderReport
from seabattle_competition.report import Report, report_of
from seabattle_competition.rulings import rulings_on
from seabattle_competition.tournament import Tournament
from seabattle_formats.compressed import CompressionError
from seabattle_protocol import names
from seabattle_protocol.codec import EventError
from seabattle_protocol.contest_stream import RulingsLine, UnsignedLine, contest_and_number, stream_id
from seabattle_protocol.lines import LineError

from .chain import Chain, signer_of
from .contest_replay import ContestReplay
from .errors import AuditError, Flaw
from .game_replay import GameReplay, Played
from .grades import GradedMatch, VerifiedContest
from .inclusion import ContestEnd, Coverage, Inclusions
from .ladder_replay import LadderReplay, PlayedLadder, PlayedMatch
from .reading import entry_of, fields_in, lines_in
from .shared_seeds import SharedSeeds
from .tournament_replay import TournamentReplay

_Replay: TypeAlias = GameReplay | TournamentReplay | LadderReplay | ContestReplay
_REPLAYS: dict[str, type[GameReplay | TournamentReplay | LadderReplay]] = {
    "game": GameReplay,
    "tournament": TournamentReplay,
    "ladder": LadderReplay,
}
_KINDS = (*_REPLAYS, "contest")  # In this order, since a match's first event also names its owner.


@dataclass
class RulingsFrom:
    """A contest as it was signed at a time, after which the arena has so many `unsigned` events."""

    contest: str
    signed_at: int
    unsigned: int


@dataclass
class Verified:
    """The matches of a ladder or a contest are not among the `tournaments`, unless the file lacks that.

    `in_log` says that all of it is proved to be in the public log, under these signed `checkpoints`.

    The tables follow the rulings of the contests in the file. `ruled` has the report of each tournament that
    those change. `rulings_from` has the contests that the file has for nothing but their rulings.
    """

    games: int = 0
    moves: int = 0
    tournaments: list[str] = field(default_factory=list)
    keys: list[str] = field(default_factory=list)
    ladders: list[LadderReport] = field(default_factory=list)
    in_log: bool = False
    checkpoints: list[str] = field(default_factory=list)
    contests: list[VerifiedContest] = field(default_factory=list)
    graded_matches: list[GradedMatch] = field(default_factory=list)
    ruled: list[Report] = field(default_factory=list)
    rulings_from: list[RulingsFrom] = field(default_factory=list)


def verify(export: BinaryIO, keys: Collection[str] = ()) -> Verified:
    """Raises `AuditError` at the first flaw. Without `keys`, any one signer is accepted.

    The export may be compressed with gzip.
    """
    audit = Audit(keys)
    try:
        with lines_in(export) as lines:
            for line in lines:
                audit.read(line)
    except CompressionError as error:
        raise AuditError(str(error), line=0) from error
    return audit.conclude()


class Audit:
    def __init__(
        self, keys: Collection[str] | None, wanted: str | None = None, coverage: Coverage | None = None
    ) -> None:
        """`wanted` is the id of a stream that the export must have.

        `keys` of None accepts any signers, for whoever goes on to check the checkpoints.
        """
        self._trusted = {key.lower() for key in keys or ()}
        self._needs_one_signer = not keys and keys is not None
        self._coverage = coverage
        self._wanted = wanted
        self._inclusions = Inclusions(self._trusted, coverage)
        self._verified = Verified()
        self._open: dict[tuple[str, str], tuple[Chain, _Replay]] = {}
        self._closed: set[str] = set()  # Tournaments, ladders and contests.
        self._ladders: dict[str, PlayedLadder] = {}  # Those that are over.
        self._rulable: list[PlayedLadder | Tournament] = []  # A contest's rulings may come later in the file.
        self._contests: dict[str, Contest] = {}
        self._for_rulings: set[str] = set()
        # In our own exports each game or match is next to its record, so these four stay all but empty.
        self._played: dict[str, Played] = {}
        self._recorded: dict[str, Played] = {}
        self._played_matches: dict[str, PlayedMatch] = {}
        self._recorded_matches: dict[str, PlayedMatch] = {}
        self._seeds = SharedSeeds()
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
        kind = next((kind for kind in _KINDS if kind in fields), "tournament")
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
        if isinstance(checker, ContestReplay) and fields["type"] == "unsigned":
            checker.unsigned = msgspec.convert(fields, UnsignedLine).events
            return
        if kind == "contest" and checker is None and fields["type"] == "rulings":
            self._for_rulings.add(msgspec.convert(fields, RulingsLine).contest)
            return
        previous = chain.hash
        chain.extend(fields)
        entry = entry_of(stream, chain.seq, line, fields)
        if checker is None:
            is_whole = stream not in self._for_rulings
            checker = (
                ContestReplay(entry, self._seeds, is_whole=is_whole)
                if kind == "contest"
                else _REPLAYS[kind](entry)
            )
            self._open[kind, stream] = chain, checker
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
        elif isinstance(checker, ContestReplay):
            if match := checker.take(entry, self._ladders):
                self._recorded_matches[match[0]] = match[1]
                self._compare_match(match[0])
            if state := checker.signature:
                self._admit(signer_of(previous, state.key, state.signature, "its"))
                self._inclusions.expect_signature(fields | {"hash": chain.hash})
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
        assert not isinstance(checker, ContestReplay)
        self._wanted = None if stream == self._wanted else self._wanted
        if self._coverage:
            self._coverage.streams.add(stream)
            self._coverage.open_ladders.update([] if checker.is_over else [stream])
        if isinstance(checker, GameReplay):
            verified.games += 1
            verified.moves += checker.moves
            self._played[stream] = checker.played(chain.hash)
            self._seeds.note(stream, checker.fleets)
            self._compare(stream)
            return
        self._closed.add(stream)
        if isinstance(checker, LadderReplay):
            self._rulable.append(ladder := checker.played(chain.hash))
            self._ladders |= {stream: ladder} if checker.is_over else {}
        elif match := checker.as_match(chain.hash):
            self._played_matches[stream] = match
            self._compare_match(stream)
        else:
            verified.tournaments.append(stream)
            self._rulable.append(checker.tournament)

    def _close_contest(self, name: str) -> None:
        chain, checker = self._open["contest", name]
        assert isinstance(checker, ContestReplay)
        if not checker.signature:
            problem = "the contest is cut off, since it does not end with the arena's signature"
            raise AuditError(problem, line=0, kind="contest", stream=name, seq=chain.seq)
        del self._open["contest", name]
        stream, found, self._contests[name] = stream_id(name), checker.report(), checker.contest
        if checker.is_whole:
            self._closed.add(stream)
            self._wanted = None if stream == self._wanted else self._wanted
            self._verified.contests.append(found)
        else:
            self._verified.rulings_from.append(RulingsFrom(name, found.signed_at, found.unsigned))
        if self._coverage:
            self._coverage.contests[stream] = ContestEnd(found.seq, found.matches + found.playing)

    def _compare_match(self, match: str) -> None:
        if match in self._played_matches and match in self._recorded_matches:
            found, due = self._played_matches.pop(match), self._recorded_matches.pop(match)
            if due.is_whole and not found.is_whole:
                whose = "the closing round" if due.settings.ladder else "a grading"
                raise Flaw(f"match {match} of {whose} has games that were not played out")
            if differing := found.unlike(due):
                raise Flaw(f"match {match} is not the one that the {due.owner} recorded: see its {differing}")
            self._seeds.check(match)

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
        # A contest, or a ladder that is still open, holds as far as its last signature.
        for (kind, stream), (_, checker) in list(self._open.items()):
            if kind == "contest":
                self._close_contest(stream)
            elif isinstance(checker, LadderReplay) and checker.signature and stream not in self._closed:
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
        self._conclude_tables()
        if not self._verified.keys:
            raise AuditError("the file holds no game", line=0)
        if self._wanted:
            raise AuditError(f"it is not the history of {self._wanted}", line=0)
        self._verified.checkpoints = [checkpoint.note for checkpoint in self._inclusions.checkpoints]
        self._verified.in_log = self._inclusions.has_all and bool(self._verified.checkpoints)
        return self._verified

    def _conclude_tables(self) -> None:
        for one in self._rulable:
            if isinstance(one, PlayedLadder):
                self._verified.ladders.append(one.report(self._contests.get(one.settings.contest)))
            elif rulings := rulings_on(one.id, one.setup, self._contests.values()):
                self._verified.ruled.append(report_of(one, rulings))

    def _conclude_matches(self) -> None:
        for match, due in self._recorded_matches.items():
            problem = f"the {due.owner} records this match, but the file lacks it"
            raise AuditError(problem, line=0, kind="tournament", stream=match)
        for match, found in self._played_matches.items():
            if self._closed & {ladder_and_number(match)[0], stream_id(contest_and_number(match)[0])}:
                problem = f"its {found.owner} has no record of this match"
                raise AuditError(problem, line=0, kind="tournament", stream=match)
            self._verified.tournaments.append(match)
            if contest := found.settings.contest:
                own, rival, *_ = found.settings.players
                graded = GradedMatch(match, contest, own.name, own.version, rival.name, *found.score)
                self._verified.graded_matches.append(graded)
