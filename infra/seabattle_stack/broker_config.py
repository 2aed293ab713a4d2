"""The text of RabbitMQ's configuration file."""

from collections.abc import Mapping
from importlib import resources

from seabattle_stack.server import USER


def broker_config(password: str, settings: Mapping[str, object]) -> str:
    shared = resources.files("seabattle_stack").joinpath("rabbitmq.conf").read_text(encoding="utf-8")
    own = {"default_user": USER, "default_pass": password, **settings}
    return shared + "\n" + "".join(f"{name} = {value}\n" for name, value in own.items())
