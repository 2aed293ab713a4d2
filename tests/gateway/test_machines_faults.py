"""A machine that cannot run what it has built blames no author."""

import os
import shutil
import subprocess
from pathlib import Path

import httpx
import pytest

from tests.support.platforms import needs_sandbox
from tests.support.services import running_arena
from tests.support.waiting import until

pytestmark = [pytest.mark.slow, needs_sandbox]

ONE_RULESET = 'rules = ["traditional"]\n'
WAITS = "through no fault of its own"


class Class:
    """An arena, with a worker that has a folder and a bubblewrap of its own."""

    def __init__(self, site, http):
        self.site, self.cli, self._http = site, site.cli, http
        self.builds = self.cli.folder / "worker-home/builds"
        self.bwrap = self.cli.folder / "bin/bwrap"
        self.bwrap.parent.mkdir()
        self.mend_sandbox()

    def start_worker(self):
        self.site.start("worker", PATH=f"{self.bwrap.parent}:{self.cli.env['PATH']}")

    def wrap_sandbox(self, script):
        """As root, bubblewrap starts itself again, and needs its own files there."""
        real = Path(shutil.which("bwrap")).resolve()
        shown = f"--dir {real.parents[2]} --ro-bind {real.parents[1]} {real.parents[1]}"
        self.cli.write("bin/new", f'#!/bin/bash\n{script}\nexec {real} {shown} "$@"\n')
        (new := self.bwrap.with_name("new")).chmod(0o755)
        new.replace(self.bwrap)

    def mend_sandbox(self):
        self.wrap_sandbox("")

    def hand_in(self, language, files=None):
        """Give the new account whose hand-in is that starter, with any other files."""
        name, _ = self.site.add_account()
        self.cli.run("bot", "new", name, "--lang", language)
        for file, text in ({"bot.toml": ONE_RULESET} | (files or {})).items():
            self.cli.write(f"{name}/{file}", text)
        self.cli.spawn("bot", "submit", name, "--as", name, "--arena", self.site.organiser_url)
        return name

    def await_news(self, name, passing=("building",)):
        """Give her version once it has a verdict, or says why it waits."""

        def news():
            url = f"{self.site.organiser_url}/api/bots/{name}/versions"
            found = self._http.get(url).json()["versions"]
            return found and found[0]["log"] and found[0]["status"] not in passing and found[0]

        return until(news)

    def await_verdict(self, name):
        return self.await_news(name, ("building", "waiting"))["status"]

    def expect_waiting(self, name, cause):
        version = self.await_news(name)
        assert version["status"] == "waiting" and WAITS in version["log"] and cause in version["log"]

    def health(self):
        return self.site.get("/readyz", "worker")


@pytest.fixture
def course(servers, tmp_path):
    with (
        running_arena(servers.fresh(), tmp_path, ["worker"], start=False) as site,
        httpx.Client(trust_env=False, timeout=30) as http,
    ):
        for name in ("referee", "director", "query"):
            site.start(name)
        site.await_ready()
        (course := Class(site, http)).start_worker()
        until(lambda: site.json("/api/toolchains")["workers"])
        yield course


@pytest.fixture
def remount(course):
    """Gives the worker's builds a file system of their own, and a function that changes its options."""
    if os.geteuid():
        pytest.skip("only root can mount a folder")
    course.builds.mkdir(parents=True, exist_ok=True)
    subprocess.run(["mount", "-t", "tmpfs", "tmpfs", course.builds], check=True)
    yield lambda option: subprocess.run(["mount", "-o", f"remount,{option}", course.builds], check=True)
    subprocess.run(["umount", "--lazy", course.builds], check=True)


def test_on_a_noexec_folder_programs_wait_and_scripts_play(course, remount):
    remount("noexec")
    starts_a_script = {"bot.toml": f'{ONE_RULESET}run = "sh start.sh"', "start.sh": "./inner.sh"}
    inner = {"inner.sh": "#!/bin/sh\nexec node bot.js"}
    waiting = [course.hand_in("c"), course.hand_in("javascript", starts_a_script | inner)]
    for name in waiting:
        course.expect_waiting(name, "noexec")
    assert course.await_verdict(course.hand_in("python")) == "accepted"
    assert course.await_verdict(course.hand_in("python", {"bot.py": "print(input() / 2)"})) == "rejected"
    assert course.health().status_code == 503 and "noexec" in course.health().text
    remount("exec")
    assert [course.await_verdict(name) for name in waiting] == ["accepted", "accepted"]


def test_an_accepted_program_loses_no_game_to_noexec(course, remount):
    name = course.hand_in("c")
    assert course.await_verdict(name) == "accepted"
    remount("noexec")
    arena = ("--arena", course.site.organiser_url)
    trial = course.cli.spawn("bot", "trial", "random", "--games", 2, "--as", name, "--json", *arena)
    until(lambda: "job_failed" in course.site.log("worker") or trial.poll() is not None)
    remount("exec")
    games = course.site.json("/api/games", tournament=course.cli.finish(trial)["id"], current=True)["games"]
    assert [game["reason"] for game in games] == ["fleet_destroyed"] * 2


@pytest.mark.parametrize(
    "fault",
    [
        "echo 'bwrap: setting up uid map: Permission denied' >&2; exit 1",
        'set -- "${@/#PYTHONPATH/PYTHONHOME}"',
    ],
    ids=["no sandbox starts", "no Python starts in one"],
)
def test_a_sandbox_that_stops_working_keeps_a_hand_in_waiting(course, fault):
    course.wrap_sandbox(fault)
    course.expect_waiting(name := course.hand_in("python"), "sandbox")
    until(lambda: course.health().status_code == 503)
    assert until(lambda: course.site.json("/api/toolchains")["problem"]) in course.health().json()["status"]
    course.mend_sandbox()
    assert course.await_verdict(name) == "accepted"
    assert course.health().is_success
