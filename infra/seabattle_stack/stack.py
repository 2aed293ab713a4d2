"""Everything that `seabattle stack` starts and stops, kept in one folder."""

import os
import shutil
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from . import files
from .daemon import Daemon
from .errors import StackError
from .network import LOOPBACK, Ports
from .postgres import Postgres
from .rabbitmq import RabbitMQ
from .server import Programs

LOG_BYTES = 20_000_000


class Stack:
    """All its state is on disk, so any process can pick up a stack that another started."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder.resolve()
        self._ports = Ports(self.folder / "ports.json")
        self.postgres = Postgres(self.folder / "postgres", self._ports)
        self.rabbitmq = RabbitMQ(self.folder / "rabbitmq", self._ports)
        # The slower to boot comes first.
        self._servers = (self.rabbitmq, self.postgres)

    def up(self, listen: str = LOOPBACK, programs: Programs = "auto") -> dict[str, str]:
        """Start whichever server is not running, and return `env()`. `listen` opens only the AMQP port."""
        with self._exclusive():
            self.trim_logs()
            for server in self._servers:
                server.check_programs(programs)
            before = self._ports.all()
            self.rabbitmq.listen_on(listen)
            starting = [server for server in self._servers if not server.running()]
            try:
                for server in self._servers:
                    server.launch(programs)
                for server in reversed(self._servers):
                    server.wait_ready()
            except BaseException:
                for server in starting:
                    server.stop()
                raise
            if any(self._ports[name] != port for name, port in before.items()):
                self._stop_services()  # They hold URLs that now lead to a stranger.
            return self._env()

    def env(self) -> dict[str, str]:
        """The settings that lead to the servers."""
        if self.folder.is_dir():
            with self._exclusive():
                if all(server.running() for server in self._servers):
                    return self._env()
        raise StackError(f"the stack in {self.folder} is not up; run `seabattle stack up`")

    def servers_running(self) -> dict[str, bool]:
        """By title. It changes nothing, and waits for nobody."""
        return {server.title: server.running() for server in reversed(self._servers)}

    def down(self) -> None:
        """Stop the services, then the servers. The data stays."""
        if self.folder.is_dir():
            with self._exclusive():
                self._stop_services()
                for server in self._servers:
                    server.stop()

    def start_service(self, name: str, argv: Sequence[str], env: Mapping[str, str]) -> None:
        """Run a program until `down`, with `env` added to our environment, unless it is running already."""
        with self._exclusive():
            if not self.service_running(name):
                self._service(name).start(argv, {**os.environ, **env})

    def stop_service(self, name: str) -> None:
        with self._exclusive():
            self._service(name).stop()

    def service_running(self, name: str) -> bool:
        return self._service(name).running()

    def services_started(self) -> list[str]:
        """Since the last `down`, whether or not they still run."""
        return [service.name for service in self._services()]

    def service_log(self, name: str) -> Path:
        return self._service(name).log

    def trim_logs(self) -> None:
        """Move the end of each log that has grown too long to NAME.log.1, and begin the log again.

        Its writer cannot be told to open another file. But it appends, so it goes on at the new end.
        """
        for log in self.folder.glob("*/*.log"):
            with suppress(OSError), log.open("r+b") as file:
                if (size := file.seek(0, os.SEEK_END)) > LOG_BYTES:
                    file.seek(size - LOG_BYTES)
                    file.readline()
                    with suppress(OSError), files.create(Path(f"{log}.1")).open("wb") as older:
                        shutil.copyfileobj(file, older)  # On a full disk, room matters more.
                    file.truncate(0)

    def port(self, name: str) -> int:
        """A port for a service: the same one each time, unless a stranger has taken it."""
        key = f"services/{name}"
        with self._exclusive():
            port = self._ports.all().get(key)
            if port is not None and port in self._service_ports():
                return port
            return self._ports.claim(key)

    def _env(self) -> dict[str, str]:
        return {
            "SEABATTLE_DATABASE_URL": self.postgres.url,
            "SEABATTLE_BROKER_URL": self.rabbitmq.url,
            "SEABATTLE_MANAGEMENT_URL": self.rabbitmq.management_url,
        }

    def _service(self, name: str) -> Daemon:
        return Daemon(self.folder / "services", name)

    def _services(self) -> list[Daemon]:
        return [self._service(path.stem) for path in (self.folder / "services").glob("*.pid")]

    def _service_ports(self) -> set[int]:
        ports: set[int] = set()
        for service in self._services():
            for process in service.family():
                with suppress(psutil.Error):
                    ports.update(socket.laddr.port for socket in process.net_connections() if socket.laddr)
        return ports

    def _stop_services(self) -> None:
        with ThreadPoolExecutor() as threads:
            list(threads.map(Daemon.stop, self._services()))

    @contextmanager
    def _exclusive(self) -> Iterator[None]:
        try:
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            with files.locked(self.folder / "lock"):
                yield
        except OSError as error:
            raise StackError(f"cannot use the stack in {self.folder}: {error}") from error
