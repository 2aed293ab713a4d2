"""The life of a private server: which programs run it, its first start, and its faults."""

import json
import shutil
from abc import ABC, abstractmethod
from pathlib import Path
from typing import ClassVar, Literal

from . import conda, files
from .daemon import Daemon, wait_until
from .errors import StackError
from .network import Ports

Programs = Literal["auto", "machine", "conda"]
USER = "seabattle"
_START_SECONDS = 120


class Server(ABC):
    title: ClassVar[str]
    oldest_version: ClassVar[str]
    conda_package: ClassVar[str]
    conda_series: ClassVar[str]
    conda_programs: ClassVar[str]
    """Where the programs are inside a conda prefix."""

    def __init__(self, folder: Path, ports: Ports) -> None:
        self.folder = folder
        self.daemon = Daemon(folder, folder.name)
        self._ports = ports
        self._data = folder / "data"
        self._origin_file = folder / "programs.json"
        # Exists until the first start succeeds. Nobody has been told of such data, so it can be made again.
        self._unfinished = folder / "unfinished"

    def running(self) -> bool:
        return self.daemon.running()

    def start(self) -> None:
        """Return once it accepts clients."""
        try:
            self.launch()
            self.wait_ready()
        except BaseException:
            self.stop()
            raise

    def stop(self) -> None:
        """Shut it down cleanly, even if it is frozen."""
        self.daemon.stop()

    def kill(self) -> None:
        """End all its processes at once, as a crash would."""
        self.daemon.kill()

    def freeze(self) -> None:
        """Suspend it: connections stay open, and nothing is answered."""
        self.daemon.freeze()

    def thaw(self) -> None:
        self.daemon.thaw()

    def launch(self, programs: Programs = "auto") -> None:
        """Begin to start it, unless it is running."""
        if self.running():
            self.thaw()
            return
        self.stop()  # Clears whatever a crash left behind.
        if self._is_new():
            files.write(self._unfinished, "")
            if self._data.exists():
                shutil.rmtree(self._data)
            self._choose_programs(programs)
            self._data.mkdir(mode=0o700)
            self._initialise()
        self._spawn()

    def wait_ready(self) -> None:
        in_time = wait_until(lambda: not self.running() or self._ready(), _START_SECONDS)
        if not (in_time and self.running()):
            problem = "failed to start" if in_time else f"was not ready after {_START_SECONDS} seconds"
            raise StackError(f"{self.title} {problem}. {self.daemon.log} says:\n{self.daemon.complaint()}")
        self._unfinished.unlink(missing_ok=True)

    def check_programs(self, programs: Programs) -> None:
        """Refuse to open data with other programs than made it: their versions rarely match."""
        if programs != "auto" and not self._is_new() and (source := self._origin()["source"]) != programs:
            raise StackError(
                f"the {self.title} data in {self.folder} was made with --programs {source}; "
                f"leave --programs out, or stop the stack and move {self.folder.parent} away to start afresh"
            )

    @property
    def _password(self) -> str:
        return files.secret(self.folder / "password")

    @property
    def _programs(self) -> Path:
        """The folder of the programs that made the data."""
        origin = self._origin()
        if origin["source"] == "conda":
            return conda.fetch(self.conda_package, origin["series"]) / self.conda_programs
        folder = Path(origin["folder"])
        if not folder.is_dir():
            raise StackError(
                f"the {self.title} in {folder}, which made {self._data}, is gone; "
                f"install it again, or move {self.folder.parent} away to start afresh"
            )
        return folder

    def _is_new(self) -> bool:
        return self._unfinished.exists() or not self._data.exists()

    def _origin(self) -> dict[str, str]:
        origin: dict[str, str] = json.loads(self._origin_file.read_text(encoding="utf-8"))
        return origin

    def _choose_programs(self, programs: Programs) -> None:
        if programs != "conda" and (folder := self._find_on_machine()):
            origin = {"source": "machine", "folder": str(folder)}
        elif programs != "machine":
            origin = {"source": "conda", "series": self.conda_series}
        else:
            raise StackError(
                f"this machine has no usable {self.title} {self.oldest_version} or later; "
                "install it, or use --programs conda"
            )
        files.write(self._origin_file, json.dumps(origin))

    def _new_enough(self, version: str) -> bool:
        return [int(n) for n in version.split(".")] >= [int(n) for n in self.oldest_version.split(".")]

    @abstractmethod
    def _find_on_machine(self) -> Path | None: ...

    @abstractmethod
    def _initialise(self) -> None:
        """Prepare the empty data folder."""

    @abstractmethod
    def _spawn(self) -> None: ...

    @abstractmethod
    def _ready(self) -> bool: ...
