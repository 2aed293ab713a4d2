"""How an audit fails."""

from seabattle_errors import SeabattleError


class Flaw(SeabattleError):
    """Something does not hold. Whoever knows the place turns it into an `AuditError`."""


class AuditError(SeabattleError):
    """The export does not hold. `stream` is the game, tournament, ladder or contest at fault, if known."""

    def __init__(
        self,
        problem: str,
        *,
        line: int,
        kind: str = "game",
        stream: str | None = None,
        seq: int | None = None,
    ) -> None:
        place = [
            f"{kind} {stream}" if stream else "",
            f"seq {seq}" if seq else "",
            f"line {line:,}" if line else "",
        ]
        where = ", ".join(filter(None, place))
        super().__init__(f"{where}: {problem}" if where else problem)
        self.problem = problem
        self.line = line
        self.stream = stream
        self.seq = seq
