"""What the launcher does without a server: ports, background services and refusals."""

import os
import signal
import socket
import sys

import pytest

from seabattle_stack import Stack, StackError, reachable_host
from seabattle_stack.daemon import Daemon, wait_until
from seabattle_stack.rabbitmq import RabbitMQ

WAITER = [sys.executable, "-c", "import os, signal; print(os.environ['WORD'], flush=True); signal.pause()"]


@pytest.fixture
def stack(tmp_path):
    stack = Stack(tmp_path / "stack")
    yield stack
    stack.down()


def test_a_service_is_started_once_and_runs_until_down(stack):
    stack.start_service("waiter", WAITER, {"WORD": "first"})
    Stack(stack.folder).start_service("waiter", WAITER, {"WORD": "second"})
    assert wait_until(lambda: stack.service_log("waiter").read_text().endswith("\n"), 30)
    assert stack.service_running("waiter")
    Stack(stack.folder).down()
    assert not stack.service_running("waiter")
    assert stack.service_log("waiter").read_text() == "first\n"


def test_a_port_stays_the_same_until_a_stranger_takes_it(stack):
    port = stack.port("query")
    assert Stack(stack.folder).port("query") == port
    with socket.create_server(("127.0.0.1", port)):
        assert stack.port("query") != port


def test_a_later_process_with_the_same_pid_is_not_ours(tmp_path):
    (tmp_path / "old.pid").write_text(f"{os.getpid()} another-boot/1")
    assert not Daemon(tmp_path, "old").running()


def test_a_failed_start_is_explained_by_its_own_first_error(tmp_path):
    daemon = Daemon(tmp_path, "server")
    daemon.log.write_text("[error] last week's\n")
    script = "print('booting', '[error] the cause', *['[error] crash report'] * 50, sep='\\n')"
    daemon.start([sys.executable, "-c", script], {})
    assert wait_until(lambda: not daemon.running(), 30)
    assert daemon.complaint(lines=2) == "[error] the cause\n[error] crash report"


def test_env_before_up_says_what_to_run(stack):
    with pytest.raises(StackError, match="run `seabattle stack up`"):
        stack.env()
    assert not stack.folder.exists()


def test_listen_wants_an_address(stack):
    with pytest.raises(StackError, match="cannot listen on 'everywhere': give an IP address"):
        stack.up(listen="everywhere")


def test_missing_programs_are_named(stack, monkeypatch):
    monkeypatch.setattr(RabbitMQ, "_find_on_machine", lambda self: None)
    with pytest.raises(StackError, match=r"no usable RabbitMQ 3\.10 or later; install it, or use --programs"):
        stack.up(programs="machine")


def test_a_folder_that_cannot_be_made_is_named(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(StackError, match=r"cannot use the stack in .*file"):
        Stack(tmp_path / "file" / "stack").up()


def test_a_host_for_urls_is_never_the_wildcard():
    assert reachable_host("127.0.0.1") == "127.0.0.1"
    assert reachable_host("::1") == "[::1]"
    assert reachable_host("0.0.0.0") != "0.0.0.0"


def test_a_long_log_is_begun_again_under_its_running_writer(stack, monkeypatch):
    monkeypatch.setattr("seabattle_stack.stack.LOG_BYTES", 10)
    script = (
        "import signal; signal.signal(signal.SIGUSR1, lambda *_: print('later', flush=True))\n"
        "print('the oldest line\\nnewer', flush=True)\nwhile True: signal.pause()"
    )
    stack.start_service("talker", [sys.executable, "-c", script], {})
    log = stack.service_log("talker")
    assert wait_until(lambda: log.read_text().endswith("newer\n"), 30)
    stack.trim_logs()
    Daemon(log.parent, "talker").process().send_signal(signal.SIGUSR1)
    assert wait_until(lambda: log.read_text() == "later\n", 30)
    assert log.with_name("talker.log.1").read_text() == "newer\n"
