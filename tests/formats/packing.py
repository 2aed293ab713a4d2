"""Archives as other programs write them."""

import io
import stat
import tarfile
import zipfile
from typing import NamedTuple


class Link(NamedTuple):
    target: str


class _RawName(zipfile.ZipInfo):
    """A name in no stated encoding, as Windows and macOS write it."""

    def _encodeFilenameFlags(self):
        return self.filename.encode("latin-1"), self.flag_bits


def zipped(files, *, names=None, method=zipfile.ZIP_DEFLATED):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for path, data in files.items():
            entry = _RawName(path.encode(names).decode("latin-1")) if names else zipfile.ZipInfo(path)
            entry.create_system = 3 if names in (None, "utf-8") else 0
            if isinstance(data, Link):
                entry.external_attr, data = stat.S_IFLNK << 16, data.target
            archive.writestr(entry, data, method)
    return packed.getvalue()


def tarred(files, compression="", **options):
    """A value may also be a dict of the header's fields."""
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode=f"w:{compression}", **options) as archive:
        for path, data in files.items():
            entry = tarfile.TarInfo(path)
            if isinstance(data, Link):
                data = {"type": tarfile.SYMTYPE, "linkname": data.target}
            for field, value in (data if isinstance(data, dict) else {"size": len(data)}).items():
                setattr(entry, field, value)
            archive.addfile(entry, None if isinstance(data, dict) else io.BytesIO(data))
    return packed.getvalue()


def under(folder, files):
    return {f"{folder}/{path}": data for path, data in files.items()}
