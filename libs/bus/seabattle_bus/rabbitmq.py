"""The bus over RabbitMQ.

A node that is cut off from its cluster still answers heartbeats. So a link whose URL has several hosts probes
the lobby with an empty message, and moves to another node if that is not confirmed.
"""

import asyncio
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager, suppress
from typing import Any, cast

import aio_pika
import aiormq
from aiormq.abc import DeliveredMessage
from aiormq.exceptions import (
    AMQPError,
    ChannelInvalidStateError,
    ChannelLockedResource,
    ChannelNotFoundEntity,
)
from pamqp.exceptions import PAMQPException

from seabattle_protocol import names

from . import bundles
from .broker_url import FORM, Node, nodes_of, read_broker_url
from .failures import explained
from .link import PREFETCH, BusError, Delivery, Link, Message, RefusedError
from .pamqp_patch import UNREADABLE

_CONNECT_SECONDS = 5
# A memory alarm blocks publishers without closing anything.
_CALL_SECONDS = 10
# Where there are other nodes to turn to.
_PROBE_SECONDS, _PROBE_EVERY_MS = 3, 1000
_USUAL_PRIORITY, _TOP_PRIORITY = 4, 255
# A quorum queue syncs each acknowledgement to disk, so one covers many messages. A repeat is harmless.
_ACK_SECONDS = 0.1
_ACK_MESSAGES = PREFETCH // 8
_TRACED_AT_ONCE = 2 * _ACK_MESSAGES
_MIB = 1024 * 1024
# RabbitMQ 4 drops a message after 20 redeliveries unless told otherwise, and 3 reads -1 as 0.
_ORDERED: dict[str, Any] = {
    "x-queue-type": "quorum",
    "x-single-active-consumer": True,
    "x-delivery-limit": 1_000_000,
}
_BOUNDED: dict[str, Any] = {
    "x-overflow": "drop-head",
    "x-max-length": 20_000,
    "x-max-length-bytes": 64 * _MIB,
}
_FAILURES = (AMQPError, PAMQPException, ChannelInvalidStateError, OSError, EOFError, RuntimeError)


class RabbitBus:
    def __init__(self, url: str) -> None:
        self.nodes = nodes_of(url)
        self.user = read_broker_url(url).user
        self._preferred = 0

    @asynccontextmanager
    async def connect(self, heartbeat: int = 10) -> AsyncIterator["RabbitLink"]:
        """Connect to the first node that will do. After a link has failed, its node is tried last."""
        async with AsyncExitStack() as held:
            first, failures = self._preferred, list[BusError]()
            for place in [*range(first, len(self.nodes)), *range(first)]:
                try:
                    link = await held.enter_async_context(self.connect_to(self.nodes[place], heartbeat))
                    break
                except BusError as failure:
                    failures.append(failure)
            else:
                raise _of_all(failures)
            self._preferred = place
            try:
                yield link
            finally:
                if link.has_failed and self._preferred == place:
                    self._preferred = (place + 1) % len(self.nodes)

    @asynccontextmanager
    async def connect_to(self, node: Node, heartbeat: int) -> AsyncIterator["RabbitLink"]:
        link, joint, has_others = (
            RabbitLink(self.user, node),
            "&" if "?" in node.url else "?",
            len(self.nodes) > 1,
        )
        with _reading_the_url():
            connection = aio_pika.Connection(
                aio_pika.connection.make_url(f"{node.url}{joint}heartbeat={heartbeat}")
            )
        probing = None
        try:
            async with link.guarded(_PROBE_SECONDS if has_others else _CONNECT_SECONDS):
                with _reading_the_url():
                    await connection.connect()
                await link.open(connection)
            if has_others:
                await link.probe()
                probing = asyncio.create_task(link.keep_probing())
            yield link
        finally:
            if probing:
                probing.cancel()
            with suppress(BusError):
                await link.settle()
            link.fail(BusError("the link is closed"))
            with suppress(*_FAILURES):
                async with asyncio.timeout(1):
                    await connection.close()


@contextmanager
def _reading_the_url() -> Iterator[None]:
    try:
        yield
    except _FAILURES:
        raise
    except ValueError:
        raise RefusedError(FORM) from None


def _of_all(failures: list[BusError]) -> BusError:
    """Join the nodes' failures into one.

    A node that is starting can seem to refuse, so it is a refusal only if every node's is.
    """
    if len(failures) == 1:
        return failures[0]
    kind = RefusedError if all(isinstance(failure, RefusedError) for failure in failures) else BusError
    return kind("; ".join(sorted(map(str, failures))))


class RabbitLink(Link):
    _connection: aio_pika.Connection
    # aio-pika's underlying channel, which spares two copies of each message.
    _channel: aiormq.Channel

    def __init__(self, user: str, node: Node) -> None:
        super().__init__()
        self._user = user
        self._node = node
        self._handled = self._acked = 0
        self._acking: asyncio.Task[None] | None = None
        self._asking: aio_pika.abc.AbstractChannel | None = None
        self._one_question = asyncio.Lock()

    async def open(self, connection: aio_pika.Connection) -> None:
        self._connection = connection
        self._wrapper = await connection.channel(on_return_raises=False)
        self._channel = cast(aiormq.Channel, await self._wrapper.get_underlay_channel())
        self._wrapper.close_callbacks.add(lambda _, error: self.fail(self._explained(error)))
        self._channel.on_consumer_cancel_callbacks.add(lambda _: self.fail(BusError("the queue was deleted")))

    def _explained(self, error: BaseException | None) -> BusError:
        return explained(error, self._user, self._node, is_open=hasattr(self, "_channel"))

    async def probe(self) -> None:
        """Have the broker confirm an empty message.

        A node that is cut off from its cluster still answers heartbeats, but can confirm nothing.

        The message is empty, and expires so that none pile up while no referee runs.
        """
        # Only the administrator comes before the exchange is declared, and only it may use the default one.
        is_limited = self._user == names.GATEWAY_USER or names.account_of(self._user)
        exchange, key = (names.EXCHANGE, names.LOBBY) if is_limited else ("", names.LOBBY_QUEUE)
        properties = aiormq.spec.Basic.Properties(user_id=self._user, expiration=str(_PROBE_EVERY_MS))
        async with self.guarded(_PROBE_SECONDS):
            await self._channel.basic_publish(
                b"", exchange=exchange, routing_key=key, properties=properties, wait=False
            )

    async def keep_probing(self) -> None:
        with suppress(BusError):
            while True:
                await asyncio.sleep(_PROBE_EVERY_MS / 1000)
                await self.probe()

    @asynccontextmanager
    async def guarded(self, seconds: float = _CALL_SECONDS) -> AsyncIterator[None]:
        self.check()
        try:
            async with asyncio.timeout(seconds):
                yield
        except _FAILURES as error:
            self.fail(self._explained(error))
        except asyncio.CancelledError as error:
            # aiormq cancels its own futures when a connection dies. Only our own cancellation goes on up.
            task = asyncio.current_task()
            if task is None or task.cancelling():
                raise
            self.fail(self._explained(error))
        self.check()

    async def consume(self, queue: str) -> None:
        async with self.guarded():
            await self._channel.basic_qos(prefetch_count=PREFETCH)
            await self._channel.basic_consume(queue, self._delivered)

    async def _delivered(self, message: DeliveredMessage) -> None:
        given = message.header.properties
        key, again, tag = message.routing_key or "", bool(message.redelivered), message.delivery_tag or 0
        body = b"" if given.message_type == UNREADABLE else message.body
        delivery = Delivery(body, given.user_id, key, given.reply_to, again, self.now(), tag)
        if (given.priority or 0) > _USUAL_PRIORITY:
            delivery = delivery._replace(has_priority=True)
        told: dict[str, Any] | None = given.headers
        # A bot's own headers may hold anything, and mean nothing.
        if told and given.user_id and not names.account_of(given.user_id):
            for part in bundles.unbundled(delivery, told):
                self.arrive(part)
        else:
            self.arrive(delivery)

    async def publish(self, messages: Sequence[Message]) -> None:
        bundled = bundles.bundled(messages)
        async with self.guarded():
            if len(bundled) == 1:
                await self._send(bundled[0])
                return
            for outcome in await asyncio.gather(*map(self._send, bundled), return_exceptions=True):
                if isinstance(outcome, BaseException):
                    raise outcome

    async def _send(self, bundle: Sequence[Message]) -> None:
        message = bundle[0]
        properties = aiormq.spec.Basic.Properties(
            delivery_mode=2,
            user_id=self._user,
            reply_to=message.reply_to,
            priority=_TOP_PRIORITY if message.has_priority else None,
            headers=bundles.headers_of(bundle) or None,
        )
        self.unconfirmed.add(message.key)
        await self._channel.basic_publish(
            b"".join([part.body for part in bundle]),
            exchange=message.exchange,
            routing_key=message.key,
            properties=properties,
            wait=False,
        )
        self.unconfirmed.discard(message.key)

    async def ack(self, last: Delivery) -> None:
        self.check()
        self._handled = last.tag
        if self._handled - self._acked >= _ACK_MESSAGES:
            await self._send_ack()
        elif self._acking is None:
            self._acking = asyncio.create_task(self._ack_later())

    async def _ack_later(self) -> None:
        await asyncio.sleep(_ACK_SECONDS)
        self._acking = None
        with suppress(BusError):
            await self._send_ack()

    async def settle(self) -> None:
        """Send any acknowledgement that is waiting, before closing.

        The channel's own close makes sure that the broker has had the last one.
        """
        if self._acking:
            async with self.guarded(1):
                await self._send_ack()
                await self._wrapper.close()

    async def _send_ack(self) -> None:
        if self._acking:
            self._acking.cancel()
            self._acking = None
        if self._handled > self._acked:
            self._acked = self._handled
            async with self.guarded():
                await self._channel.basic_ack(self._acked, multiple=True, wait=False)

    async def declare_partition(self, partition: int) -> None:
        await self.declare_lobby()
        queue, channel = names.command_queue(partition), self._channel
        dead = {"x-queue-type": "quorum", **_BOUNDED, "x-max-length": 1000}
        async with self.guarded():
            await channel.queue_declare(names.DEAD_LETTERS, durable=True, arguments=dead)
            await channel.queue_declare(queue, durable=True, arguments=_ORDERED)
            for key in (names.route(partition), names.RELAYED):
                await channel.queue_bind(queue, names.EXCHANGE, routing_key=key)
            # A broker keeps its bindings, and release 0.1 made this one, which would bring each hello twice.
            await channel.queue_unbind(queue, names.EXCHANGE, routing_key=names.LOBBY)

    async def declare_lobby(self) -> None:
        async with self.guarded():
            await self._channel.exchange_declare(names.EXCHANGE, exchange_type="direct", durable=True)
            await self._channel.queue_declare(names.LOBBY_QUEUE, durable=True, arguments=_ORDERED)
            await self._channel.queue_bind(names.LOBBY_QUEUE, names.EXCHANGE, routing_key=names.LOBBY)

    async def consume_trace(self) -> None:
        """Consume the broker's trace, which has each message that lacks a `user_id`, with its true sender."""
        async with self.guarded():
            made = await self._channel.queue_declare(exclusive=True, arguments={"x-max-length": PREFETCH})
            queue = made.queue or ""
            await self._channel.queue_bind(queue, "amq.rabbitmq.trace", f"publish.{names.EXCHANGE}")
            await self._channel.basic_qos(prefetch_count=_TRACED_AT_ONCE)
            await self._channel.basic_consume(queue, self._traced)

    async def _traced(self, message: DeliveredMessage) -> None:
        told: dict[str, Any] = message.header.properties.headers or {}
        sender = None if "user_id" in told.get("properties", ()) else told.get("user")
        self.arrive(Delivery(message.body, sender, "", None, False, self.now(), message.delivery_tag or 0))

    async def declare_inbox(self, account: str) -> None:
        async with self.guarded():
            await self._channel.queue_declare(
                names.inbox(account), durable=True, arguments=_ORDERED | _BOUNDED
            )

    async def declare_shared_inbox(self, process: str) -> None:
        async with self.guarded():
            await self._channel.queue_declare(names.shared_inbox(process), exclusive=True)

    async def delete_inbox(self, account: str) -> None:
        async with self.guarded():
            await self._channel.queue_delete(names.inbox(account))

    async def is_consumed(self, queue: str) -> bool:
        # Asking about a missing queue closes the channel, so questions have one of their own. It is kept,
        # since aiormq holds on to a little of every channel until the connection ends.
        async with self._one_question, self.guarded():
            if self._asking is None or self._asking.is_closed:
                self._asking = await self._connection.channel(publisher_confirms=False)
            try:
                found = await (await self._asking.get_underlay_channel()).queue_declare(queue, passive=True)
            except (ChannelNotFoundEntity, ChannelLockedResource) as refusal:
                self._asking = None
                return isinstance(refusal, ChannelLockedResource)  # Another link's shared inbox.
            return bool(found.consumer_count)
        return False
