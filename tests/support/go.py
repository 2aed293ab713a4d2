"""Go, with its `sumdb/note` and `sumdb/tlog`. Run as a module, it installs Debian's where it can."""

import os
import shutil
import subprocess

from tests.support.chromium import install_from_debian
from tests.support.programs import program


def build(source, folder):
    """Every Go has a copy of those two packages for its own use, so nothing is downloaded."""
    go = program("go", "go-nocgo")
    env = os.environ | {"GO111MODULE": "off", "CGO_ENABLED": "0", "GOFLAGS": "", "GOPATH": str(folder)}
    env |= {"GOCACHE": str(folder / "cache")}
    root = subprocess.check_output([go, "env", "GOROOT"], env=env, text=True).strip()
    (folder / "src").symlink_to(f"{root}/src/cmd/vendor")
    subprocess.run([go, "build", "-o", folder / "program", source], env=env, check=True)
    return folder / "program"


if __name__ == "__main__" and not shutil.which("go"):
    install_from_debian("golang-go")
