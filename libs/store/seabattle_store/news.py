"""Wakes a process's loops when the database changes, so that an idle arena need not keep asking it.

Any write is news, but for a lease's renewal, and on Postgres a move. A loop looks at news at its own pace, so
a busy arena costs it no more than polling would. A write that somebody waits for also names a topic, whose
readers look at once. Wake-ups are only hints: every loop looks now and then without one.
"""

import asyncio
import math
from collections import Counter, defaultdict
from collections.abc import Callable, Coroutine
from secrets import token_hex
from typing import Any, Literal, TypeAlias, get_args

from seabattle_service.tasks import is_set_within, to_next_beat

# `any` is in all news. `jobs` is for a new job of a worker's, and for a tournament's end.
# `runs` is for the status of a draft's run.
Topic: TypeAlias = Literal["any", "director", "presence", "jobs", "runs", "users"]
TOPICS: tuple[Topic, ...] = get_args(Topic)
QUIET_SECONDS = 10  # Between looks, while there is no news.
_LEAST_SECONDS = 0.01  # So that a timer which rings a little early causes no spinning.


class News:
    """What one process has heard of one database."""

    def __init__(self, watch: Callable[[], Coroutine[Any, Any, None]]) -> None:
        """`watch` announces other processes' writes. It runs once somebody has waited."""
        self.source = token_hex(8)  # Another process's counts are not comparable with ours.
        self.counts = Counter[Topic]()
        self._awaited = defaultdict[Topic, asyncio.Event](asyncio.Event)
        self._watch = watch
        self._watching: asyncio.Task[None] | None = None

    def announce(self, *topics: Topic) -> None:
        """Wake this process's readers."""
        for topic in {*topics, TOPICS[0]}:
            self.counts[topic] += 1
            if event := self._awaited.pop(topic, None):
                event.set()

    async def beyond(self, topic: Topic, count: int, seconds: float) -> None:
        """Wait until a topic's count has passed that one, or the time is up."""
        if self._watching is None or self._watching.done():  # It ends with its event loop.
            self._awaited.clear()
            self._watching = asyncio.create_task(self._watch())
        if self.counts[topic] == count and seconds > 0:
            await is_set_within(self._awaited[topic], seconds)

    async def close(self) -> None:
        if self._watching and self._watching.cancel():
            await asyncio.wait([self._watching])


class Listener:
    """Paces one loop, which looks at the database and then calls `wait`. Make it before the first look."""

    def __init__(self, news: News, topic: Topic | None = None) -> None:
        self._news = news
        self._topic = topic
        self._heard = news.counts.copy()

    async def wait(self, pace: float, due: float = math.inf) -> bool:
        """Wait until the next look is called for, and say whether news has called for it.

        That is at once for its topic, after `pace` seconds for other news, and after `due` seconds anyway.
        """
        news, heard, due = self._news, self._heard, min(max(due, _LEAST_SECONDS), to_next_beat(QUIET_SECONDS))
        if self._topic:
            await news.beyond(self._topic, heard[self._topic], min(pace, due))
        else:
            await asyncio.sleep(min(pace, due))
        await news.beyond("any", heard["any"], due - pace)
        self._heard = news.counts.copy()
        return self._heard["any"] != heard["any"]
