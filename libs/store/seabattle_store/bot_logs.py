"""What hand-ins printed in their games. Each account keeps only its newest."""

from collections.abc import Mapping
from typing import NamedTuple

from sqlalchemy import Connection, delete, func, select

from seabattle_protocol import limits

from .database import time_now, upsert
from .tables import bot_logs

_LARGEST = 3 * limits.LOG_END_BYTES + limits.LOG_INDEX_BYTES


class GameLog(NamedTuple):
    data: bytes
    moves: bytes | None = None  # Its index, which the runner's `move_log.py` writes and reads.

    def bounded(self) -> "GameLog":
        fits = len(self.moves or b"") <= limits.LOG_INDEX_BYTES
        return GameLog(self.data[: 3 * limits.LOG_END_BYTES], self.moves if fits else None)


def add(connection: Connection, account: str, by_game: Mapping[str, GameLog]) -> None:
    same = {"account": account, "at": time_now(connection)}
    rows = [
        same | {"game": game, "size": len(one.data) + len(one.moves or b"")} | one._asdict()
        for game, one in by_game.items()
    ]
    upsert(connection, bot_logs, rows)
    query = select(bot_logs.c.game, bot_logs.c.size).filter_by(account=account)
    total, dropped = 0, []
    for number, (game, size) in enumerate(
        connection.execute(query.order_by(bot_logs.c.at.desc(), bot_logs.c.game.desc()))
    ):
        total += size
        dropped += [game] if number >= limits.LOGS or total > limits.LOGS_BYTES else []
    if dropped:
        connection.execute(delete(bot_logs).filter_by(account=account).where(bot_logs.c.game.in_(dropped)))


def find(connection: Connection, account: str, game: str) -> GameLog | None:
    query = select(bot_logs.c.data, bot_logs.c.moves).filter_by(account=account, game=game)
    return GameLog(*row) if (row := connection.execute(query).first()) else None


def may_be_dropped(connection: Connection, account: str, at: int) -> bool:
    """Say whether an account has no room left for logs, and all that it has are newer than a time."""
    query = select(func.count(), func.sum(bot_logs.c.size), func.min(bot_logs.c.at))
    count, size, oldest = connection.execute(query.where(bot_logs.c.account == account)).one()
    return bool(count and oldest > at and (count >= limits.LOGS or size > limits.LOGS_BYTES - _LARGEST))
