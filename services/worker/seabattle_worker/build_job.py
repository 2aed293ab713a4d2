"""Builds a version and checks it, and tells its author how that goes."""

import errno
from collections.abc import Iterable
from contextlib import aclosing
from functools import partial

import structlog

from seabattle_engine import ruleset
from seabattle_errors import ConflictError, InputError, UnavailableError
from seabattle_runner.checking import check_bot
from seabattle_runner.entrants import Entrant
from seabattle_runner.sandbox.limits import Policy
from seabattle_tournaments.jobs import work
from seabattle_tournaments.jobs.forms import WAITS, BuildJob, Report

from .context import Context, patiently

_MOVE_MS = 5000
_CLAIM = 'If it is only meant for some rulesets, name them in a file bot.toml, like rules = ["{}"].'


async def run_build(context: Context, job: BuildJob, policy: Policy) -> None:
    """Build and check a version. A fault of ours never rejects a version. It waits, and is tried again."""
    check = _Check(context, job)
    try:
        await check.run(policy)
    except ConflictError:
        raise  # It is another worker's now.
    except InputError as error:
        await check.report(Report("rejected", ""), [str(error)])
    except Exception as failure:
        cause = _cause_of(failure)
        structlog.get_logger().error(
            "build_failed", bot=job.bot, version=job.version, cause=cause or repr(failure), exc_info=not cause
        )
        waits = WAITS.format(cause or "the worker has failed, and its log says why")
        await patiently(
            partial(work.report, context.arena, context.holder, job.lease, Report("waiting", waits))
        )


def _cause_of(failure: Exception) -> str | None:
    """Say it for the version's author. None for what must be a bug of ours."""
    if isinstance(failure, OSError) and failure.errno in (errno.ENOSPC, errno.EDQUOT):
        return "the worker's disk is full, and the organiser must make room"
    if isinstance(failure, OSError):
        return f"the worker's machine says: {failure.strerror}"
    return str(failure) if isinstance(failure, UnavailableError) else None


class _Check:
    def __init__(self, context: Context, job: BuildJob) -> None:
        self._context = context
        self._job = job
        self._lines: list[str] = []

    async def report(self, report: Report, news: Iterable[str] = ()) -> None:
        self._lines += filter(None, news)
        report.log = "\n".join(self._lines).replace("\0", "").encode(errors="replace").decode()
        await patiently(
            partial(work.report, self._context.arena, self._context.holder, self._job.lease, report)
        )

    async def run(self, policy: Policy) -> None:
        job = self._job
        await self.report(Report("building", ""))
        async with self._context.built(job.lease, job.version, policy) as built:
            await self.report(Report("building", ""), [built.log.rstrip()])
            bot, rules = (
                Entrant(job.bot, job.version, sandboxed=True, built=built),
                built.rules or policy.rules,
            )
            passed, failed = list[str](), False
            async with aclosing(check_bot(bot, list(map(ruleset, rules)), _MOVE_MS)) as findings:
                async for finding in findings:
                    failed |= finding.problem is not None
                    passed += [finding.rules] if finding.rules in rules and not finding.problem else []
                    await self.report(Report("building", ""), finding.lines())
        if not failed:
            await self.report(Report("accepted", "", list(rules)))
        else:
            may_claim = passed and len(passed) < len(rules) and not built.rules
            await self.report(
                Report("rejected", ""), [_CLAIM.format('", "'.join(passed))] if may_claim else []
            )
