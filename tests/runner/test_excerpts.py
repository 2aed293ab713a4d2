"""What a message keeps of a log. tests/sandbox/test_error_lines.py has real failures in each language."""

import shutil
import signal
import subprocess
from pathlib import Path

import pytest

from seabattle_runner.builds import crash_lines
from seabattle_runner.processes.excerpts import last_failure, with_own_paths


def test_a_log_with_no_error_gives_its_last_lines():
    assert last_failure("".join(f"{number}\n" for number in range(99))).split() == list(
        map(str, range(91, 99))
    )


def test_an_error_outlasts_what_is_printed_after_it_and_an_older_one_does_not():
    error = '  File "bot.py", line {}, in fire\n    look()\nKeyError: {}\n'
    log = error.format(3, "'old'") + "thinking\n" * 50 + error.format(7, "'new'") + "still here\n" * 500
    said = last_failure(log)
    assert "line 7" in said and "'new'" in said and "'old'" not in said and len(said.splitlines()) < 20


def test_a_long_chain_keeps_its_first_error_and_its_last():
    causes = "".join(f"Caused by: Error {number}\n\tat Bot.f(Bot.java:{number})\n" for number in range(2, 60))
    said = last_failure(f"Exception: outer\n\tat Bot.main(Bot.java:1)\n{causes}")
    assert all(words in said for words in ("outer", "Bot.java:1)", "Error 59", "Bot.java:59)"))
    assert "Error 30" not in said


def test_the_longest_frames_make_a_message_of_bounded_size():
    frames = "".join(f'  File "bot.py", line {number}\n' + f"    {'x' * 999}\n" * 9 for number in range(20))
    assert len(last_failure(f"{frames}Error\nDuring handling of the above exception\n" * 9)) < 8100


@pytest.mark.parametrize(
    ("printed", "kept"),
    [
        ('File "/bot/./my bot.py", line 3', 'File "my bot.py", line 3'),
        ("at f (file:///bot/lib/a%20b.mjs:1:2)", "at f (lib/a b.mjs:1:2)"),
        ("./bot.c:3:1: error", "bot.c:3:1: error"),
        ("require('./data.js') /usr/bot/a.py:1 ../a.c:2 /bot/data.txt: ././././", None),
    ],
)
def test_only_the_paths_of_her_sources_are_shortened(printed, kept):
    assert with_own_paths(printed.encode()).decode() == (kept or printed)


@pytest.mark.parametrize(("ending", "status"), [("SEGV", -signal.SIGSEGV), ("101", 101)])
def test_without_addr2line_a_crash_ends_as_it_would_have(tmp_path, ending, status):
    command = [shutil.which("sh"), Path(crash_lines.__file__).with_suffix(".sh"), "bot", ending, "1234"]
    done = subprocess.run(command, env={"PATH": str(tmp_path)}, cwd=tmp_path, capture_output=True)
    assert (done.returncode, done.stdout, done.stderr) == (status, b"", b"")
