"""Runs the command in a fork of a process that has already imported it, which saves a second each time."""

import multiprocessing
import os
import signal
import sys
import tempfile
import time
from pathlib import Path
from subprocess import CompletedProcess, TimeoutExpired

_forks = multiprocessing.get_context("forkserver")
_forks.set_forkserver_preload(["tests.support.preloaded", __name__])


def _command(args, folder, env, streams):
    from seabattle_cli import main

    os.chdir(folder)
    os.environ.clear()
    os.environ.update(env)
    time.tzset()
    for number, path in enumerate(streams):
        os.dup2(opened := os.open(path, os.O_RDWR | os.O_CREAT | os.O_APPEND, 0o600), number)
        os.close(opened)
    signal.signal(signal.SIGHUP, signal.SIG_DFL)  # In case the tests run under nohup.
    signal.signal(signal.SIGINT, signal.default_int_handler)  # Or in a script's background.
    multiprocessing.current_process().daemon = False
    sys.stdin, sys.argv = os.fdopen(0, encoding="utf-8", closefd=False), ["seabattle", *args]
    if os.isatty(1):  # Those of the fork's parent take their files for ones that can seek.
        sys.stdout, sys.stderr = (
            os.fdopen(number, "w", encoding="utf-8", closefd=False) for number in (1, 2)
        )
    main()


class Forked:
    """As much of `Popen` as the tests use. `streams` are the files for its input, output and errors."""

    stdout = None

    def __init__(self, args, folder, env, streams):
        self._args, self._output = args, Path(streams[1])
        self._process = _forks.Process(target=_command, args=(args, folder, env, streams), daemon=True)
        self._process.start()
        self.pid = self._process.pid

    def poll(self):
        return self._process.exitcode

    returncode = property(poll)

    def wait(self, timeout=None):
        self._process.join(timeout)
        if self.poll() is None:
            raise TimeoutExpired(self._args, timeout)
        return self.poll()

    def communicate(self, timeout=None):
        self.wait(timeout)
        return self._output.read_bytes(), None

    def send_signal(self, number):
        if self.poll() is None:
            os.kill(self.pid, number)

    def terminate(self):
        self._process.terminate()

    def kill(self):
        self._process.kill()


def run_forked(args, folder, env, stdin):
    with tempfile.TemporaryDirectory() as name:
        streams = [Path(name, number) for number in "012"]
        streams[0].write_bytes(stdin)
        process = Forked(args, folder, env, streams)
        try:
            process.wait(200)
        finally:
            process.kill()
        return CompletedProcess(
            args, process.returncode, *(file.read_bytes().decode() for file in streams[1:])
        )
