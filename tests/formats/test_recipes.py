import pytest

from seabattle_errors import InputError
from seabattle_runner.hand_ins.recipes import Recipe, recipe_of
from seabattle_runner.hand_ins.tidying import tidy
from tests.support.cli import ROOT

STARTERS = ROOT / "libs/runner/seabattle_runner/starters"
PROGRAM = 'import sys\nfor line in sys.stdin:\n    print(line["suggestion"])\n'
SCRIPT = 'process.stdin.on("data", (line) => console.log(line.suggestion));\n'
C_MAIN = 'int main(void) { puts("suggestion"); }\n'
RUST_MAIN = 'fn main() { println!("suggestion"); }\n'
CARGO = '[package]\nname = "mine"\nedition = "2024"\n'


def bot_class(name, base="Bot"):
    return f"from seabattle_sdk import Bot\nclass {name}({base}):\n    def fire(self, view): ...\n"


def java_main(name, body=""):
    return f'public class {name} {{ public static void main(String[] a) {{ say("suggestion"); {body} }} }}'


def recipe(files):
    return recipe_of(tidy({path: text.encode() for path, text in files.items()}))


def refusal(files):
    with pytest.raises(InputError) as caught:
        recipe(files)
    return str(caught.value)


@pytest.mark.parametrize(
    ("file", "expected"),
    [
        ("bot.py", Recipe("python", "bot.py:MyBot")),
        ("bot.js", Recipe("javascript", "bot.js")),
        ("bot.c", Recipe("c", sources=("bot.c",))),
        ("bot.cpp", Recipe("cpp", sources=("bot.cpp",))),
        ("Bot.java", Recipe("java", "Bot", ("Bot.java",))),
        ("bot.rs", Recipe("rust", "bot.rs")),
    ],
)
def test_each_starter_is_recognised_alone_and_among_other_files(file, expected):
    files = {file: (STARTERS / file).read_text()}
    others = {"README.md": "fire", "plot.py": "print(1)", "run.sh": "#!/bin/sh\n./bot", "bot.exe": "MZ"}
    assert recipe(files) == recipe(files | others) == expected


RECOGNISED = {
    "a program and its module": ({"ada.py": PROGRAM, "util.py": "x = 1"}, Recipe("python", "ada.py")),
    "a program that reads through a module": (
        {"go.py": "import wire\nwire.loop()", "wire.py": "def loop():\n    input()['suggestion']"},
        Recipe("python", "go.py"),
    ),
    "a class, its test and its draft": (
        {"ada.py": bot_class("Ada"), "test_ada.py": bot_class("Fake"), "old/ada.py": bot_class("Ada")},
        Recipe("python", "ada.py:Ada"),
    ),
    "a class and its base": (
        {"ada.py": "from base import Base\nclass Ada(Base): ...", "base.py": bot_class("Base")},
        Recipe("python", "ada.py:Ada"),
    ),
    "the class that is run": (
        {"a.py": bot_class("One") + bot_class("Two") + "run(Two)"},
        Recipe("python", "a.py:Two"),
    ),
    "a built-in's heir": (
        {"a.py": "import seabattle_bots as bots\nclass Ada(bots.Hunter): ..."},
        Recipe("python", "a.py:Ada"),
    ),
    "a policy": (
        {"a.py": "from seabattle_sdk.policy import PolicyBot\nclass Ada(PolicyBot): ..."},
        Recipe("python", "a.py:Ada"),
    ),
    "a Bot that is not ours": (
        {"a.py": "class Bot: ...\nclass Ada(Bot): ...\n" + PROGRAM},
        Recipe("python", "a.py"),
    ),
    "a class in a string": ({"a.py": f'"""\n{bot_class("Ada")}"""\n{PROGRAM}'}, Recipe("python", "a.py")),
    "the usual name": ({"bot.py": PROGRAM, "other.py": PROGRAM}, Recipe("python", "bot.py")),
    "code that will not compile": ({"bot.py": "def (", "util.py": ""}, Recipe("python", "bot.py")),
    "package.json": (
        {"a.js": SCRIPT, "b.mjs": SCRIPT, "package.json": '\ufeff{"scripts": {"start": "node b.mjs"}}'},
        Recipe("javascript", "b.mjs"),
    ),
    "C with a module and a test": (
        {"bot.c": C_MAIN, "src/board.c": "// int main()", "test_board.c": "int main() {}"},
        Recipe("c", sources=("bot.c", "src/board.c")),
    ),
    "C with C++": ({"bot.c": C_MAIN, "board.cc": ""}, Recipe("cpp", sources=("board.cc", "bot.c"))),
    "an included source": (
        {"a.cpp": '#include "b.cpp"\n' + C_MAIN, "b.cpp": ""},
        Recipe("cpp", sources=("a.cpp",)),
    ),
    "Maven's layout": (
        {
            "pom.xml": "",
            "src/main/java/org/example/Ada.java": "package org.example;" + java_main("Ada", "new Board();"),
            "src/main/java/org/example/Board.java": "package org.example; class Board {}",
            "src/test/java/org/example/BoardTest.java": "import org.junit.Test; class BoardTest {}",
        },
        Recipe(
            "java",
            "org.example.Ada",
            ("src/main/java/org/example/Ada.java", "src/main/java/org/example/Board.java"),
        ),
    ),
    "a jar": ({"my bot.jar": "x"}, Recipe("java", run="java -jar 'my bot.jar'")),
    "a crate that rustc can build": (
        {"Cargo.toml": CARGO, "src/main.rs": RUST_MAIN, "target/debug/build/a.rs": RUST_MAIN},
        Recipe("rust", "src/main.rs", edition="2024"),
    ),
    "a crate with a library": (
        {"Cargo.toml": CARGO, "src/main.rs": RUST_MAIN, "src/lib.rs": ""},
        Recipe("rust", "Cargo.toml", edition="2024"),
    ),
    "a script with #!": ({"bot": "#!/usr/bin/env perl\r\n"}, Recipe("other", run="perl bot")),
}


@pytest.mark.parametrize("what", RECOGNISED)
def test_a_bot_is_recognised_by_its_files(what):
    files, expected = RECOGNISED[what]
    assert recipe(files) == expected


@pytest.mark.parametrize(
    ("files", "names"),
    [
        ({"a.py": PROGRAM, "мой бот.py": PROGRAM}, ["a.py", "мой бот.py"]),
        ({"bot.py": bot_class("One") + bot_class("Two")}, ["bot.py:One", "bot.py:Two"]),
        ({"bot.js": SCRIPT, "bot.py": PROGRAM}, ["bot.js", "bot.py"]),
        ({"a.c": C_MAIN, "b.cpp": C_MAIN}, ["a.c", "b.cpp"]),
        ({"A.java": java_main("A"), "B.java": java_main("B")}, ["A", "B"]),
        ({"a.rs": RUST_MAIN, "b.rs": RUST_MAIN}, ["a.rs", "b.rs"]),
        ({"mine.py": PROGRAM, "rivals/bot.py": PROGRAM}, ["mine.py", "rivals/bot.py"]),
    ],
)
def test_where_two_could_be_the_bot_each_line_that_is_offered_settles_it(files, names):
    found, *lines = refusal(files).split("\n  ")
    assert found.startswith(f"{names[0]} and {names[1]} could each be the bot;") and "bot.toml" in found
    assert lines == [f'main = "{name}"' for name in names]
    for name, line in zip(names, lines, strict=True):
        chosen = recipe(files | {"bot.toml": line})
        assert name == (chosen.entry or chosen.sources[0])


def test_for_another_language_the_lines_that_are_offered_work():
    files = {"main.go": 'package main // "prompt"'}
    found, *lines = refusal(files).split("\n  ")
    assert found.startswith("main.go is Go, which needs a bot.toml")
    expected = Recipe("other", build="go build -o bot ./*.go", run="./bot")
    assert recipe(files | {"bot.toml": "\n".join(lines)}) == expected


REFUSED = {
    'only a.txt and b.csv. For another language, add a bot.toml with run = "': {"a.txt": "", "b.csv": ""},
    "rename it to bot.py": {"bot.py.txt": PROGRAM},
    "the notebook bot.ipynb cannot be read": {"bot.ipynb": "{}"},
    "bot.docx is a document": {"bot.docx": "x"},
    "Bot.class is compiled; hand in the .java files": {"Bot.class": "x"},
    'add a bot.toml with\n  run = "./bot"': {"bot": "\x7fELF"},
    "work.zip is an archive among other files": {"work.zip": "PK\x03\x04", "notes.txt": ""},
    "there is no int main() in board.cpp": {"board.cpp": ""},
    "there is no public static void main(String[] args) in A.java": {"A.java": "class A {}"},
    "there is no fn main() in lib.rs": {"lib.rs": ""},
    "--manifest-path 'my bot/Cargo.toml'": {
        "my bot/Cargo.toml": CARGO,
        "my bot/src/main.rs": RUST_MAIN,
        "my bot/src/lib.rs": "",
        "report.txt": "",
    },
    "Cargo.toml depends on rand, but the arena cannot fetch crates": {
        "Cargo.toml": CARGO + '[dependencies]\nrand = "0.8"',
        "src/main.rs": RUST_MAIN,
    },
    "bot.js needs lodash from npm": {
        "bot.js": 'require("lodash");' + SCRIPT,
        "package.json": '{"dependencies": {"lodash": "4", "unused": "1"}}',
    },
    "src/bot.toml is not in the top folder": {"src/bot.toml": "", "src/bot.py": "", "report.txt": ""},
    "bot.toml and bot.toml.txt differ": {"bot.toml": 'run = "a"', "bot.toml.txt": 'run = "b"'},
}


@pytest.mark.parametrize("words", REFUSED)
def test_a_refusal_says_what_was_found_and_what_to_do(words):
    assert words in refusal(REFUSED[words])


def test_more_source_than_can_be_looked_through_needs_its_commands():
    files = dict.fromkeys((f"{number}.h" for number in range(33)), bytes(2**19))
    with pytest.raises(InputError, match="over 16 MB of source code"):
        recipe_of(files)
    assert recipe_of(files | {"bot.toml": b'run = "./bot"'}).run == "./bot"


TWO_BOTS = {"ada.py": bot_class("Ada"), "bot.c": C_MAIN}


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ('build = "make"\nrun = "./bot --fast"', Recipe("other", build="make", run="./bot --fast")),
        ('\ufeff[bot]\r\nRun = "./bot"\r\nlanguage = "C++17"\r\n', Recipe("cpp", run="./bot")),
        ('language = "Go"\nrun = "./bot"', Recipe("other", run="./bot")),
        ('language = "Python 3"', Recipe("python", "ada.py:Ada")),
        ('main = "Ada"', Recipe("python", "ada.py:Ada")),
        ('run = "ada.py:Ada"', Recipe("python", "ada.py:Ada")),
        ('main = "./ADA.py"\nbuild = "sh tables"', Recipe("python", "ada.py:Ada", build="sh tables")),
        ('rules = "Salvo, hasbro"', Recipe("c", sources=("bot.c",), rules=("salvo", "hasbro"))),
        ('rules = ["salvo:shots=3"]', Recipe("c", sources=("bot.c",), rules=("salvo:shots=3",))),
    ],
)
@pytest.mark.parametrize("name", ["bot.toml", "Bot.toml.txt"])
def test_bot_toml(name, settings, expected):
    assert recipe(TWO_BOTS | {name: settings}) == expected


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ('\nbiuld = "make"', "line 2: unknown key 'biuld'; did you mean build?"),
        ('command = "./bot"', "did you mean run?"),
        ("run = ./bot", "text in straight quotes"),
        ("run = “./bot”", "line 1: use straight quotes"),
        ('run = ["./bot"]', 'run must be text in quotes, like run = "./bot"'),
        ('run = ".\\bot"', "write / in paths"),
        ('main = "src\\main.c"', "write / in paths"),
        ('run = "./bot"\nmain = "bot.c"', "line 2: run already says what plays"),
        ('build = "make"', 'add the command that starts what build makes, like run = "./bot"'),
        ('main = "adda.py"', "did you mean ada.py?"),
        ('main = "ada.py:Adda"', "ada.py has no class Adda; did you mean Ada?"),
        ('language = "pyton"', "did you mean python?"),
        ('language = "go"', 'add run = "COMMAND"'),
        ('language = "rust"', "there is no rust program in"),
        ('rules = ["slavo"]', "did you mean salvo?"),
        ("rules = 5", "rules must be a list"),
        (f"rules = {['salvo'] * 9}", "may claim 8 rulesets"),
        pytest.param("#" * 40_000, "too large", id="large"),
        pytest.param("a." * 400 + "a = 1", "more than 300 dots", id="dots"),
    ],
)
def test_a_mistake_in_bot_toml_is_named(settings, words):
    said = refusal(TWO_BOTS | {"bot.toml": settings})
    assert said.startswith("bot.toml") and words in said
