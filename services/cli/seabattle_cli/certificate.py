"""The certificate that the settings name, as `serve` and `doctor` read it."""

from pathlib import Path

from seabattle_errors import InputError
from seabattle_runner.sandbox.machine import this_machine
from seabattle_service.certificates import Certificate

from .settings import Settings


def certificate_in(settings: Settings) -> Certificate | None:
    cert, key = settings.tls_cert, settings.tls_key
    if key and not cert:
        raise InputError(
            "a key needs its certificate: name that with --cert, or in SEABATTLE_TLS_CERT"
        ).coded("no_certificate")
    return Certificate(cert.expanduser(), key and key.expanduser(), _check_unseen) if cert else None


def _check_unseen(key: Path) -> None:
    """It is refused, and not hidden, since another worker on this machine would not know to hide it."""
    for folder in this_machine().shown:
        if key.resolve().is_relative_to(folder):
            raise InputError(
                f"students' bots could read the key in {key}, since every sandbox sees {folder}. "
                "Move it elsewhere, such as to /etc/arena"
            ).coded("key_in_view", key=key, folder=folder)
