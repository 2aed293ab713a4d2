"""A server's URL that names several hosts, as libpq's may: `scheme://LOGIN@one:PORT,other:PORT/PATH`."""

import re

_URL = re.compile(r"(?P<head>[^:/?#]+://(?:[^/?#]*@)?)(?P<hosts>[^/?#]*)(?P<tail>.*)", re.DOTALL)


def each_host(url: str) -> list[str]:
    """The same URL for each of its hosts. What is no URL is given back as it is."""
    if not (found := _URL.fullmatch(url)):
        return [url]
    return [f"{found['head']}{host.strip()}{found['tail']}" for host in found["hosts"].split(",")]
