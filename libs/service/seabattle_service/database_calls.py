"""The metric of a process's calls to its database."""

from collections.abc import Callable, Iterator

from prometheus_client import REGISTRY, Gauge, Metric
from prometheus_client.core import CounterMetricFamily
from prometheus_client.registry import Collector

_NAME = "seabattle_database_calls"
_HELP = "Calls to the database since this process started"


class _Counter(Collector):
    calls: Callable[[], int] | None = None

    def describe(self) -> list[Metric]:
        """Or the registry would refuse it, since its name without `_total` is the gauge's."""
        return []

    def collect(self) -> Iterator[Metric]:
        yield CounterMetricFamily(_NAME, _HELP, self.calls() if self.calls else 0)


_GAUGE = Gauge(_NAME, _HELP)  # For the dashboards that were made before there was a counter.
REGISTRY.register(_COUNTER := _Counter())


def report_calls(calls: Callable[[], int]) -> None:
    _GAUGE.set_function(calls)
    _COUNTER.calls = calls
