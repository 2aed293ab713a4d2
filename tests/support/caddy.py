"""A real Caddy with the manual's own file. It stays on loopback, and asks no authority for a certificate."""

import re
import socket
import subprocess
from contextlib import contextmanager, suppress

from seabattle_stack.network import Ports
from tests.support.cli import ROOT
from tests.support.programs import program
from tests.support.tls import certificate_for_localhost
from tests.support.waiting import until

_PRIVATE = "{\nadmin off\nauto_https off\nskip_install_trust\ndefault_bind 127.0.0.1\n}\n"


def manuals_site(arena_port):
    (manual,) = re.findall(r"```caddyfile\n(.*?)```", (ROOT / "docs/operations.md").read_text(), re.DOTALL)
    return manual.replace(":8000", f":{arena_port}")


@contextmanager
def running_caddy(folder, site):
    """Gives the address that stands for arena.example.edu, and the file of its certificate."""
    port, pem = Ports(folder / "ports.json").claim("caddy"), certificate_for_localhost(folder / "caddy.pem")
    site = site.replace("arena.example.edu {", f"localhost:{port} {{\ntls {pem} {pem}")
    (folder / "Caddyfile").write_text(_PRIVATE + site)
    command = [program("caddy", "caddy"), "run", "--config", folder / "Caddyfile"]
    with subprocess.Popen(command, env={"HOME": str(folder)}) as caddy:

        def is_up():
            assert caddy.poll() is None
            with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                return True

        try:
            until(is_up)
            yield f"https://localhost:{port}", pem
        finally:
            caddy.kill()
