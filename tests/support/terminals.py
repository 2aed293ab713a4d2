"""The command at a terminal, where it may ask."""

import os
import pty
import signal
from contextlib import suppress
from select import select

from tests.support.forking import Forked


def at_terminal(cli, answer, *args):
    """Give its exit code, and all that it showed. An `answer` of None is Ctrl-C at the question."""
    ours, theirs = pty.openpty()
    process, said = Forked([*map(str, args)], cli.folder, cli.env, [os.ttyname(theirs)] * 3), b""
    try:
        if answer is None:
            while b"[y/N]" not in said and select([ours], [], [], 60)[0]:
                said += os.read(ours, 10_000)
            process.send_signal(signal.SIGINT)
        else:
            os.write(ours, f"{answer}\n".encode())
        code = process.wait(20 if answer is None else 60)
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
