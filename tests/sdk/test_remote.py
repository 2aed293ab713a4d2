import socket
import subprocess
import sys

AUTHORS_PROGRAM = """
import logging, sys
from pamqp import decode, header
import seabattle_sdk

def state():
    levels = [logging.getLogger(name).level for name in ("aio_pika", "aiormq", "")]
    return header.ContentHeader.unmarshal, dict(decode.METHODS), levels, list(logging.root.handlers)

before = state()
try:
    seabattle_sdk.run(seabattle_sdk.Bot, sys.argv[1])
except SystemExit as stop:
    print(stop, state() == before)
"""


def test_run_leaves_the_authors_libraries_and_logs_as_they_are():
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        url = f"amqp://bot.a:b@127.0.0.1:{unheard.getsockname()[1]}/"
        said = subprocess.check_output([sys.executable, "-c", AUTHORS_PROGRAM, url], text=True)
    assert said.startswith("cannot reach RabbitMQ") and said.endswith(" True\n")
