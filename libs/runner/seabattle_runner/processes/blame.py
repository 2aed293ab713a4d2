"""Which game pays for the end of a process. It costs one game at most, and the others go on in a new one.

A sandbox's limit costs none, unless the process never had another game.
"""

from collections.abc import Iterable

from .local_game import TAKE_UP_SECONDS, Death, LocalGame, OpenPrompt
from .process import Process


class Blame:
    def __init__(self, process: Process) -> None:
        self.cost_a_game = False  # It was late, was stopped, or crashed in a move.
        self.is_explained = False  # So no further game is blamed for its end.
        self.crowding: str | None = None  # How it ran out of room, if that may be for its other games.
        self._process = process

    def explain(self) -> None:
        self.cost_a_game = self.is_explained = True

    def excuses(self, last_words: bytes) -> bool:
        """Say whether a process that has had several games ran out of room, which costs no game."""
        if not self.is_explained:
            self.crowding = self._process.lacked_room(last_words)
            self.is_explained = self.crowding is not None
        return self.crowding is not None

    def name_limit(self, prompt: OpenPrompt, last_words: bytes) -> bool:
        """Name the limit behind an exception that the SDK reports while its process lives on."""
        process = self._process
        if passed := process.limit_passed(last_words):
            if process.was_stopped_at_limit:
                self.explain()
            prompt.settle_as_crashed(Death(passed[1], passed[0]))
        return passed is not None

    def death(self, last_words: bytes) -> Death:
        passed = self._process.limit_passed(last_words) if self._process.code else None
        return Death(passed[1], passed[0]) if passed else Death(self._process.fate)

    def between_prompts(self, games: Iterable[LocalGame], death: Death, *, was_alone_and_idle: bool) -> None:
        """Share a death out among the process's games, once any prompt that it died of is settled."""
        for game in games:
            if self.crowding:
                game.log.note(f"the process {self.crowding}. It had other games too, so this one goes on")
            elif game.prompter.told and was_alone_and_idle:
                game.death = death
            elif self._process.was_stopped_at_limit and not self.is_explained:
                game.death = death
                self.explain()
            elif self.cost_a_game:  # Or a bot could exit to gain that time for every move.
                game.take_up_seconds = TAKE_UP_SECONDS
