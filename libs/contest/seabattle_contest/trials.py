"""A trial is an unrated match that an author starts, against a built-in, a rival or her older version."""

import math
from dataclasses import dataclass
from itertools import count
from secrets import token_hex
from typing import NamedTuple

from msgspec.structs import replace
from sqlalchemy import Connection

from seabattle_accounts.registry import find, taken_names
from seabattle_arena.arena import LocalArena
from seabattle_arena.ids import (
    BotName,
)
from seabattle_arena.use_cases import use_case
from seabattle_competition.commands import Cancel, Start
from seabattle_engine import Ruleset, ruleset
from seabattle_errors import ConflictError, InputError, NotFoundError, TooManyError
from seabattle_protocol import limits, names
from seabattle_protocol.contest_stream import rulesets_in
from seabattle_runner.entrants import Entrant, with_unique_names
from seabattle_store import checks, contests, trials, versions
from seabattle_store.checks import USUAL_CLOCKS, Clocks
from seabattle_store.database import time_now
from seabattle_store.trials import Trial
from seabattle_store.versions import Version
from seabattle_tournaments.jobs.forms import Capabilities
from seabattle_tournaments.jobs.toolchains import await_workers, missing_toolchain
from seabattle_tournaments.plans import setup_of
from seabattle_tournaments.requests import await_granted, store_request
from seabattle_tournaments.saved_runs import new_run, tournament_id

from . import hand_ins
from .accounts import why_idle
from .daily import charge_trial, most_bytes

GAMES = 10
_MINUTE_MS = 60_000
_HOUR_MS = 60 * _MINUTE_MS


@dataclass
class NewTrial:
    """`rival` is a built-in's name, `@NAME`, or a version of her own. `version` is the chosen one if null.

    `rules` are a preset, or the name of one of her present assignment's rulesets. If null, they are the first
    of those, or else `traditional`.
    """

    rival: str
    version: str | None = None
    rules: str | None = None
    games: int = GAMES


@dataclass
class Trials:
    """Newest first. `left` says how many more she may start now, and `rivals` whose hand-ins can be tried."""

    trials: list[Trial]
    left: int
    an_hour: int
    rivals: list[str]


class Match(NamedTuple):
    rival: str  # As `Trial.rival` has it.
    rules: Ruleset
    entrants: list[Entrant]
    built_ins: bool | None
    command: Start
    most_bytes: int


@use_case("GET /api/bots/{name}/trials")
async def list_trials(arena: LocalArena, name: BotName) -> Trials:
    """An account's latest trials. Each one's score is at `/api/tournaments/{id}`."""
    return await arena.database.read(_of_account, name)


def _of_account(connection: Connection, bot: str) -> Trials:
    find(connection, bot)
    own = trials.of_account(connection, bot)
    left = limits.TRIALS_AN_HOUR - len(_of_the_hour(own, time_now(connection)))
    return Trials(own, left, limits.TRIALS_AN_HOUR, rivals_of(connection, bot))


def rivals_of(connection: Connection, bot: str) -> list[str]:
    """Give the accounts whose hand-ins this one may play."""
    contest = contests.of_account(connection, bot)
    rivals, idle = versions.accounts_with_accepted(connection, contest.name), {bot, *contest.idle()}
    return [one for one in rivals if one not in idle]


def check_games(games: int) -> None:
    if not 1 <= games <= limits.TRIAL_GAMES:
        raise InputError(f"a trial has 1 to {limits.TRIAL_GAMES} games").coded(
            "trial_games", most=limits.TRIAL_GAMES
        )


@use_case("POST /api/bots/{name}/trials", once=True)
async def start_trial(arena: LocalArena, name: BotName, wanted: NewTrial) -> Trial:
    """Starts an unrated match, and cancels any unfinished one of this account's."""
    database, secret = arena.database, arena.secret or token_hex(4)
    check_games(wanted.games)
    await database.read(_accepted, name, wanted.version)
    trial, request = await database.write(
        _store, arena.partition, name, wanted, secret, await await_workers(database)
    )
    if request:
        await await_granted(arena, request)
    return trial


def _store(
    connection: Connection,
    partition: int,
    bot: str,
    wanted: NewTrial,
    secret: str,
    workers: list[Capabilities],
) -> tuple[Trial, int | None]:
    versions.lock_account(connection, bot)  # So the rate holds, whichever gateways are asked.
    name = tournament_id("trial", secret)
    if begun := next((one for one in trials.of_account(connection, bot) if one.id == name), None):
        return begun, None
    at, own = time_now(connection), _accepted(connection, bot, wanted.version)
    match = match_against(connection, bot, own, wanted.rival, wanted.rules, wanted.games, workers)
    _check_rate(connection, bot, at)
    _make_room(connection, partition, bot, at)
    charge_trial(connection, contests.of_account(connection, bot), bot, match.most_bytes)
    # The run itself is left as a rated one's is, so that the admiral thinks in a process of its own.
    run = new_run("trial", match.entrants, None, None, secret=secret)
    run.built_ins = match.built_ins
    trial = Trial(run.id, bot, at, own.number, match.rival, match.rules.name, wanted.games)
    trials.add(connection, trial)
    return trial, store_request(connection, partition, run.id, match.command, job=run.as_job())


def match_against(
    connection: Connection,
    bot: str,
    own: Version | str,
    rival: str,
    named_rules: str | None,
    games: int,
    workers: list[Capabilities],
) -> Match:
    """Set up an unrated match under her present assignment's terms. `own` is a version, or a draft's hash."""
    label, entrant, other = _rival(connection, bot, rival)
    plan = contests.of_account(connection, bot).present(bot, time_now(connection)).plan
    rules = _rules(named_rules, rulesets_in(plan))
    clocks = Clocks(plan.move_ms, plan.game_ms) if rules in rulesets_in(plan) else USUAL_CLOCKS
    for version in (one for one in (own, other) if isinstance(one, Version)):
        if missing := missing_toolchain(workers, version.language):
            raise ConflictError(f"@{version.bot} cannot play now. {missing}")
        if failed := checks.failure(version.checks, rules, clocks, plan.built_ins):
            why = f": {failed.problem}" if version.bot == bot else ""  # A rival's is private, as her log is.
            raise ConflictError(
                f"version {version.number} of @{version.bot} failed its check under {rules.name}{why}"
            )
    entrants = with_unique_names(
        [Entrant(bot, version=own if isinstance(own, str) else own.version), entrant]
    )
    setup = setup_of(entrants, [rules], games=games, rated=False, **clocks._asdict())
    players = (
        replace(player, local=True, version=one.version, owner=one.owner)
        for player, one in zip(setup.players, entrants, strict=True)
    )
    command = Start(replace(setup, players=tuple(players)))
    return Match(label, rules, entrants, plan.built_ins, command, most_bytes(setup, rules))


def _rules(wanted: str | None, assigned: list[Ruleset]) -> Ruleset:
    named = (one for one in assigned if wanted in (None, one.name))
    return next(named, None) or ruleset("traditional" if wanted is None else wanted)


def _accepted(connection: Connection, bot: str, wanted: str | None) -> Version:
    if wanted is None:
        if chosen := next((one for one in hand_ins.of_account(connection, bot).versions if one.chosen), None):
            return chosen
        raise ConflictError(f"@{bot} has no accepted hand-in, which a trial needs on both sides").coded(
            "no_hand_in", name=bot
        )
    return hand_ins.find_accepted(connection, bot, wanted)


def _rival(connection: Connection, bot: str, written: str) -> tuple[str, Entrant, Version | None]:
    """As `Trial.rival` has it, as it plays, and its version unless it is a built-in."""
    text = written.strip().lower()
    if text in names.BUILT_INS:
        return text, Entrant(text, text), None
    if text.startswith("@") and text != f"@{bot}":
        if find(connection, text[1:]).contest != contests.name_of(connection, bot):
            raise ConflictError(f"{text} is in another contest").coded("other_contest", bot=text[1:])
        if why := why_idle(contests.of_account(connection, bot), text[1:]):
            raise ConflictError(why).coded("cannot_play", bot=text[1:])
        version = _accepted(connection, text[1:], None)
        return text, Entrant(version.bot, version=version.version), version
    try:
        version = _accepted(connection, bot, None if text == f"@{bot}" else text.removeprefix("v"))
    except NotFoundError:
        if text.removeprefix("v").isdecimal():
            raise
        raise InputError(
            f"{written[:60]!r} is no rival: give {', '.join(names.BUILT_INS)}, @NAME, "
            "or the number of one of your own versions"
        ) from None
    return (
        str(version.number),
        Entrant(_player_name(connection, version), version=version.version, owner=bot),
        version,
    )


def _player_name(connection: Connection, version: Version) -> str:
    """Such as `ada-v2`. It is no account's, or the games would be listed as that one's."""
    taken = set(taken_names(connection))
    ends = (f"-v{version.number}" + f"-{copy}" * (copy > 1) for copy in count(1))
    return next(name for end in ends if (name := version.bot[: 40 - len(end)] + end) not in taken)


def _of_the_hour(own: list[Trial], at: int) -> list[Trial]:
    return [one for one in own if one.at > at - _HOUR_MS]


def _check_rate(connection: Connection, bot: str, at: int) -> None:
    recent = _of_the_hour(trials.of_account(connection, bot), at)
    if len(recent) >= limits.TRIALS_AN_HOUR:
        minutes = math.ceil((recent[-1].at + _HOUR_MS - at) / _MINUTE_MS)
        raise TooManyError(
            f"an account may start {limits.TRIALS_AN_HOUR} trials an hour; {bot} may again in {minutes} min"
        ).coded("too_many_trials", most=limits.TRIALS_AN_HOUR, minutes=minutes)


def _make_room(connection: Connection, partition: int, bot: str, at: int) -> None:
    """Her own unfinished trial gives way, and so does any that has run for too long."""
    running = trials.under_way(connection)
    spent = [one for one in running if one.account == bot or one.at < at - limits.TRIAL_MINUTES * _MINUTE_MS]
    if len(running) - len(spent) >= limits.TRIALS_AT_ONCE:
        raise TooManyError(
            f"the arena plays {limits.TRIALS_AT_ONCE} trials at once; try again in a minute"
        ).coded("trials_busy", most=limits.TRIALS_AT_ONCE)
    for one in spent:
        store_request(connection, partition, one.id, Cancel())
