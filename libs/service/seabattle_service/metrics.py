"""The metrics that every service has: its calls to the database, and its signing key."""

from collections.abc import Callable, Iterator

from prometheus_client import REGISTRY, Gauge, Metric
from prometheus_client.core import CounterMetricFamily
from prometheus_client.registry import Collector

_KEY = Gauge("seabattle_signing_key", "1, labelled with the public key that this process signs with", ["key"])


class _Counter(Collector):
    calls: Callable[[], int] | None = None

    def collect(self) -> Iterator[Metric]:
        yield CounterMetricFamily(
            "seabattle_database_calls",
            "Calls to the database since this process started",
            self.calls() if self.calls else 0,
        )


REGISTRY.register(_COUNTER := _Counter())


def report_calls(calls: Callable[[], int]) -> None:
    _COUNTER.calls = calls


def report_key(key: str) -> None:
    """Publish the key that this process signs with, so that two which disagree are noticed."""
    _KEY.labels(key).set(1)
