"""Hosts on a private network, each a namespace with one link to a bridge in ours."""

import ctypes
import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

_CLONE_NEWNET = 0x40000000
_INSIDE = "SEABATTLE_TEST_IN_NAMESPACE"


def ip(words):
    subprocess.run(["ip", *words.split()], check=True)


def leave_the_machines_network():
    """Starts this program again in namespaces of its own. All in them ends with it."""
    if not os.environ.get(_INSIDE):
        own = ["unshare", "--net", "--pid", "--mount-proc", "--kill-child"]
        os.execvpe(own[0], [*own, sys.executable, *sys.orig_argv[1:]], os.environ | {_INSIDE: "1"})
    if child := os.fork():  # Process 1 must reap the orphans of killed servers.
        while (ended := os.wait())[0] != child:
            pass
        os._exit(os.waitstatus_to_exitcode(ended[1]))
    Path("/run/netns").mkdir(exist_ok=True)
    subprocess.run(["mount", "-t", "tmpfs", "tmpfs", "/run/netns"], check=True)
    for words in ("link set lo up", "link add lan up type bridge", "address add 10.77.0.254/24 dev lan"):
        ip(words)


class Host:
    def __init__(self, number):
        self.name, self.address = f"host{number}", f"10.77.0.{number}"
        ip(f"netns add {self.name}")
        ip(f"link add {self.name} up master lan type veth peer name eth netns {self.name}")
        for words in ("link set lo up", f"address add {self.address}/24 dev eth", "link set eth up"):
            ip(f"-n {self.name} {words}")

    @contextmanager
    def entered(self):
        """This thread's sockets, and the processes that it starts, are the host's."""
        setns = ctypes.CDLL(None).setns
        with Path("/proc/thread-self/ns/net").open() as ours, Path("/run/netns", self.name).open() as its:
            assert setns(its.fileno(), _CLONE_NEWNET) == 0
            try:
                yield
            finally:
                assert setns(ours.fileno(), _CLONE_NEWNET) == 0

    @contextmanager
    def unplugged(self):
        ip(f"link set {self.name} nomaster")
        yield
        ip(f"link set {self.name} master lan")

    @contextmanager
    def parted_from(self, others):
        """Everybody else still reaches it."""
        pairs = [pair for other in others for pair in ((self, other), (other, self))]
        for one, other in pairs:
            ip(f"-n {one.name} neighbour replace {other.address} dev eth lladdr 02:00:00:00:00:00")
        yield
        for one, other in pairs:
            ip(f"-n {one.name} neighbour delete {other.address} dev eth")
