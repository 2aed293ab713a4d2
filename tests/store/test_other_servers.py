"""Databases that are not ours: a managed host's URL, several hosts, and PgBouncer."""

import os
import socket
import sqlite3
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from sqlalchemy import text

from seabattle_errors import CommandError, InputError
from seabattle_stack.network import Ports
from seabattle_store import leases
from seabattle_store.database import Sqlite, StoreError
from seabattle_store.postgres import Postgres
from seabattle_store.postgres_sessions import Sessions
from tests.support.cli import Cli
from tests.support.debian import debian_program
from tests.support.services import running_arena
from tests.support.tls import certificate_for_localhost
from tests.support.waiting import eventually, until

pytestmark = pytest.mark.slow


async def asked(url, question):
    database = Postgres(url)
    try:
        return await database.read(lambda connection: connection.scalar(text(question)))
    finally:
        await database.close()


def answers(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def pgbouncer(url, mode):
    """Gives the URL through it, and the file of its certificate."""
    server = urlsplit(url)
    # It will not run as root, and no other user can reach pytest's own folders.
    with tempfile.TemporaryDirectory() as scratch:
        (folder := Path(scratch)).chmod(0o755)
        port, certificate = (
            Ports(folder / "ports").claim("pooler"),
            certificate_for_localhost(folder / "tls.pem"),
        )
        (folder / "users").write_text(f'"{server.username}" "{server.password}"')
        settings = {
            "listen_addr": "127.0.0.1",
            "listen_port": port,
            "unix_socket_dir": "",
            "auth_type": "scram-sha-256",
            "auth_file": folder / "users",
            "pool_mode": mode,
            "default_pool_size": 80,
            "client_tls_sslmode": "allow",
            "client_tls_cert_file": certificate,
            "client_tls_key_file": certificate,
        }
        lines = ["[databases]", f"* = host={server.hostname} port={server.port}", "[pgbouncer]"]
        (folder / "ini").write_text(
            "\n".join(lines + [f"{name} = {value}" for name, value in settings.items()])
        )
        user = ["--user", "nobody"] * (os.geteuid() == 0)
        with subprocess.Popen(
            [debian_program("pgbouncer", "pgbouncer"), "--quiet", *user, folder / "ini"]
        ) as pooler:
            try:
                until(lambda: answers(port))
                yield url.replace(f"{server.hostname}:{server.port}", f"localhost:{port}"), certificate
            finally:
                pooler.kill()


@pytest.fixture
def url(servers):
    return servers.env["SEABATTLE_DATABASE_URL"]


async def test_libpqs_options(url):
    options = (
        "connect_timeout=10&keepalives=1&keepalives_idle=30&keepalives_interval=7&keepalives_count=4"
        "&application_name=our%20arena&sslmode=prefer&target_session_attrs=read-write&gssencmode=disable"
        "&channel_binding=prefer&options=-c%20work_mem%3D9MB%20-c%20TimeZone%3DEtc/GMT+3&client_encoding=utf8"
    )
    connection = await Sessions(f"{url}?{options}").open({"jit": "off"})
    shown = [await connection.fetchval(f"SHOW {name}") for name in ("application_name", "work_mem", "jit")]
    assert await connection.fetchval("SHOW TimeZone") == "Etc/GMT+3"
    given = connection._transport.get_extra_info("socket")
    assert shown == ["our arena", "9MB", "off"]
    assert [
        given.getsockopt(socket.IPPROTO_TCP, one) for one in (socket.TCP_KEEPINTVL, socket.TCP_KEEPCNT)
    ] == [7, 4]
    await connection.close()


@pytest.mark.parametrize(
    ("option", "why"),
    [
        ("connect_timeout=soon", "connect_timeout .* whole number"),
        ("sslrootcert=/no/such.pem", "cannot read /no/such.pem, the sslrootcert"),
        ("sslmode=sometimes", "sslmode"),
        ("schema=public", '"schema"'),
    ],
)
async def test_a_wrong_option_is_named(url, option, why):
    with pytest.raises((InputError, StoreError), match=why):
        await asked(f"{url}?{option}", "SELECT 1")


async def test_a_frozen_session_is_ended_whatever_its_name(servers):
    url = servers.fresh_database()
    frozen, database = await Sessions(f"{url}?application_name=referee-1").open({}), Postgres(url)
    await frozen.execute("BEGIN; SELECT 1")
    await frozen.prepare("SELECT 2")
    assert await eventually(lambda: database.read(leases.evict_frozen)) == 1
    frozen.terminate()
    await database.close()


async def test_hosts_that_refuse_or_say_nothing_are_passed_over(url):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        others = f"@127.0.0.1:{silent.getsockname()[1]},127.0.0.1:1,"
        assert await asked(url.replace("@", others) + "?connect_timeout=600", "SELECT 7") == 7
    with pytest.raises(StoreError, match=r"at 127.0.0.1:1: .*; at 127.0.0.1:2: "):
        await asked("postgresql://a:b@127.0.0.1:1,127.0.0.1:2/c", "SELECT 7")


async def test_a_private_authority(url):
    with pgbouncer(url, "session") as (secure, authority):
        for check in ("sslmode=verify-full", "channel_binding=require"):
            assert await asked(f"{secure}?{check}&sslrootcert={authority}", "SELECT 7") == 7
            with pytest.raises(StoreError, match="certificate verify failed"):
                await asked(f"{secure}?{check}&sslrootcert=system", "SELECT 7")


def test_a_match_behind_pgbouncer(servers, tmp_path):
    settings = servers.fresh()
    with (
        pgbouncer(settings["SEABATTLE_DATABASE_URL"], "session") as (pooled, _),
        running_arena(settings | {"SEABATTLE_DATABASE_URL": pooled}, tmp_path) as arena,
    ):
        match = arena.cli.json("match", "random", "hunter", "--games", 4)
        until(lambda: arena.json(f"/api/tournaments/{match['id']}") == match)


@pytest.mark.parametrize("mode", ["transaction", "statement"])
def test_other_modes_are_refused_at_the_start(servers, url, tmp_path, mode):
    with (
        pgbouncer(url, mode) as (pooled, _),
        Cli(tmp_path, servers.env | {"SEABATTLE_DATABASE_URL": pooled}) as cli,
    ):
        for command in (["db", "upgrade", "--wait"], ["serve", "referee"], ["game", "list"]):
            assert "pool_mode = session" in cli.error(*command, code=1)


def test_an_old_sqlite_is_named(monkeypatch, tmp_path):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 31, 1))
    monkeypatch.setattr(sqlite3, "sqlite_version", "3.31.1")
    with pytest.raises(CommandError, match=r"has SQLite 3\.31\.1, .* needs 3\.35"):
        Sqlite(tmp_path / "arena.db")
