"""Passwords, in the forms that people type, and that we and the broker keep.

The broker can keep only a quick hash, which would give away a password that a person had thought up. So the
arena draws every password, with 64 bits or more, and no hash need be slow.
"""

import base64
import hmac
import math
import re
from hashlib import sha256
from secrets import token_bytes, token_hex

from seabattle_bus.broker_url import read_broker_url
from seabattle_protocol import names

from .words import WORDS

LEAST_BITS = 64
_WORDS_IN_ONE = math.ceil(LEAST_BITS / math.log2(len(WORDS)))


def new_password(name: str = "", secret: str | None = None) -> str:
    """Draw one such as `frog-lamp-rice-…`. The same `secret` gives the same one for the same name."""
    drawn, words = (
        int.from_bytes(hmac.digest((secret or token_hex(32)).encode(), name.encode(), "sha256")),
        [],
    )
    for _ in range(_WORDS_IN_ONE):
        drawn, place = divmod(drawn, len(WORDS))
        words.append(WORDS[place])
    return "-".join(words)


def as_drawn(typed: str) -> str:
    """Undo the capitals and the spaces that people and their phones put in."""
    return "-".join(re.findall(r"[^\W_]+", typed.lower()))


def could_be_drawn(password: str) -> bool:
    words = password.split("-")
    return len(words) == _WORDS_IN_ONE and set(words) <= set(WORDS) and len(set(words)) > len(words) // 2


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
