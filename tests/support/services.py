"""The services as processes of their own."""

import json
import secrets
from contextlib import contextmanager
from functools import cached_property

import httpx

from benchmarks import probes
from seabattle_stack.network import Ports
from seabattle_worker.machine_watch import HAND_INS_WAIT
from tests.support.cli import Cli
from tests.support.marks import new_mark
from tests.support.waiting import until

SERVICES = ("referee", "director", "query")


class RunningArena:
    def __init__(self, cli, is_whole):
        self._is_whole = is_whole
        self.cli = cli
        self.processes = {}
        self.ports = {}
        self._http = httpx.Client(trust_env=False, timeout=30)

    @property
    def url(self):
        return self.url_of("query")

    def url_of(self, name):
        if name == "query" and "all" in self.ports:
            name = "all"
        return f"http://127.0.0.1:{self.ports[name]}"

    def start(self, name, **env):
        """`referee2` is a second referee."""
        if name not in self.ports:
            self.ports[name] = Ports(self.cli.folder / "ports.json").claim(name)
        kind = name.rstrip("0123456789")
        if kind == "worker":
            env = self._for_worker(name) | env
        kind = "web" if kind == "query" and self._is_whole else kind
        self.processes[name] = self.cli.spawn(
            "serve", kind, "--port", self.ports[name], log=f"{name}.log", **env
        )

    def _for_worker(self, name):
        """As on another machine. Where there are several gateways, `worker2` uses `gateway2`."""
        gateway = name.replace("worker", "gateway")
        url = self.url_as("worker", self._worker_token, gateway if gateway in self.processes else "query")
        unset = dict.fromkeys((key for key in self.cli.env if key.startswith("SEABATTLE_")), "")
        return unset | {"SEABATTLE_HOME": str(self.cli.folder / f"{name}-home"), "SEABATTLE_ARENA_URL": url}

    @cached_property
    def _worker_token(self):
        return self.cli.out("organiser", "token", "--worker").strip()

    def log(self, name):
        return (self.cli.folder / f"{name}.log").read_text()

    def is_ready(self, name):
        assert self.processes[name].poll() is None, self.log(name)
        try:
            answer = self.get("/readyz", name)
        except httpx.TransportError:
            return False
        return answer.is_success or HAND_INS_WAIT in answer.text  # Most tests need no sandbox.

    def await_ready(self):
        until(lambda: all(self.is_ready(name) for name in self.processes))

    def get(self, path, service="query", **how):
        return self._http.get(self.url_of(service) + path, **how)

    def json(self, path, **params):
        return self.get(path, params=params or None).raise_for_status().json()

    def metric(self, service, name):
        return probes.metric(self.get("/metrics", service).text, name)

    def events(self, path, **how):
        """The ids and data of a stream of server-sent events."""
        with self._http.stream("GET", self.url + path, **how) as response:
            seq = None
            for line in response.raise_for_status().iter_lines():
                if line.startswith("id: "):
                    seq = int(line[4:])
                elif line.startswith("data: "):
                    yield seq, json.loads(line[6:])

    def register(self, prefix="bot"):
        """Broker users are shared by all tests, so each name is new."""
        name = f"{prefix}{new_mark()}"
        return name, self.cli.json("bot", "add", name)["url"]

    def url_as(self, name, password, service="query"):
        return self.url_of(service).replace("//", f"//{name}:{password}@")

    @cached_property
    def organiser_url(self):
        return self.url_as("organiser", self.cli.out("organiser", "token").strip())

    def add_account(self, prefix="bot"):
        """Through the gateway, which is quicker than a command. Gives its name and its password."""
        name = f"{prefix}{new_mark()}"
        made = self._http.post(f"{self.organiser_url}/api/contest/students?only_new=1", json=[{"name": name}])
        return name, made.raise_for_status().json()["passwords"][0]["password"]

    def restart(self, name):
        self.processes[name].kill()
        self.processes[name].wait()
        self.start(name)
        until(lambda: self.is_ready(name))

    def close(self):
        self._http.close()


@contextmanager
def running_arena(settings, folder, services=SERVICES, *, start=True):
    """With a worker, `query` is served with a gateway, as on the stack."""
    with Cli(folder, {"SEABATTLE_SIGNING_KEY": secrets.token_hex(32)} | settings) as cli:
        arena = RunningArena(cli, "worker" in services)
        try:
            if "SEABATTLE_DATABASE_URL" in settings:
                cli.run("db", "upgrade")
            for name in services if start else ():
                arena.start(name)
            arena.await_ready()
            yield arena
        finally:
            arena.close()
