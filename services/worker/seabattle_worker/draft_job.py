"""Builds a draft and starts it once, so that only a bot which can play gets a game."""

from seabattle_errors import ConflictError, InputError
from seabattle_runner.entrants import Entrant, brain_of
from seabattle_runner.processes.pool import open_pool
from seabattle_runner.processes.stdio_brain import StdioBrain
from seabattle_runner.sandbox.limits import Policy
from seabattle_tournaments.jobs.forms import DraftJob, Report

from .context import Context, warn

_NOT_RUN = "It could not be run, through no fault of its own: {}. Try again."


async def run_draft(context: Context, job: DraftJob, policy: Policy) -> None:
    log, policy = "", policy.with_built_ins(job.built_ins)
    async with context.waiting_after_faults(job.lease, _NOT_RUN):
        try:
            async with (
                context.built(job.lease, job.version, policy, is_draft=True) as built,
                open_pool(warn, context.clock) as pool,
            ):
                log = built.log
                brain = await brain_of(
                    Entrant(job.bot, job.version, sandboxed=True, built=built), pool, lambda _: 0
                )
                if isinstance(brain, StdioBrain) and brain.advice:
                    log += brain.advice
                # Before its process has ended, which may take a second.
                await context.report(job.lease, Report("accepted", log))
        except ConflictError:
            raise
        except InputError as error:
            await context.report(job.lease, Report("rejected", f"{log.rstrip()}\n{error}".lstrip()))
