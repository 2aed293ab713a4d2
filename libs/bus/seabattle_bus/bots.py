"""The way in that a bot's URL names."""

from .address import ArenaAddress, is_web_url
from .link import BotBus


def bus_for(url: str) -> BotBus:
    # Each is slow to import, and a bot needs only one.
    if is_web_url(url):
        from .websocket import WebSocketBus

        return WebSocketBus(ArenaAddress(url))
    from .rabbitmq import RabbitBus

    return RabbitBus(url.strip())
