"""Hand-ins: how soon one is accepted, and how fast a bot plays in a sandbox."""

from functools import partial
from itertools import count

from benchmarks.programs import ECHO
from benchmarks.rig import Rig, rate, timed
from benchmarks.table import at_least, at_most, in_turns, row

# The file, how a comment begins in it, and the seconds that it may take.
_STARTERS = {
    "python": ("bot.py", "#", 5),
    "cpp": ("bot.cpp", "//", 15),
    "java": ("Bot.java", "//", None),
    "rust": ("bot.rs", "//", None),
}


def run(rig: Rig) -> None:
    _acceptance(rig)
    _rates(rig)


def _acceptance(rig: Rig) -> None:
    changes = count()

    def submit(language: str) -> float:
        file, comment, _ = _STARTERS[language]
        # Or it would be the version that is accepted already.
        with (rig.folder / language / file).open("a") as source:
            source.write(f"{comment} {next(changes)}\n")
        return timed(partial(rig.run, "bot", "submit", language, "--as", language, "--json"))

    there = rig.http.get(f"{rig.url()}/api/toolchains").json()["toolchains"]
    languages = [language for language in _STARTERS if language in there or _STARTERS[language][2]]
    for language in languages:
        rig.run("bot", "new", language, "--lang", language)
        rig.run("bot", "add", language, "--json")
    seconds = in_turns({f"`bot submit` of the {one} starter": partial(submit, one) for one in languages}, "s")
    for language, median in zip(languages, seconds.values(), strict=True):
        if target := _STARTERS[language][2]:
            at_most(f"a {language} hand-in is accepted in", median, target, "s")


def _rates(rig: Rig) -> None:
    def match(*args: object, embedded: bool = True) -> float:
        return rate(rig.match(*args, embedded=embedded))

    bots = {
        "the Python starter": ("python/bot.py:MyBot", "hunter", "--games", 1000),
        "an echoing program, one game at a time": (rig.write("echo.py", ECHO), "hunter", "--games", 60),
    }
    for name, args in bots.items():
        measures = {
            f"{name}, outside": partial(match, *args),
            f"{name}, sandboxed": partial(match, *args, "--sandbox"),
        }
        outside, inside = in_turns(measures, "moves/s").values()
        at_least(f"{name}, sandboxed / outside", inside / outside, 0.8)
    on_stack = {
        f"the Python starter on the stack, {where}": partial(
            match, bot, "hunter", "--games", 1000, embedded=False
        )
        for where, bot in (("from a command", "python/bot.py:MyBot"), ("handed in", "@python"))
    }
    local, handed_in = in_turns(on_stack, "moves/s").values()
    row("handed in / from a command", handed_in / local)
