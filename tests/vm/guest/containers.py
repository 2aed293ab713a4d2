"""The tests of `make test-docker`, on Debian's Docker engine, with stand-ins for the official images."""

import pytest

from tests.docker.with_engine import *  # noqa: F403
from tests.vm.guest.shell import INSTALL_PROFILE, PROFILE, sh

pytestmark = pytest.mark.timeout(3600)


@pytest.fixture(scope="session", autouse=True)
def engine() -> None:
    sh(f"{INSTALL_PROFILE} && systemctl start docker")
    sh("docker import --change 'ENV PATH=/usr/local/bin:/usr/sbin:/usr/bin' /srv/python.tar python:3.11-slim")
    sh("docker import /srv/servers.tar servers")
    for image in ("postgres:18", "rabbitmq:4.2-management"):
        sh(f"docker build --tag {image} --target {image.partition(':')[0]} tests/vm/stand_ins")


def test_the_hosts_apparmor_profile_applies_to_the_workers_bubblewrap(arena) -> None:
    # Docker chooses the profile of the first program, so that must be another.
    bwrap = ("env", "bwrap", "--unshare-all", "--ro-bind", "/", "/", "--proc", "/proc")
    assert arena.compose("exec", "-T", "worker", *bwrap, "cat", "/proc/self/attr/current").strip() == PROFILE
