"""The `seabattle` command: the only place that wires the libraries and services together."""

from .entry import main

__all__ = ["main"]
