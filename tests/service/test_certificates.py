"""The files that people give as a certificate and its key."""

import ssl
from contextlib import suppress

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import serialization as forms
from cryptography.hazmat.primitives.serialization import pkcs7, pkcs12

from seabattle_errors import InputError
from seabattle_service.certificates import Certificate
from tests.support.mutations import mutations
from tests.support.tls import certificate_and_key

CERT, KEY = certificate_and_key("arena.test")
OTHER_CERT, OTHER_KEY = certificate_and_key("other.test")
PARSED, PARSED_KEY = x509.load_pem_x509_certificate(CERT), forms.load_pem_private_key(KEY, None)
OPEN, LOCKED = forms.NoEncryption(), forms.BestAvailableEncryption(b"secret")
PEM, DER = forms.Encoding.PEM, forms.Encoding.DER
NEW, OLD = forms.PrivateFormat.PKCS8, forms.PrivateFormat.TraditionalOpenSSL

GOOD = {
    "one file": (CERT + KEY, None),
    "key first": (KEY + CERT, None),
    "chain": (CERT + OTHER_CERT, KEY),
    "old key": (CERT, PARSED_KEY.private_bytes(PEM, OLD, OPEN)),
    "notepad": tuple(b"\xef\xbb\xbf" + text.replace(b"\n", b"\r\n").strip() for text in (CERT, KEY)),
    "from a pfx": (b"Bag Attributes\n    localKeyID: 01\n" + CERT + b"Key Attributes: <none>\n" + KEY, None),
}
BAD = {
    "swapped": (KEY, CERT),
    "has no key; name": (CERT, None),
    "no private key in PEM form: it has a certificate": (CERT, CERT),
    "not the one that the certificate": (CERT, OTHER_KEY),
    "must come before": (OTHER_CERT + CERT, KEY),
    "has a passphrase": (CERT, PARSED_KEY.private_bytes(PEM, NEW, LOCKED)),
    "passphrase, which": (CERT + PARSED_KEY.private_bytes(PEM, OLD, LOCKED), None),
    "openssl x509 -inform der": (PARSED.public_bytes(DER), KEY),
    "openssl pkey -inform der": (CERT, PARSED_KEY.private_bytes(DER, OLD, OPEN)),
    "PFX": (pkcs12.serialize_key_and_certificates(b"", PARSED_KEY, PARSED, None, LOCKED), None),
    "PKCS 7": (pkcs7.serialize_certificates([PARSED], PEM), KEY),
    "UTF-16": (CERT.decode().encode("utf-16"), KEY),
    "it is empty": (b"", KEY),
    "certificate in .* cut short": (CERT[:200], KEY),
    "key in .* damaged": (CERT, KEY[:80] + KEY[90:]),
    "expired on": certificate_and_key("arena.test", days_left=-1),
    "not valid before": certificate_and_key("arena.test", days_old=-1, days_left=2),
    "names no host": certificate_and_key(),
}


@pytest.fixture
def read(tmp_path):
    def from_files(cert, key):
        (tmp_path / "cert").write_bytes(cert)
        (tmp_path / "key").write_bytes(key or b"")
        return Certificate(tmp_path / "cert", None if key is None else tmp_path / "key", lambda _: None)

    return from_files


@pytest.mark.parametrize("form", GOOD)
def test_the_usual_forms_are_read(read, form):
    assert read(*GOOD[form]).hosts == ["arena.test"]


@pytest.mark.parametrize("words", BAD)
def test_a_refusal_names_its_cause(read, words):
    with pytest.raises(InputError, match=words):
        read(*BAD[words])


@pytest.mark.parametrize(
    ("hosts", "listening", "chosen"),
    [
        ("localhost 192.0.2.1 *.school.test arena.school.test", "0.0.0.0", "arena.school.test"),
        ("www.school.test lab.school.test lab", "0.0.0.0", "lab.school.test"),
        ("127.0.0.1 192.0.2.1", "0.0.0.0", "192.0.2.1"),
        ("arena.school.test localhost", "127.0.0.1", "localhost"),
        ("2001:db8::1", "::", "[2001:db8::1]"),
    ],
)
def test_the_host_that_links_name(read, monkeypatch, hosts, listening, chosen):
    monkeypatch.setattr("socket.gethostname", lambda: "Lab")
    assert read(*certificate_and_key(*hosts.split())).host_for(listening) == chosen


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_damage_gives_a_refusal_and_no_other_error(read):
    der = PARSED.public_bytes(DER)
    within = [ssl.DER_cert_to_PEM_cert(der[:at] + b"\x87" + der[at + 1 :]).encode() for at in range(len(der))]
    for text in (*mutations(CERT + KEY), *(cert + KEY for cert in within)):
        with suppress(InputError):
            read(text, None)
