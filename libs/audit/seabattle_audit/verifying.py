"""Verifies what an arena shows at an address, and holds that against the arena's public log."""

from contextlib import aclosing

from seabattle_errors import ConflictError
from seabattle_protocol.contest_stream import stream_id
from seabattle_protocol.public_log.checkpoints import Checkpoint, read_checkpoint
from seabattle_protocol.public_log.tiles import bundles_between
from seabattle_protocol.public_log.tree import Frontier, leaf_hash

from . import AuditError, Verified
from .public_client import Link, PublicClient
from .verifier.inclusion import Coverage
from .verifier.reading import lines_among
from .verifier.verification import Audit


async def verify_link(link: Link, keys: list[str]) -> Verified:
    """Without `keys`, it takes the arena's word for them. A lone game is spared the reading of the log."""
    async with aclosing(PublicClient(link.address)) as client, aclosing(client.export(link)) as parts:
        is_in_play = await client.is_in_play(link)
        wanted = stream_id(link.stream) if link.kind == "contests" else link.stream
        # Or an old export with its old checkpoint would pass for all there is.
        before = [await client.checkpoint()] if link.kind == "contests" else []
        audit = Audit(keys or await client.keys(), wanted, coverage := Coverage())
        try:
            async for line in lines_among(parts):
                audit.read(line)
            found = audit.conclude()
        except AuditError:
            if is_in_play:
                raise ConflictError(f"{link.stream} is not over, so it cannot be verified yet") from None
            raise
        if not found.in_log:
            raise AuditError("the arena gave no proofs that it is in the public log", line=0)
        if link.kind != "games":
            coverage.first_size = max([coverage.first_size, *(one.size for one in before)])
            await _check_coverage(client, [*before, *map(read_checkpoint, found.checkpoints)], coverage)
    return found


async def _check_coverage(client: PublicClient, checkpoints: list[Checkpoint], coverage: Coverage) -> None:
    frontier, left_out = Frontier(), None
    roots = {0: frontier.root} | {one.size: b"" for one in checkpoints if one.size}
    for bundle in bundles_between(0, max(roots)):
        for leaf in (leaves := await client.leaves(bundle)):
            left_out = left_out or coverage.left_out(frontier.size, leaf)
            frontier.add(leaf_hash(leaf))
            if frontier.size in roots:
                roots[frontier.size] = frontier.root
        if len(leaves) != bundle.width:
            break
    if any(roots[one.size] != one.root for one in checkpoints):
        raise AuditError("the arena's leaves do not match the checkpoint that it signed", line=0)
    if left_out:
        raise AuditError(left_out.problem, line=0)
