"""Decides which games start, and which are forfeited. It does no I/O.

A game whose host is gone takes none of a remote bot's capacity. So when the host comes back it must wait
until that bot has room again, or the bot would be asked to play more games than it offered.
"""

import time
from collections import Counter
from collections.abc import Collection, Mapping, Sequence

from seabattle_competition.commands import ForfeitGame, PairRound, ScheduleGame
from seabattle_competition.events import GameScheduled
from seabattle_competition.tournament import Pairing
from seabattle_protocol.messages import Hello

from .open_tournament import OpenTournament

# Keeps one commit small, however many games could be settled at once.
_AT_ONCE = 2000
# Games that share a partition share messages and commits, so a few games are not spread thin.
# A ladder's games come in small messages, so more of them share.
_BLOCK, _LADDERS_BLOCK = 256, 1024


class Scheduler:
    """Schedules games for one turn of the director's loop. A bot's capacity holds across all tournaments."""

    def __init__(
        self,
        tournaments: Collection[OpenTournament],
        hellos: Mapping[str, Hello],
        online: Mapping[str, bool],
        partitions: Sequence[int],
    ) -> None:
        self._online = online
        self._hellos = hellos
        self._partitions = partitions
        self._load: Counter[int] = Counter()
        self._free = Counter({account: hello.capacity for account, hello in hellos.items()})
        for opened in tournaments:
            for guest in opened.guests:
                self._free[opened.accounts[guest]] = 1
            for (partition, pair), games in Counter(
                (game.partition, game.players) for game in opened.tournament.in_play.values()
            ).items():
                self._occupy(opened, partition, pair, games)

    def fill(self, opened: OpenTournament, at: int) -> list[GameScheduled]:
        tournament = opened.tournament
        if tournament.paused or tournament.is_stopping:
            opened.absent_since.clear()
            return []
        while paired := tournament.round_due():
            opened.handle(PairRound(paired), at)
        ready, gone = self._attendance(opened)
        scheduled: list[GameScheduled] = []
        pairings, budget = list(tournament.waiting.values()), _AT_ONCE
        # A game for each pairing in turn, so that the standings fill evenly.
        while pairings and budget > 0:
            served = []
            for pairing in pairings:
                if command := self._next(opened, pairing, ready, gone):
                    scheduled += [
                        game for game in opened.handle(command, at) if isinstance(game, GameScheduled)
                    ]
                    served += [pairing] if pairing.issued < pairing.games else []
                    budget -= 1
            pairings = served
        return scheduled

    def _next(
        self, opened: OpenTournament, pairing: Pairing, ready: set[str], gone: set[str]
    ) -> ScheduleGame | ForfeitGame | None:
        one, other = pair = pairing.players
        if one in ready and other in ready:
            if self._free[opened.accounts[one]] <= 0 or self._free[opened.accounts[other]] <= 0:
                return None
            partition = self._partition(opened)
            self._occupy(opened, partition, pair, 1)
            return ScheduleGame(pairing.next_number, pair, partition)
        # A bot that is still awaited wins nothing by forfeit.
        if all(bot in gone or bot in ready for bot in pair):
            return ForfeitGame(pairing.next_number, pair, tuple(bot for bot in pair if bot in gone))
        return None

    def _attendance(self, opened: OpenTournament) -> tuple[set[str], set[str]]:
        """Give the bots that can play, and those that are no longer waited for."""
        tournament, now = opened.tournament, time.monotonic()
        # A guest's game starts at once, and its clock is all the waiting that is needed.
        ready, gone = opened.guests - tournament.withdrawn, set(tournament.withdrawn)
        for bot, account in opened.accounts.items():
            hello = self._hellos.get(account)
            if bot in gone or account not in self._online:
                continue
            if self._online[account] and hello and hello.capacity:
                ready.add(bot)
                opened.absent_since.pop(bot, None)
            elif bot not in opened.local:
                waited = now - opened.absent_since.setdefault(bot, now)
                if bot in tournament.given_up or waited * 1000 >= tournament.setup.wait_ms:
                    gone.add(bot)
        return ready, gone

    def _partition(self, opened: OpenTournament) -> int:
        """Choose a game's partition.

        It is the first with room in its block, from a start that differs between tournaments and ladders.
        """
        start = sum((opened.tournament.setup.ladder or opened.tournament.id).encode()) % len(self._partitions)
        order = [*self._partitions[start:], *self._partitions[:start]]
        block = _LADDERS_BLOCK if opened.tournament.setup.ladder else _BLOCK
        return min(order, key=lambda partition: self._load[partition] // block)

    def _occupy(self, opened: OpenTournament, partition: int, pair: tuple[str, str], games: int) -> None:
        self._load[partition] += games
        # A game whose host is gone stands still, and must not keep its other bot from playing elsewhere.
        waits = any(bot in opened.local and self._online.get(opened.accounts[bot]) is False for bot in pair)
        for bot in () if waits else pair:
            self._free[opened.accounts[bot]] -= games
