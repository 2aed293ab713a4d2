"""What the process that `forking.py` forks has done once, for every command."""

import gc
import os
import pkgutil
from importlib import import_module

import seabattle_cli.actions
from seabattle_cli import commands
from seabattle_runner.processes.program import ONE_THREAD

_IMPORTED_LATE = (
    *("numpy", "pytest", "uvloop", "alembic.command", "alembic.config", "typer.rich_utils"),
    *("sqlalchemy.dialects.sqlite", "sqlalchemy.dialects.postgresql.asyncpg", "seabattle_store.postgres"),
    *("seabattle_cli.play.game", "seabattle_cli.remote_wiring", "seabattle_worker.host"),
)

os.environ.setdefault(*ONE_THREAD)  # A command sets this before it imports NumPy.
for name in (*_IMPORTED_LATE, commands.__name__):
    import_module(name)
for action in pkgutil.iter_modules(seabattle_cli.actions.__path__, "seabattle_cli.actions."):
    import_module(action.name)
gc.freeze()  # Or each fork would copy every page that the collector looks at.
