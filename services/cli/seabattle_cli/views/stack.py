"""What `stack status` says."""

from dataclasses import dataclass

from .output import print_table

USE_IT = 'eval "$(seabattle stack env)"'


@dataclass
class StackStatus:
    up: bool
    running: dict[str, bool]
    api_url: str | None
    broker: str | None
    this_shell: str  # The arena that its commands use.
    folder: str


def show(status: StackStatus) -> None:
    print_table(
        ["part", "state"], ([part, "running" if runs else "stopped"] for part, runs in status.running.items())
    )
    print()
    if not status.up:
        state = "only partly up" if any(status.running.values()) else "down"
        print(
            f"The stack in {status.folder} is {state}. `seabattle stack up` starts whatever is not running."
        )
    if status.api_url:
        print(f"The page and the API are at {status.api_url}")
    if status.broker:
        print(f"Bots connect to amqp://{status.broker}/%2F")
        if status.this_shell == "stack":
            print("This shell's commands use the stack.")
        else:
            arena = "the embedded arena" if status.this_shell == "embedded" else status.this_shell
            print(f"This shell's commands use {arena}. To use the stack: {USE_IT}")
