"""A hand-in outlasts a bad line, a full disk, a missing worker and thirty newer versions."""

import asyncio
import base64
import io
import secrets
import shutil
import socket
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest
from starlette.requests import Request

from seabattle_accounts.registry import Registry
from seabattle_accounts.students import Student as Person
from seabattle_accounts.users import without_broker
from seabattle_arena.routing import read_bytes
from seabattle_contest import hand_ins
from seabattle_contest.class_code import everyones_code
from seabattle_contest.class_list import class_list
from seabattle_contest.deadlines import CommonDeadline, close_hand_ins, open_hand_ins, set_deadline
from seabattle_contest.gradebook import gradebook
from seabattle_contest.intake import Intake
from seabattle_errors import ConflictError, InputError, NotFoundError
from seabattle_protocol import limits
from seabattle_runner.hand_ins.archives import pack
from seabattle_store import versions
from seabattle_store.database import time_now
from tests.store.conftest import database  # noqa: F401
from tests.store.test_full_disk import disk, filled  # noqa: F401
from tests.support.authors import Student, bot, call
from tests.support.cli import rows_of
from tests.support.platforms import needs_sandbox
from tests.support.rig import arena_over
from tests.support.services import SERVICES, running_arena
from tests.support.timings import SHORT_SERVICE_WAIT
from tests.support.waiting import until


@contextmanager
def half_sent(site, student, files):
    """Gives a function that sends the rest, if it is told to, and then reads the answer."""
    data, login = pack(files), base64.b64encode(f"{student.name}:{student.password}".encode()).decode()
    head = (
        f"POST /api/bots/{student.name}/versions?filename=bot.zip HTTP/1.1\r\nHost: arena\r\n"
        f"Authorization: Basic {login}\r\nContent-Length: {len(data)}\r\nExpect: 100-continue\r\n\r\n"
    )
    with socket.create_connection(("127.0.0.1", int(site.url.rpartition(":")[2])), 60) as line:
        line.sendall(head.encode())
        assert b" 100 " in line.recv(1000)  # The gateway has begun to read.
        line.sendall(data[:50])

        def answer(*, finish):
            line.sendall(data[50:] if finish else b"")
            return int(line.recv(1000).split()[1])

        yield answer


@needs_sandbox
def test_a_newer_upload_takes_the_place_of_one_that_went_silent(served):
    ada = Student(served)
    with half_sent(served, ada, bot("cut off")) as answer:
        assert ada.send(bot("again"))["number"] == 1
        assert answer(finish=False) == 409


async def test_a_silent_body_times_out_and_a_slow_one_does_not(monkeypatch):
    monkeypatch.setattr(limits, "SILENT_BODY_SECONDS", 0.5)

    async def read(*pauses):
        parts = list(pauses)

        async def receive():
            await asyncio.sleep(parts.pop(0))
            return {"type": "http.request", "body": b"x", "more_body": bool(parts)}

        return await read_bytes(Request({"type": "http", "headers": []}, receive), 100, InputError())

    assert await read(*[0.05] * 15) == b"x" * 15
    with pytest.raises(InputError, match="nothing of this request's body came"):
        await read(0, 60)


@needs_sandbox
def test_an_upload_that_began_in_time_counts_and_may_be_sent_again(served):
    ada, organiser = Student(served), served.organiser_url
    try:
        with half_sent(served, ada, bot(ada.name)) as answer:
            call(organiser, "POST", "contest/close")
            assert answer(finish=True) == 200
        assert ada.hand_in(bot(ada.name))["number"] == 1
        call(ada.url, "POST", f"bots/{ada.name}/versions/1/choose")
        ada.send(bot("later"), 409)
        row = rows_of(call(organiser, "GET", "contest/gradebook"))[ada.name]
        assert (row["hand_in"], row["late"]) == ("accepted", "")
    finally:
        call(organiser, "POST", "contest/open")


class Author:
    """One author's versions, with no services. A file with no bot in it needs no worker."""

    def __init__(self, opened):
        self.database, self.arena, self._intake = opened, arena_over(opened), Intake(opened)

    async def set_deadline(self, at):
        return await set_deadline(self.arena, CommonDeadline(at))

    async def send(self, text, seconds=0):
        how = {"seconds": seconds, "go_back": True, "by": "author"}
        version = await self._intake.submit("ada", "notes.txt", str(text).encode(), **how)
        accept = versions.versions.update().filter_by(version=version.version).values(status="accepted")
        await self.database.write(lambda connection: connection.execute(accept))
        await asyncio.sleep(0.002)
        return await self.database.read(time_now)

    async def counted(self):
        (ada,) = (await class_list(self.arena)).students
        return ada.hand_in


@pytest.fixture
async def author(database):  # noqa: F811
    await Registry(database, without_broker).add(Person("ada"))
    return Author(database)


async def test_an_upload_keeps_its_time_only_for_so_long(author):
    await author.set_deadline(await author.database.read(time_now) - 1000 * limits.UPLOAD_GRACE_SECONDS)
    with pytest.raises(ConflictError, match="closed"):
        await author.send("late", seconds=3600)


async def test_what_counted_at_any_deadline_is_never_pruned(author):
    deadlines = []
    for milestone in ("first", "second"):
        await author.send(milestone)
        deadlines.append((await close_hand_ins(author.arena)).deadline)
        await open_hand_ins(author.arena)
        await asyncio.sleep(0.002)
    for number in range(limits.VERSIONS + 5):
        await author.send(number)
    assert len((await author.database.read(hand_ins.of_account, "ada")).versions) == limits.VERSIONS
    for deadline, milestone in zip(deadlines, (b"first", b"second"), strict=True):
        assert (await author.set_deadline(deadline)).gone == []
        with zipfile.ZipFile(
            io.BytesIO(b"".join([part async for part in await everyones_code(author.arena)]))
        ) as code:
            assert code.read("ada/notes.txt") == milestone


async def test_a_deadline_that_finds_its_version_gone_says_so_until_the_files_come_again(author):
    then = await author.send("first")
    await asyncio.sleep(0.002)
    for number in range(limits.VERSIONS):
        await author.send(number)
    with pytest.raises(NotFoundError):
        await author.database.read(hand_ins.find, "ada", "1")
    assert (await author.set_deadline(then)).gone == ["ada"]
    row = rows_of(gradebook(await class_list(author.arena), None))["ada"]
    assert (row["hand_in"], row["version"]) == ("gone", "1")
    await author.set_deadline(None)
    await author.send("first")
    assert (await author.set_deadline(then)).gone == [] and not (await author.counted()).late


@pytest.mark.slow
@needs_sandbox
def test_hand_ins_wait_for_a_full_disk_keep_their_time_and_name_it(disk, tmp_path):  # noqa: F811
    (disk / "home").mkdir()
    (tmp_path / "home").symlink_to(disk / "home")
    with running_arena({}, tmp_path, ["all"]) as arena:
        ada, boris, organiser = Student(arena), Student(arena), arena.organiser_url
        until(lambda: arena.json("/api/toolchains")["workers"])
        with (disk / "most").open("wb") as most:
            most.write(bytes(shutil.disk_usage(disk).free - 6_000_000))
        ada.send(bot("large") | {"table.bin": bytes(10_000_000)})
        until(lambda: "disk is full" in (one := ada.version(1))["log"] and one["status"] == "waiting")
        with filled(disk):
            held = boris.send(bot("later") | {"table.bin": secrets.token_bytes(8_000_000)}, 503)["detail"]
            assert "disk" in held and "keeps its time" in held
            assert "disk" in arena.json("/api/toolchains")["problem"]
        deadline = call(organiser, "POST", "contest/close")["deadline"]
        (disk / "most").unlink()

        def counted():
            return [one["hand_in"] for one in call(organiser, "GET", "contest/students")["students"]]

        until(lambda: all(one and one["status"] == "accepted" for one in counted()))
        assert all(one["at"] < deadline and not one["late"] for one in counted())


@pytest.mark.slow
@needs_sandbox
def test_hand_ins_wait_for_a_worker_and_do_not_keep_her_from_sending_more(servers, tmp_path):
    settings = servers.fresh() | SHORT_SERVICE_WAIT
    with running_arena(settings, tmp_path, [*SERVICES, "worker"], start=False) as arena:
        for name in SERVICES:
            arena.start(name)
        arena.await_ready()
        ada, answers = Student(arena), []
        with ThreadPoolExecutor() as pool:  # Each answer waits a while for a worker.
            for number in range(1, limits.UNFINISHED_VERSIONS + 2):
                answers.append(pool.submit(ada.send, bot(number)))
                until(
                    lambda: len(call(ada.url, "GET", f"bots/{ada.name}/versions")["versions"]) == len(answers)
                )
        assert all("no worker is running" in answer.result()["log"] for answer in answers)
        call(arena.organiser_url, "POST", "contest/close")
        arena.start("worker")
        until(lambda: ada.version(limits.UNFINISHED_VERSIONS + 1)["chosen"])
