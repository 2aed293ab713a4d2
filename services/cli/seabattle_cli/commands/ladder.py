"""`ladder`."""

import math
import sys
from functools import partial
from typing import Annotated

import msgspec
from typer import Argument, Option

from seabattle_arena.arena import Arena
from seabattle_competition.events import MAIN
from seabattle_competition.ladder.table import LadderReport, LadderSummary
from seabattle_competition.plan import MAX_MS
from seabattle_contest.accounts import join_ladder, leave_ladder
from seabattle_contest.assignment_ladders import create_ladder
from seabattle_contest.assignments import list_contests, show_contest
from seabattle_contest.class_list import class_list
from seabattle_contest.closing import ClosingForecast, close_ladder, forecast_closing
from seabattle_contest.deadlines import show_deadline
from seabattle_contest.windows import Window
from seabattle_errors import InputError
from seabattle_formats.files import read_rules
from seabattle_formats.moments import parse_moment, unix_ms
from seabattle_readmodel.ladder_tables import LadderList
from seabattle_service.tasks import poll
from seabattle_tournaments import ladders
from seabattle_tournaments.ladders import LadderForm, ladder_of

from ..arenas import authors_account, authors_arena, chosen_arena, running_arena
from ..ladder_tables import show_standings
from ..options import ArenaUrl, Commands, GamesAtOnce, Json, tidied
from ..output import agrees, count, is_at_terminal, plain, print_filled, print_json, some_of, span, warn
from .contest.asking import NoQuestions, note_other_contests
from .contest.options import Contest
from .contest.times import minute, now_for, second

_CLOSING_SECONDS = 10
_WHY = {"resting": ", since all that can play are settled", "waiting": " for a worker, a rival or its turn"}
Name = Annotated[str, Argument(metavar="NAME", callback=tidied)]
Account = Annotated[str | None, Option("--as", metavar="ACCOUNT", help="For the organiser: whose bot it is.")]

app = Commands()


@app.command()
async def create(
    name: Name,
    rules: Annotated[
        list[str] | None,
        Option(metavar="R", help="A preset or a TOML file; traditional unless set. Repeat it for several."),
    ] = None,
    title: Annotated[str | None, Option(metavar="TEXT")] = None,
    contest: Contest = None,
    assignment: Annotated[
        str | None,
        Option(
            metavar="NAME",
            callback=tidied,
            help="It takes this assignment's rules and clocks, and closes after its deadline.",
        ),
    ] = None,
    closes: Annotated[
        str | None,
        Option(
            metavar="WHEN",
            help="'2030-05-31 18:00' in the contest's zone or else this machine's, or a span such as 2w.",
        ),
    ] = None,
    hand_ins_only: Annotated[
        bool, Option("--hand-ins-only", help="Leave out bots that connect from their authors' machines.")
    ] = False,
    width: Annotated[
        int, Option(metavar="ELO", help="A version is settled once its rating is known to within this,")
    ] = 40,
    max_games: Annotated[int, Option(metavar="N", help="or once it has played this many games,")] = 1000,
    max_seconds: Annotated[int, Option(metavar="S", help="or once it has used this much time.")] = 900,
    games: Annotated[
        int | None,
        Option(metavar="N", help="The most games in a match, for each ruleset; about 100 in all unless set."),
    ] = None,
    move_ms: Annotated[
        int | None,
        Option(min=1, max=MAX_MS, metavar="T", help="Milliseconds for each move; 5000 unless set."),
    ] = None,
    game_ms: Annotated[
        int | None, Option(metavar="T", help="Milliseconds for all of a player's moves.")
    ] = None,
    strikes: Annotated[int, Option(help="Illegal commands that lose a game.")] = 3,
    games_at_once: GamesAtOnce = None,
    as_json: Json = False,
    _: ArenaUrl = None,
) -> None:
    """Make a ladder. Hand-ins and connected bots join it by themselves."""
    form = LadderForm(
        name,
        [msgspec.to_builtins(read_rules(spec)) for spec in rules] if rules else None,
        title=title,
        hand_ins_only=hand_ins_only,
        width=width,
        max_games=max_games,
        max_seconds=max_seconds,
        games=games,
        move_ms=move_ms,
        game_ms=game_ms,
        strikes=strikes,
        games_at_once=games_at_once,
        contest=contest,
        assignment=assignment,
    )
    if assignment is None:
        ladder_of(form, 0)  # A mistake is told before any arena is looked for.
    async with running_arena() as arena:
        window = await show_deadline(arena, contest, assignment)
        form.contest = window.contest
        form.closes_at = None if closes is None else unix_ms(parse_moment(closes, now_for(window)))
        await note_other_contests(arena, contest, window.contest)
        report = await create_ladder(arena, form)
        if form.closes_at:
            await _warn_if_early(arena, window, form.closes_at)
        await _show(arena, report, as_json=as_json)
    if not as_json:
        print(f"Hand-ins join it by themselves. To see the table: seabattle ladder status {report.name}")


async def _warn_if_early(arena: Arena, window: Window, closes_at: int) -> None:
    students = (await class_list(arena, contest=window.contest, assignment=window.assignment)).students
    of = "" if window.assignment == MAIN else f" of {window.assignment}"
    if window.deadline and closes_at < window.deadline:
        what = f"the deadline{of}, which is {minute(window.deadline, window.zone)}"
    elif later := [one.name for one in students if closes_at < (one.desk.deadline or 0)]:
        what = f"the time is up for {some_of(later)}"
    else:
        return
    warn(f"This ladder closes before {what}. What is handed in after it closes will not play on it.")


@app.command()
async def status(name: Name, as_json: Json = False, _: ArenaUrl = None) -> None:
    """Show the table: each bot's present version, and its rating."""
    async with chosen_arena() as arena:
        await _show(arena, await ladders.ladder_table(arena, name), as_json=as_json, table=True)


@app.command("list")
async def list_ladders(as_json: Json = False, _: ArenaUrl = None) -> None:
    """List the ladders, newest first."""
    async with chosen_arena() as arena:
        listed = await ladders.list_ladders(arena)
        if as_json:
            print_json(listed)
        else:
            _show_list(listed, {one.name: one.zone for one in (await list_contests(arena)).contests})


@app.command()
async def pause(name: Name, as_json: Json = False, _: ArenaUrl = None) -> None:
    """Start no more games. Those in play go on to their end."""
    async with running_arena() as arena:
        await _show(arena, await ladders.pause_ladder(arena, name), as_json=as_json)


@app.command()
async def resume(name: Name, as_json: Json = False, _: ArenaUrl = None) -> None:
    """Go on after a pause."""
    async with running_arena() as arena:
        await _show(arena, await ladders.resume_ladder(arena, name), as_json=as_json)


@app.command()
async def close(
    name: Name,
    games: Annotated[
        int | None,
        Option(metavar="N", help="Each bot's games in the round; the ladder's max-games unless set."),
    ] = None,
    now: Annotated[bool, Option("--now", help="Play no closing round. The table stays provisional.")] = False,
    dry_run: Annotated[bool, Option("--dry-run", help="Only say how long the round would take.")] = False,
    wait: Annotated[bool, Option("--wait", help="Wait for the final table.")] = False,
    yes: NoQuestions = False,
    as_json: Json = False,
    _: ArenaUrl = None,
) -> None:
    """Freeze the versions for good, and begin the closing round, which gives the final table."""
    if now and games is not None:
        raise InputError("--now plays no closing round, so give it or --games, not both")
    async with chosen_arena() if dry_run else running_arena() as arena:
        if (report := await ladders.ladder_table(arena, name)).status == "closed" and not dry_run:
            await _show(arena, report, as_json=as_json, table=True)
            return
        forecast = await forecast_closing(arena, name, games)
        news = _ending(report, forecast, now=now)
        if dry_run:
            print_json(forecast) if as_json else print(news)
            return
        print(news, file=sys.stderr)
        if not yes and is_at_terminal() and not agrees(f"{name} cannot be opened again. Go ahead?"):
            raise InputError("nothing was changed")
        report = await close_ladder(arena, name, games, now)
        if wait or now or not forecast.bots:
            table, seconds = (
                partial(ladders.ladder_table, arena, name),
                math.inf if wait else _CLOSING_SECONDS,
            )
            report = await poll(table, seconds, until=lambda found: found.status != "closing")
        await _show(arena, report, as_json=as_json, table=report.status != "closing")
    if report.status == "closing" and not as_json:
        print(f"To follow it: seabattle ladder status {name}")


def _ending(report: LadderReport, forecast: ClosingForecast, *, now: bool) -> str:
    """Say what closing will do."""
    begun, lines = report.closing_round, []
    if begun and begun.played and (now or begun.games_each != forecast.games_each):
        lines.append(f"The {count(begun.played, 'game')} of the closing round so far will count for nothing.")
    if forecast.with_time:
        lines.append(
            f"The deadline has not passed for {some_of(forecast.with_time)}. Later hand-ins will not play."
        )
    if now or not forecast.bots:
        why = "" if now else ", since there is no hand-in"
        return "\n".join([*lines, f"There is no closing round{why}. The table stays provisional."])
    lines.append(
        f"The closing round has {count(forecast.games_each, 'game')} for each of {forecast.bots:,} bots. "
        f"The {forecast.games:,} to be played will take about {span(forecast.seconds)}."
    )
    if slowest := [f"{one.bot} ({one.game_ms / 1000:.2g} s a game)" for one in forecast.slowest]:
        lines.append(f"The slowest: {', '.join(slowest)}. For a shorter round, use --games.")
    if forecast.untimed:
        lines.append(f"Timed only by a check so far, and perhaps slower: {some_of(forecast.untimed)}.")
    if forecast.connected:
        lines.append(f"Connected bots do not play it, and will have no rank: {some_of(forecast.connected)}.")
    return "\n".join(lines)


@app.command()
async def leave(name: Name, account: Account = None, as_json: Json = False, _: ArenaUrl = None) -> None:
    """Take your bot out of the table, and out of play. If the organiser does, only she can undo it."""
    async with authors_arena(account) as arena:
        report = await leave_ladder(arena, name, bot := await authors_account(arena, account))
    if as_json:
        print_json(report)
    elif bot in report.taken_off:
        until = "ends" if report.closing_round and report.closing_round.begun else "begins"
        undo = f"seabattle ladder join {name} --as {bot}"
        print(
            f"{bot} is taken off {name}. The organiser can undo that until the closing round {until}: {undo}"
        )
    else:
        print(f"{bot} has left {name}. To come back: seabattle ladder join {name}")


@app.command()
async def join(name: Name, account: Account = None, as_json: Json = False, _: ArenaUrl = None) -> None:
    """Bring your bot back after `leave`."""
    async with authors_arena(account) as arena:
        report = await join_ladder(arena, name, bot := await authors_account(arena, account))
    if as_json:
        print_json(report)
    elif any(row.account == bot for row in report.standings):
        print(f"{bot} plays on {name}.")
    else:
        print(f"{bot} may play on {name}, but has no version there. See `seabattle bot versions`.")


async def _show(arena: Arena, report: LadderReport, *, as_json: bool, table: bool = False) -> None:
    if as_json:
        print_json(report)
        return
    _show_heading(report, (await show_contest(arena, report.contest)).zone if report.closes_at else None)
    if table:
        print()
        show_standings(report)


def _owner(ladder: LadderSummary) -> str | None:
    if ladder.assignment:
        return f"{ladder.assignment} in {ladder.contest}"
    return None if ladder.contest == MAIN else ladder.contest


def _show_heading(ladder: LadderSummary, zone: str | None) -> None:
    title, of = (
        f"{ladder.title}, " if ladder.title else "",
        f" of {owner}" if (owner := _owner(ladder)) else "",
    )
    print(plain(f"{title}{ladder.name}: ladder{of}, {', '.join(ladder.rules)}"))
    parts = [count(ladder.bots, "bot"), count(ladder.versions, "version"), count(ladder.games, "game")]
    if ladder.playing:
        parts.append(f"{ladder.playing:,} {'match' if ladder.playing == 1 else 'matches'} in play")
    if ladder.closes_at and ladder.status not in ("closing", "closed"):
        parts.append(f"closes at {second(ladder.closes_at, zone)}")
    print(f"{ladder.status}{_WHY.get(ladder.status, '')}: {', '.join(parts)}")
    if (closing := ladder.closing_round) and ladder.status == "closing":
        done = f"{closing.played:,} of its {count(closing.games, 'game')}"
        print(f"The closing round has played {done}{', and is paused' if closing.paused else ''}.")
        if closing.awaited:
            print(f"It waits for {some_of(closing.awaited)}: for a verdict, or for a worker that can run it.")


def _show_list(listed: LadderList, zones: dict[str, str | None]) -> None:
    if not listed.ladders:
        print("There are no ladders yet. To make one: seabattle ladder create NAME --rules traditional")
        return
    print_filled(
        [
            {
                "name": one.name,
                "title": one.title,
                "of": _owner(one),
                "rules": ", ".join(one.rules),
                "status": one.status,
                ">bots": one.bots,
                ">games": f"{one.games:,}",
                "made": second(one.created_at, zones.get(one.contest)),
                "closes": one.closes_at and second(one.closes_at, zones.get(one.contest)),
            }
            for one in listed.ladders
        ]
    )
