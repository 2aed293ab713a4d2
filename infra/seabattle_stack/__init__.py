"""Private Postgres and RabbitMQ servers, and background services, without Docker."""

from .errors import StackError
from .network import reachable_host
from .stack import Stack

__all__ = ["Stack", "StackError", "reachable_host"]
