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
