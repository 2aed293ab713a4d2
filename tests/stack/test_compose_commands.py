"""The commands and health checks of docker-compose.yml, run natively against real servers."""

import os
import subprocess
import sysconfig
from functools import partial

import httpx
import pytest

from seabattle_stack import Stack
from seabattle_stack.daemon import wait_until
from tests.support.platforms import needs_sandbox
from tests.support.programs import compose_services
from tests.support.servers import sql

pytestmark = [pytest.mark.slow, needs_sandbox]

SERVICES = ("referee", "director", "query", "worker")
PUBLISHED = {"SEABATTLE_PUBLIC_HOST": "arena.example", "SEABATTLE_API_PORT": "81"}


class Container:
    """A service of the file, with our folder for its volume and a free loopback port for its own."""

    def __init__(self, service, folder, port, management_url, gateway_port):
        self._service = service
        self._native = {
            "8000": str(port),
            f"query:{port}": f"127.0.0.1:{gateway_port}",
            "0.0.0.0": "127.0.0.1",
            "/worker": str(folder / "token"),
            "/secrets": str(folder / "secrets"),
        }
        self.command = self._translate(service["command"])
        self.env = {
            **dict(
                zip(service["environment"], self._translate(service["environment"].values()), strict=True)
            ),
            "SEABATTLE_MANAGEMENT_URL": management_url,
            "PATH": os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]]),
            "HOME": str(folder),
        }

    def run(self, *command):
        return subprocess.check_output(command or self.command, env=self.env, text=True, timeout=120)

    def healthy(self):
        form, *check = self._service["healthcheck"]["test"]
        assert form == "CMD"
        return subprocess.run(self._translate(check), env=self.env, capture_output=True).returncode == 0

    def _translate(self, words):
        for inside, outside in self._native.items():
            words = [word.replace(inside, outside) for word in words]
        return words


def test_the_services_start_from_their_secrets_and_become_healthy(servers, tmp_path, monkeypatch):
    for name in [name for name in os.environ if name.startswith("SEABATTLE_") and "CACHE" not in name]:
        monkeypatch.delenv(name)  # A developer's own stack would win over the files.
    settings, background = servers.fresh(), Stack(tmp_path / "background")
    containers = {
        name: Container(
            service,
            tmp_path,
            background.port(name),
            settings["SEABATTLE_MANAGEMENT_URL"],
            background.port("query"),
        )
        for name, service in compose_services(**PUBLISHED).items()
        if name not in ("postgres", "rabbitmq")
    }

    for volume in ("secrets", "token"):
        (tmp_path / volume).mkdir()
    containers["secrets"].run()
    for name in ("SEABATTLE_DATABASE_URL", "SEABATTLE_BROKER_URL"):
        (tmp_path / "secrets" / name.lower()).write_text(settings[name])
    containers["migrate"].run()
    containers["migrate"].run()  # Every `docker compose up` runs it again.
    assert sql(settings, "SELECT count(*) FROM pg_stat_user_tables"), "it migrated another database"

    assert not containers["query"].healthy()
    try:
        for name in SERVICES:
            background.start_service(name, containers[name].command, containers[name].env)
        for name in SERVICES:
            wait_until(
                lambda name=name: containers[name].healthy() or not background.service_running(name), 60
            )
            assert containers[name].healthy(), background.service_log(name).read_text()
        assert httpx.get(f"http://127.0.0.1:{background.port('query')}/api/games", trust_env=False).is_success
        printed = partial(containers["cli"].run, "seabattle")
        assert "http://arena.example:81/#/sign-up/" in printed("contest", "sign-up")
        assert "@arena.example:81" in printed("contest", "staff", "add", "tutor", "--json")
    finally:
        background.down()
