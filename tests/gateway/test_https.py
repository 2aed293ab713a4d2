"""HTTPS, from the arena itself and from a real Caddy with the manual's own file."""

import json
import re
import socket
import ssl
import subprocess
import sys
import time
from contextlib import ExitStack, closing
from http.client import HTTPConnection, HTTPSConnection
from itertools import islice
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

import httpx
import psutil
import pytest
from playwright.sync_api import expect, sync_playwright

from seabattle_stack.network import Ports
from tests.page.playing import Player
from tests.page.visiting import BOT, SETTINGS
from tests.support import chromium
from tests.support.caddy import manuals_site, running_caddy
from tests.support.cli import ROOT, Cli
from tests.support.platforms import needs_sandbox
from tests.support.programs import program
from tests.support.services import running_arena
from tests.support.tls import certificate_and_key, certificate_for_localhost
from tests.support.waiting import until

pytestmark = pytest.mark.slow


class Front(NamedTuple):
    cli: Cli  # In the arena's own home.
    url: str
    cafile: Path
    process: subprocess.Popen

    @property
    def port(self):
        return urlsplit(self.url).port

    @property
    def trust(self):
        return ssl.create_default_context(cafile=self.cafile)

    def client(self, **how):
        transport = httpx.HTTPTransport(verify=self.trust, **how)
        return httpx.Client(base_url=self.url, transport=transport, headers={"Origin": self.url}, timeout=60)


def logged(cli, event):
    lines = (cli.folder / "spawned.log").read_text().split("\n")[:-1]
    return [json.loads(line) for line in lines if f'"{event}"' in line]


def serve(cli, cafile, *options, **how):
    process = cli.spawn("serve", "all", *options, **how)
    until(lambda: process.poll() is not None or logged(cli, "listening"))
    assert process.poll() is None, (cli.folder / "spawned.log").read_text()
    return Front(cli, logged(cli, "listening")[0]["url"], cafile, process)


@pytest.fixture(scope="module")
def direct(tmp_path_factory):
    with Cli(tmp_path_factory.mktemp("direct")) as cli:
        files = map(cli.write, ("cert.pem", "key.pem"), certificate_and_key("localhost"))
        yield serve(cli, cli.folder / "cert.pem", "--port", 0, "--cert", next(files), "--key", next(files))


@pytest.fixture(scope="module")
def caddy(tmp_path_factory):
    folder = tmp_path_factory.mktemp("caddy")
    port = Ports(folder / "ports.json").claim("arena")
    with Cli(folder) as cli, running_caddy(folder, manuals_site(port)) as (url, pem):
        yield serve(cli, pem, "--port", port, SEABATTLE_API_URL=url)._replace(url=url)


@pytest.fixture(params=["direct", "caddy"])
def front(request):
    return request.getfixturevalue(request.param)


def test_a_bot_and_commands_here_and_elsewhere_use_the_right_address(front, laptop):
    made, trust = front.cli.json("bot", "add", "far"), f"?cafile={front.cafile}"
    assert made["url"] == f"https://far:{made['password']}@localhost:{front.port}"
    assert f"{front.url}/#/sign-up/" in front.cli.out("contest", "sign-up")
    laptop.spawn("bot", "run", "hunter", "--url", made["url"] + trust)
    until(lambda: "online as far" in (laptop.folder / "spawned.log").read_text())
    report = front.cli.json("match", "@far", "random", "--games", 2)
    assert (report["games"], report["forfeited"]) == (2, 0)
    for link in (f"/{trust}#/games/{report['id']}-1", f"/#/games/{report['id']}-1?move=3{trust}"):
        assert laptop.json("audit", "verify", front.url + link)["in_log"]
    organiser = front.url.replace("//", f"//organiser:{front.cli.out('organiser', 'token').strip()}@")
    assert laptop.json("bot", "add", "second", "--arena", organiser + trust)["url"].startswith("https://")


@needs_sandbox
def test_a_hand_in_from_the_arenas_home_is_played_and_its_link_is_public(front):
    cli = front.cli
    cli.run("bot", "add", "near")
    (cli.folder / "mine").mkdir()
    cli.write("mine/bot.py", BOT)
    cli.write("mine/bot.toml", SETTINGS)
    assert cli.json("bot", "submit", "mine", "--as", "near")["status"] == "accepted"
    said = cli.out("bot", "trial", "random", "--as", "near", "--rules", "single-cell", "--games", 2)
    assert f"{front.url}/#/tournaments/" in said


def test_a_person_plays_a_spectator_follows_and_the_page_checks_proofs(front):
    match = front.cli.json("match", "random", "hunter", "--games", 2)["id"]
    with sync_playwright() as playwright:
        flags = ["--disable-background-networking", "--no-proxy-server"]
        browser = playwright.chromium.launch(executable_path=chromium.on_path(), args=flags)
        context = browser.new_context(ignore_https_errors=True)
        player = Player(page := context.new_page(), front.url, by_finger=False)
        player.start("traditional", "hunter")
        player.place_at_random()
        player.fire((3, 3))
        expect(player.news).to_contain_text("D4", timeout=30_000)
        # The game is not over, so a buffer on the way would hold all of this back.
        with front.client() as http, http.stream("GET", f"/api/games/{player.challenge}-1/stream") as stream:
            assert any(
                line.startswith("data: ") for line in islice(stream.raise_for_status().iter_lines(), 9)
            )
        (cookie,) = context.cookies()
        assert cookie["secure"] and cookie["httpOnly"]
        page.goto(f"{front.url}/#/games/{match}-1")
        expect(page.locator(".inclusion")).to_have_attribute("data-status", "holds", timeout=30_000)


def test_a_slow_upload_counts_from_its_first_byte(front):
    login, resumed = ("slow", front.cli.json("bot", "add", "slow")["password"]), []

    def slowly():
        yield BOT[:20]
        time.sleep(3)
        resumed.append(time.time() * 1000)
        yield BOT[20:]

    with front.client() as http:
        made = http.post("/api/bots/slow/versions?filename=bot.py", content=slowly(), auth=login)
    assert made.raise_for_status().json()["at"] < resumed[0]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has all of 127.0.0.0/8")
def test_each_client_is_counted_by_its_own_address(front):
    def challenge(address, **headers):
        with front.client(local_address=address) as http:
            http.post("/api/guest")
            return http.post("/api/challenges", json={"rules": "salvo", "rival": None}, headers=headers)

    assert any(challenge("127.0.0.2").status_code == 429 for _ in range(200))
    assert challenge("127.0.0.2", **{"X-Forwarded-For": "192.0.2.9"}).status_code == 429
    assert challenge("127.0.0.3").is_success


def test_the_arena_leaves_it_to_caddy_to_close_an_idle_connection(caddy):
    def connections():
        return {one.raddr for one in psutil.Process(caddy.process.pid).net_connections() if one.raddr}

    with caddy.client() as http:
        http.get("/healthz")
    time.sleep(7)  # Uvicorn's own limit is 5 s.
    assert connections()


def test_whoever_leaves_out_the_s_is_shown_the_way(direct, laptop):
    plain = direct.url.replace("https", "http")
    typed = httpx.get(f"{plain}/docs?a=%20b", headers={"Accept": "text/html"}, trust_env=False)
    assert (typed.status_code, typed.headers["location"]) == (307, f"{direct.url}/docs?a=%20b")
    assert "begin its address with https://" in laptop.error("ratings", "--arena", plain, code=None)
    login = ("organiser", direct.cli.out("organiser", "token").strip())
    afar = {"X-Forwarded-For": "192.0.2.1"}
    assert httpx.get(f"{plain}/api/login", auth=login, trust_env=False).status_code == 204
    assert httpx.get(f"{plain}/api/login", auth=login, headers=afar, trust_env=False).status_code == 403


def test_a_renewal_is_taken_up_and_half_of_one_does_no_harm(laptop):
    (old_cert, old_key), (cert, key) = (certificate_and_key("localhost") for _ in range(2))
    settings = {
        "SEABATTLE_TLS_CERT": laptop.write("c", old_cert),
        "SEABATTLE_TLS_KEY": laptop.write("k", old_key),
    }
    front = serve(laptop, laptop.folder / "c", "--port", 0, **settings)

    def offered():
        return ssl.get_server_certificate(("127.0.0.1", front.port)).encode()

    with front.client() as earlier:
        earlier.get("/healthz")
        laptop.write("c", cert)
        assert "is not the one" in until(lambda: logged(laptop, "certificate_not_renewed"))[0]["cause"]
        assert offered() == old_cert
        laptop.write("k", key)
        until(lambda: offered() == cert)
    for name, text in zip("ck", certificate_and_key("localhost", days_old=89), strict=True):
        laptop.write(name, text)
    until(lambda: "valid only until" in logged(laptop, "certificate_not_renewed")[-1]["cause"])


def test_idle_connections_neither_use_up_the_files_nor_hold_up_a_stop(laptop):
    pem = certificate_for_localhost(laptop.folder / "both.pem")
    few_files = ["sh", "-c", 'ulimit -n 200 && exec seabattle "$@"', "sh"]
    front = serve(laptop, pem, "--port", 0, "--cert", pem, program=few_files)
    with ExitStack() as held:
        for number in range(300):
            kind = HTTPSConnection if number % 2 else HTTPConnection
            how = {"context": front.trust} if number % 2 else {}
            connection = held.enter_context(closing(kind("localhost", front.port, timeout=60, **how)))
            connection.request("GET", "/healthz")
            assert connection.getresponse().read()
        held.enter_context(socket.create_connection(("127.0.0.1", front.port)))
        front.process.terminate()
        assert front.process.wait(30) == 0
    assert logged(laptop, "stopped")
    assert "timeout graceful shutdown" not in (laptop.folder / "spawned.log").read_text()


def test_the_manuals_own_certificate_serves(laptop):
    (line,) = re.findall(r"(?m)^openssl (req .*)", (ROOT / "docs/operations.md").read_text())
    command = [program("openssl", "openssl"), *line.replace("192.168.1.20", "127.0.0.1").split()]
    subprocess.run(command, cwd=laptop.folder, check=True, capture_output=True)
    front = serve(laptop, None, "--port", 0, "--cert", "cert.pem", "--key", "key.pem")
    assert front.url == f"https://127.0.0.1:{front.port}"
    laptop.run("ratings", "--arena", f"{front.url}?cafile=cert.pem")


@needs_sandbox
def test_with_servers_its_own_worker_gets_in(servers, tmp_path):
    with running_arena(servers.fresh(), tmp_path, start=False) as arena:
        pem = certificate_for_localhost(tmp_path / "both.pem")
        with serve(arena.cli, pem, "--port", 0, "--cert", pem).client() as http:
            until(lambda: http.get("/api/toolchains").json()["workers"], 120)


def test_mistakes_are_refused_at_the_start(laptop):
    def error(*options, service="all", **env):
        return laptop.error("serve", service, "--port", 0, *options, **env)

    pem = certificate_for_localhost(laptop.folder / "both.pem")
    assert "cannot read none.pem: No such file" in error("--cert", "none.pem")
    assert "it is not a file" in error("--cert", laptop.folder)
    assert "a key needs its certificate" in error("--key", pem)
    assert "has no visitors" in error("--cert", pem, service="referee")
    assert "must begin with https://" in error("--cert", pem, SEABATTLE_API_URL="http://localhost")
    wildcard = laptop.write("wild.pem", b"".join(certificate_and_key("*.school.test")))
    assert "Set SEABATTLE_API_URL" in error("--cert", wildcard)
    assert "the stack serves plain HTTP" in laptop.error("stack", "up", SEABATTLE_TLS_CERT=str(pem))


def test_a_key_that_a_sandbox_could_read_is_refused(laptop):
    (packages := laptop.folder / "site-packages").mkdir()
    (laptop.folder / "link.pem").symlink_to(certificate_for_localhost(packages / "both.pem"))
    process = laptop.spawn("serve", "all", "--port", 0, "--cert", "link.pem", PYTHONPATH=str(packages))
    assert process.wait(60) == 2
    assert "bots could read the key" in (laptop.folder / "spawned.log").read_text()


def test_https_to_an_arena_without_it_is_told_so(cli, laptop):
    plain = serve(cli, None, "--port", 0).url
    said = laptop.error("ratings", "--arena", plain.replace("http", "https"), code=1)
    assert "begin the address with http://" in said
