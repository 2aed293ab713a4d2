"""Several accounts' messages as one, on their way to or from a gateway or a host.

A broker's cost is for each message. Headers name the accounts, and say how much of the body each has.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from seabattle_protocol import limits

from .link import Delivery, Message

_PARTS = 200  # Their names must fit into one frame.


def bundled(messages: Sequence[Message]) -> list[list[Message]]:
    """Group the messages that can travel as one. Those that go the same way keep their order."""
    bundles: list[list[Message]] = []
    latest: dict[tuple[str, str], list[Message]] = {}
    for message in messages:
        way = message.exchange, message.key
        if way in latest and _fits(latest[way], message):
            latest[way].append(message)
        else:
            latest[way] = [message]
            bundles.append(latest[way])
    return bundles


def _fits(bundle: list[Message], message: Message) -> bool:
    first = bundle[0]
    return (
        bool(first.account and message.account)
        and (first.reply_to, first.lost_ms) == (message.reply_to, message.lost_ms)
        and len(bundle) < _PARTS
        and sum(len(part.body) for part in bundle) + len(message.body) <= limits.MESSAGE_BYTES
    )


def headers_of(bundle: Sequence[Message]) -> dict[str, Any]:
    given = {
        "account": " ".join([part.account or "" for part in bundle]),
        "sizes": " ".join([str(len(part.body)) for part in bundle[:-1]]),  # The last has the rest.
        "lost_ms": bundle[0].lost_ms,
    }
    return {name: value for name, value in given.items() if value}


def unbundled(delivery: Delivery, headers: Mapping[str, Any]) -> Iterator[Delivery]:
    """Yield each account's part. All have the one tag."""
    sizes, start = [*map(int, headers.get("sizes", "").split()), len(delivery.body)], 0
    for account, size in zip(headers.get("account", "").split(" "), sizes, strict=False):
        body = delivery.body[start : (start := start + size)]
        yield delivery._replace(body=body, account=account or None, lost_ms=headers.get("lost_ms", 0))
