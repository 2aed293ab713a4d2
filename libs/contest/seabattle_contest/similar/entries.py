"""What is compared, and which two of those may be a pair."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Entry:
    """One version of an account, or with no `contest` a built-in bot.

    `is_in_class` marks those of the contest that is asked about, and `assignments` are those it counts for.
    `teams` are all that its owner has ever been in.
    """

    bot: str
    contest: str | None = None
    is_in_class: bool = False
    version: str = ""
    number: int | None = None
    at: int | None = None
    assignments: tuple[str, ...] = ()
    teams: tuple[str, ...] = ()

    @property
    def owner(self) -> tuple[str, str]:
        """An account may have a built-in's name, so the name alone does not tell."""
        return self.contest or "", self.bot


def may_pair(one: Entry, other: Entry) -> bool:
    """A team may well go on from what one of its members had written."""
    is_own = one.owner == other.owner or one.bot in other.teams or other.bot in one.teams
    return not is_own and (one.is_in_class or other.is_in_class)
