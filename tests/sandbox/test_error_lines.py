"""A failure names its author's own file and line, with the error's own words, in each language.

The line at fault has the word HERE.
"""

import re
from contextlib import aclosing
from textwrap import dedent

import pytest

from seabattle_engine import ruleset
from seabattle_errors import InputError
from seabattle_runner.builds.cache import Builds
from seabattle_runner.checking import check_bot
from seabattle_runner.entrants import Entrant
from seabattle_runner.sandbox.limits import Sandbox
from seabattle_runner.sandbox.machine import this_machine
from tests.support.platforms import needs_sandbox

pytestmark = [pytest.mark.slow, needs_sandbox]


def python(body, top="", games_at_once=1):
    start = f"from seabattle_sdk import Bot\n{top}\nclass Mine(Bot):\n    games_at_once = {games_at_once}\n"
    return {"bot.py": f"{start}    def fire(self, view):\n        {body}\n"}


def node(body, top="", name="bot.js"):
    return {name: f'{top}\nprocess.stdin.on("data", () => {{\n{body}\n}});\n'}


def java(body, top=""):
    main = f"public static void main(String[] all) throws Exception {{\nSystem.in.read();\n{body}\n}}"
    return {"src/sea/Bot.java": f"package sea;\npublic class Bot {{\n{top}\n{main}\n}}\n"}


def c(body, top="", name="bot.c"):
    headers = "".join(f"#include <{one}.h>\n" for one in ("assert", "signal", "stdio", "stdlib", "string"))
    return {
        name: f"{headers}{top}\nint main() {{\nvolatile int zero = getchar() < 0;\n{body}\nreturn 0;\n}}\n"
    }


def cpp(body, top=""):
    return c(body, f"#include <thread>\n#include <vector>\n{top}", "bot.cpp")


def rust(body, top="", name="bot.rs"):
    read = "let zero = std::io::stdin().read_line(&mut String::new()).unwrap() / 1_000_000;"
    return {name: f"{top}\nfn main() {{\n{read}\n{body}\n}}\n"}


CHAINED = """
    def look():
        try:
            {}["key"]  # HERE
        except KeyError as error:
            raise ValueError("outer") from error  # HERE
"""
MUTUAL = "def a(n): return b(n)  # HERE\ndef b(n): return a(n)  # HERE"
WARNINGS = "".join(f"#warning number {number} of very many\n" for number in range(900))
CRATE = {
    "Cargo.toml": '[package]\nname = "mine"\nversion = "0.1.0"\nedition = "2021"\n',
    "build.rs": "fn main() {}",
    "src/lib.rs": "pub fn grow(n: usize) -> Vec<u64> {\nVec::with_capacity(n) // HERE\n}",
}
SEGV, ABORT = "Segmentation fault", "Aborted"
CASES = {
    "python syntax": (python("return (1 2)  # HERE"), "SyntaxError"),
    "python import": (python("pass", "import ход") | {"ход.py": "import absent  # HERE"}, "named 'absent'"),
    "python library": (python("numpy.argmax([])  # HERE", "import numpy", 8), "an empty sequence"),
    "python chain": (python("look()  # HERE", dedent(CHAINED)), "KeyError: 'key'", "ValueError: outer"),
    "python recursion": (python("a(1)  # HERE", MUTUAL), "RecursionError"),
    "python long words": (python("raise OSError('first' + '\\nmore' * 99)  # HERE"), "OSError: first"),
    "python no answer": (
        {"bot.py": python("pass")["bot.py"].replace("view):", "view):  # HERE")},
        "gave None",
    ),
    "python late": (python("while True: pass  # HERE"), "still thinking", "ran out here"),
    "python asleep": (python("time.sleep(99)  # HERE", "import time", 8), "ran out here"),
    "python script": (
        {"bot.py": "import json, sys\nsys.stdin.readline()\njson.loads('')  # HERE"},
        "Expecting",
    ),
    "javascript syntax": (node("let = = 1; // HERE"), "SyntaxError"),
    "javascript import": (
        node("", 'require("./data.js"); // HERE') | {"data.js": "absent; // HERE"},
        "absent is",
    ),
    "javascript module": (node("null.x; // HERE", name="мой бот.mjs"), "TypeError: Cannot read"),
    "javascript library": (node('require("fs").readFileSync("no"); // HERE'), "Error: ENOENT"),
    "javascript recursion": (node("f();", "const f = () => 1 + f(); // HERE"), "RangeError"),
    "java syntax": (java("int x = ; // HERE"), "illegal start"),
    "java cause": (
        java(
            'try { f(); } catch (Exception e) { throw new Error("outer", e); } // HERE',
            "static void f() { java.util.List.of().get(1); } // HERE",
        ),
        *("Error: outer", "Caused by: java.lang."),
    ),
    "java recursion": (java("f();", "static int f() { return 1 + f(); } // HERE"), "StackOverflowError"),
    "c after warnings": (c("absent; // HERE\n" + "int = ;\n" * 900, WARNINGS), "undeclared"),
    "c null": (c("volatile int *volatile p = 0;\n*p = 1; // HERE"), SEGV),
    "c division": (c('printf("%d", 7 / zero); // HERE'), "divided by zero", "Floating point exception"),
    "c assert": (c("assert(zero); // HERE"), "Assertion", ABORT),
    "c abort": (c('if (zero) abort();\nputs("");\nif (!zero) abort(); // HERE'), ABORT),
    "c library": (
        c("f(0);", '#include "my lib/ход.h"')
        | {"my lib/ход.h": 'void f(char *volatile p) {\nprintf("%zu", strlen(p)); // HERE\nputs("");\n}'},
        SEGV,
    ),
    "c recursion": (
        c("f(&zero);", "int f(volatile int *p) { volatile int a[9] = {*p}; return f(a) + a[1]; } // HERE"),
        SEGV,
    ),
    "c null function": (c("void (*volatile f)(void) = 0;\nf(); // HERE"), SEGV),
    "c double free": (c("char *volatile p = malloc(9);\nfree(p);\nfree(p); // HERE"), "double free", ABORT),
    "cpp template": (
        cpp("struct A {}; std::vector<A> v;\nstd::sort(v.begin(), v.end()); // HERE", "#include <algorithm>"),
        "operator<",
    ),
    "cpp at": (
        cpp("std::vector<int> v(zero + 3);\nv.at(zero) = 1;\nv.at(zero + 5) = 2; // HERE\nv.at(2) = 3;"),
        "out_of_range",
        ABORT,
    ),
    "cpp inlined": (cpp("std::vector<int> *volatile v = 0;\nv->push_back(1); // HERE"), SEGV),
    "cpp thread": (cpp("std::thread([] {\nthrow 1; // HERE\n}).join();"), "terminate called", ABORT),
    "cpp memory": (cpp('printf("%p", new char[(1L << 40) + zero]); // HERE'), "bad_alloc"),
    "rust syntax": (rust('let x: u8 = "no"; // HERE'), "mismatched types"),
    "rust library": (
        rust('println!("{:?}", Vec::<u64>::with_capacity(usize::MAX - zero)); // HERE'),
        "capacity overflow",
    ),
    "rust recursion": (
        rust("f(&[zero]);", 'fn f(a: &[usize]) { f(std::hint::black_box(&[a[0]; 9])); print!("x") } // HERE'),
        "overflowed its stack",
    ),
    "rust thread": (
        rust(
            "std::thread::spawn(move || f(&[zero])).join().unwrap();",
            'fn f(a: &[usize]) { f(std::hint::black_box(&[a[0]; 9])); print!("x") }',
        ),
        "overflowed its stack",
        ABORT,
    ),
    "rust crate": (
        CRATE | rust('println!("{:?}", mine::grow(usize::MAX - zero));', name="src/main.rs"),
        "capacity overflow",
    ),
}


async def verdict(folder, files, move_ms=10_000):
    async def fetch():
        return {path: text.encode() for path, text in files.items()}

    try:
        built = await Builds(folder).get("0" * 64, fetch, Sandbox())
        bot = Entrant("mine", "mine", sandboxed=True, built=built)
        async with aclosing(check_bot(bot, [ruleset("traditional")], move_ms)) as findings:
            return "\n".join((await anext(findings)).lines())
    except InputError as error:
        return str(error)


@pytest.mark.parametrize("case", CASES)
async def test_a_failure_names_her_line_and_has_its_own_words(tmp_path, case):
    if case.split()[0] not in this_machine().toolchains:
        pytest.skip("this machine has no such toolchain")
    files, *words = CASES[case]
    said = await verdict(tmp_path, files, 300 if "ran out here" in words else 10_000)
    for path, text in files.items():
        name = re.escape(path.rpartition("/")[2] if path.endswith(".java") else path)
        assert all(int(at) <= text.count("\n") + 1 for at in re.findall(rf"{name}:(\d+)", said)), said
        for number, line in enumerate(text.splitlines(), 1):
            assert "HERE" not in line or re.search(rf'{name}(:|", line ){number}\b', said), said
    assert all(word in said for word in words), said
    assert not re.search(r"/bot/|seabattle_sdk/|<frozen|node:internal|<stdin>|Traceback", said), said
    assert len(said.splitlines()) < 30 or "The build" in said


async def test_a_bots_own_handler_for_a_crash_is_left_alone(tmp_path):
    top = 'void mine(int n) { fputs("my handler", stderr); _Exit(7); }'
    said = await verdict(tmp_path, c("signal(SIGSEGV, mine);\nraise(SIGSEGV);", top))
    assert "my handler" in said and "exited with code 7" in said and "bot.c:" not in said
