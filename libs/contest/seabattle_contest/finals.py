"""Starting and steering tournaments from inside a running arena, where nobody stays to follow them."""

from seabattle_arena.direct import DirectArena
from seabattle_arena.maintenance import await_services
from seabattle_competition.commands import OrganiserAction, Start, Withdraw
from seabattle_competition.decisions import decide
from seabattle_competition.tournament import Tournament
from seabattle_errors import ConflictError
from seabattle_protocol.requests import Request
from seabattle_readmodel.histories import find_tournament
from seabattle_tournaments.entries import fix_entries
from seabattle_tournaments.hosting import DirectHosting
from seabattle_tournaments.lineup import refuse_broken
from seabattle_tournaments.plans import TournamentFile
from seabattle_tournaments.requests import await_granted, store_start
from seabattle_tournaments.saved_runs import new_run
from seabattle_tournaments.steering import carry_out


class Served:
    def __init__(self, arena: DirectArena, partition: int) -> None:
        """`partition` is the director's."""
        self._arena = arena
        self._partition = partition

    def check_partition(self, wanted: int | None) -> None:
        if wanted not in (None, self._partition):
            raise ConflictError(
                "a command on the arena's own machine started this tournament, with services of its own; "
                "run this there, without --arena"
            )

    async def await_services(self) -> None:
        if not self._arena.embedded:  # Or they are in this very process.
            await await_services(self._arena.database, "referee", "director")

    async def start(self, entered: TournamentFile, secret: str) -> Tournament:
        """For accounts and built-ins, which are left to the workers. Return once it has begun.

        The request's `secret` gives its id, so the same request never starts a second one.
        """
        arena = self._arena
        entries = await fix_entries(
            arena, entered.setup, entered.entrants, entered.broken, hand_ins_only=entered.hand_ins_only
        )
        if not entered.forfeits_broken:
            refuse_broken(entries.broken)
        run = new_run(entered.setup.title or "", entries.entrants, None, None, secret=secret)
        await self.await_services()
        if job := run.as_job():
            await await_services(arena.database, "worker")
        commands: list[Request] = [Start(entries.setup), *map(Withdraw, entries.broken)]
        request = await arena.database.write(store_start, self._partition, run.id, commands, job)
        arena.database.announce()
        if request:
            await await_granted(arena.database, request)
        return (await find_tournament(arena.tournament_page, run.id)).tournament

    async def apply_action(self, tournament: str, action: OrganiserAction) -> Tournament:
        arena = self._arena
        stream = await find_tournament(arena.tournament_page, tournament)
        decide(stream.tournament, action)
        self.check_partition((await arena.stream(tournament)).partition)
        await self.await_services()
        await carry_out(arena, self._partition, stream, action)
        if stream.signed and not await arena.has_runner(tournament):
            await DirectHosting(arena.database).drop_accounts(tournament)
        return stream.tournament
