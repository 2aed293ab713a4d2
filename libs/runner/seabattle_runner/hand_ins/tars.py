"""Lists a tar.

`tarfile` only reads single headers here. Its own walk takes a header's word for how much memory to use, goes
back on a negative size, and takes a cut or damaged archive for one that has ended.
"""

import re
import tarfile
from collections.abc import Iterator
from functools import partial

from seabattle_errors import InputError

from .bounds import LEAVE_JUNK_OUT, Tally, size_text
from .members import Kind, Member, leads_outside
from .paths import name_text, shown
from .streams import Stream, damaged

BLOCK = tarfile.BLOCKSIZE
_MAX_EXTENSION = 2**20
_LONG = {tarfile.GNUTYPE_LONGNAME: b"path", tarfile.GNUTYPE_LONGLINK: b"linkpath"}
_EXTENSIONS = (*_LONG, tarfile.XHDTYPE, tarfile.XGLTYPE, tarfile.SOLARIS_XHDTYPE)
_RECORD = re.compile(rb"^(\d{1,7}) (path|linkpath|size|GNU\.sparse\.(?:name|size))=(.*)\n", re.MULTILINE)
_KINDS: dict[bytes, Kind] = {
    **dict.fromkeys((tarfile.REGTYPE, tarfile.AREGTYPE, tarfile.CONTTYPE), "file"),
    **dict.fromkeys((tarfile.DIRTYPE, b"D", b"V"), "folder"),  # GNU's listings and labels hold no file.
    tarfile.SYMTYPE: "link",
}


def header_of(block: bytes) -> tarfile.TarInfo | None:
    try:
        # Latin-1 keeps the names' bytes.
        return tarfile.TarInfo.frombuf(block[:BLOCK], "latin-1", "strict")
    except tarfile.HeaderError:
        return None


class Tar:
    def __init__(self, data: bytes, tally: Tally) -> None:
        self._source = tally.source
        # Junk is known only once all is listed, so the files that are kept are read in a second pass.
        self._listing, self._contents = Stream(tally.source, data), Stream(tally.source, data)
        self._most_bytes = 4 * tally.bounds.unpacked_bytes + BLOCK * tally.most_entries
        self._extension_blocks = 2 * tally.most_entries

    def members(self) -> Iterator[Member]:
        earlier: dict[bytes, Member] = {}
        for header, extended in self._headers():
            raw = extended.get(b"path", header.name.encode("latin-1"))
            target = extended.get(b"linkpath", header.linkname.encode("latin-1"))
            path, start = name_text(extended.get(b"GNU.sparse.name", raw)), self._listing.position
            if header.issparse() or extended.keys() & {b"GNU.sparse.name", b"GNU.sparse.size"}:
                raise InputError(f"in {self._source}, {shown(path)} is a sparse file; pack without --sparse")
            size = header.size if header.isreg() or header.type not in tarfile.SUPPORTED_TYPES else 0
            kind = _KINDS.get(header.type, "device")
            if header.islnk():
                if target not in earlier:
                    raise leads_outside(self._source, path, name_text(target))
                member = earlier[target]._replace(path=path)
            elif kind == "link":
                member = Member(path, kind, len(target), partial(bytes, target), start)
            else:
                member = Member(path, kind, size, partial(self._read, start, size), start)
            earlier[raw] = member
            yield member
            self._skip_to(start + size + -size % BLOCK)
        # A compressed stream has its checksum at the very end.
        self._listing.skip_to(self._most_bytes + 1)
        self._skip_to(self._listing.position)

    def _headers(self) -> Iterator[tuple[tarfile.TarInfo, dict[bytes, bytes]]]:
        extended: dict[bytes, bytes] = {}
        while any(block := self._listing.exactly(BLOCK)):
            header = header_of(block)
            if header is None or header.size < 0:
                raise damaged(self._source)
            if header.type in _EXTENSIONS:
                extended |= self._extension(header)
                continue
            if b"size" in extended:
                if not re.fullmatch(rb"\d{1,20}", extended[b"size"]):
                    raise damaged(self._source)
                header.size = int(extended[b"size"])
            yield header, extended
            extended = {}
        # The end is two empty blocks. One that is followed by more is a header that was wiped.
        if any(self._listing.up_to(BLOCK)):
            raise damaged(self._source)

    def _extension(self, header: tarfile.TarInfo) -> dict[bytes, bytes]:
        """Read what an extension header says of the next member."""
        blocks = -(-header.size // BLOCK)
        self._extension_blocks -= max(blocks, 1)
        if header.size > _MAX_EXTENSION or self._extension_blocks < 0:
            raise damaged(self._source, "packed with extended headers that are too large")
        body = self._listing.exactly(blocks * BLOCK)[: header.size]
        if header.type in _LONG:
            return {_LONG[header.type]: body.partition(b"\0")[0]}
        records = (
            {} if header.type == tarfile.XGLTYPE else {found[2]: found for found in _RECORD.finditer(body)}
        )
        if any(int(found[1]) != len(found[0]) for found in records.values()):
            raise damaged(self._source, "damaged, or has a line break in a file's name")
        return {key: found[3] for key, found in records.items()}

    def _skip_to(self, position: int) -> None:
        if position > self._most_bytes:
            most = size_text(self._most_bytes >> 20 << 20)
            raise InputError(
                f"{self._source} unpacks to more than {most}, which is too much to look through; "
                f"{LEAVE_JUNK_OUT}"
            )
        self._listing.skip_to(position)

    def _read(self, start: int, size: int) -> bytes:
        self._contents.skip_to(start)
        return self._contents.exactly(size)
