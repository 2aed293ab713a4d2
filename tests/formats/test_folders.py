import os
import unicodedata

import pytest

from seabattle_errors import InputError
from seabattle_runner.hand_ins.archives import A_CLASS, Bounds
from seabattle_runner.hand_ins.folders import read_path
from seabattle_runner.hand_ins.tidying import tidy
from tests.formats.packing import Link, under, zipped

CLEAN = {"bot.py": b"x = 1\n", "мой ход.py": b"y = 2\n", "data/weights.bin": b"\0\r\n"}


@pytest.fixture
def folder(tmp_path):
    def write(files):
        for path, data in files.items():
            (file := tmp_path / "my bot" / path).parent.mkdir(parents=True, exist_ok=True)
            if isinstance(data, Link):
                file.symlink_to(data.target)
            else:
                file.write_bytes(data)
        return tmp_path / "my bot"

    return write


def refusal(*arguments):
    with pytest.raises(InputError) as caught:
        read_path(*arguments)
    return str(caught.value)


def test_a_working_folder_gives_what_a_clean_archive_would(folder, tmp_path):
    junk = {
        **dict.fromkeys((".git/HEAD", "node_modules/a/index.js", ".DS_Store", "env/pyvenv.cfg"), b"x"),
        **{path: Link("/usr/bin/python3") for path in (".venv/bin/python", "env/bin/python")},
    }
    work = folder(under("hw 3", CLEAN | junk | {"bot.py": b"\xef\xbb\xbfx = 1\r\n"}))
    (tmp_path / "bot.zip").write_bytes(zipped(CLEAN))
    assert tidy(read_path(work)) == read_path(tmp_path / "bot.zip") == CLEAN


@pytest.mark.parametrize(
    "name",
    [unicodedata.normalize("NFD", "мой.py"), os.fsdecode("мой.py".encode("cp866"))],
    ids=["NFD", "CP866"],
)
def test_names_from_other_systems(folder, name):
    work = folder({name: b"x"})
    assert read_path(work) == read_path(work / name) == {"мой.py": b"x"}
    assert "two files are called мой.py" in refusal(folder({"мой.py": b"y"}))


def test_the_path_itself_may_be_a_link(folder, tmp_path):
    (tmp_path / "latest").symlink_to(folder(CLEAN))
    (tmp_path / "mine.py").symlink_to("latest/bot.py")
    assert read_path(tmp_path / "latest") == CLEAN
    assert read_path(tmp_path / "mine.py") == {"mine.py": CLEAN["bot.py"]}


def test_links_inside_become_copies(folder, tmp_path):
    work = folder({"data/a": b"x", "src/data": Link("../data"), "b": Link(f"{tmp_path}/my bot/data/a")})
    assert read_path(work) == {"b": b"x", "data/a": b"x", "src/data/a": b"x"}


@pytest.mark.parametrize("target", ["../notes.txt", "..", "{}/notes.txt"])
def test_a_link_that_leads_outside_is_refused_by_name(folder, tmp_path, target):
    (tmp_path / "notes.txt").write_text("private")
    words = refusal(folder(CLEAN | {"notes": Link(target.format(tmp_path))}))
    assert "notes is a link to " in words and "which is outside it" in words


def test_in_a_class_nobody_can_link_to_anothers_work(folder, tmp_path):
    work = folder({"bob/bot.py": b"x", "ada/bot.py": Link(f"{tmp_path}/my bot/bob/bot.py")})
    assert "ada/bot.py is a link to ../bob/bot.py" in refusal(work, A_CLASS)


@pytest.mark.parametrize("target", ["loop", "."])
def test_a_circle_of_links(folder, target):
    assert "loop goes round in a circle" in refusal(folder(CLEAN | {"loop": Link(target)}))


def test_what_is_left_out_cannot_be_reached_by_a_link(folder):
    work = folder(CLEAN | {"home/key": b"secret", "a": Link("home"), "b": Link("home/key")})
    assert read_path(work, leaving_out=[work / "home"]) == CLEAN


def test_the_limits(folder):
    work = folder(CLEAN)
    assert "limit of 2 files, which is passed at мой ход.py" in refusal(work, Bounds(99, 99, 2))
    for name, size in (("big.zip", 20), ("huge.bin", 100)):
        with (work / name).open("wb") as file:
            file.truncate(size * 2**20 + 1)
    assert "big.zip is over the limit of 20 MB" in refusal(work / "big.zip")
    assert "limit of 100 MB unpacked, which is passed at huge.bin" in refusal(work)


def test_a_pipe_is_refused_and_not_waited_for(folder):
    os.mkfifo(folder(CLEAN) / "pipe")
    for path in (folder({}), folder({}) / "pipe"):
        assert "pipe is a device, a pipe or a socket" in refusal(path)


def test_nothing_to_read(tmp_path):
    assert "is empty; hand in the bot's source files" in refusal(tmp_path)
    assert "there is no file or folder" in refusal(tmp_path / "bot.py")
    assert "cannot read" in refusal(tmp_path / ("a" * 300))
