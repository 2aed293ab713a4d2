import gzip
import hashlib
import re
import tarfile
import unicodedata
import zipfile

import pytest

from seabattle_errors import InputError
from seabattle_runner.hand_ins.archives import A_CLASS, Bounds, is_archive, pack, unpack
from seabattle_runner.hand_ins.tidying import tidy, version_of
from tests.formats.packing import Link, tarred, under, zipped

MB = 2**20
CODE = "# Мой бот\nimport sys\n"
CLEAN = {
    "bot.py": CODE.encode(),
    "мой модуль.py": b"x = 1\n",
    "ход.py": b"y = 2\n",  # In CP866 this name is valid UTF-8.
    "data files/weights.bin": b"\0\r\n\xff",
    "data files/table.csv": b"\xef\xbb\xbfa;b\r\n",
}
JUNK = {
    ".DS_Store": b"x",
    "._bot.py": b"x",
    "bot.py~": b"x",
    "data files/Thumbs.db": b"x",
    ".git/HEAD": b"x",
    "__pycache__/bot.cpython-311.pyc": b"x",
    "node_modules/left-pad/index.js": b"x",
    ".venv/bin/python": Link("/usr/bin/python3"),
    "env/pyvenv.cfg": b"x",
    "env/bin/python": Link("/usr/bin/python3"),
    "env/lib/site.py": b"x",
}
DECOMPOSED = {unicodedata.normalize("NFD", path): data for path, data in CLEAN.items()}
SENT = {
    "zip": zipped(CLEAN),
    "stored zip": zipped(CLEAN, method=zipfile.ZIP_STORED),
    "tar": tarred(CLEAN),
    "tar.gz": tarred(CLEAN, "gz"),
    "tar.bz2": tarred(CLEAN, "bz2"),
    "tar.xz": tarred(CLEAN, "xz", preset=0),
    "tar of a dot": tarred({".": {"type": tarfile.DIRTYPE}} | under(".", CLEAN)),
    "long names, pax": tarred(under("long " * 40, CLEAN)),
    "long names, GNU": tarred(under("long " * 40, CLEAN), format=tarfile.GNU_FORMAT),
    "git archive": tarred(CLEAN, pax_headers={"comment": "925f27f"}),
    "another order": zipped(dict(reversed(CLEAN.items()))),
    "top folders": zipped({"hw 3/": b""} | under("hw 3/my bot", CLEAN)),
    "Finder": zipped(under("бой", DECOMPOSED) | {"__MACOSX/бой/._bot.py": b"x"}, names="utf-8"),
    "NFD in a tar": tarred(DECOMPOSED),
    "CP866": zipped(under("Новая папка", CLEAN), names="cp866"),
    "backslashes": zipped({path.replace("/", "\\"): data for path, data in under("a", CLEAN).items()}),
    "junk in a zip": zipped(under("a", CLEAN | JUNK)),
    "junk in a tar": tarred(CLEAN | JUNK),
    "packed twice": zipped({"work/bot.tgz": tarred(CLEAN, "gz")}),
    "CRLF": zipped(CLEAN | {"bot.py": CODE.replace("\n", "\r\n").encode()}),
    "BOM": zipped(CLEAN | {"bot.py": CODE.encode("utf-8-sig")}),
    "UTF-16": zipped(CLEAN | {"bot.py": CODE.encode("utf-16")}),
    "Windows-1251": zipped(CLEAN | {"bot.py": CODE.encode("cp1251")}),
}
both_formats = pytest.mark.parametrize("packed", [zipped, tarred])


def refusal(filename, data, *bounds):
    with pytest.raises(InputError) as caught:
        tidy(unpack(filename, data, *bounds))
    return str(caught.value)


@pytest.mark.parametrize("how", SENT)
def test_the_same_work_is_the_same_version_however_it_is_sent(how):
    files = tidy(unpack("upload", SENT[how]))
    assert files == CLEAN
    assert version_of(files) == version_of(CLEAN)


@pytest.mark.parametrize(
    ("filename", "data"),
    [
        ("bot.py", b"\xef\xbb\xbfx = 1\r\n"),
        ("C:\\fakepath\\bot.py", b"x = 1\n"),
        ("../../bot.py", b"x = 1\n"),
        ("bot.py.gz", gzip.compress(b"x = 1\n")),
        ("bot.zip", zipped({"mine/bot.py": b"x = 1\n"})),
    ],
    ids=["Notepad", "browser", "path", "gzip", "zip"],
)
def test_one_file(filename, data):
    assert tidy(unpack(filename, data)) == {"bot.py": b"x = 1\n"}


def test_an_archive_is_opened_beside_a_report_but_is_data_beside_code():
    packed = {"bot.zip": pack({"bot.py": b"pass"}), "отчёт.pdf": b"%PDF", "README.txt": b"hello"}
    assert tidy(packed) == {"bot.py": b"pass"}
    assert tidy(packed | {"main.py": b"pass"}) == packed | {"main.py": b"pass"}


def test_a_version_is_the_hash_of_what_sha256sum_prints():
    one, two = (hashlib.sha256(data).hexdigest() for data in (b"1", b"2"))
    listing = f"{one}  B.txt\n{two}  a/я.py\n"
    assert version_of({"a/я.py": b"2", "B.txt": b"1"}) == hashlib.sha256(listing.encode()).hexdigest()


def test_a_western_name_from_windows_keeps_its_accents():
    assert list(unpack("a.zip", zipped({"Müller/bot.py": b"x"}, names="cp850"))) == ["Müller/bot.py"]


def test_python_that_declares_its_encoding_keeps_it():
    files = {"bot.py": f"# coding: cp1251\n{CODE}".encode("cp1251")}
    assert tidy(files) == files


def test_a_name_is_junk_only_beside_the_tool_that_makes_it():
    mine = {"bot.py": b"x", "lib/a.py": b"x", "target/b.py": b"x"}
    assert tidy(mine) == mine
    assert list(tidy(mine | {"Cargo.toml": b"", "pyvenv.cfg": b""})) == ["Cargo.toml", "bot.py"]


def test_java_keeps_its_packages_folders_and_gets_its_class_name_back():
    files = {"hw/org/ada/Bot (1).java": b"package org.ada; public class Bot {}"}
    assert list(tidy(files)) == ["org/ada/Bot.java"]


@pytest.mark.parametrize("name", ["bot.jar", "weights.npz", "report.docx"])
def test_a_file_that_is_a_zip_inside_stays_whole(name):
    data = zipped({"a": b"x"})
    assert not is_archive(name, data)
    assert tidy(unpack(name, data)) == {name: data}


def test_what_we_pack_comes_back_whole_and_depends_on_no_order():
    files = CLEAN | {"__pycache__/bot.pyc": b"x", "empty": b""}
    assert unpack("a.zip", pack(files), whole=True) == files
    assert pack(files) == pack(dict(reversed(files.items())))


def test_an_archive_over_20_mb_is_refused():
    assert "big.zip is over the limit of 20 MB" in refusal("big.zip", bytes(20 * MB + 1))


def test_over_100_mb_unpacked_is_refused_before_any_is_unpacked():
    header = tarfile.TarInfo("huge.bin")
    header.size = 100 * MB + 1
    lying = bytearray(zipped({"huge.bin": b"x"}))
    at = lying.index(b"PK\x01\x02") + 24
    lying[at : at + 4] = header.size.to_bytes(4, "little")
    for data in (gzip.compress(header.tobuf()), bytes(lying)):
        assert re.search("^bomb .* limit of 100 MB unpacked.* huge.bin", refusal("bomb", data))


def test_2000_files_are_taken_and_one_more_is_refused():
    files = {f"{number}.txt": b"" for number in range(2000)}
    assert len(unpack("a.zip", zipped(files | {".git/HEAD": b""}, method=zipfile.ZIP_STORED))) == 2000
    too_many = zipped(files | {"last.txt": b""}, method=zipfile.ZIP_STORED)
    assert re.search("^a.zip .* limit of 2,000 files.* last.txt", refusal("a.zip", too_many))


@both_formats
def test_junk_does_not_count_but_a_links_copy_does(packed):
    bounds, files = Bounds(MB, 100, 2), {"bot.py": bytes(60)}
    assert unpack("a", packed(files | JUNK | {".git/pack": bytes(200)}), bounds) == files
    assert "100 bytes unpacked, which is passed at b" in refusal(
        "a", packed(files | {"b": Link("bot.py")}), bounds
    )


def test_a_lone_compressed_file_is_bounded_too():
    assert "limit of 1 MB unpacked" in refusal("bot.py.gz", gzip.compress(b"x" * 2 * MB), Bounds(MB, MB, 9))


def test_endless_junk_is_not_looked_through():
    header = tarfile.TarInfo(".git/pack")
    header.size = 2**32
    assert "too much to look through; leave out folders such as .git" in refusal("a.tar", header.tobuf())


@both_formats
@pytest.mark.parametrize(
    "path", ["../x.py", "a/../../x.py", "/tmp/x.py", "C:/x.py", "..\\x.py", ".git/../../x"]
)
def test_a_path_that_leads_outside_is_refused_by_name(packed, path):
    words = refusal("work", packed({"bot.py": b"x", path: b"x"}))
    assert "work has the path " + path.replace("\\", "/") + ", which leads outside it" in words


@both_formats
@pytest.mark.parametrize("target", ["/srv/notes", "../../notes", "C:/notes", "up/.."])
def test_a_link_that_leads_outside_is_refused_by_name(packed, target):
    files = {"bot.py": b"x", "a/link": Link(target), "a/up": Link("..")}
    assert f"in work, a/link is a link to {target}, which is outside it" in refusal("work", packed(files))


@both_formats
def test_links_inside_become_copies(packed):
    files = {"data/a": b"x", "src/a": Link("../data/a"), "more": Link("data"), "broken": Link("nothing")}
    assert unpack("work", packed(files)) == {"data/a": b"x", "more/a": b"x", "src/a": b"x"}


@both_formats
def test_in_a_class_nobody_can_link_to_anothers_work(packed):
    files = {"bob/bot.py": b"x", "bob/main.py": Link("bot.py")}
    assert len(unpack("class", packed(files), A_CLASS)) == 2
    copying = packed(files | {"ada/bot.py": Link("../bob/bot.py")})
    assert "ada/bot.py is a link to ../bob/bot.py, which is outside its own" in refusal(
        "class", copying, A_CLASS
    )


def test_a_hard_link_must_be_to_an_earlier_file():
    def linked(target):
        return tarred({"a": b"x", "b": {"type": tarfile.LNKTYPE, "linkname": target}})

    assert unpack("work", linked("a")) == {"a": b"x", "b": b"x"}
    assert "b is a link to /srv/notes, which is outside it" in refusal("work", linked("/srv/notes"))


def with_flag(data, flag):
    at = data.index(b"PK\x01\x02") + 8
    return data[:at] + bytes([data[at] | flag]) + data[at + 1 :]


def nested(depth):
    return zipped({"in.zip": nested(depth - 1)} if depth else CLEAN)


REFUSED = {
    "a.zip is empty; save the bot": b"",
    "a.zip is empty; hand in": zipped({}),
    "empty, but for .git/HEAD": zipped({".git/HEAD": b"x"}),
    "no archive in spite of its name": b"<html>Sign in</html>",
    "a RAR archive": b"Rar!\x1a\x07\0",
    "a 7z archive": b"7z\xbc\xaf\x27\x1c",
    "bot.py is encrypted": with_flag(zipped({"bot.py": b"x"}), 1),
    "bot.py is packed by an unusual method": zipped({"bot.py": b"x"}, method=zipfile.ZIP_BZIP2),
    "damaged at bot.py": zipped({"bot.py": b"good"}, method=zipfile.ZIP_STORED).replace(b"good", b"evil"),
    "pack the bot only once": nested(5),
    "pipe is a device, a pipe or a socket": tarred({"pipe": {"type": tarfile.FIFOTYPE}}),
    "a is both a file and a folder": tarred({"a": Link("/srv"), "a/b": b"x"}),
    "link a goes round in a circle": tarred({"a": Link("b"), "b": Link("a")}),
    "link a/b goes round in a circle": tarred({"a/b": Link("..")}),
    "a\\x1b[2J has a control character": zipped({"a\x1b[2J": b"x"}),
    "more than 32 folders deep": zipped({"a/" * 33 + "b": b"x"}),
    "a name of more than 255 bytes": zipped({"я" * 128: b"x"}),
    "a path of more than 1,024 bytes": zipped({"/".join(["a" * 250] * 5): b"x"}),
}


@pytest.mark.parametrize("words", REFUSED)
def test_a_refusal_says_what_is_wrong(words):
    assert words in refusal("a.zip", REFUSED[words])


@pytest.mark.parametrize("how", ["zip", "tar", "tar.gz", "tar.bz2", "tar.xz"])
def test_an_upload_that_was_cut_short_is_not_taken_for_a_smaller_bot(how):
    cut = SENT[how][: 1024 if how == "tar" else -4]
    assert "damaged or cut short" in refusal(f"a.{how}", cut)
