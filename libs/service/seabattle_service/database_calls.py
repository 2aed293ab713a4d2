"""The metric of a process's calls to its database."""

from collections.abc import Callable, Iterator

from prometheus_client import REGISTRY, Metric
from prometheus_client.core import CounterMetricFamily
from prometheus_client.registry import Collector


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
