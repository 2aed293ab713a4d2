"""Opens what was sent, which may be anything, and packs files to be sent or stored."""

import io
import re
import stat
import zipfile
from collections.abc import Iterable
from functools import partial

from seabattle_errors import InputError

from .bounds import A_CLASS, ONE_BOT, Bounds, Files, Tally, too_large
from .members import Member, gathered, is_junk
from .paths import MAX_PATH_BYTES, lone_name, shown
from .streams import COMPRESSED, Stream, damaged
from .tars import BLOCK, Tar, header_of
from .zips import ZIP_MAGIC, zip_members

__all__ = ["A_CLASS", "ONE_BOT", "Bounds", "Files", "is_archive", "is_junk", "pack", "unpack"]

# These are archives inside, but are used as they are.
_WHOLE_FILES = (
    *(".jar", ".war", ".apk", ".whl", ".egg", ".pyz", ".nupkg", ".sb3", ".epub"),
    *(".docx", ".xlsx", ".pptx", ".odt", ".ods", ".odp", ".pages", ".numbers"),
    *(".npz", ".pt", ".pth", ".ckpt", ".keras", ".joblib", ".pkl", ".rds", ".rdata"),
)
_ARCHIVE_NAME = re.compile(r"\.(zip|tar|tgz|tbz2?|txz|gz|bz2|xz|rar|7z)\Z", re.IGNORECASE)
_UNREAD = {b"Rar!\x1a\x07": "RAR", b"7z\xbc\xaf\x27\x1c": "7z", b"\x28\xb5\x2f\xfd": "Zstandard"}


def is_archive(filename: str, data: bytes) -> bool:
    """Say whether a file is an archive.

    The first 512 bytes are enough. It is true of RAR and 7z too, which `unpack` refuses by name.
    """
    if filename.lower().endswith(_WHOLE_FILES):
        return False
    return data.startswith((*ZIP_MAGIC, *_UNREAD)) or bool(COMPRESSED.match(data) or header_of(data))


def unpack(filename: str, data: bytes, bounds: Bounds = ONE_BOT, *, whole: bool = False) -> Files:
    """Give an archive's files, or else this one file.

    `whole` is for what we packed ourselves: junk is kept, and files that fit need not compress well.
    """
    name = lone_name(filename)
    source, most = shown(name), bounds.archive_bytes
    if whole:
        most = max(most, bounds.unpacked_bytes + 4 * MAX_PATH_BYTES * bounds.files + 2**20)
    if len(data) > most:
        raise too_large(source, most)
    if not data:
        raise InputError(f"{source} is empty; save the bot, and send it again").coded(
            "empty_file", file=source
        )
    return gathered(source, _members(name, data, Tally(source, bounds)), bounds, whole=whole)


def members_of(files: Files) -> Iterable[Member]:
    for place, (path, data) in enumerate(files.items()):
        yield Member(path, "file", len(data), partial(bytes, data), place)


def _members(name: str, data: bytes, tally: Tally) -> Iterable[Member]:
    if not is_archive(name, data):
        if not _ARCHIVE_NAME.search(name):
            return members_of({name: data})
        if data.strip(b"\0"):
            raise damaged(tally.source, "damaged, or is no archive in spite of its name").coded(
                "damaged_archive", file=tally.source
            )
        return ()
    if data.startswith(ZIP_MAGIC):
        return zip_members(data, tally)
    for magic, kind in _UNREAD.items():
        if data.startswith(magic):
            raise InputError(
                f"{tally.source} is a {kind} archive, which the arena cannot open; use zip or tar"
            ).coded("unknown_archive", file=tally.source, kind=kind)
    stream = Stream(tally.source, data)
    start = stream.up_to(BLOCK)
    if header_of(start) or not any(start):
        return Tar(data, tally).members()
    inner = lone_name(_ARCHIVE_NAME.sub("", name))  # Such as bot.py.gz.
    if name.lower().endswith(("tgz", "tbz", "tbz2", "txz")) or inner.lower().endswith(".tar"):
        raise damaged(tally.source)
    return members_of({inner: start + stream.up_to(tally.bounds.unpacked_bytes)})


def pack(files: Files) -> bytes:
    """Make a zip that depends on nothing but the paths and the contents."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for path in sorted(files):
            entry = zipfile.ZipInfo(path)
            entry.create_system, entry.external_attr = 3, (stat.S_IFREG | 0o644) << 16
            archive.writestr(entry, files[path], zipfile.ZIP_DEFLATED)
    return packed.getvalue()
