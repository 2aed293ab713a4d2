"""Tries a version against its assignment's checks, for its author's eyes."""

from seabattle_errors import ConflictError, InputError
from seabattle_protocol import limits, names
from seabattle_runner.entrants import Entrant
from seabattle_runner.previewing import Preview, Tally, play_preview
from seabattle_runner.sandbox.limits import Policy
from seabattle_store.previews import Tried
from seabattle_tournaments.jobs.forms import BuildJob, PreviewJob, Report

from .build_job import check_again, is_lasting
from .context import Context


async def run_preview(context: Context, job: PreviewJob, policy: Policy) -> None:
    """Each result is stored as it comes, so a worker that takes the job over plays only the rest."""
    policy = policy.with_built_ins(job.assignment.built_ins)
    async with context.waiting_after_faults(job.lease):
        try:
            if job.is_unchecked:
                again = BuildJob(job.lease, job.bot, job.version, job.assignment, [], True, job.is_last_try)
                await check_again(context, again, policy)
            await _play(context, job, policy)
        except ConflictError:
            raise
        except InputError as error:  # It cannot be built or started, though it once could.
            if job.is_last_try or is_lasting(error):
                lost = {key: Tried(0, check.games) for key, check in job.checks.items()}
                log = "" if job.is_unchecked else f"In its preview for {job.assignment.name}:\n{error}"
                await context.report(job.lease, Report("accepted", log, previews=lost))
            else:
                await context.report(job.lease, Report("waiting", ""))


async def _play(context: Context, job: PreviewJob, policy: Policy) -> None:
    plan = job.assignment
    seconds = min(limits.PREVIEW_CHECK_SECONDS, limits.PREVIEW_SECONDS / max(1, len(plan.checks)))
    told = ""
    for key, check in job.checks.items():
        async with context.built(job.lease, job.version, policy) as built:
            bot = Entrant(names.listed_account(job.bot), job.version, sandboxed=True, built=built)
            tally = await play_preview(Preview(bot, plan, check, seconds, 2 * seconds))
        tally.printed, told = "" if tally.printed == told else tally.printed, tally.printed or told
        log = _log_of(tally, f"In its preview for {plan.name}, against {check.rival}:")
        await context.report(
            job.lease, Report("accepted", log, previews={key: Tried(tally.wins, tally.games)})
        )


def _log_of(tally: Tally, heading: str) -> str:
    return "\n".join([heading, *lines]) if (lines := tally.lines()) else ""
