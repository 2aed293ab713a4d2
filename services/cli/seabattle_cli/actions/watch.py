"""`audit watch`."""

import asyncio
import sys
from collections.abc import Sequence
from contextlib import aclosing, suppress
from pathlib import Path

from seabattle_audit.public_client import PublicClient, link_of
from seabattle_audit.watcher.checkpoint_files import seen_in
from seabattle_audit.watcher.watching import Look, Watcher, leaves_beside, state_in
from seabattle_errors import UnavailableError

from ..views.output import print_json, warn
from ..views.watching import show_look
from .verify import trusted_keys


async def watch_log(
    url: str,
    state: Path,
    keys: list[str] | None,
    against: Sequence[Path],
    every: int | None,
    *,
    as_json: bool,
) -> bool:
    """With no seconds in `every`, it looks once."""
    address, trusted = link_of(url).address, trusted_keys(keys)
    others = [seen_in(path) for path in against]
    state_in(state)  # So that nothing is left beside a file that was named by mistake.

    def show(look: Look, last: Look | None = None) -> bool:
        if as_json:
            print_json({"holds": look.verdict == "grown"} | vars(look))
        else:
            show_look(look, last, state, is_trusted=bool(trusted), others=against)
        sys.stdout.flush()
        return look.verdict == "grown"

    async with aclosing(PublicClient(address)) as client:
        with leaves_beside(state) as leaves:
            watcher = Watcher(client, state, leaves, trusted, others)
            holds, trouble = show(last := await watcher.look()), ""
            with suppress(asyncio.CancelledError):
                while holds and every:
                    await asyncio.sleep(every)
                    try:
                        look, trouble = await watcher.look(), ""
                    except UnavailableError as error:
                        if not trouble:
                            warn(trouble := f"{error}; trying again")
                        continue
                    if (look.verdict, look.size) != (last.verdict, last.size):
                        holds, last = show(look, last), look
    return holds
