"""The public log, worked out as RFC 6962 defines it and with none of our own code."""

import asyncio
from base64 import b64decode
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from hashlib import sha256

from seabattle_store.database import Sqlite
from seabattle_store.public_log import leaves_from


def roots_of(leaves):
    """A function from a number of leaves to their root."""

    @cache
    def root(end, start=0):
        if end - start < 2:
            return sha256(b"\0" + leaves[start] if end else b"").digest()
        half = 1
        while 2 * half < end - start:
            half *= 2
        return sha256(b"\1" + root(start + half, start) + root(end, start + half)).digest()

    return root


def disagreeing(notes, leaves):
    """Those of the checkpoints that are not of these leaves, as far as each goes."""
    root = roots_of(leaves)
    said = {note: (int(note.split("\n")[1]), b64decode(note.split("\n")[2])) for note in notes}
    return [note for note, (size, claimed) in said.items() if size > len(leaves) or root(size) != claimed]


def stored_leaves(connection):
    return leaves_from(connection, 0, 2**62)


def in_home(home, work, *args):
    """One transaction on an embedded arena's database, as its organiser could make."""

    async def run():
        database = Sqlite(home / "arena.db")
        try:
            return await database.write(work, *args)
        finally:
            await database.close()

    # In a thread, since a browser's tests have an event loop running already.
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, run()).result()
