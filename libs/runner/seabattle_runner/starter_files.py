"""The starter in each language: a small bot that already plays, from which an author begins."""

from pathlib import Path

from seabattle_errors import NotFoundError

_FOLDER = Path(__file__).with_name("starters")
STARTERS = {
    "python": _FOLDER / "bot.py",
    "javascript": _FOLDER / "bot.js",
    "c": _FOLDER / "bot.c",
    "cpp": _FOLDER / "bot.cpp",
    "java": _FOLDER / "Bot.java",
    "rust": _FOLDER / "bot.rs",
}


def starter_of(language: str) -> Path:
    if language not in STARTERS:
        raise NotFoundError(f"there is no starter in {language[:50]!r}; there are {', '.join(STARTERS)}")
    return STARTERS[language]
