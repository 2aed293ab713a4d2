"""The metric of the key that a process signs with, by which to notice that two processes disagree."""

from prometheus_client import Gauge

_KEY = Gauge("seabattle_signing_key", "1, labelled with the public key that this process signs with", ["key"])


def report_key(key: str) -> None:
    _KEY.labels(key).set(1)
