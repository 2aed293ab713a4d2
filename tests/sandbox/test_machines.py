"""Machines whose bubblewrap is missing, forbidden or too old, and probes that fail in other ways."""

import os
import re
import shlex
import shutil
import sys
from contextlib import suppress
from pathlib import Path

import pytest

from seabattle_runner.python_packages import python_packages
from seabattle_runner.sandbox import errors
from tests.support.authors import Student, bot
from tests.support.cli import ROOT
from tests.support.platforms import needs_sandbox
from tests.support.programs_of_bots import echo_bot, small_rules
from tests.support.services import running_arena
from tests.support.waiting import until

pytestmark = needs_sandbox

# What Ubuntu 22.04's does.
OLD = """[ $1 = --version ] && echo bubblewrap 0.6.1 && exit
echo 'bwrap: Unknown option --disable-userns' >&2; exit 1"""


def folder_with(cli, script, names=("bwrap",)):
    (programs := cli.folder / "bin").mkdir()
    for name in names if script else ():
        (programs / name).write_text(f"#!/bin/sh\n{script}")
        (programs / name).chmod(0o755)
    return str(programs)


@pytest.mark.parametrize(
    ("script", "words"),
    [
        (None, "there is no bwrap on the PATH. Install bubblewrap"),
        ("echo 'bwrap: setting up uid map: Permission denied' >&2; exit 1", "user namespaces"),
        ("echo 'bwrap: error while loading shared libraries' >&2; exit 127", "Install bubblewrap again"),
        (OLD, "bubblewrap 0.6.1 is too old, and cannot fetch bubblewrap from conda-forge"),
    ],
)
def test_without_a_sandbox_nothing_runs_and_the_cure_is_named(cli, script, words):
    echo_bot(cli, start=f"open({str(cli.folder / 'ran')!r}, 'w')")
    machine = {"PATH": folder_with(cli, script, ("bwrap", "setpriv")), "SEABATTLE_CACHE_DIR": os.devnull}
    said = cli.error("match", "mine.py", "hunter", "--sandbox", code=1, **machine)
    assert "no sandbox can be made" in said and words in said
    assert not (cli.folder / "ran").exists()
    with suppress(FileNotFoundError):
        assert not list((cli.folder / "home/runs").iterdir())


@pytest.mark.slow
def test_conda_forges_bubblewrap_stands_in_for_one_that_is_too_old(user):
    """The cache is in a folder that only its owner may enter."""
    echo_bot(user)
    user.env["PATH"] = f"{folder_with(user, OLD)}:{user.env['PATH']}"
    if user.prefix:  # The tests' own way to become another user needs a real one.
        user.prefix[0] = shutil.which("bwrap")
    check = ("bot", "check", "mine.py", "--sandbox", "--rules", small_rules(user))
    assert user.json(*check, SEABATTLE_CACHE_DIR=str(user.folder / "cache"))["ok"]
    assert (user.folder / "cache/bubblewrap/bin/bwrap").exists()


@pytest.mark.parametrize("setting", ["0", "1"])
def test_apparmors_cure_is_named_where_it_restricts_namespaces(tmp_path, monkeypatch, setting):
    monkeypatch.setattr(errors, "_RESTRICTION", tmp_path / "setting")
    (tmp_path / "setting").write_text(f"{setting}\n")
    said = str(errors.SandboxError.behind("bwrap: loopback: Failed RTM_NEWADDR: Operation not permitted"))
    copied = [Path(shlex.split(words)[0]) for words in re.findall("sudo cp (.*)", said)]
    assert copied == [(ROOT / "infra/apparmor/seabattle-bwrap").resolve(strict=True)] * int(setting)


@pytest.mark.slow
def test_an_arena_outlives_any_failure_of_its_probe(tmp_path):
    """As on a Python that was built without one of the calls that a sandbox needs."""
    lacking = "import fcntl, seabattle_cli; del fcntl.F_OFD_SETLK; seabattle_cli.main()"
    with running_arena({}, tmp_path, ()) as site:
        site.start("all", program=[sys.executable, "-c", lacking])
        site.await_ready()
        until(lambda: "F_OFD_SETLK" in (site.json("/api/toolchains")["problem"] or ""))
        kept = Student(site).send(bot("waits"))
        assert kept["status"] == "waiting" and "no sandbox can be made: AttributeError" in kept["log"]


def test_a_half_removed_package_is_passed_over(tmp_path, monkeypatch):
    (tmp_path / "broken-1.dist-info").mkdir()
    (tmp_path / "broken-1.dist-info/METADATA").write_bytes(b"\xff")
    monkeypatch.syspath_prepend(tmp_path)
    assert "numpy" in python_packages()
