"""Private Postgres and RabbitMQ servers, and background services, without Docker."""

from seabattle_stack.errors import StackError
from seabattle_stack.network import reachable_host
from seabattle_stack.stack import Stack

__all__ = ["Stack", "StackError", "reachable_host"]
