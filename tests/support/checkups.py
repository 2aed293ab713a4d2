"""Machines for `seabattle doctor` to try, and reading what its --json prints."""

import shutil
from pathlib import Path

NO_BUILDS = '[ "$1" = --version ] && echo 12.2 || { printf "no \\033stdio.h" >&2; exit 1; }'


def add_program(folder, name, script):
    (program := Path(folder, name)).write_text(f"#!/bin/sh\n{script}\n")
    program.chmod(0o755)


def bare_folder(parent):
    """For a PATH. Its only toolchain is a broken one."""
    (folder := parent / "bin").mkdir()
    add_program(folder, "nodejs", "exit 1")
    return folder


def add_sandbox(folder):
    for name in ("setpriv", "bwrap"):
        if found := shutil.which(name):
            (folder / name).symlink_to(Path(found).resolve())


def findings_of(checkup):
    return [*checkup["findings"], *(one for worker in checkup["workers"] for one in worker["findings"])]


def codes_of(checkup, level=None):
    return [one["code"] for one in findings_of(checkup) if level in (None, one["level"])]


def finding(checkup, code):
    (one,) = [one for one in findings_of(checkup) if one["code"] == code]
    return one


def starters_played(checkup):
    return [one["values"]["language"] for one in findings_of(checkup) if one["code"] == "starter"]
