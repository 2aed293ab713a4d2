"""What counts as a flood. docs/limits.md explains it."""

from .messages import Error

# A line that moves no game is a waste of 1, and so is each KiB. A message of such lines adds 10.
_IDLE_MESSAGE = 10
_ALLOWED = 10_000
_ALLOWED_PER_GAME = 50
FORGIVEN_PER_SECOND = 500
FORGIVEN_PER_MOVE = 30
WASTEFUL = "you sent too much that moved no game"


def waste_of(body: bytes, lines: int, useful: int = 0) -> int:
    return max(0, lines - useful) + len(body) // 1024 + (0 if useful else _IDLE_MESSAGE)


def allowed_with(open_games: int) -> int:
    return _ALLOWED + open_games * _ALLOWED_PER_GAME


def flooding(why: str = WASTEFUL) -> Error:
    return Error("flooding", f"{why}, and are cut off; ask the organiser")
