"""A private Postgres on loopback."""

import os
import pwd
import re
import shutil
import signal
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import psutil

from . import daemon, files
from .errors import StackError
from .network import LOOPBACK
from .server import USER, Server

_ENVIRONMENT = {"PATH": os.defpath, "LC_ALL": "C"}
# Distributions keep the server's programs off PATH.
_USUAL_PLACES = ("usr/lib/postgresql/*/bin", "usr/pgsql-*/bin", "opt/homebrew/opt/postgresql@*/bin")
_SETTINGS = {
    "unix_socket_directories": "",  # A socket's path may be only about 100 bytes long.
    "max_connections": "200",
    "fsync": "on",
    "timezone": "UTC",
}


class Postgres(Server):
    title = "Postgres"
    oldest_version = "15"
    conda_package = "postgresql"
    conda_series = "18"
    conda_programs = "bin"
    listen_addresses = LOOPBACK

    @property
    def url(self) -> str:
        return f"postgresql://{USER}:{self._password}@{LOOPBACK}:{self._ports['postgres']}/seabattle"

    def stop(self) -> None:
        self.daemon.stop(signal.SIGINT)  # SIGTERM would wait for every client to leave.
        if self._lock_file():
            # It crashed. Its workers each lead a session of their own, so only their folder gives them away.
            daemon.kill([process for process in psutil.process_iter() if self._works_on_our_data(process)])

    def _find_on_machine(self) -> Path | None:
        folders = [folder for place in _USUAL_PLACES for folder in sorted(Path("/").glob(place))[::-1]]
        if on_path := shutil.which("postgres"):
            folders.insert(0, Path(on_path).resolve().parent)
        for folder in folders:
            with suppress(OSError):
                # As the user who would run it, and who may be unable to.
                output = self._run([folder / "postgres", "--version"], **_other_user()).stdout
                version = re.search(r"\d+", output)
                if version and self._new_enough(version[0]) and (folder / "initdb").exists():
                    return folder
        return None

    def _initialise(self) -> None:
        with tempfile.TemporaryFile(dir=self.folder) as password:
            password.write(self._password.encode())
            password.seek(0)
            if user := _other_user():
                for owned in (self._data, password.fileno()):
                    os.chown(owned, user["user"], user["group"])
            self._prepare(
                "initdb",
                *("--username", USER, "--pwfile", f"/dev/fd/{password.fileno()}", "--auth=scram-sha-256"),
                *("--encoding=UTF8", "--locale=C"),
                inherit=(password.fileno(),),
            )
        self._prepare("postgres", "--single", "-c", "exit_on_error=on", sql="CREATE DATABASE seabattle\n")

    def _spawn(self) -> None:
        self._drop_misleading_lock()
        settings = _SETTINGS | {
            "listen_addresses": self.listen_addresses,
            "port": str(self._ports.claim("postgres")),
        }
        argv = [str(self._programs / "postgres"), *(f"--{name}={value}" for name, value in settings.items())]
        with self._access() as (data, options):
            self.daemon.start(argv, _ENVIRONMENT | {"PGDATA": data}, cwd="/", **options)

    def _ready(self) -> bool:
        # As pg_ctl does: the lock file's first line is the pid, and its eighth the state.
        lines, process = self._lock_file(), self.daemon.process()
        return process is not None and lines[:1] == [str(process.pid)] and lines[7:8] == ["ready"]

    @contextmanager
    def _access(self, inherit: tuple[int, ...] = ()) -> Iterator[tuple[str, dict[str, Any]]]:
        """The data's path for Postgres, and the options that start a process able to use it.

        Postgres refuses to run as root, and no other user can walk a path through root's home. So root
        opens the data folder and hands it down, which leaves every folder above it closed.
        """
        if os.geteuid() != 0:
            yield str(self._data), {"pass_fds": inherit}
            return
        owner = self._data.stat()
        user = {"user": owner.st_uid, "group": owner.st_gid, "extra_groups": []}
        opened = os.open(self._data, os.O_RDONLY | os.O_DIRECTORY)
        try:
            path = f"/proc/self/fd/{opened}" if psutil.LINUX else str(self._data)
            yield path, {"pass_fds": (opened, *inherit), **user}
        finally:
            os.close(opened)

    def _prepare(self, program: str, *args: str, sql: str = "", inherit: tuple[int, ...] = ()) -> None:
        path = self._programs / program
        try:
            with self._access(inherit) as (data, options):
                database = ["postgres"] if sql else []
                result = self._run([path, *args, "-D", data, *database], input=sql, **options)
        except OSError as error:
            raise StackError(f"cannot run {path} as Postgres's user: {error.strerror}") from error
        if result.returncode:
            raise StackError(f"Postgres could not create {self._data}:\n{result.stderr.strip()}")

    @staticmethod
    def _run(argv: list[str | Path], **options: Any) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            argv, env=_ENVIRONMENT, cwd="/", capture_output=True, text=True, errors="replace", **options
        )

    def _lock_file(self) -> list[str]:
        return [line.strip() for line in (files.read(self._data / "postmaster.pid") or "").splitlines()]

    def _drop_misleading_lock(self) -> None:
        """Postgres clears the lock of a dead process, but not if a zombie or a stranger has that pid."""
        try:
            holder = psutil.Process(int(self._lock_file()[0]))
            if daemon.alive(holder) and holder.name() == "postgres" and Path(holder.cwd()) == self._data:
                return
        except (psutil.NoSuchProcess, psutil.AccessDenied):
            return
        except (IndexError, ValueError):
            pass  # A power cut can leave the file empty.
        (self._data / "postmaster.pid").unlink(missing_ok=True)

    def _works_on_our_data(self, process: psutil.Process) -> bool:
        try:
            return process.name() == "postgres" and Path(process.cwd()) == self._data
        except psutil.Error:
            return False


def _other_user() -> dict[str, Any]:
    """Process options that give up root, if we have it."""
    if os.geteuid() != 0:
        return {}
    for name in ("postgres", "nobody"):
        with suppress(KeyError):
            account = pwd.getpwnam(name)
            return {"user": account.pw_uid, "group": account.pw_gid, "extra_groups": []}
    raise StackError("Postgres cannot run as root; add a user named postgres, or run this as another user")
