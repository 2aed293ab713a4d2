"""What a bot's own process does before its first prompt."""

import subprocess
import sys


def test_it_imports_nothing_that_it_would_only_wait_for():
    code = "import sys, seabattle_sdk.stdio; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert "msgspec" in loaded and not loaded & {"asyncio", "logging", "tomllib", "difflib", "numpy"}
