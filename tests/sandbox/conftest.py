"""The command as root and as an ordinary user, since the sandbox is made differently for each."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from tests.support.cli import ROOT, Cli

_ORDINARY = 54321


class OwnCli(Cli):
    prefix = ()  # What starts any program as the same user.


class OrdinaryCli(Cli):
    """For tests that run as root. Python may be in root's home, so that is laid out again, open."""

    def __init__(self, folder):
        super().__init__(folder, {"HOME": str(folder)})
        self.env.pop("COVERAGE_PROCESS_CONFIG", None)  # This user may not write the figures.
        needed = [Path(sys.base_prefix), Path(sys.prefix), ROOT, Path(shutil.which("bwrap")).parents[1]]
        closed = {up for path in needed for up in path.parents if not up.stat().st_mode & 0o001}
        self.prefix = ["bwrap", "--dev-bind", "/", "/", "--die-with-parent"]
        self.prefix += [word for up in sorted(closed) for word in ("--tmpfs", str(up))]
        for path in (path for path in needed if closed & {*path.parents}):
            self.prefix += ["--dir", str(path.parent), "--ro-bind", str(path), str(path)]
        self.prefix += ["setpriv", f"--reuid={_ORDINARY}", f"--regid={_ORDINARY}", "--clear-groups"]
        os.chown(folder, _ORDINARY, _ORDINARY)

    def run(self, *args, code=0, **env):
        command = [*self.prefix, "seabattle", *map(str, args)]
        done = subprocess.run(command, cwd=self.folder, env=self.env | env, capture_output=True, text=True)
        assert done.returncode == code and "Traceback" not in done.stderr, done.stdout + done.stderr
        return done


@pytest.fixture(params=["root", "ordinary user"])
def user(request):
    is_root = os.geteuid() == 0
    if sys.platform != "linux" or (request.param == "root" and not is_root):
        pytest.skip(f"it needs Linux, as {request.param}")
    kind = OrdinaryCli if is_root and request.param != "root" else OwnCli
    with tempfile.TemporaryDirectory() as folder, kind(Path(folder)) as command:
        yield command
