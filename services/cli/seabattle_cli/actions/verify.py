"""`audit verify`, which needs no arena of its own."""

from collections.abc import Sequence
from pathlib import Path

from seabattle_audit import AuditError, Verified, verify
from seabattle_bus.address import is_web_url
from seabattle_errors import InputError
from seabattle_formats.files import opened
from seabattle_protocol import names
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
        found = (_verify_url if (is_url := is_web_url(source)) else _verify_file)(source, trusted)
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


def _verify_url(url: str, trusted: list[str]) -> Verified:
    # These are slow to import.
    from seabattle_audit.public_client import link_to_stream
    from seabattle_audit.verifying import verify_link

    from ..runtime import run_async

    return run_async(verify_link(link_to_stream(url), trusted))


def _verify_file(name: str, trusted: list[str]) -> Verified:
    if ("#/" in name or names.STREAM_ID.fullmatch(name)) and not Path(name).exists():
        raise InputError(
            f"cannot read {name[:300]}: there is no such file. For a game or a tournament in an arena, "
            'give its whole address, as in "http://HOST:PORT/#/games/ID"'
        )
    with opened(Path(name)) as export:
        return verify(export, trusted)
