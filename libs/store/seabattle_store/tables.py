"""The schema. A test checks that the migrations build exactly this."""

from typing import Any

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    SmallInteger,
    Table,
    Text,
    false,
    text,
    true,
)

metadata = MetaData()

# Ids sort by their bytes, which is quick and the same in both databases.
Name = Text().with_variant(Text(collation="C"), "postgresql")
MILESTONE_TYPES = ("game_started", "game_finished")
MILESTONE = text(f"type IN {MILESTONE_TYPES}")
OPEN = text("open")


def _key(name: str, kind: Any = Name) -> Column[Any]:
    return Column(name, kind, primary_key=True, autoincrement=False)


def _needed(name: str, kind: Any = Name) -> Column[Any]:
    return Column(name, kind, nullable=False)


# With one sequence for all writers, a slow commit could land behind a reader's position and be missed. So
# each partition numbers its own events, with no gaps. Triggers refuse any UPDATE, and any DELETE but that of
# rows which a pack holds.
events = Table(
    "events",
    metadata,
    _key("partition", Integer),
    _key("position", BigInteger),
    _needed("stream"),
    _needed("seq", Integer),
    _needed("type"),
    _needed("version", SmallInteger),
    # Text, since jsonb would reorder the keys and refuse \u0000.
    _needed("body", Text),
    Index("events_by_stream", "stream", "seq", unique=True),
    Index("events_milestones", "partition", "position", postgresql_where=MILESTONE, sqlite_where=MILESTONE),
)

# A finished game, or a run of another finished stream's entries. Triggers refuse any UPDATE or DELETE.
packs = Table(
    "packs",
    metadata,
    _key("stream"),
    _key("first_seq", Integer),
    _needed("last_seq", Integer),
    _needed("partition", Integer),
    _needed("first_position", BigInteger),
    _needed("last_position", BigInteger),  # For a game, that of `game_finished` and not of its receipt.
    _needed("data", LargeBinary),
    *(Index(f"packs_by_{end}", "partition", f"{end}_position") for end in ("first", "last")),
)

# What has been packed, by the Unix hour in which it was played. It tells the pace at which the disk fills.
packed_hours = Table(
    "packed_hours",
    metadata,
    _key("hour", BigInteger),
    _needed("games", BigInteger),
    _needed("bytes", BigInteger),
)

partitions = Table(
    "partitions",
    metadata,
    _key("partition", Integer),
    _needed("position", BigInteger),
    _needed("epoch", BigInteger),
    Column("holder", Name),
    _needed("expires", BigInteger),
)

streams = Table(
    "streams",
    metadata,
    _key("id"),
    _needed("partition", Integer),
    _needed("open", Boolean),
    Column("account0", Name),
    Column("account1", Name),
    Index("streams_open", "partition", postgresql_where=OPEN, sqlite_where=OPEN),
)

leases = Table(
    "leases",
    metadata,
    _key("name"),
    _needed("holder"),
    _needed("since", BigInteger),
    _needed("renewed", BigInteger),
)

requests = Table(
    "requests",
    metadata,
    Column("id", Integer, primary_key=True),
    _needed("partition", Integer),
    _needed("tournament"),
    _needed("body", Text),
    sqlite_autoincrement=True,
)

outcomes = Table(
    "outcomes",
    metadata,
    _key("request", Integer),
    _needed("at", BigInteger),
    _needed("body", Text),
    Index("outcomes_by_age", "at"),
)

hellos = Table(
    "hellos",
    metadata,
    _key("account"),
    _needed("capacity", Integer),
    Column("version", Text),
    Column("challenges", Boolean, nullable=False, server_default=false()),
)

# The accounts whose latest connection was through a gateway or a worker.
connections = Table(
    "connections",
    metadata,
    _key("account"),
    _needed("process"),
    _needed("number", BigInteger),
    _needed("open", Boolean),
)

# The tournaments in which workers host bots. `run` holds their seed, which is private.
jobs = Table(
    "jobs",
    metadata,
    _key("tournament"),
    _needed("run", Text),
    Column("whole", Boolean, nullable=False, server_default=true()),  # No command hosts any of its bots.
)

# Each of those bots: a built-in, or an account's version. `tries` counts the workers that could not build it.
hosted_bots = Table(
    "seats",
    metadata,
    _key("tournament"),
    _key("bot"),
    Column("version", Name),
    Column("language", Name),
    _needed("at", BigInteger),
    _needed("tries", Integer),
    Column("owner", Name),  # The account whose version it is, if the bot has another name.
    Column("used_ms", BigInteger),  # In a ladder's match: its thinking or its CPU time, whichever is more.
)

# Each worker's capabilities, and whether its cores are all in use, as it has reported them.
workers = Table("workers", metadata, _key("holder"), _needed("kit", Text), Column("busy", Boolean))

# Hand-ins. Of an account's accepted ones, that with the highest `rank` plays.
versions = Table(
    "versions",
    metadata,
    _key("account"),
    _key("version"),
    _needed("number", Integer),
    _needed("rank", Integer),
    _needed("at", BigInteger),
    _needed("filename", Text),
    _needed("files", Integer),
    _needed("size", BigInteger),
    Column("language", Name),
    _needed("rules", Text),
    _needed("status"),
    _needed("log", Text),
    Column("fingerprint", Name),  # A hash of its files that leaves their names out.
    # Its files have given way to newer ones. The row stays, so that an earlier deadline can say so.
    Column("pruned", Boolean, nullable=False, server_default=false()),
    Column("retry_at", BigInteger),  # Set once a worker has failed at it, through no fault of its own.
    Column("assignment", Name, nullable=False, server_default="main"),  # The one that it was handed in for.
    Index("versions_by_status", "status"),
)

# Each time that a version was handed in or gone back to, which tells what played at a deadline.
choices = Table(
    "choices",
    metadata,
    _key("account"),
    _key("rank", Integer),
    _needed("version"),
    _needed("at", BigInteger),
    _needed("by_organiser", Boolean),
    Column("assignment", Name, nullable=False, server_default="main"),
)

# What an account is writing in the browser. Each change counts its revision up.
drafts = Table("drafts", metadata, _key("account"), _needed("revision", BigInteger))

# Each has the draft's revision at which it last changed. `person` is who changed it, or null for the staff.
draft_files = Table(
    "draft_files",
    metadata,
    _key("account"),
    _key("path"),
    _needed("revision", BigInteger),
    _needed("at", BigInteger),
    Column("person", Name),
    _needed("size", Integer),
    _needed("is_text", Boolean),
    _needed("data", LargeBinary),
)

# A draft's files as they were before any were last replaced or deleted, as a MessagePack map.
earlier_drafts = Table(
    "earlier_drafts",
    metadata,
    _key("account"),
    _needed("at", BigInteger),
    _needed("revision", BigInteger),
    _needed("data", LargeBinary),
)

# A draft's turn in the queue. Once it has built, it plays a tournament with the same id.
draft_runs = Table(
    "draft_runs",
    metadata,
    _key("id"),
    _needed("account"),
    _needed("at", BigInteger),
    _needed("revision", BigInteger),
    _needed("rival"),
    _needed("rules", Text),
    _needed("games", Integer),
    _needed("status"),
    _needed("log", Text),
    _needed("version"),  # The hash that its files would have as a hand-in.
    Column("language", Name),
    Column("built_ins", Boolean),
    _needed("seed", Text),
    _needed("partition", Integer),
    _needed("start", Text),
    Index("draft_runs_by_account", "account", "at"),
    Index("draft_runs_by_status", "status"),
)

# The files of each account's latest run, as a zip, since she may type on while it waits.
draft_archives = Table(
    "draft_archives",
    metadata,
    _key("account"),
    _needed("version"),
    Column("language", Name),
    _needed("data", LargeBinary),
)
DRAFT_TABLES = (drafts, draft_files, earlier_drafts, draft_runs, draft_archives)

# Authors' unrated matches. Each is a tournament with the same id.
trials = Table(
    "trials",
    metadata,
    _key("id"),
    _needed("account"),
    _needed("at", BigInteger),
    _needed("version", Integer),
    _needed("rival"),
    _needed("rules", Text),
    _needed("games", Integer),
    Index("trials_by_account", "account", "at"),
)

# Each contest that has a stream: its last hash, and whether its last event is the arena's signature.
contests = Table("contests", metadata, _key("name"), _needed("hash"), _needed("signed", Boolean))

sign_ups = Table(
    "sign_ups",
    metadata,
    _key("contest"),
    _needed("code"),
    _needed("places", Integer),
    Column("approval", Boolean, nullable=False, server_default=false()),
)

# The stream knows the staff by number. One who is dismissed keeps her name for the history, and no password.
staff = Table(
    "staff",
    metadata,
    _key("contest"),
    _key("number", Integer),
    _needed("name", Text),
    Column("password_hash", Text),
)

# A contest's own page. It may name people, so the stream has only its hash.
house_rules = Table("house_rules", metadata, _key("contest"), _needed("text", Text))

# Why the staff did an act of a contest. It is private, and is erased with the account that it is about.
reasons = Table(
    "reasons",
    metadata,
    _key("contest"),
    _key("seq", Integer),
    Column("account", Name),
    _needed("reason", Text),
)

# Hand-ins that a gateway is still reading or unpacking.
uploads = Table("uploads", metadata, _key("id"), _needed("account"), _needed("at", BigInteger))

# How a version did against a check. `key` names the check's rival and games, and its rules and clocks.
previews = Table(
    "previews",
    metadata,
    _key("account"),
    _key("version"),
    _key("key"),
    _needed("wins", Integer),
    _needed("games", Integer),
)

# Who is signed in on the page. `id` is a hash of the cookie.
sessions = Table("sessions", metadata, _key("id"), _needed("name"), _needed("expires", BigInteger))

# What an account or an address has used of a daily allowance, which is whole again at `until`.
allowances = Table(
    "allowances",
    metadata,
    _key("kind"),
    _key("holder"),
    _needed("spent", BigInteger),
    _needed("until", BigInteger),
)

# Their files as a zip. Apart, since SQLite writes a whole row again when any of it changes.
archives = Table("archives", metadata, _key("account"), _key("version"), _needed("data", LargeBinary))

# What hand-ins printed in their games.
bot_logs = Table(
    "bot_logs",
    metadata,
    _key("account"),
    _key("game"),
    _needed("at", BigInteger),
    _needed("size", Integer),
    _needed("data", LargeBinary),
    Column("moves", LargeBinary),  # The index to `data`, with the bot's maps.
    Index("bot_logs_by_age", "account", "at", "game", "size"),
)

# People's games. A guest is known by the hash of a cookie.
challenges = Table(
    "challenges",
    metadata,
    _key("id"),
    _needed("at", BigInteger),
    _needed("rules"),
    Column("rival", Name),
    _needed("guest"),
    Column("friend", Name),
    _needed("started", Boolean),
    Column("rematch", Name),
    Column("version", Name),  # Of the hand-in that is the rival, if one is.
    Column("address", Name),  # What stands for the guest's, while she plays a hand-in.
    *(Index(f"challenges_by_{column}", column) for column in ("at", "guest", "friend")),
)

# Each ladder's table. The director writes it with the events that it follows from.
ladders = Table(
    "ladders",
    metadata,
    _key("name"),
    _needed("created_at", BigInteger),
    _needed("summary", Text),
    _needed("ratings", Text),
)

accounts = Table(
    "accounts",
    metadata,
    _key("name"),
    Column("title", Text),
    Column("password_hash", Text),
    _needed("cut_off", Boolean),
    Column("kind", Name, nullable=False, server_default="registered"),
    Column("lease", Name),  # Of the process that runs the bot, if that is one of ours.
    # From a roster, and for the staff alone. A team's `full_name` is its label.
    *(Column(name, Text) for name in ("roster_id", "full_name", "email")),
    Column("broker_hash", Text),  # The password as RabbitMQ keeps it, to make its user again.
    Column("contest", Name, nullable=False, server_default="main"),
    # As a roster spells them, for the organiser's own gradebook. A login is also a private way to sign in.
    *(Column(name, Text) for name in ("login", "given_name", "family_name", "canvas_id")),
    Column("challenges", Boolean, nullable=False, server_default=true()),  # People may play its hand-in.
)

keys = Table("keys", metadata, _key("key"), _needed("used_at", BigInteger))

# The seeds of the tournaments that workers have played, as JSON. They are private, and for `audit rerun`.
seeds = Table("seeds", metadata, _key("tournament"), _needed("seed", Text))

# The public log. The order of its leaves is part of the record, so nothing ever makes these four again.
public_leaves = Table(
    "public_leaves",
    metadata,
    _key("number", BigInteger),
    _needed("stream"),
    _needed("body", Text),
    Column("receipt", LargeBinary),  # A receipt's hash, key and signature. `body` is then its stream's kind.
    Index("public_leaves_by_stream", "stream"),
)

public_tiles = Table(
    "public_tiles",
    metadata,
    _key("level", SmallInteger),
    _key("number", BigInteger),
    _needed("hashes", LargeBinary),
)

# The latest one, in the only row.
public_checkpoint = Table(
    "public_checkpoint",
    metadata,
    _key("id", Integer),
    _needed("size", BigInteger),
    _needed("key"),
    _needed("note", Text),
)

# How far each partition has been searched for each type of event that makes a leaf.
public_positions = Table(
    "public_positions", metadata, _key("type"), _key("partition", Integer), _needed("position", BigInteger)
)

# The rest belong to the projections in libs/readmodel: `db rebuild` makes them again from the events.
positions = Table(
    "checkpoints", metadata, _key("projection"), _key("partition", Integer), _needed("position", BigInteger)
)

games = Table(
    "games",
    metadata,
    _key("id"),
    _needed("tournament"),
    _needed("rules"),
    _needed("player0"),
    _needed("player1"),
    _needed("started_at", BigInteger),
    Column("finished_at", BigInteger),
    Column("winner", SmallInteger),
    Column("loser", Name),
    Column("reason", Name),
    Column("moves", Integer),
    Column("rated", Boolean, nullable=False, server_default=true()),
    Index("games_by_start", "started_at", "id"),
    # Few games start in one millisecond, so to sort those by id costs less than to have it in every index.
    *(
        Index(f"games_by_{column}", column, "started_at")
        for column in ("tournament", "rules", "player0", "player1", "loser", "reason")
    ),
)

spellings = Table("spellings", metadata, _key("spelling"), _needed("rules"), _needed("first_at", BigInteger))

tournaments = Table(
    "tournaments",
    metadata,
    _key("id"),
    _needed("started_at", BigInteger),
    _needed("status"),
    _needed("summary", Text),
    _needed("report", Text),
    Column("rated", Boolean, nullable=False, server_default=true()),
    Column("ladder", Name, nullable=False, server_default=""),  # Empty unless it is a ladder's match.
    Index("tournaments_by_start", "started_at", "id"),
    Index("tournaments_by_ladder", "ladder", "started_at", "id"),
)

# What each version on a ladder has scored against each other one. A pair has a row for both sides.
ladder_meetings = Table(
    "ladder_meetings",
    metadata,
    _key("ladder"),
    _key("entry", Integer),
    _key("rival", Integer),
    _needed("wins", BigInteger),
    _needed("losses", BigInteger),
    _needed("draws", BigInteger),
)

records = Table(
    "records",
    metadata,
    _key("bot"),
    _key("rules"),
    _needed("wins", BigInteger),
    _needed("losses", BigInteger),
    _needed("draws", BigInteger),
    _needed("habits", Text),
)

meetings = Table(
    "meetings",
    metadata,
    _key("rules"),
    _key("bot"),
    _key("rival"),
    _needed("wins", BigInteger),
    _needed("losses", BigInteger),
    _needed("draws", BigInteger),
)
