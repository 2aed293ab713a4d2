"""How a sandbox comes to see a few cores, however many the machine has.

Runtimes size their pools of threads by the cores, and would pass the limits on a large server. To pin a
sandbox would make it wait behind its neighbours while other cores idle. So it runs anywhere, the filter hides
its affinity, and the places where runtimes look next all give one number.
"""

from functools import cache
from pathlib import Path

from .limits import SEEN_CORES

PYTHON_HOOKS = "/etc/seabattle"
_CPUS = "/sys/devices/system/cpu"
_LAYOUT = ("processor", "physical id", "core id", "cpu cores", "siblings")
# A JVM that is not told the number warns that it cannot read its affinity.
JVM_CORES = f"-XX:ActiveProcessorCount={SEEN_CORES}"


def core_settings(cores: int) -> dict[str, str]:
    """Give the environment for Go, and for Python from 3.13, which look nowhere else."""
    return {"GOMAXPROCS": str(cores), "PYTHON_CPU_COUNT": str(cores)}


@cache
def core_files(cores: int) -> dict[str, str]:
    """Give the files that tell of the cores, by their paths in the sandbox."""
    idle = " 0" * 10
    times = "".join(f"cpu{name}{idle}\n" for name in (" ", *range(cores)))
    return {
        f"{_CPUS}/online": f"0-{cores - 1}\n",
        "/proc/stat": f"{times}intr 0\nctxt 0\nbtime 0\n",
        "/proc/cpuinfo": _described(cores),
        # Python would raise where the others look further.
        f"{PYTHON_HOOKS}/sitecustomize.py": (
            f"import os\nos.sched_getaffinity = lambda pid: set(range({cores}))\n"
        ),
    }


def core_folders(cores: int) -> list[str]:
    """Give the folders that a C library before glibc 2.36 counts."""
    return [f"{_CPUS}/cpu{number}" for number in range(cores)]


def _described(cores: int) -> str:
    """Repeat the machine's first core, since compilers and libraries read its features."""
    first = Path("/proc/cpuinfo").read_text().partition("\n\n")[0].splitlines()
    features = "".join(f"{line}\n" for line in first if not line.startswith(_LAYOUT))
    chip = f"physical id\t: 0\nsiblings\t: {cores}\ncpu cores\t: {cores}\n"
    return "".join(
        f"processor\t: {number}\n{features}{chip}core id\t\t: {number}\n\n" for number in range(cores)
    )
