"""Behind a real nginx, with the manual's own configuration, and from behind a school's proxy."""

import base64
import hashlib
import os
import re
import socket
import ssl
import subprocess
import sys
import threading
from contextlib import suppress
from random import Random
from socketserver import StreamRequestHandler, ThreadingTCPServer

import httpx
import pytest
from playwright.sync_api import expect, sync_playwright

from seabattle_stack.network import Ports
from tests.page.playing import Player
from tests.support import chromium
from tests.support.cli import ROOT
from tests.support.programs import program
from tests.support.waiting import until

pytestmark = pytest.mark.slow

CLASS = ("class", "7b")


@pytest.fixture(scope="module")
def front(served, tmp_path_factory):
    """The arena's address behind nginx, and the file of its certificate."""
    folder = tmp_path_factory.mktemp("nginx")
    certificate = ["-subj", "/CN=arena", "-addext", "subjectAltName=IP:127.0.0.1", "-out", "cert.pem"]
    openssl = [
        program("openssl", "openssl"),
        "req",
        "-x509",
        "-newkey",
        "rsa:2048",
        "-nodes",
        "-keyout",
        "key.pem",
    ]
    subprocess.run([*openssl, *certificate], cwd=folder, check=True, capture_output=True)
    digest = base64.b64encode(hashlib.sha1(CLASS[1].encode()).digest()).decode()
    (folder / "htpasswd").write_text(f"{CLASS[0]}:{{SHA}}{digest}\n")
    port = Ports(folder / "ports.json").claim("nginx")
    (manual,) = re.findall(r"```nginx\n(.*?)```", (ROOT / "docs/operations.md").read_text(), re.DOTALL)
    for written, ours in {
        "443": f"127.0.0.1:{port}",
        "/etc/arena": folder,
        "8000": served.ports["all"],
    }.items():
        manual = re.sub(rf"(?<=[ :]){written}\b", str(ours), manual)
    paths = "".join(
        f"{kind}_temp_path {folder}/{kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    main = f"daemon off; master_process off; pid {folder}/pid; events {{}}"
    if os.geteuid() == 0:
        main += " user root root;"  # The group that it would look for may not exist.
    (folder / "nginx.conf").write_text(f"{main} http {{ access_log {folder}/access.log; {paths} {manual} }}")
    command = [program("nginx", "nginx"), "-e", "stderr", "-p", folder, "-c", folder / "nginx.conf"]
    with subprocess.Popen(command) as nginx:

        def is_up():
            assert nginx.poll() is None
            with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                return True

        until(is_up)
        yield f"https://127.0.0.1:{port}/arena", folder / "cert.pem"
        nginx.terminate()


@pytest.fixture
def school_proxy():
    """It tunnels to this machine alone, and keeps the request lines that it saw."""
    seen = []

    def copy(source, target):
        with suppress(OSError):
            while data := source.recv(65_536):
                target.sendall(data)
            target.shutdown(socket.SHUT_WR)

    class Tunnel(StreamRequestHandler):
        def handle(self):
            seen.append(line := self.rfile.readline().decode())
            while self.rfile.readline().strip():
                pass
            with socket.create_connection(("127.0.0.1", int(line.split()[1].rpartition(":")[2]))) as far:
                self.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n")
                threading.Thread(target=copy, args=(far, self.connection), daemon=True).start()
                copy(self.connection, far)

    with ThreadingTCPServer(("127.0.0.1", 0), Tunnel) as server:
        server.daemon_threads = True
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_address[1]}", seen
        server.shutdown()


def test_the_proxys_password_guards_all_but_the_logins(served, front):
    url, certificate = front
    with httpx.Client(verify=ssl.create_default_context(cafile=certificate), trust_env=False) as http:
        for path in ("/", "/api/games", "/api/rivals", "/api/key", "/api/play/%2e%2e/games"):
            assert "Sea Battle" in http.get(url + path).headers["www-authenticate"]
        assert http.get(f"{url}/api/key", auth=("any", "body")).status_code == 401
        assert http.get(f"{url}/api/key", auth=served.add_account()).status_code == 200
        assert http.head(f"{url}/", auth=CLASS).status_code == 200
        assert http.get(f"{url}/api/games/none-1", auth=CLASS).status_code == 404
        assert http.get(f"{url}/api/rules", auth=CLASS).headers["content-encoding"] == "gzip"


def test_a_bot_and_the_organiser_get_through_both_proxies(served, front, school_proxy, laptop):
    (url, certificate), (proxy, seen) = front, school_proxy
    laptop.env = {name: value for name, value in laptop.env.items() if not name.lower().endswith("_proxy")}
    arena = url.replace("//", f"//organiser:{served.cli.out('organiser', 'token').strip()}@")
    assert "?cafile=FILE" in laptop.error("bot", "list", "--arena", arena, code=1)
    laptop.env |= {"HTTPS_PROXY": proxy, "SEABATTLE_ARENA_URL": f"{arena}?cafile={certificate}"}
    made = laptop.json("bot", "add", "behind")
    assert made["url"] == url.replace("//", f"//behind:{made['password']}@") and seen
    seen.clear()
    laptop.spawn("bot", "run", "hunter", "--url", made["url"], SSL_CERT_FILE=os.fspath(certificate))
    until(lambda: "online as behind" in (laptop.folder / "spawned.log").read_text())
    assert [line.split()[0] for line in seen] == ["CONNECT"]
    laptop.run("bot", "new", "mybot")
    assert "no ladder 'term'" in laptop.error("ladder", "pause", "term")
    assert laptop.json("contest", "open")["open"]
    report = laptop.json("match", "@behind", "mybot/bot.py:MyBot", "--games", 2)
    assert (report["games"], report["forfeited"]) == (2, 0)
    assert laptop.out("audit", "export", report["id"]) == served.cli.out("audit", "export", report["id"])
    page = f"{url.replace('//', '//{}:{}@'.format(*CLASS))}/?cafile={certificate}"
    assert laptop.json("audit", "verify", f"{page}#/games/{report['id']}-1")["in_log"]
    assert laptop.json("audit", "watch", page, "--state", "seen", "--once")["holds"]
    if sys.platform == "linux":
        laptop.write("mybot/bot.toml", 'rules = ["single-cell"]')
        laptop.write("mybot/book.bin", Random(1).randbytes(2**21))  # More than nginx takes by default.
        own = ("--arena", f"{made['url']}?cafile={certificate}")
        assert laptop.json("bot", "submit", "mybot", *own)["status"] == "accepted"
    assert made["password"] not in (certificate.parent / "access.log").read_text()


def test_a_person_plays_through_it(served, front):
    url, _ = front
    with sync_playwright() as playwright:
        flags = ["--disable-background-networking", "--no-proxy-server"]
        browser = playwright.chromium.launch(executable_path=chromium.on_path(), args=flags)
        login = dict(zip(("username", "password"), CLASS, strict=True))
        context = browser.new_context(ignore_https_errors=True, http_credentials=login)
        player = Player(context.new_page(), url, by_finger=False)
        player.start("traditional", "hunter")
        player.place_at_random()
        player.fire((3, 3))
        expect(player.news).to_contain_text("D4", timeout=30_000)
        (cookie,) = context.cookies()
    assert (cookie["path"], cookie["secure"], cookie["httpOnly"]) == ("/arena/api", True, True)
