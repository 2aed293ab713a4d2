"""The `seabattle` command: the only place that wires the libraries and services together."""

from .main import main

__all__ = ["main"]
