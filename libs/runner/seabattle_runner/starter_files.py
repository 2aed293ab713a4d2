"""The starter in each language: a small bot that already plays, from which an author begins."""

from pathlib import Path

_FOLDER = Path(__file__).with_name("starters")
STARTERS = {
    "python": _FOLDER / "bot.py",
    "javascript": _FOLDER / "bot.js",
    "c": _FOLDER / "bot.c",
    "cpp": _FOLDER / "bot.cpp",
    "java": _FOLDER / "Bot.java",
    "rust": _FOLDER / "bot.rs",
}
