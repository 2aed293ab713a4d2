"""The parts of this machine that a sandbox sees: the system's programs, the toolchains, and our SDK."""

import re
import shutil
import subprocess
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

# Never a whole prefix, since that may be somebody's home, or a project's folder.
_PARTS = ("bin", "sbin", "lib", "lib32", "lib64", "libexec", "include")
_SYSTEM = ("/etc/alternatives", "/etc/ld.so.cache", "/etc/java*", "/etc/crypto-policies")
_SYSTEM_PATH = ("/usr/local/bin", "/usr/bin", "/bin")
_BESIDE_A_TOOLCHAIN = ("pyvenv.cfg", "conf", "jre", "release", "*-linux-gnu")
_SDK = ("seabattle_sdk", "seabattle_engine", "seabattle_errors", "seabattle_protocol", "seabattle_bus")
# The program that each language needs, by the names that it may have.
_PROGRAMS = {
    "javascript": ("node", "nodejs"),
    "c": ("gcc", "cc", "clang"),
    "cpp": ("g++", "c++", "clang++"),
    "java": ("javac",),
    "rust": ("rustc",),
}


class Machine(NamedTuple):
    toolchains: dict[str, str]  # By language: its compiler or interpreter.
    shown: list[Path]  # Real paths, none inside another.
    links: dict[Path, Path]  # The symbolic links outside those that lead to them.
    path: list[str]
    python_path: list[str]
    built_ins: Path


@cache
def this_machine() -> Machine:
    toolchains = {"python": sys.executable} | {
        language: found for language, names in _PROGRAMS.items() if (found := _find(names))
    }
    prefixes = [Path(sys.prefix), Path(sys.base_prefix)]
    prefixes += [Path(program).resolve().parent.parent for program in toolchains.values()]
    # conda's JDK is in lib/jvm, and links with its environment's libraries.
    prefixes += [up for prefix in prefixes[2:] for up in prefix.parents[1:2] if (up / "conda-meta").is_dir()]
    wanted = [Path(root, part) for root in ("/", "/usr", "/usr/local") for part in _PARTS]
    wanted += [Path("/usr/share"), *(found for name in _SYSTEM for found in Path("/").glob(name[1:]))]
    wanted += [
        found
        for prefix in prefixes
        for name in (*_PARTS, *_BESIDE_A_TOOLCHAIN)
        for found in prefix.glob(name)
    ]
    sites = [Path(entry) for entry in sys.path if entry.endswith(("site-packages", "dist-packages"))]
    packages = [_folder_of(name) for name in (*_SDK, "seabattle_bots")]
    shown, links = _with_links([*wanted, *sites, *packages, *map(Path, toolchains.values())])
    # Those that Python would not find by itself: a user's own packages, and ours in a clone.
    elsewhere = [site for site in sites if not any(map(site.is_relative_to, prefixes[:2]))]
    elsewhere += [package.parent for package in packages if package.parent not in sites]
    bins = [str(Path(program).parent) for program in toolchains.values()]
    return Machine(
        toolchains,
        shown,
        links,
        list(dict.fromkeys([bins[0], *(one for one in bins if one not in _SYSTEM_PATH), *_SYSTEM_PATH])),
        list(dict.fromkeys(map(str, elsewhere))),
        packages[-1].resolve(),
    )


def _find(names: Iterable[str]) -> str | None:
    found = next(filter(None, map(shutil.which, names)), None)
    if found and Path(found).name == "rustc":
        # rustup's `rustc` only chooses a toolchain, by files in the user's home.
        with suppress(OSError, subprocess.SubprocessError):
            said = subprocess.run(
                [found, "--print", "sysroot"], capture_output=True, text=True, cwd="/", timeout=20
            )
            return shutil.which(Path(said.stdout.strip() or "/nowhere", "bin", "rustc").as_posix())
        return None
    # `java` is beside the real `javac`, while a C compiler goes by the name that it is called by.
    return found and str(_real_javac(found) if Path(found).name == "javac" else Path(found).absolute())


def _real_javac(found: str) -> Path:
    """Look behind a link, or behind the script by which asdf, jenv and the like choose a JDK."""
    real = Path(found).resolve()
    if not (real.parent.parent / "release").exists():
        with suppress(OSError, subprocess.SubprocessError):
            ask = [found, "-J-XshowSettings:properties", "-version"]
            said = subprocess.run(ask, capture_output=True, text=True, errors="replace", cwd="/", timeout=20)
            if home := re.search(r"java\.home = (.+?)(/jre)?$", said.stderr, re.MULTILINE):
                return Path(home[1], "bin", "javac").resolve()
    return real


def _folder_of(package: str) -> Path:
    spec = find_spec(package)
    assert spec and spec.origin
    return Path(spec.origin).parent


def with_program(machine: Machine, program: Path) -> Machine:
    """Show sandboxes a program of ours too, with the libraries of its prefix."""
    beside = program.resolve().parent.parent / "lib"
    shown, links = _with_links([*machine.shown, *machine.links, program, beside])
    return machine._replace(shown=shown, links=links)


def _with_links(wanted: Iterable[Path]) -> tuple[list[Path], dict[Path, Path]]:
    present = [path for path in dict.fromkeys(wanted) if path.exists()]
    real = {path.resolve() for path in present}
    shown = sorted(path for path in real if real.isdisjoint(path.parents))
    links = {link: link.readlink() for path in present for link in _links_on_the_way(path)}
    return shown, {link: to for link, to in links.items() if real.isdisjoint(link.parents)}


def _links_on_the_way(path: Path) -> Iterator[Path]:
    for step in (*reversed(path.parents), path):
        if (place := step.parent.resolve() / step.name).is_symlink():
            yield place
            yield from _links_on_the_way(place.parent / place.readlink())
