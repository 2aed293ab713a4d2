"""Advice for a server's certificate that was refused."""

import re

# OpenSSL's words. To trust an authority does not cure a wrong name or date.
_UNKNOWN_AUTHORITY = re.compile(r"certificate verify failed: (self.signed|unable to (get|verify))")


def authority_advice(cause: str, url_name: str = "the URL") -> str:
    """A clause to follow `cause`, or nothing if an unknown authority is not the trouble."""
    is_unknown = _UNKNOWN_AUTHORITY.search(cause)
    return f"; for a private authority, add ?cafile=FILE to {url_name}" if is_unknown else ""
