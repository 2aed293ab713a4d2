"""Which files are source code, and their text as compilers on Linux want it."""

import codecs
import posixpath
import re
from contextlib import suppress

C = (".c",)
CPP = (".cpp", ".cc", ".cxx", ".c++", ".C", ".CPP")
HEADERS = (".h", ".hpp", ".hh", ".hxx", ".inl", ".ipp", ".tpp")
JAVASCRIPT = (".js", ".mjs", ".cjs")
NOTEBOOK = ".ipynb"
SETTINGS_NAMES = ("bot.toml", "bot.toml.txt", "bot.toml.toml")  # Windows hides the last ending.
_SOURCES = (
    *(*C, *CPP, *HEADERS, *JAVASCRIPT, ".py", ".pyw", ".pyx", ".java", ".rs", ".ts", ".mts", ".go", ".cs"),
    *(".kt", ".kts", ".scala", ".swift", ".dart", ".zig", ".nim", ".hs", ".ml", ".pas", ".rb", ".pl", ".pm"),
    *(".php", ".lua", ".r", ".jl", ".sh", ".bash", ".mk"),
)
_WHOLE_NAMES = ("makefile", "gnumakefile", "cargo.toml", "package.json", *SETTINGS_NAMES)
_CODING = re.compile(rb"(?:[ \t\f]*+(?:#.*+)?\n)??[ \t\f]*+#.*?coding[:=][ \t]*+([-\w.]++)")
_UTF16 = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)  # What `>` writes in Windows PowerShell.
_MARKS = re.compile(b"(?:%b)*+" % codecs.BOM_UTF8)


def is_source(path: str, data: bytes) -> bool:
    name = posixpath.basename(path).lower()
    if name.endswith(_SOURCES) or name in _WHOLE_NAMES:
        return True
    return data[:16].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe").startswith((b"#!/", b"#! /"))


def plain_source(path: str, data: bytes) -> bytes:
    """Convert source code to UTF-8 with plain newlines.

    Unlike `text.decoded` it changes no other character, and never refuses.
    """
    text = data
    if data.startswith(_UTF16):
        try:
            text = data.decode("utf-16").encode()
        except UnicodeError:
            return data
    if b"\0" in text:  # Such as a script with a program appended.
        return data
    text = (
        _MARKS.sub(b"", text, count=1).replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    )
    coding = _CODING.match(text[:1000]) if path.endswith(".py") or text.startswith(b"#!") else None
    if coding and not coding[1].lower().startswith(b"utf"):
        return text
    try:
        text.decode()
    except UnicodeDecodeError:
        with suppress(UnicodeDecodeError):
            return text.decode("cp1251").encode()
    return text
