"""One process's prompts, which it answers in order, and what becomes of them if it is late or dies."""

import asyncio
from collections.abc import Callable, Iterable
from functools import partial

from seabattle_bus.clock import AttentiveClock
from seabattle_engine import Resign
from seabattle_protocol.messages import GameOver

from .attribution import Attribution
from .awaited_prompts import AwaitedPrompts
from .blame import Blame
from .bot_output import Message, OutputReader, near_miss
from .clocks import Lapse, poll_seconds
from .hints import hint_for_crash
from .local_game import LocalGame, OpenPrompt
from .logs import ProcessLogs
from .print_order import PrintOrder
from .process import Process
from .program_state import ProgramState
from .prompt_writer import PromptWriter

# So many prompts are written without waiting for the rest, so that the bot thinks while we work.
_WRITE_AT = 32
_FLOWING = 4  # With so many prompts left, a process does not wait for us to read an answer.
# A dead process's last words may still be in the pipes, and its children may keep those open.
_DRAIN_SECONDS = 0.1
# From this much for an answer, it costs little to write prompts one by one.
_SLOW_SECONDS = 0.002
_STUCK_AT_AN_END = "it did not get past the end of a game"


class Pipeline:
    """One process, with its games and their prompts.

    It is shared if its program plays several games at once.
    """

    def __init__(self, process: Process, state: ProgramState, clock: AttentiveClock) -> None:
        self.process = process
        self.state = state
        self.logs = ProcessLogs()
        self.seats_taken = 0  # The pool's count of its games.
        self.is_for_one_game = False
        self.was_late = False
        # Gets each game that must go on in another process, with its prompt if one is open.
        self.on_displaced: Callable[[LocalGame, OpenPrompt | None], None] = lambda *_: None
        self.on_idle: Callable[[], None] | None = None  # Called once, when no answer is awaited any more.
        self._clock = clock
        self._loop = asyncio.get_running_loop()
        self._writer = PromptWriter(process.input, state, clock)
        self._reader = OutputReader(self._on_message, self._on_text)
        self._order = PrintOrder(process, state.habits, clock)
        self._games: dict[str, LocalGame] = {}
        self._joined = self._ended = 0
        self._logged_before: dict[str, int] = {}  # By game: the size of its log when it came here.
        self._awaited = AwaitedPrompts(process, clock, partial(self._guarded, self._on_timer))
        self._attribution = Attribution(
            self.logs, state, process.input, self._writer, self._awaited, self._order, self._games
        )
        self._will_write = self._has_answered = self._uses_errors = False
        self._is_hanging_up = self._is_stopped = False
        self._blame = Blame(process)
        self._read_at = 0.0
        self._start = process.input.position
        self._error: Exception | None = None
        process.on_exit = partial(self._guarded, self._on_exit)
        for pipe in (process.output, process.errors):
            pipe.watch(partial(self._guarded, self._on_readable, pipe is process.errors))
        if process.fate:
            self._loop.call_soon(process.on_exit)

    @property
    def is_shared(self) -> bool:
        return self.state.offered > 1

    @property
    def is_spent(self) -> bool:
        """Whether it has been given all the games of its life."""
        return self.is_for_one_game or self._ended + self.seats_taken >= self.state.packing.caps.in_life

    @property
    def was_crowded(self) -> bool:
        return self._blame.crowding is not None

    @property
    def is_running(self) -> bool:
        return not self.process.gone.is_set()

    @property
    def is_thinking(self) -> bool:
        return bool(self._awaited)

    @property
    def finish_by(self) -> float:
        return self._writer.finish_by

    def _guarded(self, step: Callable[..., None], *args: object) -> None:
        """Run a step, and catch its errors.

        A bug of ours goes to whoever awaits an answer. The event loop would only log it.
        """
        try:
            step(*args)
        except Exception as error:
            self._error = error
            for prompt in (*self._awaited, *self._writer.unwritten):
                if not prompt.answer.done():
                    prompt.answer.set_exception(error)

    def join(self, game: LocalGame) -> None:
        self._games[game.seat.game] = game
        self._joined += 1
        self._logged_before[game.seat.game] = game.log.seen
        self.logs.open(game.seat.game, game.log)
        if len(self._games) == 2:
            self.process.input.widen()

    def ask(self, prompt: OpenPrompt) -> None:
        if self._error:
            raise self._error
        self._writer.unwritten.append(prompt)
        if self.process.gone.is_set():
            self._settle_games()
        elif not self.is_shared:
            self._write()
        elif len(self._writer.unwritten) % _WRITE_AT == 0:
            self._write(with_ending=False)
        if self._writer.has_work:
            self._write_soon()

    def end(self, game: LocalGame, ending: GameOver) -> None:
        """Tell the process that a game is over.

        Its log stays open for a while, for what the process prints about it.
        """
        del self._games[game.seat.game], self._logged_before[game.seat.game]
        self._ended += 1
        if game.prompter.told and not self.process.gone.is_set():
            self._writer.add_ending(game, game.prompter.game_over(ending))
            self._write_soon()
        else:
            self.logs.close(game.seat.game)
        if self._awaited and self._awaited[0].game is game:
            self._awaited.set_timer(0)

    def hang_up(self) -> None:
        """Send no more prompts. It gets the endings that are left, and then the end of its input."""
        self._is_hanging_up = True
        self._writer.unwritten.clear()
        if self._writer.has_work:
            self._writer.restart_finish_time()
            self._write()
        else:
            self.process.input.end()

    def _write_soon(self) -> None:
        if not self._will_write:
            self._will_write = True
            self._loop.call_soon(self._guarded, self._write_due)

    def _write_due(self) -> None:
        self._will_write = False
        self._write()

    def _write(self, *, with_ending: bool = True) -> None:
        writer, awaited = self._writer, self._awaited
        if not writer.has_work or self.process.fate or not self._may_write():
            return
        room = max(self.state.games_at_once, len(self._games))  # More, if they came before a cut.
        if self._order.is_wanted and not (awaited and (awaited.is_first_late or self._is_hanging_up)):
            if awaited or not self._write_one(room):
                return
        else:
            self._order.is_mixed |= self._joined > 1 and not self._order.is_wanted
            if not awaited.is_first_late:  # Or the answer to a new prompt could pass for the late one.
                # Standard error keeps no order with the answers, unless there is only one prompt to answer.
                one_by_one = self._uses_errors and awaited.usual_seconds > _SLOW_SECONDS
                awaited += writer.write_prompts(room, int(not awaited) if one_by_one else None)
            if with_ending:
                writer.write_ending()
        if self._is_hanging_up and not writer.has_work:
            self.process.input.end()
        if awaited:
            awaited.watch_first()
        elif writer.has_work:
            awaited.set_timer(0)

    def _write_one(self, room: int) -> bool:
        """Write one line, once all that was printed for the last has been read. False if it must wait."""
        writer = self._writer
        is_between_games = bool(writer.last_endings) or self.process.input.position == self._start
        if (waited := self._order.waited(is_between_games=is_between_games)) is not None:
            self._awaited.set_timer(poll_seconds(waited))
            return False
        if is_between_games or self.state.habits.prints:
            self._read(output=True, errors=True)
        self._order.is_mixed = False
        if writer.has_ending:
            writer.write_ending()
        else:
            self._awaited += writer.write_prompts(room, 1)
        return True

    def _may_write(self) -> bool:
        writer = self._writer
        if self._awaited:
            return not (writer.is_backed_up or writer.awaits_reading())
        if not writer.awaits_reading():
            return True
        if (now := self._clock.now()) < writer.finish_by:
            self._awaited.set_timer(poll_seconds(now - self._awaited.answered_at))
            return False
        if self.is_shared:
            self.stop(_STUCK_AT_AN_END)
        return not self.is_shared

    def _on_timer(self) -> None:
        self._on_readable(False)  # The answer may have come while we were busy.
        lapse = None if self.process.fate else self._awaited.look(self._read_at)
        if lapse is Lapse.LATE:
            self._on_late(self._awaited[0])
        elif lapse is Lapse.OVERDUE and self.is_shared and self.state.program.greets:
            self.process.interrupt()
        elif lapse in (Lapse.OVERDUE, Lapse.STUCK):
            self.stop("it was still thinking")
        elif lapse is Lapse.UNREAD and not self._has_answered:
            self.state.never_reads = True
        elif lapse is Lapse.UNREAD and self.is_shared:
            self.stop(_STUCK_AT_AN_END)

    def _on_late(self, prompt: OpenPrompt) -> None:
        self.was_late = self._blame.cost_a_game = True
        self._reader.flush()
        game, is_read = prompt.game, self.process.input.has_read(prompt.end)
        game.log.reach(prompt.turn)
        unread = None if is_read else "it has not read the prompt from its standard input"
        game.hint = hint = near_miss(self.logs.output, self.logs.errors) or unread
        game.log.note(
            f"no answer to turn {prompt.turn} in {prompt.time_ms:,} ms" + (f": {hint}" if hint else "")
        )
        if is_read and self.state.has_greeted and self.state.program.is_class:
            game.was_asked_where = True
            self.process.ask_where()
        if hint:
            self.state.warn(f"{self.state.program.name} ran out of time, and {hint}")
        prompt.settle(None)

    def stop(self, why: str) -> None:
        if not (self.process.fate or self._is_stopped):
            self._is_stopped = True
            self._blame.explain()
            self._attribution.find_log()
            self.logs.current.note(f"the process is stopped: {why}")
            self.process.kill()

    def _on_readable(self, is_errors: bool) -> None:
        process = self.process
        # What it wrote to standard error before an answer belongs to that answer's game.
        self._read(output=not is_errors, errors=is_errors or self.is_shared or self._order.is_wanted)
        if process.fate and not (process.output.is_open or process.errors.is_open):
            self._on_gone()
        elif not is_errors:
            self._write()
            self._choose_how_to_read()

    def _read(self, *, output: bool, errors: bool) -> None:
        answers, self._read_at = self.process.output.read() if output else b"", self._clock.now()
        if errors and (text := self.process.errors.read()):
            self._uses_errors = self._has_answered
            self._attribution.find_log_of_text(is_errors=True)
            self.logs.add_errors(text)
        if answers:
            self._reader.feed(answers)

    def _choose_how_to_read(self) -> None:
        """While answers flow, leave them to the clock's looks. To be woken costs more than one of them."""
        output, awaited = self.process.output, self._awaited
        if len(awaited) >= _FLOWING and awaited.answered_at == self._read_at:
            if output.is_watched:
                output.unwatch()
        elif not output.is_watched:
            output.watch(partial(self._guarded, self._on_readable, False))

    def _on_text(self, text: bytes) -> None:
        self._attribution.find_log_of_text(is_errors=False)
        self.logs.add_output(text)

    def _on_message(self, message: Message) -> bool:
        """Act on a line of JSON, or give False if it belongs in the log."""
        kind, game = message["type"], message.get("game")
        if kind == "hello":
            self.state.greet(message)
            if self.state.hello_problem and self._games:
                self.state.warn(
                    f"the hello of {self.state.program.name} is ignored: {self.state.hello_problem}"
                )
            return True
        if kind == "log" and self.state.hello.games_at_once > 1:
            return self._attribution.take_log_line(game, message.get("text"))
        if kind == "show":
            self._attribution.take_map(game, message.get("cells"))
            return True
        if self.was_crowded:
            return True  # Its open prompts go to a new process.
        if kind == "resign" and not self.is_shared:
            game = None
        if (prompt := self._awaited.answered_by(game)) is None:
            return kind == "resign" and self._keep_resignation(game, message)
        if kind == "sync" or not (kind == "resign" or message.get("turn") in (None, prompt.turn)):
            return False
        has_crashed = kind == "resign" and message.get("cause") == "crashed"
        if has_crashed and self.state.program.sandbox and not prompt.answer.done():
            prompt.game.log.reach(prompt.turn)
            prompt.game.log.write(self.process.errors.read())
            last_words = prompt.game.log.since(self._logged_before.get(prompt.game.seat.game, 0))
            if self._is_crowded(last_words, prompt):
                self.process.kill()
                return True
            if self._blame.name_limit(prompt, last_words):
                self.state.packing.blame(prompt.game.seat.game)
            else:
                self._note_hint(prompt, last_words)
        if line := prompt.line_of(message):
            self._on_answer(prompt, line)
        return line is not None

    def _note_hint(self, prompt: OpenPrompt, last_words: bytes) -> None:
        if hint := hint_for_crash(last_words.decode(errors="replace"), self.state.program.sandbox):
            prompt.game.log.reach(prompt.turn)
            prompt.game.log.note(hint)

    def _is_crowded(self, last_words: bytes, in_hand: OpenPrompt | None) -> bool:
        if not self.was_crowded and self._joined > 1 and self._blame.excuses(last_words):
            suspect = in_hand.game.seat.game if in_hand and not in_hand.answer.done() else None
            self.state.packing.cut_back(self.state.offered, self._joined - self._ended, self._ended, suspect)
            self.state.warn(
                f"a process of {self.state.program.name} {self._blame.crowding}, "
                "so its games go on with fewer in each process"
            )
        return self.was_crowded

    def _keep_resignation(self, game: object, message: Message) -> bool:
        for name, one in self._games.items():
            if one.prompter.told and (name == game or not self.is_shared):
                one.resignation = Resign("crashed" if message.get("cause") == "crashed" else None)
                return True
        return False

    def _on_answer(self, prompt: OpenPrompt, line: bytes) -> None:
        prompt.settle(line, self._awaited.take(prompt, self._read_at))
        self._has_answered, self.state.never_reads = True, False
        game = self._attribution.last_answered = prompt.game
        self.logs.current, self.logs.output, self.logs.errors = game.log, b"", b""
        game.log.reach(prompt.turn)
        if self.state.habits.is_doubted:
            self.state.habits.answered(len(game.answered))
        if prompt.endings_before:
            self._close_logs(prompt.endings_before)
        if not self._awaited:
            self._writer.restart_finish_time()
            self._report_idle()

    def _close_logs(self, games: Iterable[LocalGame]) -> None:
        for game in games:
            self.logs.close(game.seat.game)

    def _report_idle(self) -> None:
        if on_idle := self.on_idle:
            self.on_idle = None
            on_idle()

    def _on_exit(self) -> None:
        self._loop.call_later(_DRAIN_SECONDS, self._guarded, self._on_gone)
        for is_errors in (True, False):
            self._on_readable(is_errors)

    def _on_gone(self) -> None:
        if self.process.gone.is_set():
            return
        self.process.close()
        self._reader.flush()
        self._awaited.stop_timer()
        self._close_logs([game for prompt in self._awaited for game in prompt.endings_before])
        self._close_logs(self._writer.ended())
        self._settle_games()
        self._report_idle()

    def _settle_games(self) -> None:
        prompts, blame = [*self._awaited, *self._writer.unwritten], self._blame
        last_words = self.logs.last_words(is_shared=self.is_shared)
        if self.process.code or self.process.was_stopped_at_limit:
            self._is_crowded(last_words, prompts[0] if prompts else None)
        death = blame.death(last_words)
        if death.limit and not blame.is_explained:
            for name in self._games:
                self.state.packing.blame(name)
        if prompts and not blame.is_explained and self._died_of(prompts[0]):
            blame.explain()
            if self.is_shared and (self._order.is_mixed or not self._order.is_wanted):
                prompts[0].game.log.reach(prompts[0].turn)
                self.logs.repeat_last_errors(prompts[0].game.log)
            self._note_hint(prompts[0], last_words)
            prompts[0].settle_as_crashed(death)
        blame.is_explained |= bool(prompts)
        self._awaited.clear()
        self._writer.unwritten.clear()
        unanswered = {prompt.game: prompt for prompt in prompts if not prompt.answer.done()}
        games = list(self._games.values())
        self._games.clear()
        blame.between_prompts(games, death, was_alone_and_idle=not (self.is_shared or prompts))
        for game in games:
            self.on_displaced(game, unanswered.get(game))

    def _died_of(self, first: OpenPrompt) -> bool:
        if first.answer.done() or not self._has_answered or self.process.was_stopped_at_limit:
            return not first.answer.done()
        if self.is_shared:
            return bool(self._awaited) and self.process.input.has_read(first.start + 1)
        # It may only play one game and exit.
        return bool(first.game.prompter.told) and not first.endings_before
