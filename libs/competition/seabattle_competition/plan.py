"""What a tournament's first event promises: its limits, its rounds and its number of games."""

import math

from seabattle_errors import InputError

from .events import RoundPaired, TournamentStarted

MAX_BOTS = 1024
MAX_GAMES = 1_000_000
MAX_RULESETS = 32
MAX_MS = 86_400_000
MAX_SPRT_ELO = 1000


class PlanError(InputError):
    """The settings make no tournament. `key` is the one at fault."""

    def __init__(self, key: str, message: str) -> None:
        super().__init__(message)
        self.key = key


def pairing_games(setup: TournamentStarted) -> int:
    return setup.games * len(setup.rules)


def berger_rounds(bots: int) -> int:
    return bots - 1 + bots % 2


def rounds_of(setup: TournamentStarted) -> int:
    bots = len(setup.players)
    rounds = {"round-robin": berger_rounds(bots), "knockout": (bots - 1).bit_length(), "gauntlet": 1}
    return rounds.get(setup.format, setup.rounds or 0)


def planned_games(setup: TournamentStarted) -> int:
    """Without a knockout's tie-breaks."""
    bots = len(setup.players)
    all_play = setup.format in ("round-robin", "swiss")
    return (rounds_of(setup) * (bots // 2) if all_play else bots - 1) * pairing_games(setup)


def planned_pairs(setup: TournamentStarted, paired: RoundPaired) -> int:
    """How many pairs `planned_games` counted for this round. Withdrawals make fewer, and tie-breaks more."""
    bots = len(setup.players)
    if setup.format == "knockout":
        places = 1 << max(0, rounds_of(setup) - paired.round)
        return 0 if paired.tiebreak else min(places, bots - places)
    return bots // 2 if setup.format == "swiss" else len(paired.pairs)


def check_plan(setup: TournamentStarted) -> None:
    names = {player.name for player in setup.players}
    if not 2 <= len(setup.players) <= MAX_BOTS:
        raise PlanError("bots", f"a tournament has 2 to {MAX_BOTS:,} bots, not {len(setup.players):,}")
    if len(names) < len(setup.players):
        raise PlanError("bots", "two bots have the same name")
    if not 1 <= len(setup.rules) <= MAX_RULESETS:
        raise PlanError("rules", f"a tournament has 1 to {MAX_RULESETS} rulesets, not {len(setup.rules)}")
    ranges = {
        "games": (setup.games, 1, MAX_GAMES),
        "move_ms": (setup.move_ms, 1, MAX_MS),
        "game_ms": (setup.game_ms, 1, MAX_MS),
        "guest_ms": (min(setup.guest_ms or [1]), 1, MAX_MS),
        "wait_ms": (setup.wait_ms, 0, MAX_MS),
        "strikes": (setup.strikes, 1, 100),
    }
    for key, (value, low, high) in ranges.items():
        if value is not None and not low <= value <= high:
            raise PlanError(key, f"{key} goes from {low} to {high:,}, not {value:,}")
    _check_rounds(setup)
    if setup.bye and setup.format != "swiss":
        raise PlanError("bye", f"bye is for swiss only; no bye scores in a {setup.format}")
    if (games := planned_games(setup)) > MAX_GAMES:
        raise PlanError(
            "games", f"a tournament may have {MAX_GAMES:,} games, and this one has {games:,}"
        ).coded("too_many_games", most=MAX_GAMES, games=games)
    if setup.anchor is not None and setup.anchor not in names:
        raise PlanError("anchor", f"the anchor {setup.anchor[:40]!r} is not one of the bots")
    if setup.sprt:
        _check_sprt(setup.sprt, len(names))


def _check_rounds(setup: TournamentStarted) -> None:
    if setup.format != "swiss":
        if setup.rounds is not None:
            raise PlanError("rounds", f"rounds is for swiss only; a {setup.format} sets its own")
        return
    bots, most = len(setup.players), berger_rounds(len(setup.players))
    if setup.rounds is None or not 1 <= setup.rounds <= most:
        raise PlanError("rounds", f"without a rematch, a swiss of {bots} bots has 1 to {most} rounds").coded(
            "too_many_rounds", bots=bots, most=most
        )


def _check_sprt(bounds: tuple[str, str], bots: int) -> None:
    try:
        low, high = map(float, bounds)
    except ValueError:
        low = high = math.nan
    if not -MAX_SPRT_ELO <= low < high <= MAX_SPRT_ELO:
        raise PlanError("sprt", f"the SPRT needs E0 below E1, both within ±{MAX_SPRT_ELO:,} Elo")
    if bots != 2:
        raise PlanError("sprt", "the SPRT compares exactly two bots")
