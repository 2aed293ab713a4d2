"""docker-compose.yml as Compose reads it, and the step that generates its secrets."""

import re
import stat
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from seabattle_stack.compose_secrets import write_secrets
from tests.support.cli import ROOT
from tests.support.programs import compose_services
from tests.support.servers import POSTGRES_IMAGE, RABBITMQ_IMAGE

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def services():
    return compose_services()


def published(services):
    return {
        name: [f"{port['host_ip']}:{port['published']}" for port in service["ports"]]
        for name, service in services.items()
        if "ports" in service
    }


def test_only_amqp_and_the_api_are_published_and_only_on_loopback(services):
    assert published(services) == {"rabbitmq": ["127.0.0.1:5672"], "query": ["127.0.0.1:8000"]}


def test_bots_are_told_the_address_that_is_published():
    services = compose_services(
        SEABATTLE_LISTEN="0.0.0.0", SEABATTLE_PUBLIC_HOST="arena.example", SEABATTLE_AMQP_PORT="5999"
    )
    assert published(services)["rabbitmq"] == ["0.0.0.0:5999"]
    assert services["cli"]["environment"]["SEABATTLE_PUBLIC_BROKER"] == "arena.example:5999"


def test_the_command_uses_an_image_that_one_service_builds(services):
    assert not [name for name, service in services.items() if {"build", "image"} <= service.keys()]
    assert "build" in services["migrate"]
    assert (services["cli"]["image"], services["cli"]["pull_policy"]) == ("seabattle-migrate", "never")


def test_the_servers_are_the_ones_that_tests_use(services):
    assert (services["postgres"]["image"], services["rabbitmq"]["image"]) == (POSTGRES_IMAGE, RABBITMQ_IMAGE)


def test_the_image_is_not_root_and_the_broker_joins_its_group(services):
    build = services["referee"]["build"]
    dockerfile = Path(build["context"], build["dockerfile"]).read_text()
    images = [stage for stage in dockerfile.split("\nFROM ") if "--from=build" in stage]
    ((user, group),) = {re.search(r"^USER (\d+):(\d+)$", image, re.MULTILINE).groups() for image in images}
    assert int(user) != 0
    assert services["rabbitmq"]["group_add"] == [group]


def test_the_dockerfile_needs_no_buildkit():
    instructions = (ROOT / "infra/Dockerfile").read_text()
    assert not re.search(
        r"(?m)^(RUN|COPY|ADD)\s.*(--mount|--link|--chmod|--network|<<)|^# *syntax", instructions
    )


def test_the_worker_has_only_its_own_secret_and_reaches_only_the_gateway(services):
    worker = services["worker"]
    assert {volume["source"] for volume in worker["volumes"]} == {"worker-secrets", "builds"}
    assert [name for name in services if services[name]["networks"].keys() & worker["networks"]] == [
        "query",
        "worker",
    ]
    assert (
        worker["cap_drop"] == ["ALL"]
        and worker["read_only"]
        and not worker.keys() & {"privileged", "cap_add"}
    )


def test_each_server_is_given_the_password_that_is_in_its_url(services, tmp_path):
    write_secrets(tmp_path)

    def given(name, variable):
        return (tmp_path / Path(services[name]["environment"][variable]).relative_to("/secrets")).read_text()

    database = urlsplit((tmp_path / "seabattle_database_url").read_text())
    assert given(database.hostname, "POSTGRES_PASSWORD_FILE") == database.password
    broker = urlsplit((tmp_path / "seabattle_broker_url").read_text())
    login = f"default_user = {broker.username}\ndefault_pass = {broker.password}\n"
    assert login in given(broker.hostname, "RABBITMQ_CONFIG_FILE")


def test_secrets_are_private_and_generated_once(tmp_path):
    write_secrets(tmp_path)
    first = {path: path.read_text() for path in tmp_path.iterdir()}
    write_secrets(tmp_path)
    assert {path: path.read_text() for path in tmp_path.iterdir()} == first
    assert len(bytes.fromhex(first[tmp_path / "seabattle_signing_key"])) == 32
    for path in first:
        assert stat.S_IMODE(path.stat().st_mode) == (0o640 if path.name == "rabbitmq.conf" else 0o600)
