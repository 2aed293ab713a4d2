"""Prints the Python for `make` to use: the one that runs this, or conda-forge's if that is too old.

It runs on Ubuntu 22.04's Python 3.10, and so can import nothing of ours.
"""

import asyncio
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

_NEEDED, _CAN_FETCH = (3, 11), (3, 10)
_ROOT = Path(__file__).resolve().parents[1]
_PREFIX = _ROOT / ".venv" / "conda"


async def _fetch(folder: Path) -> None:
    venv.create(folder, with_pip=True)
    pip = [f"{folder}/bin/python", "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    options = ["--constraint", f"{_ROOT}/constraints.txt", "--target", f"{folder}/needs"]
    subprocess.run([*pip, *options, "py-rattler"], stdout=sys.stderr, check=True)
    sys.path.insert(0, f"{folder}/needs")
    import rattler

    records = await rattler.solve(
        ["conda-forge"],
        ["python 3.13.*"],
        gateway=rattler.Gateway(cache_dir=folder / "index"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(records, _PREFIX, cache_dir=folder / "packages", show_progress=False)


def _python() -> str:
    if sys.version_info >= _NEEDED:
        return sys.executable
    advice = "seabattle needs Python 3.11 or later: make PYTHON=python3.11"
    if sys.version_info < _CAN_FETCH:
        sys.exit(advice)
    sys.stderr.write("This Python is too old for seabattle, so conda-forge's is being fetched into .venv.\n")
    try:
        with tempfile.TemporaryDirectory() as folder:
            asyncio.run(_fetch(Path(folder)))
    except Exception as error:  # rattler's errors have no common base
        sys.exit(f"It could not be fetched: {error}\n{advice}")
    return str(_PREFIX / "bin" / "python")


sys.stdout.write(f"{_python()}\n")
