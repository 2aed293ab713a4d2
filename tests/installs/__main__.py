"""`make installs`: other people's machines. ONLY= takes some of lowest, newest, old_python and wheels."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from uv import find_uv_bin

from seabattle_engine import VARIANTS
from seabattle_stack.conda import fetch
from tests.support.authors import SETTINGS, Student, bot
from tests.support.cli import ROOT
from tests.support.programs import provide_toolchains
from tests.support.services import running_arena

# uv's name for each, and the tags of the wheels that it takes.
PLATFORMS = {
    "x86_64-apple-darwin": ["macosx_13_0_x86_64"],
    "aarch64-apple-darwin": ["macosx_13_0_arm64"],
    "aarch64-manylinux_2_28": [f"manylinux_2_{glibc}_aarch64" for glibc in range(17, 29)]
    + ["manylinux2014_aarch64"],
}
STEP_IN_AN_ENVIRONMENT = "from seabattle_envs import *; FiringEnv().reset(); GameEnv().reset()"


def uv(*args):
    subprocess.run([find_uv_bin(), "--quiet", "--no-config", "--system-certs", *args], check=True, cwd=ROOT)


def play_the_demo(folder, python, *options):
    uv("venv", "--python", python, folder / "venv")
    uv(
        "pip",
        "install",
        "--python",
        folder / "venv",
        *options,
        *("--only-binary", ":all:", "--no-binary", "seabattle"),
        "--requirement",
        "pyproject.toml",
        "--extra",
        "envs",
        ".",
    )
    return try_out(folder, folder / "venv/bin", STEP_IN_AN_ENVIRONMENT)


def try_out(folder, programs, code="pass"):
    env = {name: value for name, value in os.environ.items() if not name.startswith("SEABATTLE_")}

    def run(program, *args):
        home = {"SEABATTLE_HOME": str(folder / "home")}
        done = subprocess.run(
            [programs / program, *args],
            cwd=folder,
            env=env | home,
            capture_output=True,
            text=True,
            timeout=600,
        )
        assert not done.returncode and "Traceback" not in done.stderr, done.stdout + done.stderr
        return done.stdout

    said = run("seabattle", "demo", "--pace-ms", "0", "--port", "0", "--no-browser")
    assert said.count("finished: ") == len(VARIANTS) and "crashed" not in said, said
    if sys.platform == "linux":  # Some builds of Python lack the newer system calls.
        run("seabattle", "bot", "new", "mybot")
        assert "crashed" not in run("seabattle", "match", "mybot", "hunter", "--games", "2", "--sandbox")
        play_a_hand_in(folder / "served", programs / "seabattle")
    for command in (["usage"], ["pack"], ["backup", "arena.backup"]):
        run("seabattle", "db", *command)
    run("python", "-c", f"{code}; import seabattle_bus.rabbitmq, seabattle_store.postgres")
    return run("python", "--version").strip()


def play_a_hand_in(folder, seabattle):
    folder.mkdir()
    with running_arena({}, folder, ()) as site:
        site.start("all", program=[seabattle])
        site.await_ready()
        student = Student(site)
        student.hand_in(bot("with a build") | {"bot.toml": SETTINGS + b'build = "python -m compileall ."'})
        assert (version := student.version(1))["status"] == "accepted", version
        match = ("match", f"@{student.name}", "random", "--games", 2, "--rules", "single-cell")
        said = site.cli.out(*match, "--arena", site.organiser_url)
        assert "crashed" not in said and "Traceback" not in site.log("all"), said + site.log("all")


def lowest(folder):
    python = play_the_demo(folder, sys.executable, "--resolution", "lowest-direct")
    print(f"The demo plays on {python} with the lowest versions that we declare.")


def newest(folder):
    python = play_the_demo(folder, fetch("python") / "bin/python", "--constraint", "constraints.txt")
    print(f"The demo plays on {python}, conda-forge's newest.")


def old_python(folder):
    """The teacher's first step where the machine's Python is 3.10, as on Ubuntu 22.04."""
    files = subprocess.check_output(["git", "ls-files", "-z"], cwd=ROOT, text=True).split("\0")[:-1]
    for name in (name for name in files if not name.startswith("tests/")):
        (folder / "copy" / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, folder / "copy" / name)
    old = fetch("python", "3.10") / "bin/python"
    subprocess.run(["make", "--silent", "install", f"PYTHON={old}"], cwd=folder / "copy", check=True)
    python = try_out(folder, folder / "copy/.venv/bin")
    print(f"With only Python 3.10, `make install` takes conda-forge's {python}, and the demo plays.")


def wheels(folder):
    """pip would read the markers as on this machine, so uv chooses what each platform needs."""
    for platform, tags in PLATFORMS.items():
        needed = folder / f"{platform}.txt"
        target = [
            "--python-platform",
            platform,
            "--python-version",
            "3.11",
            "--constraint",
            "constraints.txt",
        ]
        uv("pip", "compile", "pyproject.toml", *target, "--output-file", needed)
        only_wheels = ["--no-deps", "--only-binary", ":all:", "--python-version", "3.11"]
        download = [
            sys.executable,
            "-m",
            "pip",
            "download",
            "-qq",
            *only_wheels,
            "--dest",
            folder,
            "-r",
            needed,
        ]
        subprocess.run([*download, *(f"--platform={tag}" for tag in tags)], check=True)
        print(f"{platform} needs no compiler.")


if sys.platform == "linux":
    provide_toolchains("bwrap")
CHECKS = {check.__name__: check for check in (lowest, newest, old_python, wheels)}
for name in sys.argv[1:] or CHECKS:
    with tempfile.TemporaryDirectory() as scratch:
        CHECKS[name](Path(scratch))
