"""Which of the candidates is the bot. Where two could be, its author must say."""

import posixpath
import unicodedata
from collections import Counter
from difflib import get_close_matches

from seabattle_errors import InputError

from .bounds import Files, size_text
from .languages import c, java, javascript, others, python, rust
from .languages.candidates import MAX_SCANNED, Candidate, Evidence, has_usual_name, is_aside, setting
from .paths import listed, shown
from .settings import Settings
from .sources import HEADERS

_MAX_OFFERED = 8
_MAX_SOURCE = 16 * 2**20  # Scanning may take a second a megabyte, and a small zip can hold 100.
_OWN_COMMANDS = 'a bot.toml with run = "COMMAND", and build = "COMMAND" if it must be compiled'
_FAMILY = {"c": "cpp"}


def candidates_in(files: Files) -> list[Candidate]:
    sources = (data for path, data in files.items() if path.endswith((*others.RECOGNISED, *HEADERS)))
    if sum(min(len(data), MAX_SCANNED) for data in sources) > _MAX_SOURCE:
        raise InputError(
            f"there is over {size_text(_MAX_SOURCE)} of source code, too much to find the bot in; "
            f"leave out what it does not need, or add {_OWN_COMMANDS}"
        )
    return [one for kind in (python, javascript, c, java, rust, others) for one in kind.candidates(files)]


def the_bot(files: Files, settings: Settings) -> Candidate:
    found = candidates_in(files)
    if settings.main:
        found = _called(settings.main, found, files, settings)
    if language := settings.language:
        found = [
            one for one in found if _FAMILY.get(one.language, one.language) == _FAMILY.get(language, language)
        ]
        if not found:
            among = listed([settings.main] if settings.main else files)
            raise settings.error(
                "language", f"there is no {language} program in {among}; correct the language"
            )
    if not found:
        raise _nothing_in(files)
    best = _likeliest(found)
    if len(best) > 1:
        raise _ambiguous(best)
    if best[0].trouble:
        raise InputError(best[0].trouble)
    return best[0]


def _likeliest(found: list[Candidate]) -> list[Candidate]:
    ranks = [_rank(one) for one in found]
    highest = max(ranks)
    best = [one for one, rank in zip(found, ranks, strict=True) if rank == highest]
    # package.json settles it among scripts, but says nothing against a bot in another language.
    named = {one.language for one in best if one.named}
    best = [one for one in best if one.named or one.language not in named]
    # A name settles it only at the top: rivals/bot.py is not preferred to mine.py.
    top = min(map(_depth, best))
    return [one for one in best if one.named or (has_usual_name(one.file) and _depth(one) == top)] or best


def _rank(one: Candidate) -> tuple[bool, bool, Evidence]:
    """Rank a candidate for the bot's main file.

    A bot.py with no sign of playing, perhaps for a typo, still comes before a test or a draft.
    """
    hopeful = one.evidence > Evidence.NONE or one.named or has_usual_name(one.file)
    return hopeful, one.named or not is_aside(one.file), one.evidence


def _depth(one: Candidate) -> int:
    return 0 if one.language == "java" and one.kind else one.file.removeprefix("src/").count("/")


def _called(main: str, found: list[Candidate], files: Files, settings: Settings) -> list[Candidate]:
    """Give the candidates that `main` in bot.toml can mean."""
    written = unicodedata.normalize("NFC", main[:2000]).replace("\\", "/").removeprefix("./")
    if by_class := [one for one in found if written in (one.kind, one.kind.rpartition(".")[2]) and one.kind]:
        return by_class
    file, _, kind = (written, "", "") if written in files or ":" not in written else written.rpartition(":")
    file, kind = file.strip(), kind.strip()
    if file not in files:
        # As Windows would find it, or as Python names a module.
        alike = [path for path in files if path.lower() in (file.lower(), f"{file.lower()}.py")]
        if len(alike) != 1:
            known = [*files, *(one.kind for one in found[:1000] if one.kind)]
            raise settings.error("main", f"there is no file or class {shown(file)}{_nearest(file, known)}")
        file = alike[0]
    if kind and file.endswith(".py"):
        if kind not in (names := python.names_in(files[file])):
            raise settings.error("main", f"{shown(file)} has no class {shown(kind)}{_nearest(kind, names)}")
        return [Candidate("python", file, Evidence.PLAYS, kind)]
    if posixpath.basename(file) == "Cargo.toml":
        meant = [
            one for one in found if one.language == "rust" and one.file.startswith(posixpath.dirname(file))
        ]
    else:
        meant = [one for one in found if one.file == file and kind in ("", one.kind)]
    if not meant:
        advice = "" if file.endswith(others.RECOGNISED) else others.advice_on(file, files[file])
        raise settings.error(
            "main",
            advice
            or f'no program starts in {shown(written)}; name the file with main, or give run = "COMMAND"',
        )
    return meant


def _nearest(word: str, known: list[str]) -> str:
    by_name = {posixpath.basename(name)[:60]: name for name in reversed(known[:3000])}
    close = get_close_matches(posixpath.basename(word)[:60], by_name, n=1)
    if close:
        return f"; did you mean {shown(by_name[close[0]])}?"
    return f"; it has {listed(set(known))}" if known else ""


def _ambiguous(best: list[Candidate]) -> InputError:
    classes = Counter(one.kind for one in best)
    names = sorted(
        one.kind
        if one.language == "java" and one.kind and classes[one.kind] == 1
        else ":".join(filter(None, (one.file, one.kind)))
        for one in best
    )
    lines = [setting("main", shown(name)) for name in names[:_MAX_OFFERED]]
    advice = "hand in only one, or add a bot.toml with one of these lines"
    return InputError("\n  ".join([f"{listed(names)} could each be the bot; {advice}", *lines]))


def _nothing_in(files: Files) -> InputError:
    in_order = sorted(
        files, key=lambda path: (not has_usual_name(path), path.endswith((".pdf", ".docx")), path)
    )
    advice = next(filter(None, (others.advice_on(path, files[path]) for path in in_order)), "")
    return InputError(
        (f"{advice}\nThere is" if advice else "found")
        + f" no bot in Python, JavaScript, C, C++, Java or Rust, only {listed(files)}. "
        f"For another language, add {_OWN_COMMANDS}"
    )
