"""Builds a version and checks it, and tells its author how that goes."""

from collections.abc import AsyncIterator, Iterable, Sequence
from contextlib import aclosing, asynccontextmanager
from dataclasses import replace

from seabattle_competition.events import MAIN
from seabattle_engine import VARIANTS, Ruleset, ruleset
from seabattle_errors import ConflictError, InputError
from seabattle_protocol.contest_stream import rulesets_in
from seabattle_readmodel.rulesets import ruleset_key
from seabattle_runner.builds.cache import Built
from seabattle_runner.checking import Finding, check_bot
from seabattle_runner.entrants import Entrant
from seabattle_runner.sandbox.limits import Policy
from seabattle_store.checks import (
    Check,
    Clocks,
    Outcome,
    Terms,
    digest_of,
    find,
    fitness,
    passed_names,
    terms_of,
)
from seabattle_tournaments.jobs.forms import BuildJob, Report

from .context import Context, storable

_LONGEST_MOVE_MS = 60_000  # A ladder may allow a day, and a bot that hangs would hold its place for that.
_PROBLEM_CHARACTERS = 300
_CLAIM = 'If it is only meant for some rulesets, name them in a file bot.toml, like rules = ["{}"].'
_BANNED = "seabattle_bots cannot be imported"  # The words of what stands in for them in a sandbox.
_IMPORTS = "it imports the built-in bots, which are forbidden"


async def run_build(context: Context, job: BuildJob, policy: Policy) -> None:
    """Build and check a version. A fault of ours never rejects a version. It waits, and is tried again."""
    check = _Check(context, job, policy.with_built_ins(job.assignment.built_ins))
    async with context.waiting_after_faults(job.lease):
        try:
            await check.run()
        except ConflictError:
            raise
        except InputError as error:
            await check.fail(str(error))


async def check_again(context: Context, job: BuildJob, policy: Policy) -> None:
    """Check an accepted version under the terms of a later assignment, which are the job's and the policy's.

    Raises `InputError` if it cannot be built or started, and should have another try.
    """
    await _Check(context, job, policy).run_again()


def is_lasting(error: InputError) -> bool:
    """Say whether a version that could not be built or started would fail so every time."""
    return _BANNED in str(error)


def _check_of(rules: Ruleset, clocks: Clocks, outcome: Outcome, problem: str | None) -> Check:
    # The log has the rest, with the advice that follows a timeout.
    short = problem and storable(
        problem.partition(":" if outcome == "slow" else "\n")[0][:_PROBLEM_CHARACTERS]
    )
    return Check(rules.name, digest_of(rules), outcome, *clocks, short)


def _outcome_of(finding: Finding) -> Outcome:
    return "passed" if finding.problem is None else "slow" if finding.is_late else "failed"


class _Check:
    """A version must pass its assignment's rules, whatever it claims.

    If that names none, it must pass those that the organiser has named, or else play on some open ladder, or
    else pass the five variants. Those that it claims then take the place of any named rules.
    """

    def __init__(self, context: Context, job: BuildJob, policy: Policy) -> None:
        """`policy` is as the version's assignment has it."""
        self._context = context
        self._job = job
        self._policy = policy
        self._lines: list[str] = []
        self._checks: list[Check] = []
        self._warned: set[str | None] = set()
        name = job.assignment.name
        self._assignment = "This assignment" if name == MAIN else f"The assignment {name}"

    async def _report(self, report: Report, news: Iterable[str] = ()) -> None:
        self._lines += filter(None, news)
        report.log = "\n".join(self._lines)
        await self._context.report(self._job.lease, report)

    async def _tell(self, *news: str) -> None:
        await self._report(Report("building", ""), news)

    async def _reject(self, *news: str) -> None:
        if self._job.assignment.built_ins is False and any(_BANNED in one for one in (*self._lines, *news)):
            news += (f"{self._assignment} forbids the built-in bots. Hand in a bot that does not use them.",)
        await self._report(Report("rejected", ""), news)

    async def fail(self, problem: str) -> None:
        """It cannot be built or started. One that once could is given another try."""
        if not self._job.is_accepted:
            await self._reject(problem)
        elif not self._job.is_last_try:
            await self._report(Report("waiting", ""))
        else:
            why, ladders = "it can no longer be built or started", self._job.ladders
            failed = [_check_of(rules, one.clocks, "failed", why) for one in ladders for rules in one.rules]
            await self._report(Report("accepted", "", failed), [problem])

    @asynccontextmanager
    async def _bot(self, policy: Policy) -> AsyncIterator[tuple[Entrant, Built]]:
        job = self._job
        async with self._context.built(job.lease, job.version, policy) as built:
            yield Entrant(job.bot, job.version, sandboxed=True, built=built), built

    async def run(self) -> None:
        job, plan, policy = self._job, self._job.assignment, self._policy
        await self._tell()
        async with self._bot(policy) as (bot, built):
            await self._tell("" if job.is_accepted else built.log.rstrip())
            clocks, claimed = Clocks(plan.move_ms, plan.game_ms), built.rules
            is_bound = not job.is_accepted and bool(plan.rules or policy.rules or not job.ladders)
            named = rulesets_in(plan) or [ruleset(name) for name in claimed or policy.rules or VARIANTS]
            if is_bound:
                self._keep(await self._play(bot, named, clocks), policy)
                if fitness(self._checks, named, clocks) is not True:
                    await self._reject(self._advice(named, claimed))
                    return
            for terms in job.ladders:
                await self._try_ladder(bot, terms, claimed)
        if job.is_accepted or is_bound or any(terms.fitness(self._checks) is True for terms in job.ladders):
            await self._report(Report("accepted", "", self._checks))
        else:
            ladders = ", ".join(terms.ladder for terms in job.ladders)
            await self._reject(f"It can play on none of the open ladders: {ladders}.")

    async def run_again(self) -> None:
        terms = terms_of(self._job.assignment)
        await self._tell(f"For the assignment {terms.ladder}:")
        found = await self._play_rebuilt(self._policy, terms.rules, terms.clocks)
        self._keep(found, self._policy, is_new_ban=terms.built_ins is False)
        await self._report(Report("accepted", "", self._checks))

    def _advice(self, named: Sequence[Ruleset], claimed: Sequence[str]) -> str:
        if self._job.assignment.rules:
            anyway = ", whatever its bot.toml claims" if claimed else ""
            return (
                f"{self._assignment} needs a bot that passes {', '.join(one.name for one in named)}{anyway}."
            )
        passed = passed_names(self._checks)
        return _CLAIM.format('", "'.join(passed)) if passed and not claimed else ""

    async def _try_ladder(self, bot: Entrant, terms: Terms, claimed: Sequence[str]) -> None:
        new = [rules for rules in terms.rules if not find(self._checks, rules, terms.clocks, terms.built_ins)]
        if not new:
            return
        await self._tell(f"For the ladder {terms.ladder}:")
        keys = {ruleset_key(ruleset(name)) for name in claimed}
        if unclaimed := [rules for rules in new if keys and ruleset_key(rules) not in keys]:
            why = f"its bot.toml claims only {', '.join(claimed)}"
            self._checks += [_check_of(rules, terms.clocks, "unclaimed", why) for rules in unclaimed]
            await self._tell(*(f"FAIL  {rules.name}: {why}" for rules in unclaimed))
        elif (policy := self._policy.with_built_ins(terms.built_ins)) == self._policy:
            self._keep(await self._play(bot, new, terms.clocks), policy)
        else:
            found = await self._play_rebuilt(policy, new, terms.clocks)
            self._keep(found, policy, is_new_ban=not policy.limits.built_ins)

    async def _play_rebuilt(self, policy: Policy, rulesets: Sequence[Ruleset], clocks: Clocks) -> list[Check]:
        """Check it where the built-ins may not be as they were for its first build."""
        try:
            async with self._bot(policy) as (bot, _):
                return await self._play(bot, rulesets, clocks)
        except ConflictError:
            raise
        except InputError as error:
            if self._job.is_accepted and not (self._job.is_last_try or is_lasting(error)):
                raise
            why = _IMPORTS if _BANNED in str(error) else str(error)
            await self._tell(f"FAIL  {why}")
            return [_check_of(rules, clocks, "failed", why) for rules in rulesets]

    def _keep(self, found: Iterable[Check], policy: Policy, *, is_new_ban: bool = False) -> None:
        for check in found:
            is_marked = not policy.limits.built_ins if check.outcome == "passed" else is_new_ban
            self._checks.append(replace(check, without_built_ins=is_marked))

    async def _play(self, bot: Entrant, rulesets: Sequence[Ruleset], clocks: Clocks) -> list[Check]:
        found: list[Check] = []
        move_ms = min(clocks.move_ms, _LONGEST_MOVE_MS)
        async with aclosing(check_bot(bot, rulesets, move_ms, clocks.game_ms, forgiving=True)) as findings:
            async for finding in findings:
                outcome = _outcome_of(finding)
                if len(found) < len(rulesets):
                    why = _IMPORTS if _BANNED in (finding.printed or "") else finding.problem
                    check = _check_of(rulesets[len(found)], clocks, outcome, why)
                    found.append(replace(check, thinking_ms=finding.thinking_ms, cpu_ms=finding.cpu_ms))
                elif finding.problem:
                    found = [
                        _check_of(rules, clocks, outcome, finding.problem) if one.outcome == "passed" else one
                        for rules, one in zip(rulesets, found, strict=True)
                    ]
                finding.warning = None if finding.warning in self._warned else finding.warning
                self._warned.add(finding.warning)
                await self._tell(*finding.lines())
        return found
