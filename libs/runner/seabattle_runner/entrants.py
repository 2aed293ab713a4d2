"""`BOT` as the command line and tournament files write it, and the brain that plays for each."""

import asyncio
import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from difflib import get_close_matches
from fnmatch import fnmatch
from hashlib import sha256
from pathlib import Path
from secrets import token_hex

from msgspec import Struct
from msgspec.structs import replace

from seabattle_bots import Hunter, RandomBot
from seabattle_errors import CommandError, InputError, SeabattleError
from seabattle_protocol import limits
from seabattle_protocol.names import BUILT_INS, check_name, rating_name
from seabattle_protocol.pseudonyms import pseudonym_for
from seabattle_sdk import Bot
from seabattle_sdk.brains import Brain, InlineBrain, Seeds, ThreadBrain
from seabattle_sdk.parameters import read_parameters, split_target, write_parameters
from seabattle_stack.files import create

from .builds.building import sandbox_problem
from .builds.cache import Builds, Built
from .builds.local_files import existing, files_of, left_behind, with_notebook_read
from .cpu_usage import CORES
from .hand_ins.archives import Files, pack, unpack
from .hand_ins.labels import author_of, bot_name_of, marked_author_of
from .hand_ins.members import is_junk, is_write_up, junk_among
from .hand_ins.tidying import version_of
from .processes.logs import BotLog
from .processes.pool import Pool
from .processes.program import (
    ONE_THREAD,
    Program,
    ProgramError,
    check_parameters,
    class_in,
    program_of,
    sdk_program,
)
from .processes.program_state import ProgramState
from .processes.stdio_brain import StdioBrain
from .sandbox.limits import Sandbox

INLINE: dict[str, type[Bot]] = {"random": RandomBot, "hunter": Hunter}
# It thinks for milliseconds, which on the event loop would hold up every other game.
_OWN_PROCESS = {"admiral": "seabattle_bots.admiral.bot:SharedAdmiral"}
_INLINE_CAPACITY = 256
_NAMED = re.compile(r"([^\s=/:]+)\s*=(.*)", re.DOTALL)
_PIN = re.compile(r"(?:sha256:|#|v)?([0-9]{1,6}|[0-9a-f]{7,64})")


class Entrant(Struct, frozen=True):
    name: str
    command: str | None = None  # A built-in's name or a command line. None for a registered bot.
    folder: str = ""
    sandboxed: bool = False  # Its `command` names files that are built and run as a hand-in's are.
    version: str | None = None  # The hash of those files, or of the account's hand-in that a worker runs.
    built: Built | None = None
    label: str | None = None  # Its file or folder, if that may be named for a person. It stays private.
    pin: str | None = None  # The number or the hash after `@NAME:`.
    owner: str | None = None  # The account whose hand-in it is, if it plays under another name.

    @property
    def account(self) -> str:
        return self.owner or self.name

    @property
    def wanted(self) -> str:
        """Its account, with any version that is pinned, as in `ada:3`."""
        return f"{self.account}:{self.pin}" if self.pin else self.account

    @property
    def is_handed_in(self) -> bool:
        return self.command is None and self.version is not None

    @property
    def rated_as(self) -> str | None:
        """Its name in the ratings, or None if that is its own.

        Nothing may add to a built-in's record, since ratings hang on those.
        """
        if self.name in BUILT_INS and self.command != self.name:
            return rating_name(self.name, local=self.command is not None)
        return None

    def capacity(self, asked: int | None, games_at_once: int) -> int:
        if self.command in _OWN_PROCESS:
            # More processes than cores would only slow each other down.
            return min(asked or limits.CAPACITY, max(2, games_at_once) * CORES)
        return asked or (_INLINE_CAPACITY if self.command in INLINE else games_at_once)


def entrant_of(spec: str, folder: Path | None = None, *, sandboxed: bool = False) -> Entrant:
    """Read how a user has named a bot.

    Raises `ProgramError` if its files are not there. A `sandboxed` one's are read when it is built.
    """
    folder, spec = folder or Path.cwd(), spec.strip()
    if sandboxed and not _NAMED.fullmatch(spec) and spec.lower() not in BUILT_INS and existing(spec, folder):
        name = _name_of((folder / spec).resolve())
        return Entrant(name, spec, str(folder), sandboxed=True, label=_marked_part(spec))
    entrant = unchecked_entrant(spec, folder)
    if entrant.command is None or entrant.command in BUILT_INS:
        return entrant
    if sandboxed:
        check_parameters(entrant.name, entrant.command, Path(entrant.folder))
    else:
        _local_program(entrant.name, entrant.command, Path(entrant.folder))
    return replace(entrant, sandboxed=sandboxed)


def entrants_matching(spec: str, folder: Path) -> list[Entrant] | None:
    """Expand a pattern such as `handin/*` into a sandboxed bot for each file, folder or archive.

    None if it is no pattern.
    """
    parent, _, pattern = (spec := spec.strip()).replace("\\", "/").rpartition("/")
    if "*" not in pattern or split_target(spec)[1] or _NAMED.fullmatch(spec) or existing(spec, folder):
        return None
    place = existing(parent or ".", folder) or existing(parent or ".", Path.cwd())
    if not (place and place.is_dir()):
        raise InputError(f"there is no folder {str(folder / parent)[:300]}")
    there = {path.name for path in place.iterdir()}
    spare = junk_among(there) | {name for name in there if is_write_up(name) and (place / name).is_file()}
    found = sorted(name for name in there - spare if fnmatch(name, pattern) and not is_junk(name))
    if not found:
        raise InputError(f"nothing in {place} matches {pattern[:100]}")
    return [
        Entrant(bot_name_of(name), f"./{name}", str(place), sandboxed=True, label=author_of(name) and name)
        for name in found
    ]


def _marked_part(path: str) -> str | None:
    return next(filter(marked_author_of, Path(path).parts[-2:]), None)


def with_pseudonyms(entrants: Sequence[Entrant], secret: Callable[[], str]) -> list[Entrant]:
    """Rename those that would be named for people, since a bot's name is signed for good."""
    return [
        replace(bot, name=pseudonym_for(author, secret()))
        if (author := bot.label and author_of(bot.label))
        else bot
        for bot in entrants
    ]


def _name_of(path: Path) -> str:
    return bot_name_of(
        path.parent.name if path.stem.lower() in ("bot", "main") and path.is_file() else path.name
    )


def unchecked_entrant(spec: str, folder: Path) -> Entrant:
    spec = spec.strip()
    if spec.startswith("@"):
        return account_entrant(spec[1:])
    if spec.lower() in BUILT_INS:
        return Entrant(spec.lower(), spec.lower())
    if named := _NAMED.fullmatch(spec):
        name, command = _checked(named[1]), named[2].strip()
    elif re.fullmatch(r"\S*[./=]\S*", (parts := split_target(spec))[0]) and not spec.startswith("="):
        path = Path(spec.partition(":")[0])
        name = _name_with(
            name_from(path.parent.name if path.stem in ("bot", "main") else path.stem), parts[1]
        )
        return Entrant(name, spec, str(folder), label=_marked_part(str(path)))
    elif spec and (found := existing(spec, folder)) and found.is_dir():
        raise InputError(
            f"{spec[:60]!r} is a folder, which is built only with --sandbox. Without that, "
            f"name the bot in it, as in {spec[:60]}/bot.py:MyBot, or give NAME=COMMAND"
        )
    else:
        close = get_close_matches(spec.lower()[:100], BUILT_INS, n=1)
        raise InputError(
            f"unknown bot {spec[:60]!r}; "
            + (f"did you mean {close[0]}? " if close else "")
            + f"a bot is {', '.join(BUILT_INS)}, NAME=COMMAND, NAME=file.py:Class, or @NAME"
        )
    return Entrant(name, command, str(folder))


def account_entrant(text: str) -> Entrant:
    """Read what follows `@`: an account, and after a colon any version of it."""
    name, colon, pin = (part.strip() for part in text.lower().partition(":"))
    if colon and not (found := _PIN.fullmatch(pin)):
        raise InputError(
            f"in @{text[:80]}, a colon is followed by a version's number or hash, as in @{name[:40]}:3"
        )
    return Entrant(_checked(name), pin=found[1] if colon and found else None)


def name_from(text: str) -> str:
    return re.sub(r"[^a-z0-9_-]+", "-", text.lower()).strip("-_")[:40] or "bot"


def _name_with(name: str, parameters: str) -> str:
    """Name a class for its parameters, as in `bot-edge-3`, since ratings go by the name."""
    if not parameters:
        return name
    whole = ",".join([name, *sorted(map(str.strip, parameters.split(",")))])
    if len(whole) <= 40 and re.fullmatch(r"[a-z0-9_.,=-]*[a-z0-9]", whole):
        return name_from(whole)
    # What a name cannot hold must still tell two settings apart.
    return f"{name_from(whole)[:33]}-{sha256(ascii(whole).encode()).hexdigest()[:6]}"


def with_parameters(bot: Entrant, given: Mapping[str, str]) -> Entrant:
    """Give a class these parameters, over any that it has, and a name that shows them."""
    if not (bot.command and class_in(bot.command)):
        raise InputError(f"only a Python class, such as bot.py:MyBot, has parameters, and {bot.name} is none")
    target, written = split_target(bot.command)
    command = f"{target}:{write_parameters(read_parameters(written) | dict(given))}"
    check_parameters(bot.name, command, Path(bot.folder))
    return replace(bot, name=_name_with(bot.name, write_parameters(given)), command=command)


def _checked(name: str) -> str:
    check_name(name.lower())
    return name.lower()


def with_unique_names(entrants: Sequence[Entrant]) -> list[Entrant]:
    """Rename each local bot whose name is taken, to `name-2` and so on.

    Where an account plays several versions, each that is pinned is named like `ada-v3`.
    """
    times = Counter(bot.name for bot in entrants if bot.command is None)
    entrants = [
        replace(bot, name=f"{bot.name[:30]}-v{bot.pin[:8]}", owner=bot.name)
        if bot.pin and times[bot.name] > 1
        else bot
        for bot in entrants
    ]
    registered = [entrant.name for entrant in entrants if entrant.command is None]
    taken, given = set(registered), {entrant.name for entrant in entrants}
    if len(taken) < len(registered):
        twice = next(name for name in registered if registered.count(name) > 1)
        raise InputError(f"@{twice} is entered twice; a registered bot has one account, and takes one place")
    unique = []
    for entrant in entrants:
        name, copy = entrant.name, 1
        while entrant.command is not None and (name in taken or (copy > 1 and name in given)):
            copy += 1
            name = f"{entrant.name[:34]}-{copy}"
        taken.add(name)
        unique.append(replace(entrant, name=name))
    return unique


async def brain_of(
    entrant: Entrant,
    pool: Pool,
    seeds: Seeds,
    logs: Callable[[str], BotLog] = lambda _: BotLog(),
    games_at_once: int | None = None,
    *,
    is_remote: bool = False,
    cores: int = CORES,
) -> Brain:
    """Start a bot, or raise if it cannot be started.

    `games_at_once` caps what a program may offer. `bot run` gives 1 unless told otherwise: the referee's
    clock would charge each game for those ahead of it, and time them all out behind one that hangs.
    """
    if entrant.command in INLINE:
        return InlineBrain(INLINE[entrant.command], seeds)
    state = ProgramState(program_for(entrant, cores), games_at_once, pool.warn, is_remote=is_remote)
    brain = StdioBrain(pool, state, seeds, logs)
    await brain.start()
    return brain


def program_for(entrant: Entrant, cores: int = CORES) -> Program:
    """Work out what plays a bot in a process of its own. The admiral spreads its games over the `cores`."""
    name, command = entrant.name, entrant.command
    if command is None:
        raise InputError(f"@{name} plays from its own machine; this command needs a bot that it can start")
    if built_in := INLINE.get(command):
        return sdk_program(name, f"{built_in.__module__}:{built_in.__name__}", Path())
    if command in _OWN_PROCESS:
        return sdk_program(name, _OWN_PROCESS[command], Path())._replace(settings=(ONE_THREAD,), spread=cores)
    if entrant.sandboxed:
        assert entrant.built, "a sandboxed bot is built first"
        return entrant.built.program(name)
    return _local_program(name, command, Path(entrant.folder))


def _local_program(name: str, command: str, folder: Path) -> Program:
    return program_of(name, with_notebook_read(command, folder), folder)


def brain_in_process(built_in: str, seeds: Seeds) -> Brain:
    """Start a built-in in this process. At a person's pace, even the admiral needs none of its own."""
    return InlineBrain(INLINE[built_in], seeds) if built_in in INLINE else ThreadBrain(_admiral, seeds)


def _admiral() -> Bot:
    from seabattle_bots import Admiral  # NumPy is slow to import.

    return Admiral()


def base_seed(seed: str | None) -> str:
    """Give what each game's seed is derived from: the user's, or else one that nobody can guess."""
    return token_hex(16) if seed is None else ascii(seed)


class LocalBuilds:
    """Builds a command's own sandboxed bots. What it builds stays for as long as this process lives."""

    def __init__(self, home: Path, sandbox: Sandbox) -> None:
        self._home = home
        self._sandbox = sandbox
        self._builds = Builds(home / "builds")
        self._trial: asyncio.Task[SeabattleError | None] | None = None

    async def built(self, bot: Entrant, copy: Path | None = None) -> Entrant:
        """Build a sandboxed bot.

        Any other bot comes back as it is. Raises `ProgramError` for the bot's own faults.

        Its files are kept in `copy`, and once it has a version they come from there.
        """
        if not bot.sandboxed:
            return bot
        self._trial = self._trial or asyncio.create_task(sandbox_problem())
        if problem := await self._trial:
            raise CommandError(str(problem))
        remark = await asyncio.to_thread(left_behind, bot.command or "", Path(bot.folder))
        try:
            files = await asyncio.to_thread(self._files, bot, copy)

            async def fetch() -> Files:
                return files

            version = version_of(files)
            built = await self._builds.get(version, fetch, self._sandbox)
            return replace(bot, version=version, built=replace(built, remark=remark))
        except InputError as error:
            note = remark and f"\nNote that {remark}"
            raise ProgramError(f"cannot start {bot.name}: {error}{note}".replace("\n", "\n  ")) from None

    def _files(self, bot: Entrant, copy: Path | None) -> Files:
        if copy and bot.version:
            files = unpack(copy.name, copy.read_bytes(), whole=True) if copy.exists() else {}
            if version_of(files) != bot.version:
                raise InputError(f"{copy} no longer has the files that it started with")
            return files
        files = files_of(bot.command or "", Path(bot.folder), [self._home])
        if copy:
            create(copy).write_bytes(pack(files))
        return files
