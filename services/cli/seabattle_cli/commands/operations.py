"""`demo`, `serve`, `organiser`, `db` and `stack`."""

import os
import sys
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Exit, Option

from .options import ArenaUrl, Host, Json, Port, Yes, group

db = group("Back the arena up, restore it, migrate its database, and change its key.")
organiser = group("The organiser's own credentials.")
stack = group("Run private Postgres and RabbitMQ servers, without Docker.")


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"seabattle {version('seabattle')}")
        raise Exit


def version(
    _: Annotated[
        bool, Option("--version", is_eager=True, callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    pass


def demo(
    host: Host = "127.0.0.1",
    port: Port = None,
    pace_ms: Annotated[int, Option(min=0, max=2000, help="The pause before a move on a 10×10 board.")] = 150,
    browser: Annotated[bool, Option(help="Open the page.")] = True,
    stay: Annotated[bool | None, Option(help="Keep serving afterwards. The default in a terminal.")] = None,
) -> None:
    """Watch the built-in bots play all five variants, and play them yourself."""
    from seabattle_runner.processes.program import ONE_THREAD

    from ..runtime import run_async

    os.environ.setdefault(*ONE_THREAD)
    from ..actions import demo

    run_async(
        demo.demo(host, port, pace_ms, browser=browser, stay=sys.stdout.isatty() if stay is None else stay)
    )


def serve(
    service: Annotated[
        Literal["referee", "director", "query", "gateway", "worker", "web", "all"], Argument()
    ],
    host: Host = "127.0.0.1",
    port: Port = None,
    _: ArenaUrl = None,
) -> None:
    """Run a service until it is stopped. `web` is query and gateway together, and `all` is a whole arena.

    A worker needs only --arena http://worker:TOKEN@HOST:PORT, so it may run on another machine.
    """
    from ..actions import serve
    from ..runtime import run_async

    run_async(serve.serve(service, host, port), service=service)


@organiser.command()
def token(
    worker: Annotated[bool, Option("--worker", help="A worker's instead, which has far less power.")] = False,
) -> None:
    """Print the token that `--arena` needs, as in http://organiser:TOKEN@HOST:PORT."""
    from seabattle_accounts.passwords import worker_token

    from ..settings import read_settings

    if (settings := read_settings()).arena_url:
        print(
            "This is this machine's token. For SEABATTLE_ARENA_URL, run this on that arena's.",
            file=sys.stderr,
        )
    elif not (settings.organiser_token or (settings.folder / "organiser.token").exists()):
        print(
            f"{settings.home} had no token yet, so this one is new. An arena elsewhere has another.",
            file=sys.stderr,
        )
    print(worker_token(settings.token()) if worker else settings.token())


@db.command()
def gateway_url() -> None:
    """Print the SEABATTLE_BROKER_URL for gateways, which is no administrator's."""
    from ..actions import db

    db.print_gateway_url()


@db.command()
def upgrade(
    partitions: Annotated[int | None, Option(min=1, max=256, help="Raise their number. 4 at first.")] = None,
    wait: Annotated[bool, Option("--wait", help="Wait for the servers to come up.")] = False,
) -> None:
    """Migrate the database, and declare the queues."""
    from ..actions import db
    from ..runtime import run_async

    run_async(db.upgrade(partitions, wait=wait))


@db.command()
def rebuild() -> None:
    """Make the projections again from the log."""
    from ..actions import db
    from ..runtime import run_async

    run_async(db.rebuild())


@db.command()
def backup(
    file: Annotated[Path, Argument(metavar="FILE", help="A new file, or - for standard output.")],
) -> None:
    """Save the whole arena in one file while it plays, and check that file."""
    from ..actions import db
    from ..runtime import run_async

    run_async(db.back_up(file))


@db.command()
def restore(file: Annotated[Path, Argument(metavar="FILE", help="Or - for standard input.")]) -> None:
    """Put a backup into an empty home or database."""
    from ..actions import db
    from ..runtime import run_async

    run_async(db.restore(file))


@db.command()
def change_key(yes: Yes = False) -> None:
    """Sign with another key: the one that is set here, or else a new one. Stop the services first."""
    from ..actions import db
    from ..runtime import run_async

    run_async(db.change_key(yes=yes))


@stack.command()
def up(
    listen: Annotated[
        str, Option(metavar="ADDR", help="Let other machines in; 0.0.0.0 for any.")
    ] = "127.0.0.1",
    services: Annotated[bool, Option(help="Also start the services.")] = True,
    programs: Annotated[Literal["auto", "machine", "conda"], Option(help="Whose servers to run.")] = "auto",
) -> None:
    """Start whatever is not running, in the background."""
    from ..actions import stack

    stack.up(listen, programs, services=services)


@stack.command()
def env() -> None:
    """Print the settings as `export` lines, for `eval`."""
    from ..actions import stack

    stack.env()


@stack.command()
def status(as_json: Json = False) -> None:
    """Say what is running, and whether this shell uses it. Exits 1 if the stack is not up."""
    from ..actions import stack

    raise Exit(0 if stack.status(as_json=as_json) else 1)


@stack.command()
def down() -> None:
    """Stop everything. The data stays."""
    from ..actions import stack

    stack.down()
