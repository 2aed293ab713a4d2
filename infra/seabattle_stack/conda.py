"""Programs from conda-forge, fetched once for each user and shared between stacks."""

import asyncio
import os
import shutil
import stat
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from . import files
from .errors import StackError


def cache_folder() -> Path:
    if chosen := os.environ.get("SEABATTLE_CACHE_DIR"):
        return Path(chosen).resolve()
    if os.geteuid() == 0:
        # Postgres will run as another user, who cannot read root's home.
        return Path("/var/cache/seabattle")
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "seabattle"


def fetch(package: str, series: str | None = None) -> Path:
    """The prefix that holds a package, in its newest version or the newest of a series such as 4.2."""
    cache = cache_folder()
    if any(character.isspace() for character in str(cache)):
        raise StackError(
            f"conda-forge's programs cannot run from {cache}; "
            "set SEABATTLE_CACHE_DIR to a folder with no space in its path"
        )
    name = f"{package}-{series}" if series else package
    prefix = cache / name
    # A prefix cannot be built elsewhere and renamed, because its path is written into its files.
    complete = prefix / ".complete"
    if complete.exists():
        return prefix
    try:
        if not cache.exists():
            cache.mkdir(parents=True, exist_ok=True)
            cache.chmod(0o755)
        with files.locked(cache / f"{name}.lock"):
            if not complete.exists():
                shutil.rmtree(prefix, ignore_errors=True)
                spec = f"{package} {series}.*" if series else package
                # In a thread, since the caller's own may be running an event loop.
                with ThreadPoolExecutor(1) as thread:
                    thread.submit(asyncio.run, _install(spec, prefix, cache / "downloads")).result()
                _let_everyone_read(prefix)
                complete.touch()
    except Exception as error:  # rattler's errors have no common base
        raise StackError(
            f"cannot fetch {package} from conda-forge into {cache}: {error}\n"
            "Check the network and that folder, or install the program on this machine."
        ) from error
    return prefix


async def _install(spec: str, prefix: Path, downloads: Path) -> None:
    import rattler  # Slow to import, and rarely needed.

    records = await rattler.solve(
        ["conda-forge"],
        [spec],
        gateway=rattler.Gateway(cache_dir=downloads / "index"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(records, prefix, cache_dir=downloads / "packages", show_progress=False)


def _let_everyone_read(prefix: Path) -> None:
    """Undo a strict umask, which would keep Postgres's own user from its programs."""
    for path in (prefix, *prefix.rglob("*")):
        mode = path.lstat().st_mode
        if not stat.S_ISLNK(mode):
            path.chmod(stat.S_IMODE(mode) | (0o555 if mode & stat.S_IXUSR else 0o444))
