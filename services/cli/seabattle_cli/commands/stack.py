"""`stack`: private servers, and the services in the background."""

import json
import shlex
import sys
import time
from dataclasses import dataclass
from typing import Annotated, Literal
from urllib.parse import urlsplit

import httpx
from pydantic import SecretStr
from rich.console import Console
from typer import Exit, Option

from seabattle_accounts.passwords import gateway_url, worker_token
from seabattle_arena.maintenance import upgrade
from seabattle_errors import CommandError, InputError
from seabattle_stack import Stack, files, reachable_host
from seabattle_stack.network import LOOPBACK, nearest_host
from seabattle_worker.machine_watch import HAND_INS_WAIT

from ..options import Commands, Json
from ..output import print_json, print_table, warn
from ..runtime import run_async
from ..sandboxes import policy_in
from ..settings import Settings, read_settings
from ..wiring import USE_IT, open_arena

# Each process, with what it serves. The one behind the page keeps its name, and so a stack keeps its port.
SERVICES = {"referee": "referee", "director": "director", "query": "web", "worker": "worker"}
_READY_SECONDS = 90
_REMEMBERED = ("guests", "metrics", "sandbox_", "hand_in_")

app = Commands()


@app.command()
def up(
    listen: Annotated[
        str, Option(metavar="ADDR", help="Let other machines in; 0.0.0.0 for any.")
    ] = "127.0.0.1",
    services: Annotated[bool, Option(help="Also start the services.")] = True,
    programs: Annotated[Literal["auto", "machine", "conda"], Option(help="Whose servers to run.")] = "auto",
) -> None:
    """Start whatever is not running, in the background."""
    policy_in(settings := read_settings())  # A wrong one must not be remembered.
    if services and (settings.tls_cert or settings.tls_key):
        raise InputError(
            "the stack serves plain HTTP. Unset SEABATTLE_TLS_CERT and SEABATTLE_TLS_KEY and put a proxy in "
            "front of it, or use `stack up --no-services` with `serve all`"
        )
    stack, listen = _stack(settings), LOOPBACK if listen == "localhost" else listen
    with Console(stderr=True).status(
        "Starting Postgres and RabbitMQ. The first time, they may be downloaded."
    ):
        stack.up(listen, programs)
        if (files.read(stack.folder / "listen") or LOOPBACK) != listen:
            stack.stop_service("query")
            files.write(stack.folder / "listen", listen)
        switches = _switches(stack, settings)
        env = _environment(settings)
        run_async(_upgrade(settings, env, services=services))
        if services:
            _start_services(stack, env | switches, listen)
    print(f"Postgres and RabbitMQ are up. Bots connect to amqp://{env['SEABATTLE_PUBLIC_BROKER']}/%2F")
    if services:
        print(f"The page and the API are at {env['SEABATTLE_API_URL']}")
    print(f"To use them in this shell: {USE_IT}")


@app.command("env")
def print_env() -> None:
    """Print the settings as `export` lines, for `eval`."""
    for name, value in _environment(read_settings()).items():
        print(f"export {name}={shlex.quote(value)}")


@app.command()
def status(as_json: Json = False) -> None:
    """Say what is running, and whether this shell uses it. Exits 1 if the stack is not up."""
    settings = read_settings()
    stack = _stack(settings)
    servers = stack.servers_running()
    parts = servers | {name: stack.service_running(name) for name in SERVICES}
    parts["gateway"] = parts["query"]  # One process has both.
    is_up = all(servers.values()) and all(map(stack.service_running, stack.services_started()))
    env = _environment(settings) if all(servers.values()) else {}
    in_use = settings.database_url and settings.database_url.get_secret_value() == env.get(
        "SEABATTLE_DATABASE_URL"
    )
    found = StackStatus(
        is_up,
        {name.lower(): running for name, running in parts.items()},
        env.get("SEABATTLE_API_URL") if parts["query"] else None,
        env.get("SEABATTLE_PUBLIC_BROKER"),
        "stack" if in_use else "other servers" if settings.database_url else "embedded",
        str(stack.folder),
    )
    (print_json if as_json else _show)(found)
    raise Exit(0 if is_up else 1)


@app.command()
def down() -> None:
    """Stop everything. The data stays."""
    _stack(read_settings()).down()
    print("The stack is down. Its data is kept.")


def _stack(settings: Settings) -> Stack:
    return Stack(settings.folder / "stack")


def _environment(settings: Settings) -> dict[str, str]:
    stack = _stack(settings)
    env = stack.env()
    listen = files.read(stack.folder / "listen") or LOOPBACK
    host = reachable_host(listen)
    return env | {
        "SEABATTLE_SIGNING_KEY": settings.signing_seed(),
        "SEABATTLE_ORGANISER_TOKEN": settings.token(),
        "SEABATTLE_PUBLIC_BROKER": f"{host}:{urlsplit(env['SEABATTLE_BROKER_URL']).port}",
        "SEABATTLE_API_URL": f"http://{host}:{stack.port('query')}",
    }


async def _upgrade(settings: Settings, env: dict[str, str], *, services: bool) -> None:
    urls = {name: SecretStr(env[f"SEABATTLE_{name.upper()}"]) for name in ("database_url", "broker_url")}
    async with open_arena(
        settings.model_copy(update=urls | {"management_url": env["SEABATTLE_MANAGEMENT_URL"]}),
        checked=False,
        timeout=None,
    ) as arena:
        await upgrade(arena, arena.management)
        if services:
            await arena.check_key()


def _switches(stack: Stack, settings: Settings) -> dict[str, str]:
    """They are remembered, so that an `up` after a crash opens nothing that the organiser had closed."""
    path = stack.folder / "switches.json"
    kept: dict[str, str] = json.loads(files.read(path) or "{}")
    remembered = {name for name in Settings.model_fields if name.startswith(_REMEMBERED)}
    given = {
        f"SEABATTLE_{name.upper()}": ("on" if value else "off") if isinstance(value, bool) else str(value)
        for name, value in settings.model_dump(include=remembered, exclude_unset=True).items()
    }
    if (switches := kept | given) != kept:
        stack.stop_service("query")
        files.write(path, json.dumps(switches))
    return switches


def _start_services(stack: Stack, env: dict[str, str], listen: str) -> None:
    health = {}
    for name in SERVICES:
        host, port = listen if name == "query" else LOOPBACK, stack.port(name)
        argv = [
            sys.executable,
            "-P",
            "-m",
            "seabattle_cli",
            "serve",
            SERVICES[name],
            "--host",
            host,
            "--port",
            str(port),
        ]
        # Only the web address is public, so the others' metrics stay open.
        private = {} if name == "query" else {"SEABATTLE_METRICS": "on"}
        own = _for_worker(stack, env, listen) if name == "worker" else _withheld(name, env)
        stack.start_service(name, argv, env | private | own)
        health[name] = f"http://{nearest_host(host)}:{port}/readyz"
    deadline = time.monotonic() + _READY_SECONDS
    with httpx.Client(trust_env=False) as client:
        for name, url in health.items():
            while not _is_ready(client, url):
                if time.monotonic() > deadline or not stack.service_running(name):
                    raise CommandError(f"the {name} did not start; see {stack.service_log(name)}")
                time.sleep(0.1)


def _withheld(name: str, env: dict[str, str]) -> dict[str, str]:
    """The process that faces strangers gets neither the signing key nor the broker's administrator."""
    limited = {"SEABATTLE_BROKER_URL": gateway_url(env["SEABATTLE_BROKER_URL"]), "SEABATTLE_SIGNING_KEY": ""}
    return limited if name == "query" else {}


def _for_worker(stack: Stack, env: dict[str, str], listen: str) -> dict[str, str]:
    """It runs strangers' code, so it gets only the gateway's address and a token of its own."""
    url = f"http://{nearest_host(listen)}:{stack.port('query')}"
    if files.read(kept := stack.folder / "worker-url") != url:
        stack.stop_service("worker")
        files.write(kept, url)
    return dict.fromkeys([*env, "SEABATTLE_ARENA_URL"], "") | {
        "SEABATTLE_API_URL": url,
        "SEABATTLE_WORKER_TOKEN": worker_token(env["SEABATTLE_ORGANISER_TOKEN"]),
    }


def _is_ready(client: httpx.Client, url: str) -> bool:
    try:
        answer = client.get(url)
    except httpx.HTTPError:
        return False
    if HAND_INS_WAIT in answer.text:  # All else works without a sandbox.
        warn(answer.json()["status"])
        return True
    return answer.is_success


@dataclass
class StackStatus:
    up: bool
    running: dict[str, bool]
    api_url: str | None
    broker: str | None
    this_shell: str  # The arena that its commands use.
    folder: str


def _show(status: StackStatus) -> None:
    print_table(
        ["part", "state"], ([part, "running" if runs else "stopped"] for part, runs in status.running.items())
    )
    print()
    if not status.up:
        state = "only partly up" if any(status.running.values()) else "down"
        print(
            f"The stack in {status.folder} is {state}. `seabattle stack up` starts whatever is not running."
        )
    if status.api_url:
        print(f"The page and the API are at {status.api_url}")
    if status.broker:
        print(f"Bots connect to amqp://{status.broker}/%2F")
        if status.this_shell == "stack":
            print("This shell's commands use the stack.")
        else:
            arena = "the embedded arena" if status.this_shell == "embedded" else status.this_shell
            print(f"This shell's commands use {arena}. To use the stack: {USE_IT}")
