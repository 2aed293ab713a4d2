"""Which game pays for the end of a process. It costs one game at most, and the others go on in a new one."""

from collections.abc import Iterable

from .local_game import TAKE_UP_SECONDS, Death, LocalGame, OpenPrompt
from .process import Process


class Blame:
    def __init__(self, process: Process) -> None:
        self.cost_a_game = False  # It was late, was stopped, or crashed in a move.
        self.is_explained = False  # So no further game is blamed for its end.
        self._process = process

    def explain(self) -> None:
        self.cost_a_game = self.is_explained = True

    def name_limit(self, prompt: OpenPrompt) -> None:
        """Name the limit behind an exception that the SDK reports while its process lives on."""
        process = self._process
        prompt.game.log.write(process.errors.read())
        if passed := process.limit_passed(prompt.game.log.latest()):
            if process.was_stopped_at_limit:
                self.explain()
            prompt.settle_as_crashed(Death(passed[1], passed[0]))

    def death(self, last_words: bytes) -> Death:
        passed = self._process.limit_passed(last_words) if self._process.code else None
        return Death(passed[1], passed[0]) if passed else Death(self._process.fate)

    def between_prompts(self, games: Iterable[LocalGame], death: Death, *, was_alone_and_idle: bool) -> None:
        """Share a death out among the process's games, once any prompt that it died of is settled."""
        for game in games:
            if game.prompter.told and was_alone_and_idle:
                game.death = death
            elif self._process.was_stopped_at_limit and not self.is_explained:
                game.death = death
                self.explain()
            elif self.cost_a_game:  # Or a bot could exit to gain that time for every move.
                game.take_up_seconds = TAKE_UP_SECONDS
