"""What hand-ins printed in their games. Each account keeps only its newest."""

from collections.abc import Mapping

from sqlalchemy import Connection, delete, select

from seabattle_protocol import limits

from .database import time_now, upsert
from .tables import bot_logs


def add(connection: Connection, account: str, by_game: Mapping[str, bytes]) -> None:
    same = {"account": account, "at": time_now(connection)}
    upsert(
        connection,
        bot_logs,
        [same | {"game": game, "size": len(data), "data": data} for game, data in by_game.items()],
    )
    query = select(bot_logs.c.game, bot_logs.c.size).filter_by(account=account)
    total, dropped = 0, []
    for number, (game, size) in enumerate(
        connection.execute(query.order_by(bot_logs.c.at.desc(), bot_logs.c.game.desc()))
    ):
        total += size
        dropped += [game] if number >= limits.LOGS or total > limits.LOGS_BYTES else []
    if dropped:
        connection.execute(delete(bot_logs).filter_by(account=account).where(bot_logs.c.game.in_(dropped)))


def find(connection: Connection, account: str, game: str) -> bytes | None:
    return connection.scalars(select(bot_logs.c.data).filter_by(account=account, game=game)).first()
