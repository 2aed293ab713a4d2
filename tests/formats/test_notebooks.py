import builtins
import sys
from contextlib import suppress
from random import Random
from textwrap import indent
from unittest.mock import patch

import numpy  # noqa: F401  It cannot be loaded twice, so it must outlast the cells' modules.
import pytest

from seabattle_contest.similar.sources import Allowance, sources_in
from seabattle_errors import InputError
from seabattle_runner.hand_ins.recipes import recipe_of
from seabattle_runner.hand_ins.tidying import receive, tidy
from seabattle_sdk.stand_ins import stand_in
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
    with (
        patch.object(sys, "meta_path", sys.meta_path[:]),
        patch.dict(sys.modules),
        patch.dict(vars(builtins)),
    ):
        stand_in()
        exec(code, names := {"__name__": "mine"})
    return names["MyBot"].fire(names["MyBot"], None)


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


def bot_with(members, result="RESULT"):
    return f"{BOT.replace('RESULT', result)}\n{indent(members, '    ')}"


PLAY = "def play(bot): bot.over(object.__new__(bot))"
PLOTS = "import matplotlib.pyplot as plt\nfrom IPython.display import clear_output"
MODEL = (
    "class Model:\n    w = 0\n    def learn(self):\n        self.w = 1\n        return self\nmodel = Model()"
)
# Each makes the bot answer 1, and it would answer otherwise if its last cell were left out.
TRAINING = {
    "a function that plays": [
        "RESULT = 0",
        BOT,
        "def tune():\n    global RESULT\n    RESULT = 1; MyBot",
        "tune()",
    ],
    "a loop that plays": ["W = [0]", bot_with("", "W[0]"), "for _ in [id(MyBot)]: W[0] += 1"],
    "games": ["W = [0]", PLAY, bot_with("def over(self): W[0] += 1", "W[0]"), "play(MyBot)"],
    "games, by another name": [
        *("W = []", PLAY, bot_with("def over(self):\n    self.w = W\n    self.w.append(0)", "len(W)")),
        "play(MyBot)",
    ],
    "games, in the class": [
        PLAY,
        bot_with("w = []\ndef over(self): self.w.append(0)", "len(self.w)"),
        "play(MyBot)",
    ],
    "games, in its type": [
        PLAY,
        bot_with("w = 0\ndef over(self): type(self).w = 1", "self.w"),
        "play(MyBot)",
    ],
    "games, in a model": [
        MODEL,
        PLAY,
        bot_with("def over(self): _ = model.learn()", "model.w"),
        "play(MyBot)",
    ],
    "games, in a default": [
        *("def seen(more, all=[]):\n    all += more\n    return len(all)", PLAY),
        *(bot_with("def over(self): seen([0])", "seen([])"), "play(MyBot)"),
    ],
    "a plot": [
        PLOTS,
        "W = [0]\ndef train(w):\n    w[0] = 1\n    plt.plot(w)",
        bot_with("", "W[0]"),
        "train(W)",
    ],
    "a loop that plots": [
        *(PLOTS, "W = []", bot_with("", "len(W)")),
        "for i in [0]:\n    W.append(i)\n    _, ax = plt.subplots()\n    display(ax.plot(W)); clear_output()",
    ],
    "a progress bar": [
        *("from tqdm.auto import tqdm, trange\nRESULT = -6", BOT),
        "for i in (bar := tqdm([3, 4], desc='')):\n    for _ in trange(i): RESULT += 1\n    bar.update()",
    ],
    "a print": ["W = [0]\ndef train(): W[0] = 1", bot_with("", "W[0]"), "print('loss', train())"],
    "a row": ["W = [[0]]", bot_with("", "W[0][0]"), "for row in W:\n    row[0] = 1"],
    "a view": [
        "import numpy\nW = numpy.full((1, 1), 0.5)",
        bot_with("", "W.sum()"),
        "edge = W[0]\nedge *= 2",
    ],
    "a part": ["part = [0]\nW = {'a': part}", bot_with("", "W['a'][0]"), "part[0] = 1"],
    "a class's method": [
        bot_with("w = 0\n@classmethod\ndef train(cls): cls.w = 1", "self.w"),
        "MyBot.train()",
    ],
    "a class's list": [bot_with("w = []", "len(self.w)"), "MyBot.w.append(0)"],
    "setattr": [bot_with("w = 0", "self.w"), "setattr(MyBot, 'w', 1)"],
    "another class": ["class Kept: w = 0\ndef fit(): Kept.w = 1", bot_with("", "Kept.w"), "fit()"],
    "a timed line": ["RESULT = 0", BOT, "RESULT = %time int(1)"],
    "draws": [
        "import random\nrandom.seed(1)",
        "noise = random.random()\nRESULT = round(random.random())",
        BOT,
    ],
}


@pytest.mark.parametrize("kind", TRAINING)
def test_training_is_kept_though_it_plays_plots_or_uses_another_name(kind):
    assert fired(*TRAINING[kind]) == 1


def test_games_and_plots_are_left_out_if_the_bot_learns_nothing_from_them():
    bot = """class MyBot(Bot):
    STEPS = [(0, 1), (1, 0)]
    def start(self, view):
        self.left, self.queue, self.heat = SHIPS[:], [cell for cell in ORDER], HEAT.copy()
        random.shuffle(self.queue)
        for row in self.heat:
            row[0] = size = SIZE
            size -= 1
        self.left.remove(4)
        self.queue.append(max(view.unfired, key=lambda cell: HEAT[cell]))
        self.aim(self.queue.pop())
    def aim(self, cell):
        self.shots = [cell + step for step in self.STEPS]
    def fire(self, view):
        return SIZE"""
    tables = (
        "import random, numpy\nrandom.seed(1)\nSIZE, SHIPS, ORDER = 10, [4], [1]\nHEAT = numpy.ones((2, 2))"
    )
    trial = "results = []\nfor row in HEAT:\n    results.append(absent(MyBot, SHIPS))\nMyBot().start(absent)"
    plot = "fig, (a, b, c) = plt.subplots(1, 3)\na.imshow(HEAT.reshape(absent))"
    assert fired(PLOTS, tables, bot, trial, plot) == 10


def test_a_notebook_that_is_too_tangled_to_sort_out_is_kept_whole():
    chain = "\n".join(f"def f{n}(): return f{n + 1}()" for n in range(1500))
    assert fired(chain, "RESULT = [f0]", BOT, "RESULT[0] = 1") == [1]


def test_a_file_that_is_only_named_like_a_bot_does_not_displace_a_notebook():
    assert recipe({"main.py": "print('hello')", "a.ipynb": notebook(SDK, BOT)}).entry == "a.ipynb.py:MyBot"


def test_outputs_do_not_change_the_version_and_the_check_for_copies_reads_the_code():
    text = notebook(SDK, BOT)
    one, other = (receive("a.ipynb", form.encode()) for form in (text, text.replace("password", "plot")))
    assert one.version == other.version and one.language == "python"
    assert BOT.encode() in sources_in(one.archive, Allowance()).files["a.ipynb.py"]


@pytest.mark.parametrize("bot", [{"mine.py": bot_class("Real")}, {"bot.toml": 'run = "./a"'}])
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
