"""The installed `seabattle` command, run as a user would."""

import csv
import io
import json
import os
import secrets
import subprocess
import sysconfig
import textwrap
from contextlib import suppress
from pathlib import Path

from tests.support.forking import Forked, run_forked
from tests.support.waiting import until

ROOT = Path(__file__).parents[2]
SCRIPTS = sysconfig.get_path("scripts")


class Cli:
    forks = False  # Whether `spawn` does, as `run` always does. Chaos and soak runs start the real program.

    def __init__(self, folder, settings=None):
        self.folder = Path(folder)
        inherited = {k: v for k, v in os.environ.items() if not k.startswith("SEABATTLE_") or "CACHE" in k}
        path = SCRIPTS + os.pathsep + os.environ["PATH"]
        inherited.pop("PYTHONDONTWRITEBYTECODE", None)
        self.env = inherited | {"SEABATTLE_HOME": str(self.folder / "home"), "PATH": path} | (settings or {})
        self._spawned = []

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for process in reversed(self._spawned):
            if "COVERAGE_PROCESS_CONFIG" in self.env:  # One that is killed saves no figures.
                process.terminate()
                with suppress(subprocess.TimeoutExpired):
                    process.wait(10)
            process.kill()
            process.wait()
            if process.stdout:
                process.stdout.close()

    def write(self, name, text):
        path = self.folder / name
        path.write_bytes(text if isinstance(text, bytes) else textwrap.dedent(text).encode())
        return name

    def run(self, *args, code=0, stdin=b"", **env):
        done = run_forked([*map(str, args)], self.folder, self.env | env, stdin)
        assert code in (None, done.returncode), done.stdout + done.stderr
        assert "Traceback" not in done.stderr or code, done.stderr
        return done

    def out(self, *args, **how):
        return self.run(*args, **how).stdout

    def json(self, *args, **how):
        return json.loads(self.out(*args, "--json", **how))

    def error(self, *args, code=2, **how):
        """The one message of a command that must fail cleanly."""
        done = self.run(*args, code=code, **how)
        assert "Traceback" not in done.stderr and done.stderr.count("seabattle: ") == 1, done.stderr
        return done.stderr

    def spawn(self, *args, log="spawned.log", program=None, **env):
        if self.forks and not program and "PYTHONPATH" not in env:  # Python reads that only as it starts.
            streams = [os.devnull, self.folder / f"spawned-{secrets.token_hex(4)}.out", self.folder / log]
            for file in streams[1:]:
                file.touch()
            self._spawned.append(Forked([*map(str, args)], self.folder, self.env | env, streams))
            return self._spawned[-1]
        with (self.folder / log).open("ab") as errors:
            process = subprocess.Popen(
                [*(program or ["seabattle"]), *map(str, args)],
                cwd=self.folder,
                env=self.env | env,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=errors,
            )
        self._spawned.append(process)
        return process

    def begin(self, *args):
        """Start a match or a tournament with --json, and return its process and id."""
        runs = self.folder / "home" / "runs"
        before = set(runs.glob("*/run.json"))
        process = self.spawn(*args, "--json")
        until(lambda: set(runs.glob("*/run.json")) - before or process.poll() is not None)
        (saved,) = set(runs.glob("*/run.json")) - before or [(self.folder / "spawned.log").read_text()]
        return process, saved.parent.name

    def finish(self, process, code=0):
        output, _ = process.communicate(timeout=200)
        assert process.returncode == code, (self.folder / "spawned.log").read_text()
        return json.loads(output)

    def history(self, stream):
        return [json.loads(line) for line in self.out("audit", "export", stream).splitlines()]


def of_type(lines, *types):
    return [line for line in lines if line["type"] in types]


def rows_of(sheet):
    """A CSV file's rows, by their `name`."""
    text = sheet.decode() if isinstance(sheet, bytes) else sheet
    return {row["name"]: row for row in csv.DictReader(io.StringIO(text.removeprefix("\ufeff")))}
