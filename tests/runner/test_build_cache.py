"""Drafts share a worker's builds with versions, and must be in no version's way."""

import asyncio

from seabattle_runner.builds import cache
from seabattle_runner.cpu_usage import CORES
from seabattle_runner.sandbox.limits import Sandbox
from seabattle_runner.starter_files import STARTERS


async def starter():
    return {"bot.py": STARTERS["python"].read_bytes()}


async def use(builds, number, fetch=starter, **how):
    builds.release(await builds.get(f"{number:064}", fetch, Sandbox(), **how))


async def test_drafts_push_out_only_drafts(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "_KEPT", {False: (2, 10**6), True: (0, 10**6)})
    builds = cache.Builds(tmp_path)
    await use(builds, 1)
    await use(builds, 2, is_draft=True)
    await use(builds, 2, fetch=None)  # She has handed it in, and it is not built again.
    for number in (3, 4, 5):
        await use(builds, number, is_draft=True)
    assert sorted(map(int, builds.versions())) == [1, 2, 5]


async def test_a_version_does_not_wait_for_drafts_to_be_built(tmp_path):
    builds, begun = cache.Builds(tmp_path), asyncio.Semaphore(0)

    async def endless():
        begun.release()
        await asyncio.Event().wait()

    async with asyncio.timeout(30), asyncio.TaskGroup() as tasks:
        drafts = [tasks.create_task(use(builds, number, endless, is_draft=True)) for number in range(CORES)]
        for _ in drafts:
            await begun.acquire()
        await use(builds, 1000)
        for draft in drafts:
            draft.cancel()
    assert sorted(map(int, builds.versions())) == [1000]
