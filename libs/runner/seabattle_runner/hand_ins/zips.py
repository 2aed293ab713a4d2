"""Lists a zip, with the checks that `zipfile` lacks."""

import io
import re
import stat
import struct
import zipfile
import zlib
from collections.abc import Iterator
from functools import partial
from itertools import islice, pairwise

from seabattle_errors import InputError

from .bounds import Tally
from .members import Kind, Member
from .paths import name_text, shown
from .streams import damaged

ZIP_MAGIC = (b"PK\x03\x04", b"PK\x05\x06", b"PK\x07\x08")
_ENCRYPTED, _UTF8 = 0x1, 0x800
_DOS = 0
_LOCAL_HEADER_BYTES = 30
# An entry of the directory, up to the length of its extra fields.
_ENTRY = re.compile(rb"PK\x01\x02(?=.{26}(..))", re.DOTALL)
_MAX_EXTRA_WORK = 2**36
_DEVICES = (stat.S_IFCHR, stat.S_IFBLK, stat.S_IFIFO, stat.S_IFSOCK)
_FAULTS = (zipfile.BadZipFile, zlib.error, struct.error, EOFError, ValueError, OverflowError, RuntimeError)


def zip_members(data: bytes, tally: Tally) -> Iterator[Member]:
    archive = _opened(data, tally)
    entries = archive.infolist()
    for entry, following in pairwise(sorted(entries, key=lambda entry: entry.header_offset)):
        if entry.header_offset + _LOCAL_HEADER_BYTES + entry.compress_size > following.header_offset:
            raise damaged(tally.source, f"damaged or a zip bomb: {shown(_path(entry))} overlaps another file")
    for place, entry in enumerate(entries):
        read = partial(_read, archive, entry, tally.source)
        yield Member(_path(entry), _kind(entry), entry.file_size, read, place)


def _opened(data: bytes, tally: Tally) -> zipfile.ZipFile:
    # `zipfile` reads the whole directory at once, and each entry's extra fields in quadratic time.
    extras = [found[1] for found in islice(_ENTRY.finditer(data), tally.most_entries + 1)]
    tally.look_at(len(extras))
    if sum(int.from_bytes(length, "little") ** 2 for length in extras) > _MAX_EXTRA_WORK:
        raise damaged(tally.source, "packed with extended headers that are too large")
    try:
        return zipfile.ZipFile(io.BytesIO(data))
    except _FAULTS:
        raise damaged(tally.source).coded("damaged_archive", file=tally.source) from None


def _path(entry: zipfile.ZipInfo) -> str:
    # `filename` is cut at a NUL, which must be refused instead.
    written = entry.orig_filename
    if entry.flag_bits & _UTF8:
        return written
    return name_text(written.encode("cp437"), from_windows=entry.create_system == _DOS)


def _kind(entry: zipfile.ZipInfo) -> Kind:
    mode = stat.S_IFMT(entry.external_attr >> 16)
    if entry.orig_filename.endswith(("/", "\\")):
        return "folder"
    if entry.file_size:  # `zip` marks what it read from a pipe as a pipe.
        return "link" if mode == stat.S_IFLNK else "file"
    if mode == stat.S_IFDIR or entry.external_attr & stat.FILE_ATTRIBUTE_DIRECTORY:
        return "folder"
    return "device" if mode in _DEVICES else "file"


def _read(archive: zipfile.ZipFile, entry: zipfile.ZipInfo, source: str) -> bytes:
    path = shown(_path(entry))
    if entry.flag_bits & _ENCRYPTED:
        raise InputError(f"in {source}, {path} is encrypted; pack it again without a password").coded(
            "encrypted_archive", file=source
        )
    # `zipfile` opens the other methods with no bound on what comes out.
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise InputError(f"in {source}, {path} is packed by an unusual method; pack it again with Deflate")
    try:
        with archive.open(entry) as file:
            # It stops at the declared size, and then the checksum shows whether that was true.
            content = file.read(entry.file_size + 1)
        if len(content) == entry.file_size:
            return content
    except _FAULTS:
        pass
    raise damaged(source, f"damaged at {path}")
