"""Holds exports against a bot's journal, line by line."""

from collections import defaultdict
from collections.abc import Container
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

from seabattle_competition.ladder.plan import ladder_and_number
from seabattle_errors import InputError
from seabattle_protocol import names
from seabattle_protocol.lines import LineError

from .journal import Journal, JournalGame
from .journal_game import Finding, GameCheck
from .reading import fields_in

Unchecked: TypeAlias = Literal["not_in_export", "unfinished", "before_journal", "hosted"]


@dataclass
class JournalReport:
    """`games` and `moves` are those that agree. `doubts` are timeouts, which a slow network could explain."""

    games: int = 0
    moves: int = 0
    problems: list[Finding] = field(default_factory=list)
    doubts: list[Finding] = field(default_factory=list)
    unchecked: dict[Unchecked, list[str]] = field(default_factory=dict)
    damaged_lines: list[int] = field(default_factory=list)


class JournalCheck:
    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._report = JournalReport(damaged_lines=journal.damaged_lines)
        self._lines = 0
        self._open: dict[str, list[tuple[bytes, dict[str, Any]]]] = {}  # The games that concern the journal.
        self._seen: set[str] = set()
        self._in_play: set[str] = set()
        self._recorded: set[str] = set()
        self._ended: set[str] = set()  # Tournaments and ladders.
        self._hosted: defaultdict[str, set[str]] = defaultdict(set)

    def read(self, line: bytes) -> None:
        """Raises `InputError` for a line that no export could have."""
        self._lines += 1
        if not line.strip():
            return
        try:
            fields = fields_in(line)
        except LineError as error:
            raise InputError(f"line {self._lines:,} of the export is not a JSON object: {error}") from None
        stream = fields.get("game") or fields.get("tournament") or fields.get("ladder")
        if (
            isinstance(stream, str)
            and names.STREAM_ID.fullmatch(stream)
            and isinstance(fields.get("type"), str)
        ):
            (self._take_game if "game" in fields else self._take_other)(stream, line, fields)
        elif fields.get("type") not in ("checkpoint", "inclusion") and "contest" not in fields:
            raise InputError(f"line {self._lines:,} of the export is not an event or a receipt")

    def _take_other(self, stream: str, _: bytes, fields: dict[str, Any]) -> None:
        game = str(fields.get("game_id"))
        match fields["type"]:
            case "receipt":
                self._ended.add(stream)
            case "game_scheduled" if game in self._journal.games:
                self._in_play.add(game)
            case "game_recorded" if game in self._journal.games:
                self._recorded.add(game)
            case "tournament_started":
                for player in _listed(fields.get("players")):
                    is_hosted = isinstance(player, dict) and (player.get("local") or player.get("guest"))
                    if is_hosted and (name := str(player.get("name"))) in self._journal.began:
                        self._hosted[name].add(stream)

    def _take_game(self, game: str, line: bytes, fields: dict[str, Any]) -> None:
        if fields["type"] == "receipt":
            if events := self._open.pop(game, None):
                self._check(game, events, fields)
        elif game in self._open or game in self._journal.games or self._bots_in(fields):
            self._open.setdefault(game, []).append((line, fields))

    def _bots_in(self, first: dict[str, Any]) -> list[str]:
        return [bot for bot in self._journal.began if bot in _listed(first.get("players"))]

    def _check(self, game: str, events: list[tuple[bytes, dict[str, Any]]], receipt: dict[str, Any]) -> None:
        self._seen.add(game)
        report, sides, first = self._report, self._journal.games.get(game, {}), events[0][1]
        for bot in dict.fromkeys([*sides, *self._bots_in(first)]):
            if bot not in sides and self._is_hosted(bot, game, first):
                self._leave(game, "hosted")
                continue
            check = GameCheck(game, bot, sides.get(bot) or JournalGame(), self._journal.began[bot])
            findings = list(check.findings(events, receipt))
            report.doubts += [one for one in findings if one.kind == "timeout"]
            report.problems += (problems := [one for one in findings if one.kind != "timeout"])
            report.moves += check.moves
            if check.earlier_moves:
                self._leave(game, "before_journal")
            else:
                report.games += not problems

    def _is_hosted(self, bot: str, game: str, first: dict[str, Any]) -> bool:
        """Whether it is the account's hand-in that played, or another bot of the same name."""
        versions = zip(_listed(first.get("players")), _listed(first.get("versions")), strict=False)
        is_hand_in = any(player == bot and names.hash_in(str(version)) for player, version in versions)
        return is_hand_in or names.tournament_of(game) in self._hosted[bot]

    def _leave(self, game: str, why: Unchecked) -> None:
        self._report.unchecked.setdefault(why, []).append(game)

    def conclude(self, *, is_all: bool, known: Container[str] | None = None) -> JournalReport:
        """`is_all` says that the exports are all that the arena now has of the journal's tournaments.

        `known` are the games that the journal had before the exports were made. No other can be missing.
        """
        for game, sides in self._journal.games.items():
            tournament = names.tournament_of(game)
            if game in self._seen or (known is not None and game not in known):
                continue
            is_due = game in self._recorded or not self._ended.isdisjoint(
                (tournament, ladder_and_number(tournament)[0])
            )
            if not is_due and (game in self._in_play or game in self._open):
                self._leave(game, "unfinished")
            elif not (is_due or is_all):
                self._leave(game, "not_in_export")
            else:
                for bot, side in sides.items():
                    held = "has its receipt" if side.receipt else "played in it"
                    text = f"this game is missing, though {bot} {held}"
                    self._report.problems.append(Finding("missing", game, bot, None, text))
        return self._report


def _listed(value: object) -> list[Any]:
    return value if isinstance(value, list) else []
