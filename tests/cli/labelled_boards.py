"""`python -m tests.cli.labelled_boards FILE` compares `fleet check` with a list of {grid, valid}."""

import json
import sys
import tempfile
from pathlib import Path

from tests.support.cli import Cli

if __name__ == "__main__":
    boards = json.loads(Path(sys.argv[1]).read_text())
    assert boards
    with tempfile.TemporaryDirectory() as folder, Cli(folder) as cli:
        for board in boards:
            file = cli.write("board.txt", "\n".join(board["grid"]))
            cli.run("fleet", "check", file, "--rules", "russian", code=0 if board["valid"] else 1)
    print(f"fleet check agrees with all {len(boards)} boards.")
