"""A server's URL that names several hosts, as libpq's may: `scheme://LOGIN@one:PORT,other:PORT/PATH`."""

import re
from typing import NamedTuple, Self
from urllib.parse import unquote

from seabattle_errors import InputError

_URL = re.compile(r"(?P<scheme>[^:/?#]+)://(?:(?P<login>[^/?#]*)@)?(?P<hosts>[^/?#]*)(?P<tail>.*)", re.DOTALL)
_HOST = re.compile(r"(?:\[[\w:.%]+\]|[\w.%~-]*)(?::(?P<port>[0-9]{0,5}))?")
_ANOTHER_URL = re.compile(r",\s*\w+://")
_HOST_IN_THE_TAIL = re.compile(r"[^=]*@[^=:/]*[:/]")
_NOT_ENCODED = "in a password, write / as %2F, ? as %3F and # as %23"


class UrlError(InputError):
    """Its text quotes nothing of the URL, in which a password may be anywhere."""


class ServerUrl(NamedTuple):
    scheme: str
    login: str  # `USER:PASSWORD`, percent-encoded.
    hosts: tuple[str, ...]  # Each with its port, if it has one.
    tail: str  # The path and the query.

    @classmethod
    def read(cls, url: str) -> Self:
        if not (found := _URL.fullmatch(url.strip())):
            raise UrlError("this is no URL")
        if _ANOTHER_URL.search(url.partition("?")[0]):
            raise UrlError("several hosts share one URL, as in one:PORT,other:PORT")
        hosts = tuple(filter(None, map(str.strip, found["hosts"].split(",")))) or ("",)
        if not all(map(_is_host, hosts)):
            raise UrlError(_NOT_ENCODED if "@" in found["tail"] else "a host or its port is mistyped")
        if _HOST_IN_THE_TAIL.match(found["tail"]):
            raise UrlError(_NOT_ENCODED)
        # These leave no doubt of where a login ends, but some drivers stumble over them.
        login = re.sub(r"[@\[\]\\]", lambda sign: f"%{ord(sign[0]):02X}", found["login"] or "")
        return cls(found["scheme"].lower(), login, hosts, found["tail"])

    def __str__(self) -> str:
        return f"{self.scheme}://{self.login}{'@' * bool(self.login)}{','.join(self.hosts)}{self.tail}"

    @property
    def user(self) -> str:
        return unquote(self.login.partition(":")[0])

    @property
    def password(self) -> str:
        return unquote(self.login.partition(":")[2])

    @property
    def query(self) -> str:
        return self.tail.partition("#")[0].partition("?")[2]

    def each_host(self) -> list[str]:
        """The same URL for each of its hosts."""
        return [str(self._replace(hosts=(host,))) for host in self.hosts]


def _is_host(text: str) -> bool:
    return bool((found := _HOST.fullmatch(text)) and int(found["port"] or 0) < 2**16)
