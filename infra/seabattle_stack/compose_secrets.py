"""The first step of docker-compose.yml: passwords, the signing key, and the files that are made from them."""

import sys
from pathlib import Path

from . import files
from .rabbitmq import broker_config
from .server import USER


def write_secrets(folder: Path) -> None:
    """Secrets are generated once. The rest is written each time, so that an upgrade reaches it."""
    files.secret(folder / "seabattle_signing_key")
    files.secret(folder / "seabattle_organiser_token")
    postgres = files.secret(folder / "postgres_password")
    rabbitmq = files.secret(folder / "rabbitmq_password")
    files.write(folder / "seabattle_database_url", f"postgresql://{USER}:{postgres}@postgres:5432/seabattle")
    files.write(folder / "seabattle_broker_url", f"amqp://{USER}:{rabbitmq}@rabbitmq:5672/%2F")
    # RabbitMQ runs as a user of its own, who joins our group to read this file and no other.
    files.write(folder / "rabbitmq.conf", broker_config(rabbitmq, {}), mode=0o640)


if __name__ == "__main__":
    write_secrets(Path(sys.argv[1]))
