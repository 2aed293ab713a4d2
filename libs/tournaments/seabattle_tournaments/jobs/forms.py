"""What passes between a worker and the arena."""

from typing import Annotated, Literal, TypeAlias

from msgspec import Meta, Struct

from seabattle_arena.doctor.findings import Finding
from seabattle_competition.contest.events import AssignmentPlan, GradedCheck
from seabattle_runner.sandbox.limits import Policy
from seabattle_store.checks import Check, Terms
from seabattle_store.previews import Tried

SEEDS_AT_ONCE = 64
LOGS_AT_ONCE = 64
# The log of a version that the arena cannot build now.
WAITS = "It waits, through no fault of its own: {}. It keeps its time, and is built as soon as can be."


class Health(Struct, frozen=True):
    """What a worker has found for the doctor. It is for the organiser alone."""

    host: str
    home: list[Finding]
    starters: list[Finding] = []  # Empty until it has tried them.
    tried_at: int | None = None
    asked: str | None = None  # The last request for a checkup that it has answered.


class Capabilities(Struct, frozen=True):
    """What a hand-in can use on a worker's machine."""

    problem: str | None = None  # Why no sandbox can be made there, with the cure.
    toolchains: dict[str, str] = {}
    packages: dict[str, str] = {}
    health: Health | None = None
    finding: Finding | None = None  # The problem, for the doctor.

    def can_run(self, language: str | None) -> bool:
        """`other` is whatever a bot.toml's commands need, which cannot be told beforehand."""
        return not self.problem and (language in self.toolchains or language == "other")


class PlayJob(Struct, frozen=True, tag="play"):
    """To play one bot's games in one tournament. Its lease has the name of the bot's account there."""

    lease: str
    bot: str
    version: str | None  # None for a built-in.
    command: str | None  # The built-in.
    capacity: int | None
    games_at_once: int | None
    rated: bool
    is_last_try: bool  # If it cannot be built now, it loses its games.
    processes: int = 1  # As its run has it.
    built_ins: bool | None = None  # Whether its version may import them. None leaves that to the arena.
    is_draft: bool = False  # Its `version` is the hash of a draft.
    is_for_guest: bool = False


class BuildJob(Struct, frozen=True, tag="build"):
    """To build and check a version. One that is accepted already is only checked for its `ladders`."""

    lease: str
    bot: str
    version: str
    assignment: AssignmentPlan  # The one that it was handed in for.
    ladders: list[Terms] = []  # Those of its contest that are open.
    is_accepted: bool = False
    is_last_try: bool = False  # If an accepted one cannot be built now, it stays off those ladders.


class PreviewJob(Struct, frozen=True, tag="preview"):
    """To try an accepted version against `checks`, which go by the keys of their results."""

    lease: str
    bot: str
    version: str
    assignment: AssignmentPlan  # The one that is due next for its author.
    checks: dict[str, GradedCheck]
    is_unchecked: bool  # It was accepted under other terms, and so is checked under these first.
    is_last_try: bool  # If it cannot be built now, it loses its games.


class DraftJob(Struct, frozen=True, tag="draft"):
    """To build and start a draft, whose files have the hash `version`. Its games are then play jobs."""

    lease: str
    bot: str
    version: str
    built_ins: bool | None


Job: TypeAlias = PlayJob | BuildJob | PreviewJob | DraftJob


class Poll(Struct):
    """Jobs go by their leases. A worker gives one up by leaving it out of `running`."""

    running: list[str]
    unbuilt: list[str] = []  # Play jobs that it gave up, since their versions did not build.
    room_for_builds: int = 0
    room_for_drafts: int = 0
    wants_checks: bool = False  # Of accepted versions too. Those are dearer to find, so it asks less often.
    capabilities: Capabilities | None = None
    leaving: bool = False
    # Versions that it has built, of which it asks whether the arena still has them.
    cached: Annotated[list[Annotated[str, Meta(pattern=r"^[0-9a-f]{64}\Z")]], Meta(max_length=10_000)] = []
    used_ms: dict[str, Annotated[int, Meta(ge=0, le=2**50)]] = {}  # By play job, where that has grown.
    is_busy: bool = False  # Its machine has no core to spare.
    preview_places: int = 0  # Taken or not. They are looked at when it `wants_checks`.


class Orders(Struct):
    policy: Policy
    held: list[str]  # It must stop any other job at once.
    new: list[Job]
    ending: list[str]  # Play jobs whose tournaments are over.
    knows_capabilities: bool
    erasures: int = 0  # The accounts that have been erased. Now and then it is told, and otherwise it is 0.
    not_kept: list[str] = []  # Of `cached`.
    # It must ask again by then, even without news. None if there is no job anywhere that time could change.
    due_seconds: float | None = None
    checkup: str | None = None  # A request of the doctor's, which it answers once.


class Heard(Struct, frozen=True):
    """How much news a gateway has had: of jobs, and of any kind."""

    source: str = ""
    of_jobs: int = 0
    of_any: int = 0


class Report(Struct):
    status: Literal["waiting", "building", "accepted", "rejected"]
    log: Annotated[str, Meta(pattern=r"^[^\x00]*\Z")]
    checks: list[Check] = []
    previews: dict[str, Tried] = {}  # By key.
