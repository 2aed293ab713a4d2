"""What the public log's leaves say, read in their order."""

import re
from collections import defaultdict
from dataclasses import dataclass

from seabattle_competition.ladder.plan import ladder_and_number
from seabattle_protocol import names
from seabattle_protocol.contest_stream import contest_and_number, stream_id
from seabattle_protocol.public_log.leaves import SignedState, Subject, signed_state_in, subject_of

_RANDOM_END = re.compile(r"-t[0-9a-f]{8,}$")


@dataclass
class Contradiction:
    """A leaf that an honest arena never adds."""

    leaf: int
    stream: str
    problem: str


class LogContents:
    def __init__(self) -> None:
        self.started: dict[str, int] = {}  # Each tournament's place in the log.
        self.contradictions: list[Contradiction] = []
        self.unknown = 0
        self._ended: set[str] = set()
        self._contests: dict[str, SignedState] = {}  # The last of each.
        # By tournament, and only until its end, which the log takes in after all its games.
        self._games: defaultdict[str, set[str]] = defaultdict(set)

    @property
    def unended(self) -> list[str]:
        return [tournament for tournament in self.started if tournament not in self._ended]

    def take(self, index: int, leaf: bytes) -> None:
        if (subject := subject_of(leaf)) is None:
            self.unknown += 1
            return
        problem = (
            self._follow(signed_state_in(leaf)) if subject.kind == "contest" else self._note(index, subject)
        )
        if problem:
            self.contradictions.append(Contradiction(index, subject.stream, problem))

    def _follow(self, state: SignedState) -> str | None:
        last, self._contests[state.contest] = self._contests.get(state.contest), state
        if last and state.seq <= last.seq:
            return f"contest {state.contest} goes back from seq {last.seq:,} to {state.seq:,}"
        if state.after != (last.hash if last else ""):
            return (
                f"contest {state.contest} forks: its seq {state.seq:,} does not follow what the log has of it"
            )
        return None

    def _note(self, index: int, subject: Subject) -> str | None:
        stream = subject.stream
        if subject.type == "started":
            return (
                f"{stream} is started a second time"
                if self.started.setdefault(stream, index) != index
                else None
            )
        if subject.kind == "game":
            if (tournament := names.tournament_of(stream)) in self._ended:
                return f"game {stream} is signed after the end of its tournament"
            signed = self._games[tournament]
        else:
            self._games.pop(stream, None)
            signed = self._ended
        if stream in signed:
            return f"{subject.kind} {stream} has a second receipt"
        signed.add(stream)
        return None


def name_of(tournament: str) -> str:
    """What its id was made from: its title, its ladder's name, or its contest's stream."""
    if contest := contest_and_number(tournament)[0]:
        return stream_id(contest)
    return ladder_and_number(tournament)[0] or _RANDOM_END.sub("", tournament)
