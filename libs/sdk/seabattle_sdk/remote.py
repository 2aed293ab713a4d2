"""Playing in an arena from the author's own program."""

import os
import sys
from collections.abc import Callable
from contextlib import suppress

from .bot import Bot


def run(
    bot: Callable[[], Bot],
    url: str | None = None,
    *,
    capacity: int = 1,
    version: str | None = None,
    challenges: bool = False,
    journal: str | os.PathLike[str] | None = None,
) -> None:
    """Play until Ctrl-C, as the account in `url` or SEABATTLE_BOT_URL, `capacity` games at once.

    The URL is `amqp://…` or the arena's web address. With `challenges`, people may choose it as their rival.
    All that it sends and is told is added to the file `journal`, for `seabattle audit journal`.
    """
    # Imported here, so that a bot which never connects starts sooner.
    import asyncio
    from pathlib import Path
    from secrets import token_hex

    from seabattle_bus.bots import bus_for
    from seabattle_errors import SeabattleError
    from seabattle_protocol.messages import Hello

    from .brains import ThreadBrain, derived_seed
    from .client import Client

    url = url or os.environ.get("SEABATTLE_BOT_URL")
    if not url:
        raise SystemExit("Set SEABATTLE_BOT_URL to the URL that `seabattle bot add` printed.")
    secret = token_hex(16)
    brain = ThreadBrain(bot, lambda game: derived_seed(secret, game))
    try:
        client = Client(
            bus_for(url),
            brain,
            lambda: Hello(capacity, version, challenges),
            lambda line: print(line, file=sys.stderr),
            Path(journal) if journal else None,
        )
        with suppress(KeyboardInterrupt):
            asyncio.run(client.run())
    except SeabattleError as error:
        raise SystemExit(str(error)) from None
