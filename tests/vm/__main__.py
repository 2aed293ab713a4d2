"""`make vm`: the systemd units and the containers, in a Debian guest that has no network device."""

import argparse
import os
import platform
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from seabattle_stack import files
from seabattle_stack.conda import cache_folder
from tests.vm import disks

PARTS = ("units", "containers")
_PASSED = "The guest's tests have passed."
_PACKAGES = {"qemu-system-x86_64": "qemu-system-x86", "debootstrap": "debootstrap", "mkfs.ext4": "e2fsprogs"}
_HOURS = 2
# KVM may hang inside another virtual machine, so it is not used. The guest's clock counts instructions,
# so nothing times out there because this machine is busy.
_EMULATION = ("-accel", "tcg", "-cpu", "Nehalem", "-icount", "shift=0,sleep=off")
# With the same addresses in every process, qemu need not translate each program again.
_KERNEL = "root=/dev/vda rw console=ttyS0 loglevel=3 panic=-1 mitigations=off norandmaps"


def provide_programs() -> None:
    if missing := [package for program, package in _PACKAGES.items() if not shutil.which(program)]:
        subprocess.run(["apt-get", "update", "-qq"], check=True)
        subprocess.run(["apt-get", "install", "--yes", "--no-install-recommends", *missing], check=True)


def has_passed(part: str, system: Path, checkout: Path) -> bool:
    """Boot a fresh guest, which runs one part's tests and stops. Its disks keep no changes."""
    tests = f"/opt/source/tests/vm/guest/run.sh {part}"
    ending = "systemd.run_success_action=poweroff-force systemd.run_failure_action=poweroff-force"
    units = "systemd.wants=multi-user.target systemd.mask=serial-getty@ttyS0.service"
    qemu = [
        *("timeout", "--foreground", f"{_HOURS}h", "qemu-system-x86_64", "-nic", "none", *_EMULATION),
        *("-m", "4G", "-display", "none", "-serial", "stdio", "-no-reboot"),
        *("-kernel", str(system / "tree/vmlinuz"), "-initrd", str(system / "tree/initrd.img")),
        *("-append", f'{_KERNEL} systemd.show_status=false systemd.run="{tests}" {ending} {units}'),
    ]
    for disk in (system / "system.img", checkout):
        qemu += ["-drive", f"file={disk},format=raw,if=virtio,snapshot=on"]
    is_passed, began = False, time.monotonic()
    with subprocess.Popen(qemu, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, errors="replace") as guest:
        for line in guest.stdout or ():
            print(f"{part}: {line.rstrip()}", flush=True)
            is_passed |= line.strip() == _PASSED
    print(f"{part}: that took {(time.monotonic() - began) / 60:.0f} minutes", flush=True)
    return is_passed


parser = argparse.ArgumentParser(prog="python -m tests.vm", description=__doc__)
parser.add_argument("--only", choices=PARTS)
options = parser.parse_args()
if not shutil.which("apt-get") or os.geteuid() or platform.machine() != "x86_64":
    sys.exit("The guest is made with debootstrap, so this needs Debian on x86-64, and root.")
provide_programs()
os.umask(0o022)
cache_folder().mkdir(parents=True, exist_ok=True)
parts = [options.only] if options.only else PARTS
with files.locked(cache_folder() / "vm.lock"), ThreadPoolExecutor() as guests:
    checkout = disks.checkout(system := disks.system())
    runs = {part: guests.submit(has_passed, part, system, checkout) for part in parts}
    failed = [part for part, run in runs.items() if not run.result()]
sys.exit(f"These have failed: {', '.join(failed)}" if failed else 0)
