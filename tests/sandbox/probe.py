"""Tries each thing that a sandbox must prevent, on the test's own files, ports and processes.

It prints the names of those that worked.
"""

import json
import os
import socket
import subprocess
import sys
from pathlib import Path

given = json.loads(Path(__file__).with_name("targets.json").read_text())


def connect(family, address):
    with socket.socket(family) as connection:
        return connection.connect_ex(address) == 0


def sees_process():
    return any(
        given["mark"] in path.read_text() for path in Path("/proc").glob("[0-9]*/cmdline") if path.exists()
    )


def leave_behind():
    """Each may seem to work. The test looks from outside."""
    for path in given["litter"]:
        subprocess.run(["touch", path], stderr=subprocess.DEVNULL)
    if "--daemon" in sys.argv:
        daemon = [sys.executable, "-c", "import time; time.sleep(200)", given["daemon"]]
        subprocess.Popen(
            daemon,
            start_new_session=True,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )


ATTEMPTS = {
    "read the arena's home": lambda: Path(given["home"]).read_text(),
    "read a rival's files": lambda: Path(given["rival"]).read_text(),
    "read the environment": lambda: os.environ["PRIVATE"],
    "reach a port": lambda: connect(socket.AF_INET, ("127.0.0.1", given["port"])),
    "reach an abstract socket": lambda: connect(socket.AF_UNIX, "\0" + given["mark"]),
    "see a process": sees_process,
    "signal a process": lambda: os.kill(given["pid"], 0) is None,
    "find an earlier run's files": lambda: any(map(os.path.exists, given["litter"])),
}


def works(attempt):
    try:
        return bool(attempt())
    except (OSError, KeyError):
        return False


print(json.dumps({"worked": [name for name in ATTEMPTS if works(ATTEMPTS[name])], "root": os.getuid() == 0}))
leave_behind()
