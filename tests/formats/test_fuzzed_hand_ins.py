"""A hand-in gives a result or an InputError, whatever is in it. SEABATTLE_TEST_MUTATIONS asks for more."""

import gzip
import os
import re
import tarfile
import zipfile
from contextlib import suppress
from random import Random

import pytest

from seabattle_errors import InputError
from seabattle_runner.hand_ins.archives import pack, unpack
from seabattle_runner.hand_ins.recipes import recipe_of
from seabattle_runner.hand_ins.tidying import tidy
from tests.formats.packing import Link, tarred, zipped

MUTATIONS = int(os.environ.get("SEABATTLE_TEST_MUTATIONS", "150"))
ODD = [
    *(b"", b"\0", b"\xff", b"\xff\xfe", b"\xef\xbb\xbf", b"\n", b"\r", b" ", b"9" * 5000, b"[" * 999),
    *b"""-1 true null [] {} "" "\\u0000" "\\ud800" " ' \\ / .. ../ . : C: = { } ( /* # .git""".split(),
    *(text.encode() for text in ("Й", "İ", "²", "\u0306", "\u212a:", "\u2028")),
]
TOKEN = re.compile(rb'"[^"\n]*"|\w+|.', re.DOTALL)
FILES = {"a/bot.py": b"import sys\n" * 9, "a/" + "д" * 60: b"\0", "a/link": Link("../a/bot.py")}


def with_other_tokens(sample, random):
    tokens = TOKEN.findall(sample)
    for _ in range(random.randint(1, 3)):
        at = random.randrange(len(tokens))
        tokens[at] = random.choice([*random.sample(ODD, 2), random.choice(tokens), tokens[at] * 2])
    return b"".join(tokens)


def with_other_bytes(sample, random):
    """Nothing moves, so that offsets stay good."""
    data = bytearray(sample)
    used = [at for at in range(len(data.rstrip(b"\0"))) if len(data) < 2000 or data[at]]
    for at in random.sample(used, random.randint(1, 3)):
        data[at] = random.choice([0, 255, 128, random.randrange(256), *b"/.-7LKxS12"])
    return bytes(data)


def with_good_checksums(tar, sample):
    """To reach the code behind them."""
    blocks = [tar[at : at + 512] for at in range(0, len(tar), 512)]
    for number, block in enumerate(blocks):
        if sample[number * 512 + 257 :].startswith(b"ustar"):
            blocks[number] = b"%b%06o\0 %b" % (block[:148], tarfile.calc_chksums(block)[0], block[156:])
    return b"".join(blocks)


def take(filename, data):
    with suppress(InputError):
        files = tidy(unpack(filename, data))
        for path in files:
            assert {"", ".", ".."}.isdisjoint(path.split("/")) and not re.search(r"[\0\n\\]", path)
        try:
            assert tidy(files) == files == unpack("again.zip", pack(files), whole=True)
        except InputError as error:
            pytest.fail(f"{list(files)} were taken once, and then: {error}")


ARCHIVES = {
    "zip": zipped(FILES),
    "stored zip": zipped(FILES, names="cp866", method=zipfile.ZIP_STORED),
    "gz": gzip.compress(tarred(FILES), mtime=0),
    "bz2": tarred(FILES, "bz2"),
    "xz": tarred(FILES, "xz", preset=0),
}


@pytest.mark.parametrize("kind", ARCHIVES)
def test_archives(kind):
    random = Random(kind)
    for _ in range(MUTATIONS):
        take("upload", with_other_bytes(ARCHIVES[kind], random))


@pytest.mark.parametrize("form", [tarfile.PAX_FORMAT, tarfile.GNU_FORMAT], ids=["pax", "GNU"])
def test_tar_headers(form):
    random, sample = Random(form), tarred(FILES, format=form)
    for _ in range(MUTATIONS):
        take("a.tar", with_good_checksums(with_other_bytes(sample, random), sample))


def test_names_and_links():
    random = Random(1)
    for _ in range(MUTATIONS):
        name, link, target = (
            os.fsdecode(with_other_tokens(sample, random)) for sample in (b"a/b/bot.py", b"a/c/d", b"../b/.")
        )
        take("a.tar", tarred({name: b"x", link: Link(target)}, format=tarfile.GNU_FORMAT))
        take(name, b"x")


PROJECTS = {
    "bot.toml": {
        "bot.toml": b'main = "a.py:A"\nlanguage = "python"\nbuild = "make"\nrules = ["salvo:shots=3"]',
        "a.py": b"class A(Bot): ...",
    },
    "python": {
        "a.py": b'from b import (B as C)\nclass A(C):\n  def fire(): "prompt"\nif __name__: run(A)',
        "b.py": b"import sys, seabattle_sdk as s\nclass B(s.Bot): sys.stdin",
    },
    "javascript": {
        "package.json": b'{"main": "a.js", "scripts": {"start": "node a"}, "dependencies": {"x": "1"}}',
        "a.js": b'const b = require("./b"); import "x"; /* a */ process.stdin["prompt"]',
    },
    "c": {
        "a.c": b'#include "b.h"\nint main() { "fire"; }',
        "b.cc": b"#if A\nint main() {}\n#endif",
        "b.h": b";",
    },
    "java": {"a/b/A.java": b"package a.b; public class A { record B(int c) { void main() {} } } // d"},
    "rust": {
        "Cargo.toml": b'[package]\nname = "a"\nedition = "2021"\n[dependencies]\nb = {path = "b"}',
        "src/main.rs": b'fn main() { "fire" }',
    },
    "script": {"bot": b"#!/usr/bin/env -S perl -w\nprint 'suggestion'"},
}


@pytest.mark.parametrize("kind", PROJECTS)
def test_sources_and_settings(kind):
    random, files = Random(kind), PROJECTS[kind]
    for _ in range(MUTATIONS):
        path = random.choice(list(files))
        with suppress(InputError):
            tidied = tidy(files | {path: with_other_tokens(files[path], random)})
            assert tidy(tidied) == tidied
            recipe_of(tidied)
