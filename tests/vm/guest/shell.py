"""What the guest's tests share. They change the whole machine, so they refuse to run on any other."""

import socket
import subprocess
import time
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")

assert socket.gethostname() == "seabattle-guest", "these tests are for `make vm`"

INSTALL_PROFILE = (
    "cp infra/apparmor/seabattle-bwrap /etc/apparmor.d && apparmor_parser -r /etc/apparmor.d/seabattle-bwrap"
)
PROFILE = "bwrap//&seabattle-sandboxed (enforce)"


def sh(command: str, *, check: bool = True) -> str:
    done = subprocess.run(command, shell=True, capture_output=True, text=True, stdin=subprocess.DEVNULL)
    assert not (check and done.returncode), f"{command}\n{done.stdout}\n{done.stderr}"
    return done.stdout.strip()


def eventually(look: Callable[[], T], seconds: float = 400) -> T:
    """Wait as long as an emulated machine may need."""
    deadline = time.monotonic() + seconds
    while not (found := look()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(2)
    return found
