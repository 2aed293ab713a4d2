"""The guest's disks: Debian with the stand-ins for Docker's images, which is cached, and this checkout."""

import os
import re
import shutil
import subprocess
import sys
from hashlib import sha256
from pathlib import Path

from seabattle_stack.conda import cache_folder, fetch

ROOT = Path(__file__).parents[2]
_RELEASE, _ITS_PYTHON, _IMAGES_PYTHON = "trixie", "3.13", "3.11"
_SERVERS = ("postgresql", "rabbitmq-server")
_SYSTEM = (
    *("systemd", "systemd-sysv", "dbus", "udev", "kmod", "linux-image-cloud-amd64", "apparmor", "sudo"),
    *("procps", "iproute2", "iptables", "ca-certificates", "openssl", "python3-venv"),
    *("docker.io", "docker-cli", "docker-buildx", "docker-compose"),
)
# Each test starts what it needs.
_IDLE = ("docker.service", "containerd", "postgresql", "rabbitmq-server", "epmd.socket", "epmd.service")
_TESTING = ("pytest", "pytest-asyncio", "pytest-timeout")
_PIP = (sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check")
_PIP_OPTIONS = "[global]\nno-index = true\nfind-links = /wheels\n"


def _run(*argv: str | Path) -> None:
    subprocess.run(argv, check=True, stdout=subprocess.DEVNULL)


def _inside(tree: Path, *argv: str | Path) -> None:
    """Run a command in a tree, where it sees neither this machine's network nor its processes."""
    settings = ("PATH=/usr/sbin:/usr/bin", "DEBIAN_FRONTEND=noninteractive", "LANG=C.UTF-8")
    apart = ("unshare", "--net", "--uts", "--pid", "--fork", "--mount-proc", f"--root={tree}")
    _run(*apart, "env", "--ignore-environment", *settings, "eatmydata", *argv)


def _install(tree: Path, *packages: str) -> None:
    apt = ("apt-get", "install", "--yes", "--no-install-recommends", *packages)
    _run("chroot", tree, *apt, "--download-only")
    _inside(tree, *apt)
    _inside(tree, "apt-get", "clean")


def _mirror() -> str:
    """Give the one that this machine's apt uses."""
    ask = ("apt-get", "indextargets", "--format", "$(REPO_URI)", "Label: Debian")
    return subprocess.check_output(ask, text=True).partition("\n")[0]


def _workers_packages() -> list[str]:
    dockerfile = (ROOT / "infra/Dockerfile").read_text()
    (listed,) = re.findall(r"--no-install-recommends \\\n(.+) \\", dockerfile)
    return str(listed).split()


def _add_wheels(tree: Path, python: str, *more: str) -> None:
    platforms = [f"--platform=manylinux_2_{minor}_x86_64" for minor in range(41, 16, -1)]
    _run(
        *(*_PIP, "download", "--only-binary=:all:", f"--python-version={python}", *platforms),
        *("--platform=manylinux2014_x86_64", f"--constraint={ROOT}/constraints.txt"),
        *(f"--dest={tree}/wheels", ROOT, "hatchling", *more),
    )
    (tree / "etc/pip.conf").write_text(_PIP_OPTIONS)


def _make_python_image(tree: Path) -> None:
    """Lay a tree out as `python:3.11-slim` is, with a pip and an apt that need no network."""
    python = fetch("python", _IMAGES_PYTHON)
    _run("cp", "--archive", python / "lib", tree / "usr/local")
    _run("cp", "--archive", *python.glob("bin/python*"), tree / "usr/local/bin")
    (tree / "etc/ld.so.conf.d/libc.conf").unlink()  # Or conda's libraries would replace Debian's.
    (tree / "etc/apt/sources.list").write_text("")
    _add_wheels(tree, _IMAGES_PYTHON)


def _make_disk(tree: Path, disk: Path, size: str) -> None:
    disk.unlink(missing_ok=True)
    _run("mkfs.ext4", "-q", "-E", "lazy_itable_init=0", "-d", tree, disk, size)


def _make_system(folder: Path) -> None:
    tree, servers, python = (folder / name for name in ("tree", "servers", "python"))
    _run("debootstrap", "--variant=minbase", "--include=eatmydata", _RELEASE, python, _mirror())
    (no_starts := python / "usr/sbin/policy-rc.d").write_text("#!/bin/sh\nexit 101\n")
    no_starts.chmod(0o755)
    _run("cp", "--archive", python, servers)
    _install(servers, *_SERVERS)
    # Under emulation, the Dockerfile would take longer to install these than all the rest takes.
    _install(python, *_workers_packages())
    _run("cp", "--archive", python, tree)
    _install(tree, *_SYSTEM, *_SERVERS)
    _inside(tree, "systemctl", "disable", *_IDLE)
    _add_wheels(tree, _ITS_PYTHON, *_TESTING)
    (tree / "etc/hostname").write_text("seabattle-guest\n")
    (tree / "etc/hosts").write_text("127.0.0.1 localhost seabattle-guest\n")
    (tree / "etc/resolv.conf").write_text("")
    (tree / "etc/fstab").write_text("/dev/vdb /opt ext4 defaults\n")
    _make_python_image(python)
    for image in (servers, python):
        _run("tar", "--create", "--file", tree / f"srv/{image.name}.tar", "--directory", image, ".")
        shutil.rmtree(image)
    _make_disk(tree, folder / "system.img", "24G")


def system() -> Path:
    """Give the folder that has `system.img`, and the same files in `tree`."""
    inputs = (Path(__file__), ROOT / "constraints.txt")
    key = sha256(repr(([path.read_text() for path in inputs], _workers_packages())).encode()).hexdigest()
    folder = cache_folder() / "vm"
    if not (complete := folder / key).exists():
        print(f"Making the guest's disk in {folder}", flush=True)
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        _make_system(folder)
        complete.touch()
    return folder


def checkout(folder: Path) -> Path:
    """Make the guest's `/opt`: this checkout in `source`, and installed in `seabattle`."""
    shutil.rmtree(opt := folder / "tree/opt")
    listed = subprocess.check_output(["git", "ls-files", "-zco", "--exclude-standard"], cwd=ROOT)
    for name in map(os.fsdecode, listed.split(b"\0")):
        if (ROOT / name).is_file():
            (copy := opt / "source" / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, copy)
    _inside(opt.parent, "python3", "-m", "venv", "/opt/seabattle")
    _inside(opt.parent, "/opt/seabattle/bin/pip", "install", "/opt/source", *_TESTING)
    _make_disk(opt, disk := folder / "opt.img", "2G")
    return disk
