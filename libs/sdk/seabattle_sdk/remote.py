"""Playing in an arena from the author's own program."""

import asyncio
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from secrets import token_hex

from .bot import Bot


def run(
    bot: Callable[[], Bot], url: str | None = None, *, capacity: int = 1, version: str | None = None
) -> None:
    """Play until Ctrl-C, as the account in `url` or SEABATTLE_BOT_URL, `capacity` games at once."""
    # Imported here, so that a bot which never connects starts sooner.
    from seabattle_bus.link import BusError
    from seabattle_bus.rabbitmq import RabbitBus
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
            RabbitBus(url), brain, lambda: Hello(capacity, version), lambda line: print(line, file=sys.stderr)
        )
        with suppress(KeyboardInterrupt):
            asyncio.run(client.run())
    except BusError as error:
        raise SystemExit(str(error)) from None
