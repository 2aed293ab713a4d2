"""The home: whether it can be written, its room, and its file system."""

import asyncio
import errno
import os
import shutil
import sqlite3
import tempfile
from concurrent.futures import Future
from contextlib import closing
from pathlib import Path

import psutil

from seabattle_runner.builds.noexec import noexec_problem

from .findings import Finding, as_sentence, found
from .waiting import PATIENCE_SECONDS, on_a_spare_thread

_LOW_BYTES = 1_000_000_000
_TRIAL_BYTES = 256 * 1024
_NETWORK = {
    *(
        "nfs",
        "nfs4",
        "cifs",
        "smb3",
        "smbfs",
        "afpfs",
        "afs",
        "ceph",
        "glusterfs",
        "lustre",
        "gpfs",
        "beegfs",
    ),
    *("sshfs", "rclone", "s3fs", "gcsfuse", "davfs", "webdav", "ceph-fuse", "gvfsd-fuse"),
    *("9p", "drvfs", "vboxsf", "vmhgfs-fuse", "prl_fs"),  # A virtual machine's view of its host's folders.
}
_trials: dict[tuple[Path, bool, bool], Future[list[Finding]]] = {}


async def try_home(home: Path, *, has_database: bool = False, runs_bots: bool = False) -> list[Finding]:
    """A home that is not there yet is tried in the nearest folder above it."""
    key = (home, has_database, runs_bots)
    if key not in _trials or _trials[key].done():  # A dead disk gets one thread, however often it is tried.
        _trials[key] = on_a_spare_thread(lambda: _try_home(*key))
    try:
        return await asyncio.wait_for(asyncio.wrap_future(_trials[key]), PATIENCE_SECONDS)
    except TimeoutError:
        return [found("home_silent", home=str(home))]


def scratch_in(home: Path) -> tempfile.TemporaryDirectory[str]:
    """Give a folder on the home's file system, without making the home."""
    nearest = next(place for place in (home, *home.parents) if os.path.lexists(place))
    return tempfile.TemporaryDirectory(prefix=".seabattle-doctor-", dir=nearest)


def _try_home(home: Path, has_database: bool, runs_bots: bool) -> list[Finding]:
    name = str(home)
    try:
        with scratch_in(home) as scratch:
            with Path(scratch, "trial").open("wb") as file:
                file.write(os.urandom(_TRIAL_BYTES))
                file.flush()
                os.fsync(file.fileno())
            free, kind = shutil.disk_usage(scratch).free, file_system_of(Path(scratch))
            cause = _sqlite_problem(Path(scratch, "trial.db")) if has_database else None
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            return [found("home_full", home=name)]
        return [found("home_unwritable", home=name, cause=error.strerror or str(error))]
    findings = [found("home_low" if free < _LOW_BYTES else "home", home=name, mb=free // 1_000_000)]
    if cause:
        findings.append(found("home_no_locks", home=name, cause=cause))
    if kind in _NETWORK:
        findings.append(found("home_on_network", home=name, kind=kind))
    if runs_bots and (problem := noexec_problem(home / "builds")):
        findings.append(found("noexec", folder=name, cure=as_sentence(problem)))
    return findings


def file_system_of(folder: Path) -> str:
    kinds = {Path(mount.mountpoint): mount.fstype for mount in psutil.disk_partitions(all=True)}
    real = folder.resolve()
    return next((kinds[place] for place in (real, *real.parents) if place in kinds), "").removeprefix("fuse.")


def _sqlite_problem(file: Path) -> str | None:
    """Use a database as the arena does: with a write-ahead log, which two connections share."""
    try:
        with (
            closing(sqlite3.connect(file, timeout=0, isolation_level=None)) as writer,
            closing(sqlite3.connect(file, timeout=0, isolation_level=None)) as reader,
        ):
            if writer.execute("PRAGMA journal_mode=WAL").fetchone() != ("wal",):
                return "SQLite cannot keep a write-ahead log there"
            writer.execute("CREATE TABLE trial (number)")
            writer.execute("BEGIN IMMEDIATE")
            reader.execute("SELECT * FROM trial").fetchall()
    except sqlite3.Error as error:
        return f"SQLite says: {error}"
    return None
