"""What is compared, and which two of those may be a pair."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Entry:
    """One version of an account, or with no `contest` a built-in bot.

    `is_in_class` marks those of the contest that is asked about, and `assignments` are those it counts for.
    """

    bot: str
    contest: str | None = None
    is_in_class: bool = False
    version: str = ""
    number: int | None = None
    at: int | None = None
    assignments: tuple[str, ...] = ()

    @property
    def owner(self) -> tuple[str, str]:
        """An account may have a built-in's name, so the name alone does not tell."""
        return self.contest or "", self.bot


def may_pair(one: Entry, other: Entry) -> bool:
    return one.owner != other.owner and (one.is_in_class or other.is_in_class)
