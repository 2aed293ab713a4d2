"""The command at a terminal, where it may ask."""

import os
import pty
from contextlib import suppress

from tests.support.forking import Forked


def at_terminal(cli, answer, *args):
    """Give its exit code, and all that it showed."""
    ours, theirs = pty.openpty()
    os.write(ours, f"{answer}\n".encode())
    process, said = Forked([*map(str, args)], cli.folder, cli.env, [os.ttyname(theirs)] * 3), b""
    try:
        code = process.wait(60)
    finally:
        process.kill()
        os.close(theirs)
    with (
        os.fdopen(ours, "rb", buffering=0) as screen,
        suppress(OSError),
    ):  # Linux ends a terminal with an error.
        while part := screen.read(10_000):
            said += part
    return code, said.decode()
