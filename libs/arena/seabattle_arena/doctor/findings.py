"""All that the doctor can find: how grave each is, its words, and its cure."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from seabattle_errors import SeabattleError

Level: TypeAlias = Literal["ok", "note", "warning", "failure"]

_RESTART = "and then start the worker, or `seabattle serve all`, again"
_SET_CLOCK = "Turn synchronisation on, as with `sudo timedatectl set-ntp true`"
_MAKE_ROOM = "Make room on that disk. `seabattle db usage` shows what the arena takes."
_LOCAL_DISK = "Stop the arena, move the home to a disk of this machine, and set SEABATTLE_HOME to it."

# The page has each code's Russian in organiser/doctor/russian.js.
KINDS: dict[str, tuple[Level, str, str]] = {
    "home": ("ok", "The home {home} can be written, and its disk has {mb} MB free.", ""),
    "home_low": ("warning", "The disk of the home {home} has only {mb} MB free.", _MAKE_ROOM),
    "home_full": ("failure", "The disk of the home {home} is full.", _MAKE_ROOM),
    "home_unwritable": (
        "failure",
        "The home {home} cannot be written: {cause}.",
        "Let the arena's user write there, or set SEABATTLE_HOME to another folder.",
    ),
    "home_silent": (
        "failure",
        "The disk of the home {home} does not answer.",
        "Bring that disk back, or set SEABATTLE_HOME to a folder on a disk of this machine.",
    ),
    "home_on_network": (
        "warning",
        "The home {home} is on a network file system ({kind}). Locks and a database are not safe there.",
        _LOCAL_DISK,
    ),
    "home_no_locks": ("failure", "The database cannot work in the home {home}: {cause}.", _LOCAL_DISK),
    "noexec": ("warning", "Bots in C, C++ and Rust cannot be played.", "{cure}"),
    "sqlite": ("ok", "The embedded database answers, on SQLite {version}.", ""),
    "sqlite_new": ("ok", "There is no database yet. The arena makes one when it starts.", ""),
    "sqlite_unusable": (
        "failure",
        "The embedded database fails: {cause}.",
        "Let the arena's user read and write that file. If it is damaged, use `seabattle db restore`.",
    ),
    "postgres": ("ok", "Postgres {version} answers.", ""),
    "postgres_unusable": (
        "failure",
        "The database fails: {cause}.",
        "Start Postgres, or correct SEABATTLE_DATABASE_URL.",
    ),
    "postgres_old": (
        "warning",
        "Postgres {version} is older than any that this release supports.",
        "Upgrade it to {least} or later.",
    ),
    "postgres_read_only": (
        "failure",
        "Postgres takes no writes, since it is a standby or is set to be read-only.",
        "Name the primary in SEABATTLE_DATABASE_URL, and leave default_transaction_read_only off.",
    ),
    "postgres_unsynced": (
        "warning",
        "Postgres has {setting} off, so a power cut can lose moves that have been played.",
        "Set {setting} = on in Postgres's configuration, and reload it.",
    ),
    "postgres_low": ("warning", "The database's disk has only {mb} MB free.", _MAKE_ROOM),
    "postgres_full": ("failure", "The database's disk is full.", _MAKE_ROOM),
    "schema": ("ok", "The database has this release's schema.", ""),
    "schema_due": (
        "note",
        "The database has schema {found}, and is migrated when the arena next opens it.",
        "Run `seabattle db backup FILE` first, since a migration cannot be undone.",
    ),
    "schema_old": (
        "failure",
        "The database does not have this release's schema.",
        "Stop the services, and run `seabattle db upgrade`.",
    ),
    "schema_newer": ("failure", "A later release has migrated the database.", "Upgrade seabattle."),
    "wrong_key": ("failure", "Nothing can be signed.", "{cure}"),
    "broker": ("ok", "RabbitMQ answers, and lets the arena in.", ""),
    "broker_unusable": (
        "failure",
        "The broker fails: {cause}.",
        "Start RabbitMQ, or correct SEABATTLE_BROKER_URL.",
    ),
    "broker_old": (
        "warning",
        "RabbitMQ {version} is older than any that this release supports.",
        "Upgrade it to {least} or later.",
    ),
    "broker_alarm": (
        "failure",
        "RabbitMQ takes no moves, since {node} is short of memory or disk.",
        "Free some on that machine. Games then go on by themselves.",
    ),
    "management": ("ok", "The management API of RabbitMQ {version} answers.", ""),
    "management_unusable": (
        "failure",
        "No account can be made: {cause}.",
        "Run `rabbitmq-plugins enable rabbitmq_management`, give the broker's user the tag `administrator`, "
        "and set SEABATTLE_MANAGEMENT_URL to that API.",
    ),
    "management_untried": (
        "note",
        "RabbitMQ's management API was not tried, since a web service is not its administrator.",
        "To try it, run `seabattle doctor` with the director's settings.",
    ),
    "certificate": ("ok", "The certificate is valid until {until}.", ""),
    "certificate_overdue": (
        "warning",
        "The certificate is valid only until {until}.",
        "Put a new one in its files. The arena takes that up by itself.",
    ),
    "certificate_unusable": ("failure", "The arena cannot start with its certificate's files.", "{cure}"),
    "clock": ("ok", "The clock is synchronised.", ""),
    "clock_unsynchronised": (
        "warning",
        "The kernel says that nothing keeps the clock right, so deadlines may come early or late.",
        f"{_SET_CLOCK}. In a container, do that on its host.",
    ),
    "clock_off_database": (
        "warning",
        "The clock differs from Postgres's by {seconds} s.",
        f"{_SET_CLOCK}, on both machines.",
    ),
    "clock_off_arena": (
        "warning",
        "This machine's clock differs from the arena's by {seconds} s.",
        f"{_SET_CLOCK}, on both machines.",
    ),
    "clock_behind": (
        "warning",
        "The clock is {seconds} s behind the newest stored event. It is wrong now, or it was then.",
        f"{_SET_CLOCK}, on each of the arena's machines.",
    ),
    "arena": ("ok", "The arena at {url} answers, and lets this worker in.", ""),
    "arena_unusable": ("failure", "The arena fails: {cause}.", "Start it, or correct its address."),
    "not_running": ("note", "No running arena was found, so bots were tried on this machine.", ""),
    "no_service": (
        "failure",
        "No {service} is running.",
        "Start one with `seabattle serve {service}`. If it stops, its log says why.",
    ),
    "no_worker": (
        "failure",
        "No worker is connected, so no hand-in is built or played.",
        "Start one with `seabattle serve worker`. If it runs, its log says what it waits for.",
    ),
    "sandbox": ("ok", "A sandbox can be made.", ""),
    "no_sandbox": ("failure", "No hand-in can be built or played.", "{cure}"),
    "starter_no_room": ("warning", "The {language} starter found no room on the disk.", _MAKE_ROOM),
    "no_starter": (
        "failure",
        "No starter plays, so no hand-in would.",
        "Mend at least one of the languages.",
    ),
    "untried": ("note", "The starters have not been tried yet.", ""),
    "starter": ("ok", "The {language} starter was built and played a game, with {toolchain}.", ""),
    "no_toolchain": (
        "note",
        "Nobody can hand in {language}, since there is no toolchain for it.",
        f"To offer it, run `sudo apt install {{package}}`, {_RESTART}.",
    ),
    "toolchain_unusable": (
        "warning",
        "Nobody can hand in {language}, since {program} does not work in a sandbox.",
        f"Put one that every user may run first on the PATH, "
        f"as from `sudo apt install {{package}}`, {_RESTART}.",
    ),
    "starter_fails": (
        "warning",
        "The {language} starter fails, so students' bots would too: {cause}",
        "If it passed a limit, raise that SEABATTLE_SANDBOX_ setting. Otherwise install the toolchain again, "
        f"as with `sudo apt install {{package}}`, {_RESTART}.",
    ),
}


@dataclass(frozen=True)
class Finding:
    """A `failure` means that the arena cannot work. `text` and `cure` are made from `code` and `values`."""

    level: Level
    code: str
    text: str
    cure: str
    values: dict[str, str | int]


def found(code: str, /, **values: str | int) -> Finding:
    level, text, cure = KINDS[code]
    shown = {name: f"{value:,}" if isinstance(value, int) else value for name, value in values.items()}
    return Finding(level, code, text.format_map(shown), cure.format_map(shown), values)


def found_in(code: str, error: Exception) -> Finding:
    """The error's words become the cure. With its own code as the `reason`, the page can translate them."""
    if not (isinstance(error, SeabattleError) and error.code):
        return found(code, cure=as_sentence(error))
    values = {name: str(value) for name, value in error.values.items()}
    return found(code, cure=as_sentence(error), reason=error.code, **values)


def as_sentence(problem: object) -> str:
    """Give another part's words, which name both a cause and its cure, as a `cure`."""
    words = str(problem).rstrip(".")
    is_word = words.partition(" ")[0].rstrip(",:").isalpha()  # A path keeps its case.
    return f"{words[:1].upper()}{words[1:]}." if is_word else f"{words}."
