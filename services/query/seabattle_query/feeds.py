"""One tail of the log for all of a process's spectators.

Each spectator reads a shared feed at its own pace. So a stalled one has no queue to fill, and delays nobody.
"""

import asyncio
import time
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager, suppress
from typing import Generic, TypeVar

import msgspec
from prometheus_client import Gauge

from seabattle_protocol.entries import Entry, is_over, visible
from seabattle_readmodel.lists import reports
from seabattle_store import log
from seabattle_store.database import Database, StoreError

SPECTATORS = Gauge("seabattle_spectators", "Open event streams")
_PING = b": ping\n\n"
_PING_SECONDS = 15


class Feed:
    def __init__(self) -> None:
        self.readers = 0
        self.ended = False
        self.polled = asyncio.Event()  # Set once the tail has first asked the database about it.
        self.changed = asyncio.Event()

    def notify(self) -> None:
        changed, self.changed = self.changed, asyncio.Event()
        changed.set()


class GameFeed(Feed):
    def __init__(self) -> None:
        super().__init__()
        self.history: list[Entry] = []
        self._frames: dict[int | None, list[bytes]] = {}

    @property
    def last_seq(self) -> int:
        return len(self.history) - (bool(self.history) and is_over(self.history))

    def extend(self, entries: list[Entry]) -> None:
        self.history += entries
        if is_over(self.history):
            self.ended = True
            self._frames.clear()  # From now on they show the secrets.
        self.notify()

    async def frames(self, viewer: int | None, after: int) -> AsyncIterator[bytes]:
        while after < self.last_seq or not self.ended:
            if after >= self.last_seq:
                await self.changed.wait()
                if after >= self.last_seq:
                    yield _PING
                continue
            frames, over = self._frames.setdefault(viewer, []), is_over(self.history)
            for entry in self.history[len(frames) : self.last_seq]:
                frames.append(b"id: %d\ndata: %b\n\n" % (entry.seq, visible(entry.body, viewer, over=over)))
            news, after = b"".join(frames[after:]), len(frames)
            yield news


class _Progress(msgspec.Struct):
    status: str
    playing: int


class TournamentFeed(Feed):
    report = ""

    def update(self, report: str) -> None:
        if report != self.report:
            progress = msgspec.json.decode(report, type=_Progress)
            self.report = report
            self.ended = progress.status in ("finished", "cancelled") and not progress.playing
            self.notify()

    async def frames(self) -> AsyncIterator[bytes]:
        sent = ""
        while sent != self.report or not self.ended:
            if sent == self.report:
                await self.changed.wait()
            news, sent = sent != self.report, self.report
            yield f"data: {sent}\n\n".encode() if news else _PING


F = TypeVar("F", bound=Feed)


class Tail(ABC, Generic[F]):
    """Makes one query a tick while anyone is watching, and none otherwise."""

    tick: float

    def __init__(self, database: Database, kind: type[F]) -> None:
        self._database = database
        self._kind = kind
        self._feeds: dict[str, F] = {}
        self._has_newcomer = asyncio.Event()

    @contextmanager
    def watch(self, stream: str) -> Iterator[F]:
        feed = self._feeds.get(stream) or self._feeds.setdefault(stream, self._kind())
        feed.readers += 1
        self._has_newcomer.set()
        SPECTATORS.inc()
        try:
            yield feed
        finally:
            SPECTATORS.dec()
            feed.readers -= 1
            if not feed.readers:
                del self._feeds[stream]

    async def run(self) -> None:
        pinged_at = time.monotonic()
        while True:
            self._has_newcomer.clear()
            if not (live := {stream: feed for stream, feed in self._feeds.items() if not feed.ended}):
                await self._has_newcomer.wait()
                continue
            with suppress(StoreError):
                await self._poll(live)
                for feed in live.values():
                    feed.polled.set()
            if time.monotonic() > pinged_at + _PING_SECONDS:
                pinged_at = time.monotonic()
                for feed in live.values():
                    feed.notify()
            await asyncio.sleep(self.tick)

    def close(self) -> None:
        """End every stream, so that the server can stop. Browsers come back with Last-Event-ID."""
        for feed in self._feeds.values():
            feed.ended = True
            feed.notify()

    @abstractmethod
    async def _poll(self, feeds: dict[str, F]) -> None: ...


class GameTail(Tail[GameFeed]):
    tick = 0.04

    async def _poll(self, feeds: dict[str, GameFeed]) -> None:
        seen = {game: len(feed.history) for game, feed in feeds.items()}
        for game, entries in (await self._database.read(log.game_tails, seen, skip_damaged=True)).items():
            feeds[game].extend(entries)


class TournamentTail(Tail[TournamentFeed]):
    tick = 0.25

    async def _poll(self, feeds: dict[str, TournamentFeed]) -> None:
        for tournament, report in (await self._database.read(reports, list(feeds))).items():
            feeds[tournament].update(report)
