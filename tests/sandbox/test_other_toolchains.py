"""Toolchains as teachers' machines have them: older than the newest, and outside /usr."""

import os
import shlex

import pytest

from seabattle_stack.conda import fetch
from tests.support.platforms import needs_sandbox

pytestmark = [pytest.mark.slow, needs_sandbox]

JAVA = """public class Bot { public static void main(String[] all) {
    System.err.println("suggestion from " + System.getProperty("java.version"));
    System.exit(3);
} }"""


def checked(cli, tools, files, code):
    """Give what `bot check --sandbox` says of the files, with that folder first on the PATH."""
    for path, text in files.items():
        (file := cli.folder / "mine" / path).parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text)
    path = f"{tools}{os.pathsep}{cli.env['PATH']}"
    done = cli.run("bot", "check", "mine", "--sandbox", "--rules", "traditional", code=code, PATH=path)
    return done.stdout + done.stderr


@pytest.mark.parametrize("behind_a_script", [False, True])
def test_a_jdk_outside_usr_is_used(cli, tmp_path, behind_a_script):
    tools = fetch("openjdk", "8") / "bin"
    if behind_a_script:
        (script := tmp_path / "shims" / "javac").parent.mkdir()
        script.write_text(f'#!/bin/sh\nexec {shlex.quote(str(tools / "javac"))} "$@"\n')
        script.chmod(0o755)
        tools = script.parent
    assert "suggestion from 1.8" in checked(cli, tools, {"Bot.java": JAVA}, 2)


ANSWER = "(line) => console.log(JSON.stringify(JSON.parse(line).suggestion ?? {}))"
READ = 'createInterface({ input: process.stdin }).on("line", answer);\n'
MODULE = f"""import {{ createInterface }} from "node:readline";
import {{ answer }} from "./aim.js";
{READ}// suggestion"""
EXPORTED = f"export const answer = {ANSWER};"
SCRIPTS = {
    "modules": {"bot.js": MODULE, "aim.js": EXPORTED},
    "mixed": {"bot.js": MODULE, "aim.js": f'require("node:fs");\nexports.answer = {ANSWER};'},
    "from mjs": {"bot.mjs": MODULE, "aim.js": EXPORTED},
    "package.json with no type": {"bot.js": MODULE, "aim.js": EXPORTED, "package.json": '{"name": "mine"}'},
    "package.json with a type": {"bot.js": MODULE, "aim.js": EXPORTED, "package.json": '{"type": "module"}'},
    "commonjs that awaits": {
        "bot.js": 'const { createInterface } = require("readline");\n'
        'if (require.main === module) (async () => { const { answer } = await import("./aim.js");\n'
        f"{READ}}})(); // suggestion",
        "aim.js": EXPORTED,
    },
}


@pytest.mark.parametrize("series", ["18", "22"])
@pytest.mark.parametrize("case", SCRIPTS)
def test_import_works_on_an_old_node_as_on_a_new_one(cli, case, series):
    assert "is ready" in checked(cli, fetch("nodejs", series) / "bin", SCRIPTS[case], 0)


def test_on_node_18_a_module_names_its_line_and_plays_outside_a_sandbox_too(cli):
    tools = fetch("nodejs", "18") / "bin"
    said = checked(cli, tools, {"bot.js": MODULE, "aim.js": f"{EXPORTED}\nlet = = 1;"}, None)
    assert "aim.js:2" in said and "data:" not in said
    required = {"bot.js": 'require("./aim.js"); process.stdin.suggestion', "aim.js": EXPORTED}
    assert "Load it with import" in checked(cli, tools, required, None)
    checked(cli, tools, SCRIPTS["modules"], 0)
    cli.run("bot", "check", "mine/bot.js", "--rules", "traditional", PATH=f"{tools}:{cli.env['PATH']}")


CRATE = '[package]\nname = "mine"\nversion = "0.1.0"\n'
MAIN = {"src/main.rs": 'fn main() { println!("suggestion"); }'}
BY_CARGO = MAIN | {"src/lib.rs": ""}
LOCK = 'version = 4\n[[package]]\nname = "mine"\nversion = "0.1.0"\n'
OWN_BUILD = 'build = "cargo build --offline"\nrun = "target/debug/mine"'  # Ours does not read the lock file.
TOO_NEW = {
    "rustc's edition": (MAIN | {"Cargo.toml": f'{CRATE}edition = "2024"'}, 'Write edition = "2021"'),
    "cargo's edition": (BY_CARGO | {"Cargo.toml": f'{CRATE}edition = "2024"'}, 'Write edition = "2021"'),
    "a later edition": (MAIN | {"Cargo.toml": f'{CRATE}edition = "2027"'}, 'Write edition = "2021"'),
    "rust-version": (BY_CARGO | {"Cargo.toml": f'{CRATE}rust-version = "1.85"'}, "Take that line out"),
    "lock file": (
        BY_CARGO | {"Cargo.toml": CRATE, "Cargo.lock": LOCK, "bot.toml": OWN_BUILD},
        "Leave that file out",
    ),
    "feature": ({"bot.rs": 'fn main() { let Some(_) = Some("suggestion") else { return }; }'}, "a feature"),
}


@pytest.mark.parametrize("case", TOO_NEW)
def test_a_rust_that_is_too_old_is_named_with_the_cure(cli, case):
    files, cure = TOO_NEW[case]
    said = checked(cli, fetch("rust", "1.63") / "bin", files, 2)
    assert "This machine's Rust, 1.63.0, is too old" in said and cure in said, said
