"""The units under Debian's systemd, installed as docs/operations.md says. Each test follows on the last."""

import json
import re
import secrets
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import httpx
import pytest

from tests.vm.guest.shell import INSTALL_PROFILE, PROFILE, eventually, sh

pytestmark = pytest.mark.timeout(1800)

SEABATTLE = "/opt/seabattle/bin/seabattle"
AS_TEACHER = f"sudo -u seabattle {SEABATTLE}"
AS_OPERATOR = f"systemd-run --quiet --wait --pipe -p EnvironmentFile=/etc/seabattle/arena.env {SEABATTLE}"
UNITS, SETTINGS = Path("/etc/systemd/system"), Path("/etc/seabattle")
SERVICES = "seabattle@referee seabattle@director seabattle@web"
WEB, WORKER, TLS = "http://127.0.0.1:8000", "http://127.0.0.1:8003", "https://localhost:8443"
TOKEN, CERT = secrets.token_hex(32), "/etc/seabattle/cert.pem"
# As 0.2's unit had it.
RELEASED_WORKER = (
    *("DynamicUser=yes", "CacheDirectory=", "StateDirectory=seabattle-worker"),
    "Environment=SEABATTLE_HOME=%S/seabattle-worker",
)
HTTP = httpx.Client(timeout=30)
ARENA = WEB.replace("//", f"//organiser:{TOKEN}@")


@pytest.fixture(scope="module", autouse=True)
def installed() -> None:
    SETTINGS.mkdir()
    sh(f"cp infra/systemd/*.service {UNITS} && {SEABATTLE} bot new /srv/bot --lang c")
    Path("/srv/bot/bot.toml").write_text('rules = ["traditional"]')


@pytest.fixture(autouse=True)
def journal(request: pytest.FixtureRequest) -> Iterator[None]:
    """It is shown if the test fails."""
    if request.session.testsfailed:
        pytest.skip("it follows on a test that has failed")
    yield
    print(sh("journalctl --lines 80 --output short-monotonic --no-hostname"))


def configure(name: str, **settings: object) -> None:
    lines = [f"SEABATTLE_{key.upper()}={value}\n" for key, value in settings.items()]
    (SETTINGS / f"{name}.env").write_text("".join(lines))
    (SETTINGS / f"{name}.env").chmod(0o600)


def status_of(url: str) -> str:
    try:
        return str(HTTP.get(f"{url}/readyz").json()["status"])
    except httpx.TransportError:
        return ""


def await_ready(*urls: str) -> None:
    eventually(lambda: all(status_of(url) == "ok" for url in urls))


def restart_worker(*options: str) -> None:
    (drop_ins := UNITS / "seabattle-worker.service.d").mkdir(exist_ok=True)
    (drop_ins / "test.conf").write_text("\n".join(["[Service]", *options]))
    sh("systemctl daemon-reload && systemctl restart seabattle-worker")


def version(command: str, arena: str = "") -> Any:
    return json.loads(sh(f"{command} bot versions --as ada --json {arena}"))["versions"][0]


def expect_games(command: str, arena: str = "") -> None:
    eventually(lambda: version(command, arena)["status"] in ("accepted", "rejected"))
    trial = json.loads(sh(f"{command} bot trial random --as ada --games 2 --json {arena}"))
    history = sh(f"{command} audit export {trial['id']} {arena}")
    assert set(re.findall(r'"reason":"(\w+)"', history)) == {"fleet_destroyed"}


def test_the_services_start_on_debians_servers() -> None:
    sh("echo '[rabbitmq_management].' > /etc/rabbitmq/enabled_plugins")
    sh("systemctl start postgresql rabbitmq-server")
    sh("""sudo -u postgres psql -c "CREATE USER arena PASSWORD 'x'" -c 'CREATE DATABASE arena OWNER arena'""")
    configure(
        "arena",
        database_url="postgresql://arena:x@127.0.0.1/arena",
        broker_url="amqp://guest:guest@127.0.0.1/%2F",
        signing_key=secrets.token_hex(32),
        organiser_token=TOKEN,
    )
    sh(f"{AS_OPERATOR} db upgrade --wait")
    configure("web", signing_key="", broker_url=sh(f"{AS_OPERATOR} db gateway-url"), port=8000)
    configure("referee", port=8001)
    configure("director", port=8002)
    token = sh(f"{AS_OPERATOR} organiser token --worker")
    configure("worker", arena_url=WEB.replace("//", f"//worker:{token}@"), port=8003)
    sh(f"systemctl enable --now {SERVICES}")
    await_ready(WEB, "http://127.0.0.1:8001", "http://127.0.0.1:8002")


def test_a_dynamic_user_can_make_no_sandbox_and_the_hand_in_waits() -> None:
    restart_worker(*RELEASED_WORKER)
    assert "leave DynamicUser" in eventually(lambda: "wait:" in (said := status_of(WORKER)) and said)
    pid = sh("systemctl show --value --property MainPID seabattle-worker")
    assert "noexec" in sh(f"findmnt --task {pid} --mountpoint /var/lib/private/seabattle-worker")
    sh(f"{SEABATTLE} bot add ada --arena {ARENA}")
    sh(f"{SEABATTLE} bot submit /srv/bot --as ada --arena {ARENA}", check=False)
    assert "through no fault of its own: no sandbox" in version(SEABATTLE, f"--arena {ARENA}")["log"]


def test_the_worker_with_a_user_of_its_own_plays_that_compiled_hand_in() -> None:
    sh("systemctl stop seabattle-worker")
    sh("install -D -m 644 infra/systemd/users.conf /etc/sysusers.d/seabattle.conf && systemd-sysusers")
    sh("install -d -o seabattle -g seabattle -m 700 /var/lib/seabattle")
    restart_worker()
    await_ready(WORKER)
    expect_games(SEABATTLE, f"--arena {ARENA}")


def test_they_come_back_after_a_kill_and_play_under_the_apparmor_profile() -> None:
    sh(INSTALL_PROFILE)
    assert sh("sudo -u nobody bwrap --unshare-all --ro-bind / / cat /proc/self/attr/current") == PROFILE
    sh(f"systemctl kill --signal KILL {SERVICES} seabattle-worker")
    await_ready(WEB, WORKER, "http://127.0.0.1:8001", "http://127.0.0.1:8002")
    expect_games(SEABATTLE, f"--arena {ARENA}")
    sh(f"systemctl stop {SERVICES} seabattle-worker")
    assert set(sh(f"systemctl show -P Result {SERVICES} seabattle-worker").split()) == {"success"}


def test_the_teachers_unit_plays_a_compiled_bot_and_her_commands_reach_it() -> None:
    sh(f"systemctl stop {SERVICES} seabattle-worker postgresql rabbitmq-server")
    sh("systemctl enable --now seabattle")
    await_ready(WEB)
    login = ("organiser", sh(f"{AS_TEACHER} organiser token"))
    assert HTTP.get(f"{WEB}/api/login", auth=login).is_success
    sh(f"{AS_TEACHER} bot add ada && {AS_TEACHER} bot submit /srv/bot --as ada")
    expect_games(AS_TEACHER)
    sh(f"{AS_TEACHER} db backup - > /root/term.backup && test -s /root/term.backup")


def test_it_restarts_with_a_certificate() -> None:
    made = "-newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout /root/key.pem -out /root/cert.pem"
    sh(f"openssl req -x509 {made} -subj /CN=localhost -addext subjectAltName=DNS:localhost")
    sh("install -g seabattle -m 640 /root/cert.pem /root/key.pem /etc/seabattle")
    configure("all", listen="0.0.0.0", port=8443, tls_cert=CERT, tls_key="/etc/seabattle/key.pem")
    sh("systemctl restart seabattle")
    eventually(lambda: sh(f"{SEABATTLE} ratings --json --arena '{TLS}?cafile={CERT}'", check=False))
    expect_games(AS_TEACHER)


def test_the_doctor_finds_the_teachers_arena_well() -> None:
    print(sh(f"{AS_TEACHER} doctor"))
