"""An arena's web address, as its users write it."""

import base64
import re
import ssl
from copy import copy
from functools import cached_property
from urllib.parse import parse_qs, quote, unquote, urlsplit

from seabattle_errors import InputError

_SECURE = {"http": False, "ws": False, "https": True, "wss": True}
# OpenSSL's words. To trust an authority does not cure a wrong name or date.
_UNKNOWN_AUTHORITY = re.compile(r"certificate verify failed: (self.signed|unable to (get|verify))")


def is_web_url(url: str) -> bool:
    return url.strip().partition(":")[0].lower() in _SECURE


class ArenaAddress:
    """An arena's URL, taken apart. `base` has no password, so it may be shown.

    `public_url` is how others reach the arena, if this URL is only for this machine.
    """

    def __init__(self, url: str, *, use_proxy: bool = True, public_url: str | None = None) -> None:
        try:
            parts = urlsplit(url.strip())
            is_whole = parts.scheme in _SECURE and parts.hostname and parts.port != 0
            (parts.hostname or "").encode("idna")
        except ValueError:
            is_whole = False
        if url.strip().lower().startswith("amqp"):
            raise InputError(
                "that URL is the broker's, and this needs the address of the arena's page. "
                "The name and the password are the same, as in http://NAME:PASSWORD@HOST:PORT"
            )
        if not is_whole or not parts.netloc.isprintable() or " " in parts.netloc:
            raise InputError("an arena's URL looks like http://HOST:PORT, or https://NAME:PASSWORD@HOST/PATH")
        self.secure = _SECURE[parts.scheme]
        self.use_proxy = use_proxy
        self._public_url = public_url
        self.name, self.password = unquote(parts.username or ""), unquote(parts.password or "")
        # People paste the address of the page, or of the WebSocket.
        path = quote(parts.path.rstrip("/").removesuffix("/api/play"), "/%", errors="replace")
        self._place = parts.netloc.rpartition("@")[2] + path
        # Added to the address of a screen, it comes after the `#`.
        options = "&".join([parts.query, *parts.fragment.split("?")[1:]])
        self._cafile = parse_qs(options).get("cafile", [None])[0]
        self.base = self.url("http")

    def url(self, scheme: str, login: str = "") -> str:
        """Give the arena's URL. `scheme` is `http` or `ws`, and gains an `s` if the arena has TLS."""
        return f"{scheme}{'s' * self.secure}://{login}{'@' * bool(login)}{self._place}"

    @property
    def public(self) -> "ArenaAddress":
        """The address for links and bots' URLs."""
        return ArenaAddress(self._public_url) if self._public_url else self

    def with_login(self, name: str, password: str) -> "ArenaAddress":
        other = copy(self)
        other.name, other.password = name, password
        return other

    @property
    def headers(self) -> dict[str, str]:
        login = f"{self.name}:{self.password}".encode(errors="replace")
        return {"Authorization": f"Basic {base64.b64encode(login).decode()}"} if self.name else {}

    @cached_property
    def tls(self) -> ssl.SSLContext:
        """The TLS context for the arena.

        It trusts `?cafile=FILE` if that is given, and otherwise what this machine trusts.
        """
        if not (self.secure or self._cafile):  # It is never used, and the machine's are slow to read.
            return ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        try:
            return ssl.create_default_context(cafile=self._cafile)
        except (OSError, ValueError) as error:
            raise InputError(f"cannot read certificates from {self._cafile}: {error}") from None

    def unreachable(self, error: BaseException) -> str:
        cause = str(error) or "it does not answer"
        if "WRONG_VERSION_NUMBER" in cause:
            cause = "that port has no TLS, so begin the address with http://"
        return f"cannot reach the arena at {self.base}: {cause}{authority_advice(cause)}"


def authority_advice(cause: str, url_name: str = "the URL") -> str:
    """Give a clause to follow `cause`, or nothing if an unknown authority is not the trouble."""
    is_unknown = _UNKNOWN_AUTHORITY.search(cause)
    return f"; for a private authority, add ?cafile=FILE to {url_name}" if is_unknown else ""
