"""How much may be handed in."""

from typing import NamedTuple, TypeAlias

from seabattle_errors import InputError

from .paths import shown

# By relative POSIX path. Each has passed `safe_path`, and none is both a file and a folder.
Files: TypeAlias = dict[str, bytes]


class Bounds(NamedTuple):
    archive_bytes: int
    unpacked_bytes: int
    files: int
    # Then a link may not lead above its own folder, or one author could take a copy of another's work.
    many_authors: bool = False


ONE_BOT = Bounds(20 * 2**20, 100 * 2**20, 2000)
A_CLASS = Bounds(200 * 2**20, 500 * 2**20, 40_000, many_authors=True)
LEAVE_JUNK_OUT = "leave out folders such as .git, .venv and node_modules"


def size_text(size: int) -> str:
    return f"{size // 2**20:,} MB" if size and size % 2**20 == 0 else f"{size:,} bytes"


def too_large(source: str, most: int) -> InputError:
    return InputError(f"{source} is over the limit of {size_text(most)}; {LEAVE_JUNK_OUT}, and large data")


class Tally:
    """Counts what is kept and what is only looked at, and refuses at the first step over a limit."""

    def __init__(self, source: str, bounds: Bounds) -> None:
        """`source` names the archive or the folder in errors."""
        self.source = source
        self.bounds = bounds
        # Junk is not kept, but skipping it takes time. This is more than a real archive has room for.
        self.most_entries = 50_000 + 10 * bounds.files
        self._entries = self._files = self._bytes = 0

    def look_at(self, entries: int = 1) -> None:
        self._entries += entries
        if self._entries > self.most_entries:
            raise InputError(
                f"{self.source} has more than {self.most_entries:,} files, folders and links, "
                f"which is too many to look through; {LEAVE_JUNK_OUT}"
            )

    def keep(self, path: str, size: int) -> None:
        self._files += 1
        self._bytes += size
        if self._files > self.bounds.files:
            raise InputError(
                f"{self.source} has more than the limit of {self.bounds.files:,} files, "
                f"which is passed at {shown(path)}; leave out those that the bot does not need"
            ).coded("too_many_files", file=self.source, most=self.bounds.files)
        if self._bytes > self.bounds.unpacked_bytes:
            raise InputError(
                f"{self.source} holds more than the limit of {size_text(self.bounds.unpacked_bytes)} "
                f"unpacked, which is passed at {shown(path)}; leave out large files, or make them smaller"
            ).coded(
                "too_large_unpacked", file=self.source, mb=self.bounds.unpacked_bytes >> 20, path=shown(path)
            )
