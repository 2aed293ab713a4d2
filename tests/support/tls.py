"""TLS from a private authority, in front of a server that has none."""

import asyncio
import secrets
import ssl
from contextlib import asynccontextmanager, suppress
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec


def certificate_for_localhost(path, days_left=1):
    path.write_bytes(b"".join(certificate_and_key("localhost", days_left=days_left)))
    return path


def certificate_and_key(*hosts, days_left=1, days_old=2):
    """Both are PEM."""
    key, name = ec.generate_private_key(ec.SECP256R1()), x509.Name.from_rfc4514_string("CN=localhost")
    now = datetime.now(UTC)
    dates = now - timedelta(days_old), now + timedelta(days_left)
    builder = x509.CertificateBuilder(name, name, key.public_key(), secrets.randbits(64), *dates)
    if hosts:
        names = [x509.IPAddress(ip_address(one)) if one[-1].isdigit() else x509.DNSName(one) for one in hosts]
        builder = builder.add_extension(x509.SubjectAlternativeName(names), critical=False)
    pem = serialization.Encoding.PEM
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    return builder.sign(key, hashes.SHA256()).public_bytes(pem), private


@asynccontextmanager
async def behind_tls(address, certificate):
    """Gives the port on localhost. `address` is a parsed URL."""
    context, relays = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER), []
    context.load_cert_chain(certificate)

    async def pour(reader, writer):
        with suppress(OSError):
            while data := await reader.read(65536):
                writer.write(data)
        writer.transport.abort()

    async def relay(reader, writer):
        inner = await asyncio.open_connection(address.hostname, address.port)
        relays.append(asyncio.gather(pour(reader, inner[1]), pour(inner[0], writer)))

    async with await asyncio.start_server(relay, "127.0.0.1", 0, ssl=context) as proxy:
        yield proxy.sockets[0].getsockname()[1]
        await asyncio.gather(*relays)
