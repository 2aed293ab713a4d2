"""`doctor` where no arena runs: real starters, and real mounts in a namespace of the test's own."""

import asyncio
import json
import os
import shlex
import shutil
import sqlite3
import subprocess
import time
from contextlib import closing
from pathlib import Path

import pytest

from seabattle_arena.doctor.database import try_database
from seabattle_runner.starter_files import STARTERS
from seabattle_store import migrate
from seabattle_store.database import Sqlite
from tests.support.checkups import NO_BUILDS, add_program, codes_of, finding, starters_played
from tests.support.debian import debian_program
from tests.support.platforms import needs_sandbox
from tests.support.tls import certificate_for_localhost

pytestmark = [pytest.mark.slow, needs_sandbox]


def contents(folder):
    return {path: (path.stat().st_mode, path.is_file() and path.read_bytes()) for path in folder.rglob("*")}


def on_mount(cli, mounting, path, code=0, after=":"):
    """Run the doctor with its home in `disk`, once the shell has mounted that."""
    if os.geteuid() or subprocess.run(["unshare", "--mount", "true"]).returncode:
        pytest.skip("a mount needs root")
    (cli.folder / "disk").mkdir()
    doctor = f"PATH={shlex.quote(path)} {shutil.which('seabattle', path=cli.env['PATH'])} doctor --json"
    done = subprocess.run(
        ["unshare", "--mount", "sh", "-c", f"{mounting} && {doctor}; code=$?; {after}; exit $code"],
        cwd=cli.folder,
        env=cli.env | {"SEABATTLE_HOME": str(cli.folder / "disk/home")},
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert (done.returncode, done.stderr) == (code, ""), done.stdout
    return json.loads(done.stdout)


def test_every_starter_is_played_and_no_home_is_made(cli):
    before = contents(cli.folder)
    checkup = cli.json("doctor")
    assert checkup["works"] and len(starters_played(checkup)) == len(STARTERS)
    assert {"sqlite_new", "not_running", "sandbox"} <= {*codes_of(checkup)}
    assert contents(cli.folder) == before


def test_a_missing_language_is_no_failure_and_names_its_package(cli, bare_path):
    said = cli.out("doctor", PATH=bare_path)
    assert "note  Nobody can hand in Java," in said and "sudo apt install default-jdk-headless" in said
    assert "ok    The Python starter" in said and "The arena can work" in said


def test_no_sandbox_is_a_failure(cli, bare_path):
    Path(bare_path, "bwrap").unlink()
    said = cli.out("doctor", code=1, PATH=bare_path)
    assert "FAIL  No hand-in can be built" in said and "bubblewrap" in said and "cannot work" in said


def test_a_toolchain_that_is_there_but_broken_is_a_warning(cli, bare_path):
    add_program(bare_path, "gcc", NO_BUILDS)
    checkup = cli.json("doctor", PATH=bare_path)
    assert "bin/nodejs does not work" in finding(checkup, "toolchain_unusable")["text"]
    trouble = finding(checkup, "starter_fails")
    assert trouble["level"] == "warning" and "stdio.h" in trouble["text"] and "libc6-dev" in trouble["cure"]
    assert "\x1b" not in cli.out("doctor", PATH=bare_path)


def test_a_noexec_home_costs_the_compiled_languages(cli):
    checkup = on_mount(cli, "mount -t tmpfs -o noexec,size=2g tmpfs disk", cli.env["PATH"])
    assert "SEABATTLE_HOME" in finding(checkup, "noexec")["cure"]
    assert starters_played(checkup) == ["Python", "JavaScript", "Java"]
    assert "starter_fails" not in codes_of(checkup)


@pytest.mark.parametrize(
    ("options", "code", "exit_code"),
    [("size=100m", "home_low", 0), ("size=64k", "home_full", 1), ("ro", "home_unwritable", 1)],
)
def test_a_disk_that_is_small_full_or_read_only(cli, bare_path, options, code, exit_code):
    checkup = on_mount(cli, f"mount -t tmpfs -o {options} tmpfs disk", bare_path, exit_code)
    assert str(cli.folder / "disk/home") in finding(checkup, code)["text"]
    assert codes_of(checkup, "failure") == [code] * exit_code


def test_a_build_that_finds_no_room_is_not_blamed_on_its_toolchain(cli):
    checkup = on_mount(cli, "mount -t tmpfs -o size=2m tmpfs disk", cli.env["PATH"])
    assert "starter_no_room" in codes_of(checkup) and "starter_fails" not in codes_of(checkup)


@pytest.mark.parametrize(
    ("days_left", "code", "exit_code"),
    [(1, "certificate", 0), (0.1, "certificate_overdue", 0), (-1, "certificate_unusable", 1)],
)
def test_the_certificate_is_tried(cli, bare_path, days_left, code, exit_code):
    file = str(certificate_for_localhost(cli.folder / "both.pem", days_left))
    checkup = cli.json("doctor", code=exit_code, PATH=bare_path, SEABATTLE_TLS_CERT=file)
    assert finding(checkup, code)["values"].get("reason") == ("out_of_date" if exit_code else None)


def test_a_home_that_is_a_file(cli):
    cli.write("home", "")
    assert codes_of(cli.json("doctor", code=1)) == ["home_unwritable"]


@pytest.fixture
def sshfs(cli):
    """Mounts a folder over SFTP, with a server at the end of a pipe."""
    if not Path("/dev/fuse").exists():
        pytest.skip("needs FUSE")
    server = debian_program("sftp-server", "openssh-sftp-server", "usr/lib/openssh")
    add_program(cli.folder, "ssh", f"exec {server}")
    (far := cli.folder / "far").mkdir()
    program = debian_program("sshfs", "sshfs")
    return (
        f"{{ {program} -f -o ssh_command=$PWD/ssh,allow_other far:{far} disk >/dev/null 2>&1 & }}"
        " && until mountpoint -q disk; do sleep 0.05; done"
    )


def test_a_home_on_a_network_file_system(cli, bare_path, sshfs):
    checkup = on_mount(cli, sshfs, bare_path, after="kill $!")
    assert finding(checkup, "home_on_network")["values"]["kind"] == "sshfs"


def test_a_file_server_that_is_frozen_is_given_up(cli, bare_path, sshfs):
    checkup = on_mount(cli, f"{sshfs} && kill -STOP $!", bare_path, 1, after="kill -KILL $!")
    assert codes_of(checkup) == ["home_silent"]


def test_an_old_database_is_left_as_it_is(cli, bare_path):
    async def make():
        await (database := Sqlite(home / "arena.db")).write(migrate.upgrade, "0010")
        await database.close()

    (home := cli.folder / "home").mkdir()
    asyncio.run(make())
    (home / "arena.db").chmod(0o644)
    before = contents(home)
    assert finding(cli.json("doctor", PATH=bare_path), "schema_due")["values"] == {"found": "0010"}
    assert contents(home) == before


def test_an_arena_that_could_not_start(cli, bare_path):
    def failures():
        return codes_of(cli.json("doctor", code=1, PATH=bare_path), "failure")

    cli.run("match", "random", "hunter", "--games", 2)
    home = cli.folder / "home"
    (home / "signing.key").unlink()
    assert failures() == ["wrong_key"] and not (home / "signing.key").exists()
    with closing(sqlite3.connect(home / "arena.db")) as connection, connection:
        connection.execute("UPDATE alembic_version SET version_num = '9999'")
    assert failures() == ["schema_newer"]
    (home / "arena.db").write_bytes(b"no database" * 1000)
    assert failures() == ["sqlite_unusable"]


@pytest.mark.parametrize("is_packed", [False, True])
def test_a_clock_that_is_behind_the_newest_event(cli, monkeypatch, is_packed):
    async def codes():
        findings = await try_database(database := Sqlite(cli.folder / "home/arena.db"), None)
        await database.close()
        return [one.code for one in findings]

    cli.run("match", "random", "hunter", "--games", 2)
    if is_packed:
        cli.run("db", "pack")
    assert asyncio.run(codes()) == ["sqlite", "schema"]
    monkeypatch.setattr(time, "time", lambda true=time.time: true() - 3600)
    assert asyncio.run(codes()) == ["sqlite", "schema", "clock_behind"]
