"""`audit verify`, which needs no arena of its own."""

from collections.abc import Sequence
from contextlib import aclosing
from pathlib import Path

from seabattle_audit import AuditError, Verified, verify
from seabattle_audit.reading import lines_among
from seabattle_audit.verification import Audit
from seabattle_bus.address import is_web_url
from seabattle_errors import InputError
from seabattle_organiser.opening import opened
from seabattle_protocol.public_log.checkpoints import public_key_in

from ..views.output import plain, print_json
from ..views.verified import show_verified


def trusted_keys(given: Sequence[str] | None) -> list[str]:
    keys = [public_key_in(key) for text in given or () for key in text.split() or [""]]
    if not all(keys):
        raise InputError("--key is a public key of 64 hex digits, as `seabattle audit key` prints it")
    return list(filter(None, keys))


def verify_export(source: str, keys: list[str] | None, *, as_json: bool) -> bool:
    trusted = trusted_keys(keys)
    try:
        if is_url := is_web_url(source):
            from ..runtime import run_async  # Slow to import.

            found = run_async(_verify_url(source, trusted))
        else:
            with opened(Path(source)) as export:
                found = verify(export, trusted)
    except AuditError as error:
        if as_json:
            print_json({"holds": False} | vars(error))
        else:
            print(f"The export does not hold. {plain(error)}")
        return False
    if as_json:
        print_json({"holds": True, "signer_verified": bool(trusted)} | vars(found))
    else:
        show_verified(found, is_trusted=bool(trusted), is_from_arena=is_url)
    return True


async def _verify_url(url: str, trusted: list[str]) -> Verified:
    from seabattle_organiser.auditing.public_client import PublicClient, link_to_stream

    link = link_to_stream(url)
    async with aclosing(PublicClient(link.address)) as client, aclosing(client.export(link)) as parts:
        audit = Audit(trusted or await client.keys(), link.stream)
        async for line in lines_among(parts):
            audit.read(line)
    return audit.conclude()
