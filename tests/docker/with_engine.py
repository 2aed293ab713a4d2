"""The real containers, for `make test-docker`. The file's name keeps it out of `make test-all`."""

import json
import os
import secrets
import subprocess
from pathlib import Path
from urllib.parse import urlsplit

import aio_pika
import httpx
import pytest

from seabattle_stack.network import Ports

ROOT = Path(__file__).parents[2]
STARTER = "libs/runner/seabattle_runner/starters/bot.c"
# The first run pulls three images and builds ours.
pytestmark = pytest.mark.timeout(1200)


class Arena:
    """A Compose project with a name and ports of its own, so that a developer's arena is left alone."""

    def __init__(self, folder):
        ports = Ports(folder / "ports.json")
        self.amqp_port, self._api_port = ports.claim("amqp"), ports.claim("api")
        self.url = f"http://127.0.0.1:{self._api_port}"
        self._env = os.environ | {
            "COMPOSE_PROJECT_NAME": f"seabattle-test-{secrets.token_hex(4)}",
            "SEABATTLE_LISTEN": "127.0.0.1",
            "SEABATTLE_PUBLIC_HOST": "127.0.0.1",
            "SEABATTLE_AMQP_PORT": str(self.amqp_port),
            "SEABATTLE_API_PORT": str(self._api_port),
        }

    def compose(self, *args):
        return subprocess.check_output(["docker", "compose", *args], cwd=ROOT, env=self._env, text=True)

    def seabattle(self, *args):
        return json.loads(self.compose("run", "--rm", "-T", "cli", *args, "--json"))

    def get(self, path):
        return httpx.get(self.url + path, trust_env=False, timeout=30)


@pytest.fixture(scope="module")
def arena(tmp_path_factory):
    try:
        subprocess.run(["docker", "info"], check=True, capture_output=True)
    except (OSError, subprocess.CalledProcessError):
        pytest.exit("make test-docker needs a running Docker engine; make test does not", returncode=1)
    arena = Arena(tmp_path_factory.mktemp("arena"))
    try:
        arena.compose("up", "--build", "--wait")
        yield arena
    finally:
        print(arena.compose("logs", "--tail", "50"))
        arena.compose("--profile", "cli", "down", "--volumes", "--rmi", "local")


@pytest.mark.parametrize("service", ["referee", "director", "query", "rabbitmq"])
def test_a_service_is_not_root(arena, service):
    assert int(arena.compose("exec", "-T", service, "id", "-u")) != 0


def test_there_is_no_guest(arena):
    users = arena.compose("exec", "-T", "rabbitmq", "rabbitmqctl", "list_users", "--formatter", "json")
    assert "guest" not in {user["user"] for user in json.loads(users)}


async def test_a_bot_outside_can_log_in_with_the_url_that_it_is_given(arena):
    url = arena.seabattle("bot", "add", "alice")["url"]
    assert (urlsplit(url).hostname, urlsplit(url).port) == ("127.0.0.1", arena.amqp_port)
    async with await aio_pika.connect(url) as connection:
        assert not connection.is_closed


def test_cli_sees_the_files_beside_it(arena):
    assert arena.seabattle("tournament", "check", "examples/cup.toml")


def test_the_manuals_backup(arena):
    assert "CREATE TABLE public.events" in arena.compose(
        "exec", "-T", "postgres", "pg_dump", "-U", "seabattle"
    )


def test_a_printed_link_has_the_published_address(arena):
    assert f"{arena.url}/#/sign-up/" in arena.compose("run", "--rm", "-T", "cli", "contest", "sign-up")


def test_the_worker_builds_a_compiled_hand_in_and_plays_it(arena):
    arena.seabattle("bot", "add", "ada")
    assert arena.seabattle("bot", "submit", STARTER, "--as", "ada")["status"] == "accepted"
    trial = arena.seabattle("bot", "trial", "random", "--as", "ada", "--games", "2")
    games = arena.get(f"/api/games?tournament={trial['id']}&current=true").json()["games"]
    assert [game["reason"] for game in games] == ["fleet_destroyed"] * 2


def test_a_worker_that_can_make_no_sandbox_is_not_healthy(arena, tmp_path):
    project = json.loads(arena.compose("config", "--format", "json"))
    del project["services"]["worker"]["security_opt"]  # Docker's own profiles then forbid it.
    (confined := tmp_path / "confined.json").write_text(json.dumps(project))
    with pytest.raises(subprocess.CalledProcessError):
        arena.compose("--file", confined, "up", "--wait", "--no-deps", "worker")
    container = arena.compose("ps", "--quiet", "worker").strip()
    health = subprocess.check_output(["docker", "inspect", "--format", "{{json .State.Health}}", container])
    assert b"no sandbox can be made" in health


def test_a_match_and_the_key_outlive_the_containers(arena):
    match = arena.seabattle("match", "random", "hunter", "--games", "2")
    assert match["games"] == 2
    key = arena.get("/api/key").raise_for_status().text

    arena.compose("down")
    arena.compose("up", "--wait")

    assert arena.get("/api/key").text == key
    assert arena.get(f"/api/tournaments/{match['id']}/export").is_success
