"""A private RabbitMQ node, with a port mapper (epmd) of its own."""

import base64
import http.client
import os
import re
import shutil
import socket
import subprocess
from collections.abc import Mapping
from contextlib import closing
from importlib import resources
from pathlib import Path

from . import files, network
from .daemon import Daemon
from .errors import StackError
from .network import LOOPBACK, Ports
from .server import USER, Server

# What distributions put on PATH is a wrapper that changes user; the programs themselves are here.
_USUAL_PLACES = ("/usr/lib/rabbitmq/bin", "/usr/lib64/rabbitmq/bin")
_CTL_SECONDS = 120


def broker_config(password: str, settings: Mapping[str, object]) -> str:
    """The text of RabbitMQ's configuration file."""
    shared = resources.files("seabattle_stack").joinpath("rabbitmq.conf").read_text(encoding="utf-8")
    own = {"default_user": USER, "default_pass": password, **settings}
    return shared + "\n" + "".join(f"{name} = {value}\n" for name, value in own.items())


class RabbitMQ(Server):
    title = "RabbitMQ"
    oldest_version = "3.10"
    conda_package = "rabbitmq-server"
    conda_series = "4.2"
    conda_programs = "lib/rabbitmq/sbin"

    def __init__(self, folder: Path, ports: Ports) -> None:
        super().__init__(folder, ports)
        self.epmd = Daemon(folder, "epmd")
        self._listeners_file = folder / "listeners"

    @property
    def url(self) -> str:
        return f"amqp://{USER}:{self._password}@{LOOPBACK}:{self._ports['amqp']}/%2F"

    @property
    def management_url(self) -> str:
        return f"http://{LOOPBACK}:{self._ports['management']}"

    def listen_on(self, address: str) -> None:
        """Serve AMQP there from the next start, and stop a node that serves it elsewhere."""
        wanted = network.listeners(address)
        if wanted != self._listeners():
            self.stop()
            files.write(self._listeners_file, " ".join(wanted))

    def stop(self) -> None:
        super().stop()
        self.epmd.stop()

    def ctl(self, *args: str) -> str:
        """Run rabbitmqctl against this node, and return what it prints."""
        if not self.running():
            raise StackError("RabbitMQ is not running; start it with `seabattle stack up`")
        command = f"rabbitmqctl {' '.join(args[:1])}"
        try:
            result = subprocess.run(
                [self._programs / "rabbitmqctl", *args],
                env=self._environment(),
                cwd=self.folder,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                encoding="utf-8",
                timeout=_CTL_SECONDS,
            )
        except subprocess.TimeoutExpired:
            raise StackError(f"{command} got no answer in {_CTL_SECONDS} seconds") from None
        if result.returncode:
            raise StackError(f"{command} failed:\n{(result.stderr or result.stdout).strip()}")
        return result.stdout

    def _find_on_machine(self) -> Path | None:
        folders = [Path(place) for place in _USUAL_PLACES]
        if on_path := shutil.which("rabbitmq-server"):
            folders.append(Path(on_path).resolve().parent)
        for folder in folders:
            # Asking the programs for their version would boot Erlang; the core plugin's name tells it.
            home = (folder / "rabbitmq-server").resolve().parent.parent
            for plugin in home.glob("plugins/rabbit_common-*"):
                version = re.search(r"\d+\.\d+", plugin.name)
                if version and self._new_enough(version[0]) and shutil.which("epmd", path=_path(folder)):
                    return folder
        return None

    def _initialise(self) -> None:
        files.write(self.folder / "enabled_plugins", "[rabbitmq_management].\n")
        files.secret(self.folder / ".erlang.cookie")

    def _spawn(self) -> None:
        addresses = self._listeners()
        amqp = self._ports.claim("amqp", addresses)
        settings: dict[str, object] = {
            **{f"listeners.tcp.{n}": f"{address}:{amqp}" for n, address in enumerate(addresses, 1)},
            "management.tcp.ip": LOOPBACK,
            "management.tcp.port": self._ports.claim("management"),
        }
        files.write(self.folder / "rabbitmq.conf", broker_config(self._password, settings))
        self._ports.claim("epmd")
        self._ports.claim("distribution")
        env = self._environment()
        self.epmd.start(["epmd"], env, cwd=self.folder)
        # When input is allowed the script becomes the Erlang process, instead of its parent.
        self.daemon.start(
            [self._programs / "rabbitmq-server", "-noinput"],
            env | {"RABBITMQ_ALLOW_INPUT": "true"},
            cwd=self.folder,
        )

    def _ready(self) -> bool:
        login = base64.b64encode(f"{USER}:{self._password}".encode()).decode()
        try:
            with closing(http.client.HTTPConnection(LOOPBACK, self._ports["management"], timeout=2)) as api:
                api.request("GET", "/api/whoami", headers={"Authorization": f"Basic {login}"})
                if api.getresponse().status != http.HTTPStatus.OK:
                    return False
            # The AMQP port is the last thing that a booting node opens.
            socket.create_connection((LOOPBACK, self._ports["amqp"]), timeout=2).close()
        except (OSError, http.client.HTTPException):
            return False
        return True

    def _listeners(self) -> list[str]:
        return (files.read(self._listeners_file) or LOOPBACK).split()

    def _environment(self) -> dict[str, str]:
        """Built from nothing, and naming every file that would otherwise be sought in /etc/rabbitmq."""
        return {
            "PATH": _path(self._programs),
            "HOME": str(self.folder),
            "LANG": "C.UTF-8",
            "ERL_EPMD_ADDRESS": LOOPBACK,
            "ERL_EPMD_PORT": str(self._ports["epmd"]),
            "ERL_FLAGS": "+fnu -start_epmd false -kernel inet_dist_use_interface {127,0,0,1}",
            "ERL_CRASH_DUMP_SECONDS": "0",
            "RABBITMQ_NODENAME": "seabattle@localhost",
            "RABBITMQ_DIST_PORT": str(self._ports["distribution"]),
            "RABBITMQ_CONFIG_FILE": str(self.folder / "rabbitmq.conf"),
            "RABBITMQ_CONFIG_FILES": str(self.folder / "conf.d"),
            "RABBITMQ_ADVANCED_CONFIG_FILE": str(self.folder / "advanced.config"),
            "RABBITMQ_CONF_ENV_FILE": str(self.folder / "rabbitmq-env.conf"),
            "RABBITMQ_ENABLED_PLUGINS_FILE": str(self.folder / "enabled_plugins"),
            "RABBITMQ_MNESIA_BASE": str(self._data),
            "RABBITMQ_LOG_BASE": str(self.folder),
            "RABBITMQ_PID_FILE": str(self._data / "node.pid"),
            # The cores are shared with Postgres and the bots: neither hold on to one nor spin on it.
            "RABBITMQ_SCHEDULER_BIND_TYPE": "u",
            "RABBITMQ_SCHEDULER_BUSY_WAIT_THRESHOLD": "none",
        }


def _path(programs: Path) -> str:
    """A PATH that leads first to the Erlang installed with these programs, in PREFIX/lib/rabbitmq/sbin."""
    beside = [str(prefix / "bin") for prefix in programs.parents[2:3]]
    return os.pathsep.join([*beside, os.environ.get("PATH", ""), os.defpath])
