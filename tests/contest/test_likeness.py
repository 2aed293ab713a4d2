"""Which hand-ins are pointed at, and which are not."""

import re
import time
from random import Random

import pytest

from seabattle_contest.similar.confined import confined
from seabattle_contest.similar.entries import Entry
from seabattle_contest.similar.given import BUILT_INS, built_in, free_to_use, guide_steps
from seabattle_contest.similar.matching import compare
from seabattle_contest.similar.sources import Allowance, sources_in
from seabattle_runner.hand_ins.archives import pack
from seabattle_runner.starter_files import STARTERS
from tests.support.cli import ROOT
from tests.support.copies import copy_of, sample
from tests.support.platforms import skip_off_linux

KINDS = ["python-a", "javascript", "c", "cpp", "java", "rust"]
PYTHON = [sample(f"python-{letter}", number)["bot.py"] for number in (1, 2, 3) for letter in "abc"]
ADA = {"bot.py": PYTHON[0]}


class Compared:
    def __init__(self, allowance=None, **hand_ins):
        allowance = allowance or Allowance()
        names = [*hand_ins, *BUILT_INS]
        entries = [*(Entry(name, "term", is_in_class=True) for name in hand_ins), *map(Entry, BUILT_INS)]
        self.sources = [sources_in(pack(files), allowance) for files in hand_ins.values()]
        found = compare(entries, [*self.sources, *map(built_in, BUILT_INS)], allowance)
        self.matches = found.matches
        self.pairs = {f"{names[match.one]} {names[match.other]}": match.share for match in found.matches}
        self.gaps = {names[place]: why for place, why in found.gaps}


@pytest.mark.parametrize("kind", KINDS)
def test_names_comments_and_layout_make_no_difference(kind):
    copy = copy_of(sample(kind), ways=["renamed", "comments and layout"])
    assert Compared(ada=sample(kind), boris=copy, vera=sample(kind, 2)).pairs == {"ada boris": 1}


@pytest.mark.parametrize("kind", KINDS)
def test_a_copy_in_every_disguise_is_found(kind):
    found = Compared(ada=sample(kind, 2), boris=copy_of(sample(kind, 2)), vera=sample(kind, 3))
    assert found.pairs.keys() == {"ada boris"}


def test_no_starter_of_any_release_is_a_pair_with_itself():
    starters = [*STARTERS.values(), *ROOT.glob("tests/cases/starters-*/[Bb]ot.*")]
    for path in starters:
        found = Compared(ada=(files := {path.name: path.read_bytes()}), boris=files)
        assert (found.pairs, found.gaps) == ({}, {"ada": "little", "boris": "little"}), path


def test_the_manuals_examples_are_free_to_use():
    manual = (ROOT / "docs/writing-a-bot.md").read_text()
    examples = {
        name: code.encode() for code, name in re.findall(r"```\w+\n((?:#|//) (\S+)\n.*?)```", manual, re.S)
    }
    shipped = b"".join(free_to_use().files.values())
    assert [name for name, code in examples.items() if code not in shipped] == [], "add it to similar/manual"
    assert Compared(ada=examples, boris=examples).gaps == {"ada": "little", "boris": "little"}


def test_the_wrapper_among_the_examples_is_free_to_use():
    wrapper = (ROOT / "examples/wrapped/bot.py").read_bytes()
    assert wrapper in free_to_use().files.values(), "copy it to similar/manual/wrapper.py.txt"


@pytest.mark.parametrize("step", range(3))
def test_those_who_follow_the_guide_are_not_paired(step):
    bot = {"bot.py": guide_steps()[step].read_bytes()}
    others = {f"s{place}": {"bot.py": own} for place, own in enumerate(PYTHON)}
    found = Compared(ada=bot, boris=bot, **others)
    assert (found.pairs, found.gaps) == ({}, {"ada": "little", "boris": "little"})


def test_what_most_of_a_class_has_is_left_out_and_a_copy_beside_it_is_found():
    hand_out = {"library.py": built_in("admiral").files["admiral/odds.py"]}
    everybody = {f"s{place}": hand_out | {"bot.py": own} for place, own in enumerate(PYTHON)}
    found = Compared(**everybody, tom=hand_out | copy_of(ADA), idle=hand_out)
    assert (found.pairs.keys(), found.gaps) == ({"s0 tom"}, {"idle": "common"})


def test_a_ring_is_found_though_nobody_else_writes_in_its_language():
    ring = {f"ring{seed}": copy_of(sample("rust"), seed) for seed in range(5)}
    others = {f"s{place}": {"bot.py": STARTERS["python"].read_bytes()} for place in range(24)}
    pairs = Compared(ada=sample("rust"), **ring, **others).pairs
    assert {f"ada {name}" for name in ring} <= pairs.keys()


def test_a_built_in_that_is_handed_in_is_found():
    hunter = copy_of({"bot.py": built_in("hunter").files["hunter.py"]})
    assert Compared(ada=ADA, boris=hunter).pairs.keys() == {"boris hunter"}


def test_junk_tables_and_data_hide_nothing():
    table = b"TABLE = [" + b"".join(b"%d, " % number for number in range(10**6)) + b"]\n"
    padded = {"bot.py": b"\n".join(PYTHON[::-1]), "weights.bin": Random(1).randbytes(10**6), "a.py": table}
    found = Compared(ada=ADA, boris=padded)
    assert (found.pairs, found.gaps) == ({"ada boris": 1}, {"boris": "partly"})


def test_a_copy_that_is_split_over_files_is_shown_in_each():
    whole = sample("python-a", 2)["bot.py"]
    cut = whole.index(b"def heat_map")
    found = Compared(ada={"bot.py": whole}, boris={"bot.py": whole[cut:], "aid/cells.py": whole[:cut]})
    (match,) = found.matches
    assert list(found.sources[1].files) == ["bot.py", "aid/cells.py"]
    (ours, in_aid), (ours_next, in_bot) = match.passages[:2]
    assert (in_aid.file, in_aid.first, in_aid.last) == (1, ours.first, ours.last)
    assert (in_bot.file, in_bot.first, ours_next.first) == (0, 1, whole[:cut].count(b"\n") + 1)


def test_c_as_cpp_and_another_encoding_are_the_same():
    code = sample("c")["bot.c"]
    resaved = "// Мой бот\n".encode("cp1251") + code.replace(b"\n", b"\r\n")
    found = Compared(ada={"bot.c": code}, boris={"main.cpp": resaved})
    assert found.pairs == {"ada boris": 1}
    assert found.sources[1].files["main.cpp"] == "// Мой бот\n".encode() + code


def test_tiny_bots_and_other_languages_are_named_and_not_paired():
    tiny = {"bot.py": b"class Mine(Bot):\n    def fire(self, view):\n        return max(view.unfired)\n"}
    found = Compared(ada=tiny, boris=tiny, vera={"bot.go": b"package main"}, gleb={"bot.py": b"\n"})
    assert found.pairs == {}
    assert found.gaps == {"ada": "little", "boris": "little", "vera": "unread", "gleb": "little"}


def test_a_file_that_defeats_the_parser_spoils_nothing_else():
    nonsense = sample("java") | {"Odd.java": b"a<" * 5000 + b'f"{' * 50_000}
    found = Compared(Allowance(seconds=0.2), ada=sample("java"), boris=nonsense)
    assert (found.pairs, found.gaps) == ({"ada boris": 1}, {"boris": "partly"})


def test_only_so_many_tokens_are_read():
    assert Compared(Allowance(tokens=100), ada=ADA).gaps == {"ada": "partly"}


@pytest.mark.parametrize("excess", ["time", "memory"])
def test_a_parser_is_stopped_at_its_limits(excess):
    def work():
        yield "before"
        if excess == "memory":
            bytearray(2**30)
        while excess == "time" and time.process_time() < 5:
            pass
        yield "after"

    if excess == "memory":
        skip_off_linux("a limit on memory")
    assert confined(work(), 0.05 if excess == "time" else 30) == ["before"]
