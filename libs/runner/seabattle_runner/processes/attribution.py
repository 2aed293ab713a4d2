"""Which game, and which of its moves, each thing that a process prints or shows is for."""

from collections.abc import Mapping

from .awaited_prompts import AwaitedPrompts
from .local_game import LocalGame
from .logs import AFTER_GAME, ProcessLogs
from .pipes import InputPipe
from .print_order import Care, PrintOrder
from .program_state import ProgramState
from .prompt_writer import PromptWriter

_MIXED = (
    "the process had several games' lines when it printed what follows, which may be about another of them"
)


class Attribution:
    def __init__(
        self,
        logs: ProcessLogs,
        state: ProgramState,
        pipe: InputPipe,
        writer: PromptWriter,
        awaited: AwaitedPrompts,
        order: PrintOrder,
        games: Mapping[str, LocalGame],
    ) -> None:
        """These are all the pipeline's, which keeps them up to date."""
        self.last_answered: LocalGame | None = None
        self._logs = logs
        self._state = state
        self._input = pipe
        self._writer = writer
        self._awaited = awaited
        self._order = order
        self._games = games
        self._doubted: LocalGame | None = None  # The latest whose log has had `_MIXED`.

    def find_log_of_text(self, *, is_errors: bool) -> None:
        """The same as `find_log`, for something that names no game, and so needs `PrintOrder`."""
        habits, game = self._state.habits, self.find_log()
        if habits.care is Care.NONE or game is None:
            return
        habits.prints = True
        is_after_end = game.is_over or (self._awaited and self._awaited[0].endings_before)
        if (
            self._order.is_mixed
            and (is_after_end or (is_errors and self._state.offered > 1))
            and self._doubted is not game
        ):
            self._doubted = game
            game.log.note(_MIXED)

    def find_log(self) -> LocalGame | None:
        """Point the logs at the game and the turn that the process is at. None while it loads."""
        first = self._awaited[0] if self._awaited else None
        endings = first.endings_before if first else self._writer.last_endings
        must_have_read = endings or self._state.habits.care is not Care.NONE
        if first and (not must_have_read or self._input.has_read(first.start + 1)):
            game, turn = first.game, first.turn
        elif endings:
            game, turn = endings[-1], AFTER_GAME
        else:
            return self.last_answered
        self._logs.current = game.log
        game.log.reach(turn)
        return game

    def _find_game(self, name: object) -> LocalGame | None:
        """Give the game that a line names, with its log at the turn that the line is for."""
        if prompt := self._awaited.answered_by(name):
            prompt.game.log.reach(prompt.turn)
            return prompt.game
        before = (game for prompt in self._awaited for game in prompt.endings_before)
        for game in (*self._writer.last_endings, *before):
            if game.seat.game == name:
                game.log.reach(AFTER_GAME)
                return game
        return self._games.get(name) if isinstance(name, str) else None

    def take_log_line(self, game: object, text: object) -> bool:
        if isinstance(text, str):
            if (log := self._logs.of(game) if isinstance(game, str) else None) is None:
                self.find_log()
            else:
                self._find_game(game)
            (log or self._logs.current).write(text.encode())
        return isinstance(text, str)

    def take_map(self, name: object, cells: object) -> None:
        if (game := self._find_game(name) if isinstance(name, str) else None) is None:
            self.find_log_of_text(is_errors=False)
            game = self.find_log()
        replayed = (
            game and (prompt := self._awaited.answered_by(game.seat.game)) and prompt.turn < game.log.turn
        )
        if game and not replayed:
            game.show(cells)
