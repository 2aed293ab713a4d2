"""Programs that only Debian packages. They are unpacked, not installed, so no service of theirs starts."""

import os
import re
import shlex
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

from seabattle_stack import files
from seabattle_stack.conda import cache_folder


def debian_program(name, package, place="usr/*bin"):
    """The one on PATH, else the package's. The test is skipped where there is neither."""
    if found := shutil.which(name, path=f"{os.environ['PATH']}:/usr/sbin"):
        return Path(found)
    if not shutil.which("apt-get"):
        pytest.skip(f"needs {name} on PATH")
    folder = cache_folder() / f"debian-{package}"
    folder.mkdir(parents=True, exist_ok=True)
    with files.locked(folder / "lock"):
        if not (script := folder / name).exists():
            _unpack(package, folder)
            (program,) = folder.glob(f"{place}/{name}")
            libraries = shlex.quote(":".join(map(str, folder.glob("**/*-linux-gnu"))))
            script.write_text(
                f'#!/bin/sh\nLD_LIBRARY_PATH={libraries} exec {shlex.quote(str(program))} "$@"\n'
            )
            script.chmod(0o755)
    return script


def _unpack(package, folder):
    """With the libraries that this machine lacks."""
    if os.geteuid() == 0:
        subprocess.run(["apt-get", "update", "-qq"], check=True)
    plan = ["apt-get", "install", "--simulate", "--no-install-recommends", package]
    libraries = re.findall(r"(?m)^Inst (lib(?!js)\S+)", subprocess.check_output(plan, text=True))
    with tempfile.TemporaryDirectory() as downloads:
        subprocess.run(
            ["apt-get", "download", package, *libraries], cwd=downloads, check=True, capture_output=True
        )
        for archive in Path(downloads).glob("*.deb"):
            subprocess.run(["dpkg", "--extract", archive, folder], check=True)
