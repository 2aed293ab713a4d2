"""The AMQP library's errors, as ours."""

import traceback

from aiormq.exceptions import (
    AuthenticationError,
    ChannelAccessRefused,
    DeliveryError,
    InvalidFrameError,
    ProbableAuthenticationError,
)
from pamqp.commands import Connection

from seabattle_protocol import limits
from seabattle_protocol.messages import REPLACED

from .address import authority_advice
from .broker_url import Node, virtual_host
from .link import BusError, DismissedError, RefusedError, UnansweredError


def explained(error: BaseException | None, user: str, node: Node, *, is_open: bool) -> BusError:
    where = f"RabbitMQ at {node.address}"
    if isinstance(error, ProbableAuthenticationError | AuthenticationError):
        return RefusedError(f"{where} refused the name or the password of {user}")
    if isinstance(error, ChannelAccessRefused):
        return RefusedError(f"{where} refused {user}: {error}")
    if isinstance(error, InvalidFrameError) and "Connection.Close" in str(error):
        return BusError(f"{where} turned {user} away: {_why_not_opened(error, virtual_host(node.url))}")
    if isinstance(error, TimeoutError):
        # An alarm blocks publishers, and closes nothing.
        return UnansweredError(f"{where} does not answer" + "; it may be short of disk or memory" * is_open)
    if isinstance(error, DeliveryError):
        return UnansweredError(f"{where} did not take a message")
    if REPLACED.message in (said := str(error or "")):
        return DismissedError(REPLACED.message)
    if isinstance(error, FileNotFoundError) and node.url.startswith("amqps"):
        return RefusedError(f"cannot read a certificate that the broker's URL names: {error.strerror}")
    return BusError(f"cannot reach {where}: {said or 'the connection was closed'}{authority_advice(said)}")


def _why_not_opened(error: BaseException, vhost: str) -> str:
    # aiormq leaves the broker's reason out of its error, so it is taken from where that was raised.
    values = (
        value for frame, _ in traceback.walk_tb(error.__traceback__) for value in frame.f_locals.values()
    )
    said = next((value.reply_text for value in values if isinstance(value, Connection.Close)), None) or ""
    crowded = f"it has too many connections open, of which a bot may have {limits.CONNECTIONS}"
    if "not found" in said:
        return (
            f"there is no virtual host {vhost!r}. That is the URL's path, which for the default one is /%2F"
        )
    if "limit" in said:
        return crowded
    if "refused for user" in said:
        return f"it may not use the virtual host {vhost!r}, which the URL's path names"
    return said or f"{crowded}, or the virtual host {vhost!r} is the wrong one"
