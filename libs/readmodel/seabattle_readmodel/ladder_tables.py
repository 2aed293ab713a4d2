"""Ladders as their readers see them, from the tables that the director keeps."""

from collections import defaultdict
from dataclasses import dataclass

import msgspec
from sqlalchemy import Connection, select

from seabattle_accounts.registry import Account, registered
from seabattle_competition.contest.points import rated_apart
from seabattle_competition.contest.state import Contest
from seabattle_competition.elo import Score
from seabattle_competition.ladder.events import Contender, Kind, LadderCreated
from seabattle_competition.ladder.plan import match_id
from seabattle_competition.ladder.striking import hidden, struck_among, without
from seabattle_competition.ladder.table import (
    LadderReport,
    LadderSummary,
    RatedVersion,
    Table,
    report_of,
    unplayed,
)
from seabattle_engine import Ruleset
from seabattle_errors import NotFoundError
from seabattle_protocol import names
from seabattle_store import checks, contests, ladders, versions
from seabattle_store.checks import Check, Clocks
from seabattle_store.tables import games
from seabattle_store.versions import Version

LATEST_LOSSES = 20
_REFITS_KEPT = 16
_refits: dict[tuple[object, ...], Table] = {}


@dataclass
class LadderList:
    ladders: list[LadderSummary]


@dataclass
class RivalRecord:
    """A version's record against all of a rival's versions. `elo` is that of its present one."""

    rival: str
    elo: float | None
    wins: int
    losses: int
    draws: int


@dataclass
class LostGame:
    game: str
    entry: int
    rival: str
    reason: str
    moves: int
    finished_at: int


@dataclass
class LadderCareer:
    """One bot's history on a ladder.

    `versions` are oldest first, and `current` is the entry that plays. `rivals` are those of `entry`.
    """

    ladder: str
    bot: str
    rank: int | None
    opted_out: bool
    current: int
    entry: int
    versions: list[RatedVersion]
    rivals: list[RivalRecord]
    losses: list[LostGame]
    struck: bool = False


def rated_name(account: str) -> str:
    """Give an account's name in a ladder's table."""
    return names.rating_name(account, local=False) if account in names.BUILT_INS else account


def contender_of(account: Account, kind: Kind, version: str | None, number: int | None = None) -> Contender:
    return Contender(rated_name(account.name), kind, account.name, version, number, account.title)


def fitness(version: Version, setup: LadderCreated, present: str | None) -> bool | None:
    """Say whether an accepted version can play on a ladder, or None while it awaits its check for that.

    The bot's `present` version keeps its place meanwhile.
    """
    rulesets = msgspec.convert(setup.rules, list[Ruleset])
    found = checks.fitness(version.checks, rulesets, Clocks(setup.move_ms, setup.game_ms), setup.built_ins)
    if found is False and version.version != present:
        return None
    return not isinstance(found, Check)


def list_ladders(connection: Connection) -> LadderList:
    return LadderList(ladders.summaries(connection))


def ladder_report(connection: Connection, name: str, contest: Contest | None = None) -> LadderReport:
    report = report_of(*find_table(connection, name, contest))
    if report.status == "closed" and report.assignment:
        report.rated_apart = rated_apart(contest or contests.find(connection, report.contest), name)
    return report


def removed_versions(connection: Connection, name: str) -> list[RatedVersion]:
    """Give the versions that left the table with their accounts.

    Of an account's, the one that played last comes last.
    """
    _, table = find_table(connection, name)
    removed = set(table.removed)
    return sorted((one for one in table.versions if one.entry in removed), key=lambda one: one.entered_at)


def ladder_career(connection: Connection, name: str, bot: str, entry: int | None = None) -> LadderCareer:
    summary, table = find_table(connection, name)
    removed, standings = set(table.removed), {one.bot: one for one in report_of(summary, table).standings}
    own = {one.entry: one for one in table.versions if one.bot == bot and one.entry not in removed}
    own = own or {one.entry: one for one in table.versions if one.bot == bot and one.account in table.struck}
    if not own:
        raise NotFoundError(f"{bot[:60]!r} is not on {name}", see=f"seabattle ladder status {name}")
    current = own[table.current.get(bot, max(own))]
    if (entry := current.entry if entry is None else entry) not in own:
        raise NotFoundError(f"entry {entry} of {name} is not a version of {bot}")
    bots = {one.entry: one.bot for one in table.versions if one.account not in table.struck}
    records = defaultdict[str, Score](Score)
    for rival, score in ladders.results_of(connection, name, entry).items():
        if rival in bots:
            records[bots[rival]] = records[bots[rival]].plus(score)
    order = {rival: place for place, rival in enumerate(standings)}
    rivals = [
        RivalRecord(rival, standings[rival].elo if rival in standings else None, *records[rival])
        for rival in sorted(records, key=lambda rival: (order.get(rival, len(order)), rival))
    ]
    lost = {match_id(name, number): loser for number, loser in table.lost.get(bot, ())}
    return LadderCareer(
        ladder=name,
        bot=bot,
        rank=standings[bot].rank if bot in standings else None,
        opted_out=bot not in standings and current.account not in table.struck,
        current=current.entry,
        entry=entry,
        versions=list(own.values()),
        rivals=rivals,
        losses=_losses(connection, bot, lost),
        struck=current.account in table.struck,
    )


def _losses(connection: Connection, player: str, matches: dict[str, int]) -> list[LostGame]:
    # The loser is sought here, or the database might walk through all her losses by that index.
    rows = connection.execute(select(games).where(games.c.tournament.in_(matches)))
    lost = [
        LostGame(
            row.id,
            matches[row.tournament],
            row.player1 if row.winner else row.player0,
            row.reason,
            row.moves,
            row.finished_at,
        )
        for row in rows
        if row.loser == player
    ]
    return sorted(lost, key=lambda one: (one.finished_at, one.game), reverse=True)[:LATEST_LOSSES]


def find_table(
    connection: Connection, name: str, contest: Contest | None = None
) -> tuple[LadderSummary, Table]:
    """Give it as its contest's rulings leave it. `contest` is that, if it is not as the database has it."""
    if not (names.BOT_NAME.fullmatch(name) and (found := ladders.find(connection, name))):
        raise NotFoundError.named("ladder", name, see="seabattle ladder list")
    (summary, table), accounts = found, registered(connection, found[0].contest)
    contest = contest or contests.find(connection, summary.contest)
    if summary.status not in ("closing", "closed"):
        taking_part = contest.on_ladder(summary.assignment, accounts)
        _add_unseen_hand_ins(connection, {name: accounts[name] for name in taking_part}, summary, table)
    table = _without(connection, summary, table, contest.struck_from(summary.assignment))
    for one in table.versions:  # A title that has been taken back is shown nowhere that we can help.
        one.title = accounts[one.account].title if one.account in accounts else None
    return summary, table


def _without(connection: Connection, summary: LadderSummary, table: Table, accounts: frozenset[str]) -> Table:
    """The director rates an open ladder again within a moment. A closed one is ours to rate."""
    if summary.status != "closed" or not (struck := struck_among(table, accounts)):
        return hidden(table, accounts)
    key = summary.name, summary.created_at, summary.games, *struck
    refitted = _refits.get(key) or without(summary, table, ladders.meetings(connection, summary.name), struck)
    if len(_refits) > _REFITS_KEPT:
        _refits.clear()
    return _refits.setdefault(key, refitted)


def _add_unseen_hand_ins(
    connection: Connection, accounts: dict[str, Account], summary: LadderSummary, table: Table
) -> None:
    """Add the accepted versions that the table lacks.

    An author looks the moment that her version is accepted, which may be before the director has.
    """
    removed = set(table.removed)
    known = {
        (one.bot, one.version): one
        for one in table.versions
        if one.kind == "hand-in" and one.entry not in removed
    }
    setup = ladders.setup_of(connection, summary.name)
    present = {one.account: one.version for one in known.values() if table.current.get(one.bot) == one.entry}
    assignment = contests.find(connection, setup.contest).assignments.get(setup.assignment or "")
    for name, accepted in versions.accepted(connection).items():
        if assignment and name in assignment.frozen:
            continue
        chosen = next((one for one in accepted if fitness(one, setup, present.get(name))), None)
        if chosen is None or name not in accounts or name in table.opted_out:
            continue
        contender = contender_of(accounts[name], "hand-in", chosen.version, chosen.number)
        if (row := known.get((contender.bot, chosen.version))) is None:
            table.versions.append(row := unplayed(summary.versions, contender, chosen.at))
            summary.versions += 1
        table.current[row.bot] = row.entry
        if summary.status == "resting" and not row.games:
            summary.status = "running"
