"""What a command loads, which is most of the time that a short one takes."""

import subprocess
import sys

import pytest

pytestmark = pytest.mark.slow

LISTS_ITS_MODULES = """
import atexit, sys, seabattle_cli
atexit.register(lambda: print(*(name for name, module in sys.modules.items() if module), file=sys.stderr))
seabattle_cli.main()
"""
FOR_SERVICES = {"alembic", "fastapi", "uvicorn", "aio_pika", "asyncpg", "numpy"}
OFFERED_BY_LIBRARIES = {"trio", "click", "pygments", "rich.console"}


def loaded_by(laptop, *args):
    command = [sys.executable, "-c", LISTS_ITS_MODULES, *args]
    done = subprocess.run(command, env=laptop.env, cwd=laptop.folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return set(done.stderr.split())


@pytest.mark.parametrize("command", ["game list", "game export", "tournament list", "ratings"])
def test_a_public_read_of_a_running_arena_loads_no_database(served, laptop, command):
    loaded = loaded_by(laptop, *command.split(), "--arena", served.url)
    assert "httpx" in loaded
    assert not loaded & {"sqlalchemy", "prometheus_client", "seabattle_runner"}
    assert not loaded & (FOR_SERVICES | OFFERED_BY_LIBRARIES)


def test_an_embedded_list_loads_no_client(laptop):
    laptop.run("game", "list")  # The first makes the database.
    loaded = loaded_by(laptop, "game", "list")
    assert "sqlalchemy" in loaded and not loaded & {"httpx", *FOR_SERVICES, *OFFERED_BY_LIBRARIES}
