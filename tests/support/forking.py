"""Runs the command in a fork of a process that has already imported it, which saves a second each time."""

import multiprocessing
import os
import sys
import tempfile
from pathlib import Path
from subprocess import CompletedProcess

_forks = multiprocessing.get_context("forkserver")
_ACTIONS = ("audit", "authors", "bots", "db", "demo", "games", "hand_ins", "lists", "tournaments", "verify")
_MODULES = ("commands", "play.game", *(f"actions.{name}" for name in _ACTIONS))
_forks.set_forkserver_preload(
    ["numpy", "pytest", "seabattle_store.postgres", *(f"seabattle_cli.{m}" for m in _MODULES)]
)


def _command(args, folder, env, streams):
    from seabattle_cli import main

    os.chdir(folder)
    os.environ.clear()
    os.environ.update(env)
    for number in (0, 1, 2):
        os.dup2(os.open(streams / str(number), os.O_RDWR | os.O_CREAT), number)
    sys.stdin, sys.argv = os.fdopen(0, encoding="utf-8", closefd=False), ["seabattle", *args]
    main()


def run_forked(args, folder, env, stdin):
    with tempfile.TemporaryDirectory() as name:
        streams = Path(name)
        (streams / "0").write_bytes(stdin)
        process = _forks.Process(target=_command, args=(args, folder, env, streams))
        process.start()
        try:
            process.join(200)
        finally:
            process.kill()
        output = [(streams / number).read_bytes().decode() for number in "12"]
        return CompletedProcess(args, process.exitcode, *output)
