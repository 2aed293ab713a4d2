"""Names for the holders of leases, by which others on the same machine can find the process behind one.

A lease that has run out does not say whether its holder has died or is only slow. The system knows.
"""

import os
import re
import socket
from hashlib import sha256
from secrets import token_hex

import psutil

_NAME = re.compile(
    r"(?:worker-)?[0-9a-f]{16}(?P<machine>[0-9a-f]{8})(?P<birth>[0-9a-f]{8})(?P<pid>[0-9a-f]{8})"
)
_AT_REST = (psutil.STATUS_STOPPED, psutil.STATUS_ZOMBIE, psutil.STATUS_DEAD)
_own: set[str] = set()


def _digest(value: object) -> str:
    return sha256(ascii(value).encode()).hexdigest()[:8]


def new_holder() -> str:
    """Make a name that nobody can guess. It has the process's time of birth, since pids are used again."""
    machine, birth = _digest(socket.gethostname()), _digest(psutil.Process().create_time())
    return f"{token_hex(8)}{machine}{birth}{os.getpid():08x}"


def fixed_holder(name: str) -> str:
    """Take a name that is the same at every start. Only this process then knows who is behind it."""
    _own.add(name)
    return name


def is_running(holder: str) -> bool | None:
    """Say whether a holder's process exists and is not suspended. None if that cannot be told from here."""
    if holder in _own:
        return True
    if not (named := _NAME.fullmatch(holder)) or named["machine"] != _digest(socket.gethostname()):
        return None
    try:
        process = psutil.Process(int(named["pid"], 16))
        return _digest(process.create_time()) == named["birth"] and process.status() not in _AT_REST
    except psutil.NoSuchProcess:
        return False
    except psutil.AccessDenied:
        return None
