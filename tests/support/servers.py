"""Real Postgres and RabbitMQ servers that belong to one test run, or to one of its workers."""

import asyncio
import gc
import os
import secrets
import sys
import warnings
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import asyncpg
import docker
import httpx

from seabattle_stack import Stack
from seabattle_stack.daemon import wait_until
from seabattle_stack.rabbitmq import broker_config
from seabattle_stack.server import Programs

POSTGRES_IMAGE = "postgres:18"
RABBITMQ_IMAGE = "rabbitmq:4.2-management"


@dataclass(frozen=True)
class Servers:
    env: dict[str, str]
    """The settings of the first database and the default virtual host."""

    def fresh(self) -> dict[str, str]:
        """The settings of a new empty database and virtual host. Broker users are shared by all of them."""
        return self.env | {
            "SEABATTLE_DATABASE_URL": self.fresh_database(),
            "SEABATTLE_BROKER_URL": self.fresh_broker(),
        }

    def fresh_database(self) -> str:
        name = f"test_{secrets.token_hex(6)}"
        sql(self.env, f"CREATE DATABASE {name}")
        return self._url("SEABATTLE_DATABASE_URL", name)

    def fresh_broker(self) -> str:
        name = f"test_{secrets.token_hex(6)}"
        with management(self.env) as api:
            api.put(f"/vhosts/{name}").raise_for_status()
            everything = {"configure": ".*", "write": ".*", "read": ".*"}
            api.put(f"/permissions/{name}/seabattle", json=everything).raise_for_status()
        return self._url("SEABATTLE_BROKER_URL", name)

    def _url(self, setting: str, name: str) -> str:
        return urlsplit(self.env[setting])._replace(path=f"/{name}").geturl()


@contextmanager
def private_servers(folder: Path) -> Iterator[Servers]:
    """Containers where a Docker engine answers, unless SEABATTLE_TEST_PROGRAMS asks for the launcher."""
    if chosen_programs() == "auto" and (engine := _docker_engine()):
        with _containers(engine) as env:
            yield Servers(env)
        return
    with private_stack(folder) as stack:
        yield Servers(stack.env())


@contextmanager
def private_stack(folder: Path) -> Iterator[Stack]:
    """Servers from the launcher, for tests that kill, freeze or restart them."""
    stack = Stack(folder)
    try:
        stack.up(programs=chosen_programs())
        yield stack
    finally:
        stack.rabbitmq.kill()  # A clean stop takes seconds, to save data that nobody will read.
        stack.down()


def chosen_programs() -> Programs:
    match os.environ.get("SEABATTLE_TEST_PROGRAMS") or "auto":
        case "auto" | "machine" | "conda" as programs:
            return programs
        case other:
            raise ValueError(f"SEABATTLE_TEST_PROGRAMS must be machine or conda, not {other!r}")


def sql(env: dict[str, str], statement: str) -> Any:
    """Run one statement, and return the first value of its result."""

    async def run() -> Any:
        connection = await asyncpg.connect(env["SEABATTLE_DATABASE_URL"], ssl=False)
        try:
            return await connection.fetchval(statement)
        finally:
            await connection.close()

    # In a thread, so that async tests can call it too.
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, run()).result()


def management(env: dict[str, str]) -> httpx.Client:
    """A client of RabbitMQ's management API, logged in as the administrator."""
    broker = urlsplit(env["SEABATTLE_BROKER_URL"])
    return httpx.Client(
        base_url=env["SEABATTLE_MANAGEMENT_URL"] + "/api",
        auth=(broker.username or "", broker.password or ""),
        timeout=30,
        trust_env=False,
    )


def _docker_engine() -> dict[str, Any] | None:
    """What it says of itself, if one answers and runs Linux containers."""
    with warnings.catch_warnings(action="ignore", category=ResourceWarning):
        with suppress(docker.errors.DockerException, OSError), closing(docker.from_env(timeout=5)) as client:
            return engine if (engine := client.info()).get("OSType") == "linux" else None
        gc.collect()  # The client leaves its socket open when no engine answers.
    return None


@contextmanager
def _containers(engine: dict[str, Any]) -> Iterator[dict[str, str]]:
    from testcontainers.core.container import DockerContainer

    # The reaper, a container that removes ours if the tests are killed, mounts the engine's socket. An engine
    # in a virtual machine has it at the usual path, and cannot mount the one by which we reach it.
    if sys.platform != "linux" or "Docker Desktop" in engine.get("OperatingSystem", ""):
        os.environ.setdefault("TESTCONTAINERS_DOCKER_SOCKET_OVERRIDE", "/var/run/docker.sock")
    password = secrets.token_hex(16)
    postgres = (
        DockerContainer(POSTGRES_IMAGE)
        .with_envs(POSTGRES_USER="seabattle", POSTGRES_PASSWORD=password)
        .with_command("postgres --max_connections=200")
        .with_exposed_ports(5432)
    )
    rabbitmq = (
        DockerContainer(RABBITMQ_IMAGE)
        .with_copy_into_container(broker_config(password, {}).encode(), "/etc/rabbitmq/rabbitmq.conf")
        .with_exposed_ports(5672, 15672)
    )

    def address(container: DockerContainer, port: int) -> str:
        return f"{container.get_container_host_ip()}:{container.get_exposed_port(port)}"

    with rabbitmq, postgres:
        login = f"seabattle:{password}"
        env = {
            "SEABATTLE_DATABASE_URL": f"postgresql://{login}@{address(postgres, 5432)}/seabattle",
            "SEABATTLE_BROKER_URL": f"amqp://{login}@{address(rabbitmq, 5672)}/%2F",
            "SEABATTLE_MANAGEMENT_URL": f"http://{address(rabbitmq, 15672)}",
        }
        if not wait_until(lambda: _both_answer(env), 120):
            raise TimeoutError(f"the containers did not start: {postgres.get_logs()} {rabbitmq.get_logs()}")
        yield env


def _both_answer(env: dict[str, str]) -> bool:
    try:
        with management(env) as api:
            return api.get("/health/checks/port-listener/5672").is_success and sql(env, "SELECT true")
    except (OSError, httpx.TransportError, asyncpg.PostgresError, asyncpg.InterfaceError):
        return False
