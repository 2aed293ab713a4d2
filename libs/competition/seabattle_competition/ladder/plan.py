"""What a ladder's first event promises: its limits, and the form of its matches."""

import re

from ..events import Player, TournamentStarted
from ..plan import MAX_GAMES, PlanError, check_plan
from ..tournament import Tournament
from .events import Contender, LadderCreated

MAX_MATCH_GAMES = 200
_MAX_SECONDS = 1_000_000
# A connection that drops is waited for no longer, since others could be playing.
_WAIT_MS = 3000
_MATCH_ID = re.compile(r"(.+)-m([0-9]{1,18})")


def match_id(ladder: str, number: int) -> str:
    return f"{ladder}-m{number}"


def ladder_and_number(match: str) -> tuple[str, int]:
    """The name is empty if no match could have that id."""
    found = _MATCH_ID.fullmatch(match)
    return (found[1], int(found[2])) if found else ("", 0)


def games_of_each(games: int, rulesets: int) -> int:
    """Share about so many games out among the rulesets, with both first shots under each."""
    return max(2, 2 * round(games / 2 / rulesets))


def match_games(setup: LadderCreated) -> int:
    return setup.games * len(setup.rules)


def closing_games(setup: LadderCreated, most: int | None = None) -> int:
    """Give each bot's games in a closing round: up to `most`, with both first shots under every ruleset."""
    lap = 2 * len(setup.rules)
    return max(1, (setup.max_games if most is None else most) // lap) * lap


def players_in(pair: tuple[Contender, Contender]) -> dict[str, Contender]:
    """Give the two by their names in a match. In a closing round a built-in may meet its namesake."""
    is_clash = pair[0].player == pair[1].player
    return {f"{one.bot}-built-in" if is_clash and not one.account else one.player: one for one in pair}


def match_setup(
    ladder: str, setup: LadderCreated, pair: tuple[Contender, Contender], games: int | None = None
) -> TournamentStarted:
    """What the director starts, and what the audit holds each match to."""
    players = (
        Player(
            name,
            local=one.kind != "connection",
            title=one.title,
            rated_as=None if one.bot == name else one.bot,
            version=one.version if one.kind == "hand-in" else None,
        )
        for name, one in players_in(pair).items()
    )
    return TournamentStarted(
        format="round-robin",
        players=tuple(players),
        rules=setup.rules,
        games=games or setup.games,
        move_ms=setup.move_ms,
        strikes=setup.strikes,
        wait_ms=_WAIT_MS,
        game_ms=setup.game_ms,
        edition=2,
        ladder=ladder,
    )


def match_score(match: Tournament) -> tuple[int, int, int]:
    """Of the games that were played. A forfeit says nothing of a bot's strength."""
    record = match.scoreboard.records[match.setup.players[0].name]
    return record.wins, record.losses, record.draws


def check_ladder(setup: LadderCreated) -> None:
    """Raises `PlanError`."""
    if setup.games % 2 or not 2 <= setup.games <= MAX_MATCH_GAMES:
        raise PlanError(
            "games",
            f"games is an even number from 2 to {MAX_MATCH_GAMES}, so that each bot fires first as often, "
            f"and not {setup.games:,}",
        )
    check_plan(match_setup("", setup, (Contender("one", "built-in"), Contender("other", "built-in"))))
    for key, high in (("width", 1000), ("max_games", MAX_GAMES), ("max_seconds", _MAX_SECONDS)):
        if not 1 <= (value := getattr(setup, key)) <= high:
            raise PlanError(key, f"{key} goes from 1 to {high:,}, not {value:,}")
