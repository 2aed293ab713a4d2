"""What `bot check` says."""

from seabattle_runner.checked_game import Finding

from .output import count, plain


def show(finding: Finding) -> None:
    if finding.problem is None:
        answered = ", ".join(f"{times} {want}" for want, times in finding.answered.items())
        print(plain(f"ok    {finding.rules}: {answered}; slowest move {finding.slowest_ms} ms"), flush=True)
        if finding.warning:
            print(plain(f"warn  {finding.warning}"), flush=True)
        return
    before = count(sum(finding.answered.values()), "good answer")
    print(plain(f"FAIL  {finding.rules}, after {before}: {finding.problem}"))
    for line in (finding.printed or "").splitlines():
        print(f"      | {plain(line)[:200]}", flush=True)
