"""A server's certificate and its key: read from PEM files, checked, and read again once they are renewed."""

import asyncio
import ipaddress
import re
import socket
import ssl
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path

import structlog
from cryptography import x509
from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives.asymmetric.types import PublicKeyTypes
from cryptography.hazmat.primitives.serialization import load_pem_private_key

from seabattle_errors import InputError

from .tasks import to_next_beat

_LOOK_SECONDS = 2
_MOST_BYTES = 2**20
_CERTIFICATE, _KEY = b"-----BEGIN CERTIFICATE-----", b"PRIVATE KEY-----"
_WHOLE_KEY = re.compile(rb"-----BEGIN [A-Z ]*PRIVATE KEY-----.*?-----END [A-Z ]*PRIVATE KEY-----", re.DOTALL)
_HOST = re.compile(r"(\*\.)?[\w.-]+", re.ASCII)
_MALFORMED = (
    ValueError,
    UnsupportedAlgorithm,
    x509.InvalidVersion,
    x509.DuplicateExtension,
    x509.UnsupportedGeneralNameType,
)
_log = structlog.get_logger()


class Certificate:
    """`context` is for the next connection. `check_key_file` may refuse the place where a key is kept."""

    def __init__(self, cert: Path, key: Path | None, check_key_file: Callable[[Path], None]) -> None:
        self._cert, self._key, self._check_key_file = cert, key or cert, check_key_file
        self._texts: tuple[bytes, bytes] | None = None
        self._load()

    def _load(self) -> bool:
        """Say whether the files have changed. If they will not do, raise, and leave all as it was."""
        cert, key = self._cert, self._key
        if (texts := (_read(cert), _read(key))) == self._texts:
            return False
        _check_kinds(cert, key, *texts)
        for path, text in zip((cert, key), texts, strict=True):
            if _KEY in text:
                self._check_key_file(path)
        public_key = _public_half(key, texts[1])
        try:
            chain = x509.load_pem_x509_certificates(texts[0])
            hosts, fits = _hosts_of(chain[0]), [one.public_key() == public_key for one in chain]
            begins, ends = chain[0].not_valid_before_utc, chain[0].not_valid_after_utc
        except _MALFORMED:
            damaged = InputError(f"a certificate in {cert} is damaged or cut short; copy the file again")
            raise damaged.coded("certificate_damaged", cert=cert) from None
        if not any(fits):
            raise InputError(
                f"the key in {key} is not the one that the certificate in {cert} was made for"
            ).coded("key_of_another", cert=cert, key=key)
        if not fits[0]:
            raise InputError(
                f"in {cert}, the arena's own certificate must come before its authority's"
            ).coded("chain_reversed", cert=cert)
        _check_dates(cert, begins, ends)
        if not hosts:
            raise InputError(
                f"the certificate in {cert} names no host in its subjectAltName, so browsers would refuse it"
            ).coded("no_host", cert=cert)
        self.context, self.hosts, self._texts = _context(cert, key), hosts, texts
        # Whatever renews it should have done so long before the last tenth of its time.
        self.until, self._overdue = _shown(ends), ends - (ends - begins) / 10
        return True

    @property
    def is_overdue(self) -> bool:
        return datetime.now(UTC) > self._overdue

    async def keep_fresh(self) -> None:
        """Take up renewed files. While they are half written or wrong, the last good ones serve."""
        told = None
        while True:
            await asyncio.sleep(to_next_beat(_LOOK_SECONDS))
            try:
                if await asyncio.to_thread(self._load):
                    _log.info("certificate_renewed", until=self.until)
                cause = f"{self._cert} is valid only until {self.until}" if self.is_overdue else None
            except InputError as error:
                cause = str(error)
            if cause and cause != told:
                _log.warning("certificate_not_renewed", cause=cause)
            told = cause

    def host_for(self, listening: str) -> str:
        """Choose the host that links should name, for a server that listens on that address."""
        machine = socket.gethostname().lower().partition(".")[0]

        def unfitness(host: str) -> tuple[bool, ...]:
            is_local = host in ("localhost", "127.0.0.1", "[::1]")
            is_address = host.startswith("[") or host.replace(".", "").isdigit()
            return (
                is_local != ipaddress.ip_address(listening).is_loopback,
                is_address,
                "." not in host,
                host.partition(".")[0] != machine,
            )

        if whole := [host for host in self.hosts if not host.startswith("*")]:
            return min(whole, key=unfitness)
        raise InputError(
            f"the certificate is for {self.hosts[0]}, which does not say what this machine is called. "
            "Set SEABATTLE_API_URL to the arena's address, as in https://HOST:PORT"
        )


def _read(path: Path) -> bytes:
    try:
        if path.exists() and not path.is_file():
            raise InputError(f"cannot read {path}: it is not a file").coded("not_a_file", file=path)
        with path.open("rb") as file:
            return file.read(_MOST_BYTES)
    except FileNotFoundError as error:
        lost = InputError(f"cannot read {path}: {error.strerror}. Put it back, or correct its path")
        raise lost.coded("file_lost", file=path) from None
    except PermissionError as error:
        refused = InputError(f"cannot read {path}: {error.strerror}. Give the arena's user a copy of its own")
        raise refused.coded("file_forbidden", file=path) from None
    except OSError as error:
        unread = InputError(f"cannot read {path}: {error.strerror}")
        raise unread.coded("file_unread", file=path, cause=error.strerror) from None


def _check_kinds(cert: Path, key: Path, cert_text: bytes, key_text: bytes) -> None:
    if _CERTIFICATE not in cert_text:
        if _KEY in cert_text and _CERTIFICATE in key_text:
            raise InputError(
                f"the two files are swapped: {cert} has the key, and {key} has the certificate"
            ).coded("files_swapped", cert=cert, key=key)
        raise _not_pem(cert, cert_text, "certificate", "x509")
    if _KEY not in key_text:
        if key == cert:
            raise InputError(
                f"{cert} has no key; name the key's file with --key, or in SEABATTLE_TLS_KEY"
            ).coded("no_key", cert=cert)
        raise _not_pem(key, key_text, "private key", "pkey")


def _not_pem(path: Path, text: bytes, wanted: str, converter: str) -> InputError:
    """Say what a file has instead, and what to do about that."""
    lack = f"{path} has no {wanted} in PEM form"

    def convertible(kind: str, arguments: str) -> InputError:
        command = f"openssl {arguments}"
        error = InputError(f"{lack}: it is {kind}. Give the file that `{command}` makes")
        return error.coded("convertible", file=path, kind=kind, command=command)

    # A PFX is a DER sequence that begins with its version, 3.
    if re.match(rb"0(\x80|\x82..|\x83...)\x02\x01\x03", text, re.DOTALL):
        return convertible("PFX", f"pkcs12 -in {path} -nodes -out both.pem")
    if re.match(rb"0([\x81-\x83]|.\x02\x01)", text, re.DOTALL):
        return convertible("DER", f"{converter} -inform der -in {path} -out new.pem")
    if b"-\0-\0-\0" in text:
        return InputError(f"{lack}: it is saved as UTF-16. Save it as UTF-8").coded("utf_16", file=path)
    if b"-----BEGIN PKCS7" in text:
        return convertible("PKCS 7", f"pkcs7 -print_certs -in {path} -out new.pem")
    if label := re.search(rb"-----BEGIN ([A-Z ]{1,40})-----", text):
        instead = f"it has a {label[1].decode().lower()}"
    else:
        instead = "no line begins with -----BEGIN" if text.strip() else "it is empty"
    return InputError(f"{lack}: {instead}").coded("not_pem", file=path)


def _public_half(path: Path, text: bytes) -> PublicKeyTypes:
    block = _WHOLE_KEY.search(text)
    try:
        # The check takes up to a second, and this copy signs nothing.
        key = load_pem_private_key(block[0] if block else b"", None, unsafe_skip_rsa_key_validation=True)
        return key.public_key()
    except TypeError:
        raise InputError(
            f"the key in {path} has a passphrase, which a server cannot ask for. "
            f"Give the file that `openssl pkey -in {path} -out open.key` makes"
        ).coded("key_locked", key=path) from None
    except _MALFORMED:
        damaged = InputError(
            f"the key in {path} is damaged, or of a kind that TLS does not use; copy it again"
        )
        raise damaged.coded("key_damaged", key=path) from None


def _hosts_of(certificate: x509.Certificate) -> list[str]:
    """Give them as a URL has them."""
    try:
        names = certificate.extensions.get_extension_for_class(x509.SubjectAlternativeName).value
    except x509.ExtensionNotFound:
        return []
    return [
        *(name.lower() for name in names.get_values_for_type(x509.DNSName) if _HOST.fullmatch(name)),
        *(f"[{ip}]" if ip.version == 6 else str(ip) for ip in names.get_values_for_type(x509.IPAddress)),
    ]


def _check_dates(path: Path, begins: datetime, ends: datetime) -> None:
    now = datetime.now(UTC)
    if not begins <= now <= ends:
        fault = f"expired on {_shown(ends)}" if now > ends else f"is not valid before {_shown(begins)}"
        raise InputError(
            f"the certificate in {path} {fault}, and this machine's clock says {_shown(now)}"
        ).coded("out_of_date", cert=path, begins=_shown(begins), ends=_shown(ends), now=_shown(now))


def _shown(moment: datetime) -> str:
    return f"{moment:%Y-%m-%d %H:%M} UTC"


def _context(cert: Path, key: Path) -> ssl.SSLContext:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    try:
        context.load_cert_chain(cert, key, password="")  # Without one, OpenSSL might ask at the terminal.
    except OSError as error:
        reason = getattr(error, "reason", None)
        cause = (
            reason.lower().replace("_", " ") if reason else "a line is indented, joined to another or damaged"
        )
        refused = InputError(f"OpenSSL refuses {cert} or its key: {cause}")
        raise refused.coded("openssl_refuses", cert=cert, cause=cause) from None
    return context
