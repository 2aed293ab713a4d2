"""Outside programs that tests need."""

import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from seabattle_stack.conda import fetch
from tests.support.servers import sql

_TOOLCHAINS = {"bwrap": "bubblewrap", "node": "nodejs", "g++": "gxx", "javac": "openjdk", "rustc": "rust"}


def program(name: str, conda_package: str) -> Path:
    """The program on PATH, else conda-forge's, so that no test is skipped for want of it."""
    found = shutil.which(name)
    return Path(found) if found else fetch(conda_package) / "bin" / name


def compiler() -> Path:
    found = shutil.which("g++") or shutil.which("clang++")
    return Path(found) if found else program("g++", "gxx")


def provide_toolchains(*wanted: str) -> None:
    """Put bubblewrap and each language's programs on the PATH, or only those `wanted`."""
    for name in wanted or _TOOLCHAINS:
        if not shutil.which(name):
            os.environ["PATH"] += os.pathsep + str(program(name, _TOOLCHAINS[name]).parent)


def compose_services(**variables: str) -> dict[str, Any]:
    """The services of docker-compose.yml, as Compose itself reads them. It needs no engine for that."""
    # Not the one on PATH, which may be the old Python program.
    compose = fetch("docker-compose") / "bin" / "docker-compose"
    with tempfile.TemporaryDirectory() as home:
        output = subprocess.check_output(
            [compose, "--env-file", os.devnull, "--profile", "*", "config", "--format", "json"],
            cwd=Path(__file__).parents[2],
            env={"HOME": home, "DOCKER_HOST": f"unix://{home}/no-engine", **variables},
        )
    return json.loads(output)["services"]


def postgres_program(name: str, env: dict[str, str]) -> Path:
    """A client such as pg_dump, of the same version as the server."""
    major = int(sql(env, "SHOW server_version_num")) // 10_000
    debian = Path(f"/usr/lib/postgresql/{major}/bin/{name}")
    return debian if debian.exists() else fetch("postgresql", str(major)) / "bin" / name
