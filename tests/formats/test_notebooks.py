from contextlib import suppress
from random import Random

import pytest

from seabattle_contest.similar.sources import Allowance, sources_in
from seabattle_errors import InputError
from seabattle_runner.hand_ins.recipes import recipe_of
from seabattle_runner.hand_ins.tidying import receive, tidy
from tests.formats.test_fuzzed_hand_ins import MUTATIONS, with_other_tokens
from tests.formats.test_recipes import PROGRAM, bot_class, recipe, refusal
from tests.support.notebooks import notebook

SDK = "from seabattle_sdk import Bot"
BOT = "class MyBot(Bot):\n    def fire(self, view):\n        return RESULT"


def tidied(files):
    return tidy({path: text.encode() for path, text in files.items()})


def fired(*cells):
    """Give what the bot answers once its file has run."""
    (code,) = tidied({"bot.ipynb": notebook(SDK, *cells)}).values()
    assert b"password" not in code
    exec(code, names := {"__name__": "mine"})
    return names["MyBot"].fire(None, None)


TRYING = [
    "!pip install seabattle\n%matplotlib inline\nimport matplotlib.pyplot as plt\nfiles = !ls\nBot?",
    "pip install absent",
    "from google.colab import drive\ndrive.mount('/content')",
    "%%bash\nrm password",
    "for i in range(3):\n    wins = absent.play(MyBot, 'password')\nprint(wins)",
    "def show():\n    plt.imshow(RESULT)\nshow()\nprint(RESULT, absent)\nassert not RESULT\nRESULT",
    "await absent()",
    "this is no Python, password",
    {"cell_type": "markdown", "source": "RESULT = 'password'"},
]


def test_what_only_tries_the_bot_out_is_left_out():
    assert fired("RESULT = []\nfor i in range(2):\n    RESULT.append(i)", BOT, *TRYING) == [0, 1]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ([BOT, "RESULT = 1", "RESULT += 1"], 2),
        (["RESULT = absent", "class MyBot(Absent): 1 2", "RESULT = 3", BOT], 3),
        (["RESULT = 1", BOT, "class MyBot(MyBot):\n    pass"], 1),
        (["RESULT = 1", BOT, "def fire(self, view): return 5\nMyBot.fire = fire"], 5),
        (["def learn():\n    global RESULT\n    RESULT = 7", "learn()", BOT], 7),
        (["RESULT = {}\ndef fill(): RESULT[1] = 2", "%time fill()", BOT], {1: 2}),
        (["RESULT = []\nsame = RESULT\nsame.append(1)", BOT], [1]),
        (["%%time\nimport math; RESULT = math.floor(2.5)", BOT], 2),
        (["!ls\nRESULT = '''\n%a\n!b'''", BOT], "\n%a\n!b"),
        (["!ls\nRESULT = (7\n% 4)", BOT], 3),
        (["if True:\n    !ls\n    RESULT = 1", BOT], 1),
        (["  RESULT = 1", "from __future__ import annotations\nx: Absent = RESULT\nRESULT = x", BOT], 1),
        (["from math import *\nRESULT = floor(1.5)", BOT], 1),
        (["RESULT = []\ndef known(f): RESULT.append(f.__name__)", "@known\ndef a(): pass", BOT], ["a"]),
    ],
)
def test_the_bot_is_what_running_every_cell_makes_it(cells, expected):
    assert fired(*cells) == expected


def test_outputs_do_not_change_the_version_and_the_check_for_copies_reads_the_code():
    text = notebook(SDK, BOT)
    one, other = (receive("a.ipynb", form.encode()) for form in (text, text.replace("password", "plot")))
    assert one.version == other.version and one.language == "python"
    assert BOT.encode() in sources_in(one.archive, Allowance()).files["a.ipynb.py"]


@pytest.mark.parametrize("bot", [{"mine.py": bot_class("Real")}, {"bot.toml": 'run = "./a"'}, {"bot.py": ""}])
def test_beside_a_bot_a_notebook_is_only_a_file(bot):
    files = bot | {"bot.ipynb": notebook(SDK, BOT)}
    assert tidied(files) == {path: text.encode() for path, text in files.items()}


def test_the_bot_is_found_among_notebooks_checkpoints_and_modules():
    book = notebook(SDK, BOT)
    files = {"Copy of a.ipynb": book, ".ipynb_checkpoints/a.ipynb": book, "plots.ipynb": notebook("'fire'")}
    assert tidied(files | {"aim.py": ""}).keys() == {"Copy of a.ipynb.py", "aim.py"}
    assert recipe(files | {"aim.py": ""}).entry == "Copy of a.ipynb.py:MyBot"
    assert recipe({"a.ipynb": notebook(PROGRAM)}).entry == "a.ipynb.py"
    assert recipe({"a.ipynb": notebook(f"%%writefile bot.py\n{SDK}\n{BOT}", "!ls")}).entry == "bot.py:MyBot"


def test_of_two_classes_she_must_name_one():
    files = {"a.ipynb": notebook(SDK, BOT, BOT.replace("MyBot", "Other"))}
    assert 'main = "a.ipynb.py:Other"' in refusal(files)
    for main in ("a.ipynb.py:Other", "a.ipynb:Other", "Other"):
        assert recipe(files | {"bot.toml": f'main = "{main}"'}).entry == "a.ipynb.py:Other"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (notebook("print(1)"), "has no bot"),
        (notebook(BOT, kernelspec={"language": "R"}), "is in R"),
        (notebook(BOT)[:-9], "cannot be read"),
        (notebook("a = 1\n" * 2001), "over 2,000 statements"),
        (notebook("#" * 600_000), "of code"),
    ],
    ids=range(5),
)
def test_a_notebook_that_cannot_play_says_why(text, words):
    assert words in refusal({"a.ipynb": text})


def test_any_notebook_gives_a_result_or_an_input_error():
    random, cells = Random(1), [SDK, "RESULT = 1; a = [2]", BOT, "%%writefile -a b/c.py\nx", *TRYING[:-1]]
    for _ in range(MUTATIONS):
        changed = [
            with_other_tokens(cell.encode(), random) if random.random() < 0.3 else cell.encode()
            for cell in cells
        ]
        inside = notebook(*(cell.decode(errors="replace") for cell in changed)).encode()
        for data in (inside, with_other_tokens(notebook(*cells[:3]).encode(), random)):
            try:
                files = tidy({"a.ipynb": data})
            except InputError:
                continue
            assert tidy(files) == files
            with suppress(InputError):
                recipe_of(files)
