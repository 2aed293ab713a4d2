"""Addresses to listen on, and ports that stay the same from one start to the next."""

import ipaddress
import json
import random
import socket
from collections.abc import Sequence
from pathlib import Path

import psutil

from . import files
from .errors import StackError

LOOPBACK = "127.0.0.1"
_EVERYWHERE = ("0.0.0.0", "::")
# Below the ports that kernels give to outgoing connections, which could take ours while a server is down.
_PORTS = range(20_000, 32_768)
_VIRTUAL_INTERFACES = ("docker", "br-", "veth", "virbr", "vmnet", "cni", "podman")


def listeners(listen: str) -> list[str]:
    """The addresses to bind so that both `listen` and loopback are served."""
    try:
        address = str(ipaddress.ip_address(LOOPBACK if listen == "localhost" else listen))
    except ValueError:
        raise StackError(
            f"cannot listen on {listen!r}: give an IP address of this machine, or 0.0.0.0 for all of them"
        ) from None
    if not _can_bind(address, 0):
        raise StackError(f"cannot listen on {listen}: it is not an address of this machine; try 0.0.0.0")
    return [address] if address in (LOOPBACK, *_EVERYWHERE) else [LOOPBACK, address]


def reachable_host(listen: str) -> str:
    """The host that other machines would put in a URL to reach a server bound to `listen`."""
    if listen not in _EVERYWHERE:
        return f"[{listen}]" if ":" in listen else listen
    states = psutil.net_if_stats()
    candidates = [
        (name, ipaddress.ip_address(entry.address))
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        if entry.family == socket.AF_INET and name in states and states[name].isup
    ]
    candidates.sort(key=lambda pair: (pair[0].startswith(_VIRTUAL_INTERFACES), pair[1].is_link_local))
    return next((str(address) for _, address in candidates if not address.is_loopback), LOOPBACK)


class Ports:
    """Ports remembered by name, because bots keep the URLs that they were given."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def all(self) -> dict[str, int]:
        ports: dict[str, int] = json.loads(files.read(self._path) or "{}")
        return ports

    def __getitem__(self, name: str) -> int:
        return self.all()[name]

    def claim(self, name: str, addresses: Sequence[str] = (LOOPBACK,)) -> int:
        """The remembered port if it is free, else a new one."""
        ports = self.all()
        remembered = [ports[name]] if name in ports else []
        # Not the shared generator: processes that seed it alike would race for the same ports.
        others = [port for port in random.Random().sample(_PORTS, 200) if port not in ports.values()]
        for port in remembered + others:
            if all(_can_bind(address, port) for address in addresses):
                if port not in remembered:
                    files.write(self._path, json.dumps(ports | {name: port}))
                return port
        raise StackError(f"found no free port for {name} on {' and '.join(addresses)}")


def _can_bind(address: str, port: int) -> bool:
    try:
        with socket.socket(socket.AF_INET6 if ":" in address else socket.AF_INET) as probe:
            # As the servers do, so that the closed connections of their last run do not count.
            probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            probe.bind((address, port))
    except OSError:
        return False
    return True


def nearest_host(listen: str) -> str:
    """How this machine itself reaches a server that listens there."""
    return {"0.0.0.0": LOOPBACK, "::": "[::1]"}.get(listen) or reachable_host(listen)
