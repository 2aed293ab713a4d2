"""Passwords, in the forms that we and the broker keep. Each has 128 random bits, so no hash need be slow."""

import base64
import hmac
from hashlib import sha256
from secrets import token_bytes, token_hex

from seabattle_bus.broker_url import read_broker_url
from seabattle_protocol import names


def hashed(password: str, salt: str | None = None) -> str:
    salt = salt or token_hex(8)
    return f"sha256${salt}${sha256((salt + password).encode()).hexdigest()}"


def matches(password: str, stored: str) -> bool:
    return hmac.compare_digest(stored, hashed(password, stored.split("$")[1]))


def hashed_for_broker(password: str) -> str:
    salt = token_bytes(4)
    return base64.b64encode(salt + sha256(salt + password.encode()).digest()).decode()


def derived_password(broker_url: str, user: str) -> str:
    """Give a password that only the broker's administrator can work out."""
    secret = read_broker_url(broker_url).password
    return hmac.new(secret.encode(), user.encode(), "sha256").hexdigest()


def worker_token(organiser_token: str) -> str:
    """Derive the workers' token. It tells nothing of the organiser's, and changes with it."""
    return hmac.new(organiser_token.encode(), names.WORKER.encode(), "sha256").hexdigest()


def gateway_url(broker_url: str) -> str:
    """Give the broker's URL for gateways. `broker_url` is that already, or the administrator's."""
    parts = read_broker_url(broker_url)
    if parts.user == names.GATEWAY_USER:
        return broker_url
    login = f"{names.GATEWAY_USER}:{derived_password(broker_url, names.GATEWAY_USER)}"
    return str(parts._replace(login=login))
