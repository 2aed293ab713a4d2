"""A private stack with its three services, driven by the command line as a user would."""

import asyncio
import json
import os
import resource
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import asyncpg
import httpx
import psutil

from benchmarks import probes
from seabattle_stack import Stack
from seabattle_stack.daemon import Daemon, wait_until

COMMAND = str(Path(sys.executable).with_name("seabattle"))
SERVICES = ("referee", "director", "query")
Report = dict[str, Any]
_PLAYED_OUT = {"fleet_destroyed", "accuracy"}


def rate(report: Report) -> float:
    return float(report["moves"] / report["seconds"])


def stop(process: "subprocess.Popen[bytes]") -> None:
    process.terminate()
    process.communicate()


def timed(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def repeated(step: Callable[[], int], seconds: float = 3) -> float:
    """The moves a second of a step that says how many it made."""
    moves, began = 0, time.perf_counter()
    while (spent := time.perf_counter() - began) < seconds:
        moves += step()
    return moves / spent


def _cpu_seconds(process: psutil.Process) -> float:
    with suppress(psutil.NoSuchProcess):  # It then counts in its parent's.
        return sum(process.cpu_times()[:4])
    return 0


class Rig:
    def __init__(self, folder: Path, source: Path | None = None) -> None:
        """`source` is a tree whose code is run instead of the installed one."""
        self.folder = folder
        self.stack = Stack(folder / "stack")
        self.embedded = {
            key: value
            for key, value in os.environ.items()
            # Users' source is compiled once, and not at every start.
            if (not key.startswith("SEABATTLE_") or "CACHE" in key) and key != "PYTHONDONTWRITEBYTECODE"
        } | {"SEABATTLE_HOME": str(folder)}
        if source:
            packages = (*source.glob("libs/*"), *source.glob("services/*"), source / "infra")
            self.embedded["PYTHONPATH"] = os.pathsep.join(map(str, packages))
        self.env = dict(self.embedded)
        self.embedded["SEABATTLE_HOME"] = str(folder / "embedded")  # Or each command would mention the stack.
        self.http = httpx.Client(trust_env=False, timeout=60)

    def up(self) -> None:
        self.run("stack", "up", "--programs", os.environ.get("SEABATTLE_TEST_PROGRAMS") or "auto")
        for line in self.run("stack", "env").decode().splitlines():
            name, _, value = shlex.split(line)[1].partition("=")
            self.env[name] = value
        self._ports = {name: self.stack.port(name) for name in SERVICES}

    def start(self, *args: object, embedded: bool = False, quiet: bool = False) -> "subprocess.Popen[bytes]":
        env = self.embedded if embedded else self.env
        return subprocess.Popen(
            [COMMAND, *map(str, args)],
            env=env,
            cwd=self.folder,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL if quiet else None,
        )

    def finish(self, process: "subprocess.Popen[bytes]") -> bytes:
        output, _ = process.communicate()
        if process.returncode:
            raise SystemExit(f"{process.args!r} failed")
        return output

    def run(self, *args: object, embedded: bool = False) -> bytes:
        return self.finish(self.start(*args, embedded=embedded))

    def match(self, *args: object, embedded: bool = False) -> Report:
        report: Report = json.loads(self.run("match", *args, "--json", embedded=embedded))
        if any(row["losses_by_reason"].keys() - _PLAYED_OUT for row in report["standings"]):
            raise SystemExit(f"some games of {report['id']} were not played out")
        return report

    def full_path(self, *, embedded: bool = False) -> Report:
        return self.match("random", "hunter", "--games", 1000, "--capacity", 256, embedded=embedded)

    def write(self, name: str, text: str) -> str:
        (self.folder / name).write_text(text)
        return name

    def url(self, service: str = "query") -> str:
        return f"http://127.0.0.1:{self._ports[service]}"

    def metric(self, service: str, name: str) -> float:
        return probes.metric(self.http.get(f"{self.url(service)}/metrics").text, name)

    def sql(self, query: str) -> int:
        async def ask() -> int:
            connection = await asyncpg.connect(self.env["SEABATTLE_DATABASE_URL"])
            try:
                return int(await connection.fetchval(query) or 0)
            finally:
                await connection.close()

        return asyncio.run(ask())

    def await_projections(self) -> None:
        if not wait_until(lambda: not probes.projection_lag(self.env["SEABATTLE_DATABASE_URL"]), 300):
            raise SystemExit("the projections do not catch up")

    def process(self, service: str) -> psutil.Process:
        process = Daemon(self.stack.folder / "services", service).process()
        assert process, f"the {service} has stopped"
        return process

    def megabytes(self, service: str) -> float:
        return self.process(service).memory_info().rss / 1e6

    def cpu_seconds(self) -> dict[str, float]:
        """So far, for each part. A command counts once it has ended."""
        families = {name: [self.process(name)] for name in SERVICES}
        families |= {
            "Postgres": self.stack.postgres.daemon.family(),
            "RabbitMQ": self.stack.rabbitmq.daemon.family(),
        }
        used = {name: sum(map(_cpu_seconds, family)) for name, family in families.items()}
        return {"bots": sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])} | used


@contextmanager
def private_rig(source: Path | None = None) -> Iterator[Rig]:
    with tempfile.TemporaryDirectory(prefix="seabattle-bench-") as folder:
        rig = Rig(Path(folder), source)
        try:
            rig.up()
            yield rig
        finally:
            rig.stack.down()
