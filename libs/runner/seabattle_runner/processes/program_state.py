"""What a run has learnt of one program, which holds for all its processes."""

from collections.abc import Callable

from seabattle_protocol import limits
from seabattle_protocol.lines import LineError
from seabattle_protocol.messages import ProgramHello

from .bot_output import Message, read_hello
from .packing import Packing
from .print_order import Care, Habits
from .program import Program

_LOAD_SECONDS = 60
# For a program that gives no sign of having loaded but to read its input, which it may never do.
_SILENT_LOAD_SECONDS = 30
_ADVICE_CHARACTERS = 500


class ProgramState:
    def __init__(
        self,
        program: Program,
        cap: int | None,
        warn: Callable[[str], None],
        *,
        is_remote: bool = False,
        care: Care = Care.NONE,
    ) -> None:
        """`cap` is the most games that one process is given, whatever it offers.

        The referee keeps the clocks of one that `is_remote`, so its games cannot wait for free.
        """
        self.program = program
        self.hello = ProgramHello()
        self.offered = 1  # The games at once that it has asked for, within the cap.
        self.packing = Packing()
        self.habits = Habits(care)
        self.is_remote = is_remote
        self.has_greeted = False
        self.hello_problem: str | None = None
        self.advice: str | None = None  # The SDK's, about a class that plays but is probably mistaken.
        self.never_reads = False
        self.warn = warn
        self._cap = cap or limits.CAPACITY

    @property
    def games_at_once(self) -> int:
        return min(self.offered, self.packing.caps.at_once)

    @property
    def load_seconds(self) -> float:
        return 0 if self.never_reads else _LOAD_SECONDS if self.program.greets else _SILENT_LOAD_SECONDS

    def greet(self, message: Message) -> None:
        """Take a program's `hello`.

        The first `hello` holds, since a new process is given its games before it can say its own.
        """
        if self.has_greeted:
            return
        self.has_greeted = True
        if self.program.is_class and isinstance(advice := message.get("advice"), str):
            self.advice = advice[:_ADVICE_CHARACTERS]
        try:
            self.hello = read_hello(message)
        except LineError as error:
            self.hello_problem = str(error)
        self.offered = min(self.hello.games_at_once, self._cap)
