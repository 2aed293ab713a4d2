"""Projects as students lay them out, and what they are told when a sandbox is not like their own machine."""

import pytest

from seabattle_runner.hand_ins.tidying import tidy
from tests.sandbox.test_error_lines import c, cpp, java, node, python, rust, verdict
from tests.support.notebooks import notebook
from tests.support.platforms import needs_sandbox

pytestmark = [pytest.mark.slow, needs_sandbox]

AIM = "def pick(random, view):\n    return random.choice(view.unfired)\n"
PROGRAM = """import json, sys
for line in sys.stdin:
    if "suggestion" in (prompt := json.loads(line)):
        print(json.dumps(prompt["suggestion"]), flush=True)
"""


def bot(top):
    return python("return pick(self.random, view)", top)["bot.py"]


def under(folder, files):
    return {f"{folder}/{path}": text for path, text in files.items()}


RELATIVE = {"bot.py": bot("from .aim import pick"), "aim.py": AIM}
ABSOLUTE = {"bot.py": bot("from mybot.aim import pick"), "aim.py": AIM}
START = {"__init__.py": ""}
PACKAGES = {
    "relative": under("mybot", RELATIVE | START),
    "no __init__": RELATIVE,
    "absolute": under("mybot", ABSOLUTE | START),
    "absolute with no name left": ABSOLUTE,
    "beside other files": under("mybot", RELATIVE | START) | {"README.md": ""},
    "src": under("src/mybot", ABSOLUTE | START) | {"pyproject.toml": ""},
    "through src": under("src/mybot", {"bot.py": bot("from src.mybot.aim import pick"), "aim.py": AIM}),
    "outside src": {"main.py": ABSOLUTE["bot.py"], "src/mybot/aim.py": AIM},
    "sub-packages": {"play/bot.py": bot("from ..tools.aim import pick"), "tools/aim.py": AIM},
    "__init__ imports the bot": RELATIVE | {"__init__.py": "from .bot import Mine"},
    "__init__ is the bot": {"__init__.py": RELATIVE["bot.py"], "aim.py": AIM},
    "a name from __init__": {"bot.py": bot("from mybot import pick"), "__init__.py": AIM},
    "named as its module": under("mybot", {"mybot.py": ABSOLUTE["bot.py"], "aim.py": AIM}) | {"README": ""},
    "a module named as the library's": {
        "bot.py": bot("from .statistics import pick"),
        "statistics.py": f"from statistics import mean\n{AIM}",
    },
    "one copy of each module": {
        "bot.py": bot("from . import aim, other\nassert other.aim is aim\npick = aim.pick"),
        "other.py": "from mybot import aim",
        "aim.py": AIM,
    },
    "a base class": {
        "bot.py": "from mybot.base import Mine\nclass Best(Mine): pass",
        "base.py": bot(AIM),
    },
    "__main__": under("mybot", START | {"__main__.py": "from .play import *", "play.py": PROGRAM}),
    "a program": {
        "main.py": f"from mybot import aim\nif __name__ != '__main__': exit()\n{PROGRAM}",
        "aim.py": AIM,
    },
    "a fallback needs no __init__": {
        "bot.py": bot("try:\n    from .aim import pick\nexcept ImportError:\n    from aim import pick"),
        "aim.py": AIM,
        "__init__.py": "raise SystemExit",
    },
}


async def said_of(folder, files):
    tidied = tidy({path: text.encode() for path, text in files.items()})
    return await verdict(folder, {path: data.decode() for path, data in tidied.items()})


@pytest.mark.parametrize("case", PACKAGES)
async def test_a_package_plays(tmp_path, case):
    assert (said := await said_of(tmp_path, PACKAGES[case])).startswith("ok"), said


def write(cli, files):
    for path, text in files.items():
        (file := cli.folder / path).parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text)


CELLS = ["%matplotlib inline\nfrom seabattle_sdk import Bot", "from aim import pick", bot(""), "print(1 / 0)"]


@pytest.mark.parametrize(
    "named",
    [
        "mybot/bot.py:Mine",
        "src/sea/bot.py:Mine",
        "mybot/__main__.py",
        "work/Lab 1.ipynb:Mine",
        "work/a.ipynb",
    ],
)
def test_a_package_or_a_notebook_plays_outside_a_sandbox(cli, named):
    write(cli, under("mybot", ABSOLUTE | {"__main__.py": f"from . import aim\n{PROGRAM}"}))
    write(cli, under("src/sea", RELATIVE))
    books = dict.fromkeys(("a.ipynb", "Lab 1.ipynb"), notebook(*CELLS))
    write(cli, under("work", books | {"aim.py": AIM, "bot.py": bot("raise SystemExit")}))
    assert "is ready" in cli.out("bot", "check", f"mine={named}", "--rules", "traditional")


@pytest.mark.parametrize("named", ["a.ipynb", "a.ipynb:Mine"])
def test_a_notebook_plays_in_a_sandbox(cli, named):
    write(cli, {"a.ipynb": notebook(AIM, *CELLS[2:])})
    assert "is ready" in cli.out("bot", "check", named, "--sandbox", "--rules", "traditional")


@pytest.mark.parametrize("named", ["mybot/bot.py", "mybot/bot.py:Mine", "mybot/bot.c"])
def test_a_file_that_is_named_without_its_siblings_is_told_to_name_the_folder(cli, named):
    write(cli, under("mybot", RELATIVE | c("", '#include "aim.h"') | {"aim.h": ""}))
    said = cli.error("bot", "check", named, "--sandbox")
    assert "uses aim." in said and "name its folder" in said


C_BOT = 'fputs("suggestion: built", stderr);\nreturn 3;'
OWN_TIME = "#pragma once\nstruct mine {};\n"
HEADERS = {
    "beside": {"nlohmann/json.hpp": "#include <nlohmann/detail/a.hpp>", "nlohmann/detail/a.hpp": ""},
    "include": {"include/nlohmann/json.hpp": ""},
    "third_party": {"third_party/json/single_include/nlohmann/json.hpp": ""},
    "with a time.h": {"nlohmann/json.hpp": "#include <nlohmann/time.h>", "nlohmann/time.h": OWN_TIME},
    "her own string.h": {"nlohmann/json.hpp": '#include "string.h"\nmine one;', "string.h": OWN_TIME},
    "her own <search.h>": {"nlohmann/json.hpp": "#include <search.h>\nmine one;", "lib/search.h": OWN_TIME},
    "a folder named sys": {
        "nlohmann/json.hpp": "#include <sys/time.h>\ntimeval one;",
        "a/b/sys/types.h": "#error",
    },
}


@pytest.mark.parametrize("case", HEADERS)
async def test_a_librarys_folder_is_found_and_hides_nothing_of_the_systems(tmp_path, case):
    files = cpp(C_BOT, "#include <ctime>\n#include <cstring>\n#include <nlohmann/json.hpp>") | HEADERS[case]
    assert "suggestion: built" in (said := await said_of(tmp_path, files)) and "The build" not in said, said


WRITE, FOLDER = "may write only in /tmp, which holds 64 MB", "the whole folder"
HINTS = {
    "python log at its start": (
        python("pass", "import logging\nlogging.basicConfig(filename='a.log')"),
        WRITE,
    ),
    "python log in a move": (python("open('a.log', 'w')"), WRITE),
    "python log beside other games": (python("open('a.log', 'a')", games_at_once=8) | {"a.log": ""}, WRITE),
    "data's path": (under("mybot", python("open('mybot/w.txt')") | {"w.txt": ""}), "leave it out of a path"),
    "node log": (node('require("fs").appendFileSync("a.log", "");'), WRITE),
    "java log": (java('new java.io.FileWriter("a.log");'), WRITE),
    "rust log": (rust('std::fs::File::create("a.log").unwrap();'), WRITE),
    "c log": (c('if (!fopen("a.log", "w")) { perror("a.log"); return 1; }'), WRITE),
    "python package": (python("pass", "import absent.nn"), "no package absent", "seabattle_sdk, numpy"),
    "python package in a move": (python("import absent"), "no absent.py beside the bot", FOLDER),
    "python module": (python("pass", "from .aim import pick"), "aim.py is not among", FOLDER),
    "node package": (node("", 'require("lodash");'), "no package lodash here"),
    "node file": (node("", 'import "./aim.js";'), "aim.js is not among", FOLDER),
    "header": (c("", "#include <absent/json.h>"), "header absent/json.h is neither"),
    "java package": (java("com.google.Gson one;"), "package com.google is neither"),
    "crate": (rust("rand::random();"), "crate or module rand is neither"),
    "used crate": (rust("", "use rand::Rng;"), "crate or module rand is neither"),
    "rust module": (rust("", "mod aim;"), "crate or module aim is neither", FOLDER),
    "package's line": (RELATIVE | {"aim.py": "def pick(*_):\n    1 / 0"}, 'File "aim.py", line 2'),
    "cell's line": ({"a.ipynb": notebook("x = 1", bot("pick = None"))}, "in fire (cell 2, line 6)"),
    "cell's plot": (
        {
            "a.ipynb": notebook(
                "import matplotlib.pyplot as plt", bot("pick = lambda *_: plt.plot() and 1 / 0")
            )
        },
        "ZeroDivisionError",
    ),
    "cell's syntax": ({"a.ipynb": notebook("def pick():\n    1 2", bot(""))}, "syntax (cell 1, line 2)"),
}


@pytest.mark.parametrize("case", HINTS)
async def test_a_failure_says_what_a_sandbox_has(tmp_path, case):
    files, *words = HINTS[case]
    said = await said_of(tmp_path, files)
    assert all(word in said for word in words) and "sqlalchemy" not in said.lower(), said


def test_an_archive_that_is_named_outside_a_sandbox_is_not_taken_for_a_program(cli):
    assert "add --sandbox" in cli.error("bot", "check", cli.write("mine.zip", "PK"))
