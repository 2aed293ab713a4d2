"""What the process that `forking.py` forks has done once, for every command."""

import gc
import os
import pkgutil
from importlib import import_module

from seabattle_cli import commands
from seabattle_runner.processes.program import ONE_THREAD

_IMPORTED_LATE = (
    *("numpy.random", "pytest", "uvloop", "alembic.command", "alembic.config", "typer.rich_utils"),
    *("pydantic.v1", "uvicorn.protocols.http.httptools_impl", "rich.emoji"),
    *("dateparser", "anyio._backends._asyncio"),
    *("sqlalchemy.dialects.sqlite", "sqlalchemy.dialects.postgresql.asyncpg", "seabattle_store.postgres"),
    *("seabattle_client.api", "seabattle_bus.websocket", "seabattle_worker.host"),
)

os.environ.setdefault(*ONE_THREAD)  # A command sets this before it imports NumPy.
for name in _IMPORTED_LATE:
    import_module(name)
for module in pkgutil.walk_packages(commands.__path__, f"{commands.__name__}."):
    import_module(module.name)
gc.freeze()  # Or each fork would copy every page that the collector looks at.
