"""Whether an export has all that the public log has of its games, tournaments and ladders.

Proofs show that what is in an export is in the log. They cannot show that nothing is left out, as when a game
that was played is written up as a forfeit. That takes a reading of the whole log.
"""

from dataclasses import dataclass, field

from seabattle_competition.ladder.plan import ladder_and_number
from seabattle_protocol import names
from seabattle_protocol.public_log.leaves import subject_of

from .log_contents import Contradiction


@dataclass
class Coverage:
    """An audit fills it in."""

    proved: set[int] = field(default_factory=set)  # The places of the export's leaves.
    streams: set[str] = field(default_factory=set)
    open_ladders: set[str] = field(default_factory=set)
    first_size: int = 0  # Of the log when the export began. An open ladder may lack only what came later.

    def left_out(self, index: int, leaf: bytes) -> Contradiction | None:
        if index in self.proved or (subject := subject_of(leaf)) is None:
            return None
        stream = subject.stream
        owner = names.tournament_of(stream) if subject.kind == "game" else ladder_and_number(stream)[0]
        if stream in self.streams and stream not in self.open_ladders:
            return Contradiction(index, stream, f"the log has another run of {stream} than the export")
        if subject.type == "started":
            return None
        is_due = index < self.first_size or not self.open_ladders & {owner, stream}
        if is_due and self.streams & {owner, stream}:
            return Contradiction(
                index, stream, f"the log has a receipt for {stream}, which the export leaves out"
            )
        return None
