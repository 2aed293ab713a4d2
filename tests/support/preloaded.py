"""What the process that `forking.py` forks has done once, for every command."""

import gc
import os
import pkgutil
from functools import cache
from importlib import import_module

import typer.main

import seabattle_cli.actions
from seabattle_cli import commands
from seabattle_runner.processes.program import ONE_THREAD

_IMPORTED_LATE = (
    *("numpy.random", "pytest", "uvloop", "alembic.command", "alembic.config", "typer.rich_utils"),
    *("pydantic.v1", "uvicorn.protocols.http.httptools_impl", "rich.emoji"),
    *("sqlalchemy.dialects.sqlite", "sqlalchemy.dialects.postgresql.asyncpg", "seabattle_store.postgres"),
    *("seabattle_cli.play.game", "seabattle_cli.remote_wiring", "seabattle_worker.host"),
)

os.environ.setdefault(*ONE_THREAD)  # A command sets this before it imports NumPy.
for name in (*_IMPORTED_LATE, commands.__name__):
    import_module(name)
for action in pkgutil.iter_modules(seabattle_cli.actions.__path__, "seabattle_cli.actions."):
    import_module(action.name)
# Typer builds the tree of all commands at each start, which is half the time of a short one.
typer.main.get_command = cache(typer.main.get_command)
typer.main.get_command(commands.app)
gc.freeze()  # Or each fork would copy every page that the collector looks at.
