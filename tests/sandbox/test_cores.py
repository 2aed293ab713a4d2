"""What a sandbox sees of the cores, and what it is charged for pipes."""

import subprocess

import pytest

from seabattle_runner.builds.building import run_to_end
from seabattle_runner.builds.toolchains import commands_of
from seabattle_runner.hand_ins.recipes import Recipe
from seabattle_runner.processes.program import Program
from seabattle_runner.sandbox.limits import MB, SEEN_CORES, Limits, Sandbox
from tests.support.platforms import needs_sandbox

pytestmark = [pytest.mark.slow, needs_sandbox]

FILES = {
    "cores.py": """import multiprocessing, os, psutil, time
print(os.cpu_count(), len(os.sched_getaffinity(0)), psutil.cpu_count(logical=False))
pool = multiprocessing.Pool()
print(len(pool._pool))
pool.map(time.sleep, [0.5])""",
    "cores.cpp": """#include <iostream>
#include <omp.h>
#include <thread>
int main() { std::cout << std::thread::hardware_concurrency() << ' ' << omp_get_num_procs() << '\\n'; }""",
    "cores.rs": 'fn main() { println!("{}", std::thread::available_parallelism().unwrap()); }',
    "Cores.java": """public class Cores { public static void main(String[] none) {
    java.util.stream.IntStream.range(0, 256).parallel()
        .forEach(n -> java.util.concurrent.locks.LockSupport.parkNanos(1_000_000));
    System.out.println(Runtime.getRuntime().availableProcessors());
} }""",
}
ASKED = {
    "shell": "nproc; nproc --all; getconf _NPROCESSORS_ONLN; grep -c ^processor /proc/cpuinfo",
    "python": "python cores.py",
    "node": "node -p '`${os.cpus().length} ${os.availableParallelism()}`'",
    "cpp": "g++ -fopenmp cores.cpp -o /tmp/cores && /tmp/cores",
    "rust": "rustc -Clinker=gcc cores.rs -o /tmp/cores && /tmp/cores",
    "java": "javac -d /tmp Cores.java && java -cp /tmp Cores",
}


@pytest.fixture
def run(tmp_path):
    tmp_path.chmod(0o755)

    async def run(command, sandbox, settings=(), **files):
        for name, text in (FILES | files).items():
            (tmp_path / name).write_text(text)
        program = Program("it", ("/bin/sh", "-c", command), tmp_path, settings=settings, sandbox=sandbox)
        return await run_to_end(program, 60, MB)

    return run


@pytest.mark.parametrize("language", ASKED)
async def test_every_runtime_sees_the_sandboxs_cores_and_not_the_machines(run, language):
    """Hardly any machine has five."""
    said = await run(ASKED[language], Sandbox(cores=5))
    assert not said.failure and set(said.output.split()) == {b"5"}, said


async def test_a_pool_for_each_core_fits_though_it_would_not_on_a_large_server(run):
    on_64 = await run(ASKED["python"], Sandbox(cores=64))
    assert "64 processes" in on_64.failure
    assert not (await run(ASKED["python"], Sandbox())).failure


async def test_a_jvm_takes_the_number_without_a_warning(run):
    commands = commands_of(Recipe("java", "", run=ASKED["java"]), (), Limits())
    said = await run(ASKED["java"], Sandbox(), commands.settings)
    assert int(said.output) == SEEN_CORES and "warning" not in said.log, said


async def test_a_sandbox_may_run_on_any_core_and_cannot_choose_one(run):
    show = "grep Cpus_allowed_list /proc/self/status"
    said = await run(f"python -c \"import os; os.sched_setaffinity(0, [0]); os.system('{show}')\"", Sandbox())
    assert said.output == subprocess.check_output(show, shell=True)


async def test_an_inherited_pipe_is_charged_once(run):
    idle = "import multiprocessing, time\nwith multiprocessing.get_context('fork').Pool(40): time.sleep(1.5)"
    assert not (await run("python idle", Sandbox(Limits(memory_mb=256)), idle=idle)).failure


FILLING = """import os, socket, time
for _ in range(3): os.fork()
kept = []
for _ in range(120):
    {making}
    os.set_blocking(end, False)
    try:
        while True: os.write(end, bytes(4096))
    except BlockingIOError: pass
time.sleep(20)
"""


@pytest.mark.parametrize(
    "making", ["end = os.pipe()[1]", "kept += socket.socketpair(); end = kept[-1].fileno()"]
)
async def test_buffers_that_are_really_filled_count_as_memory(run, making):
    said = await run("python fill", Sandbox(Limits(memory_mb=64)), fill=FILLING.format(making=making))
    assert "64 MB of memory" in said.failure


async def test_a_buffer_cannot_grow_past_its_charge(run):
    grow = """import fcntl, os, socket
pipe, end = os.pipe()[1], socket.socketpair()[0]
sizes = lambda: (fcntl.fcntl(pipe, fcntl.F_GETPIPE_SZ), end.getsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF))
before = sizes()
fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, 2**20)
end.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 2**22)
assert sizes() == before"""
    assert not (await run("python grow", Sandbox(), grow=grow)).failure
