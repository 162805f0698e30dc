"""Stream addresses, which often hold a password."""

import re
from urllib.parse import quote

_URL = re.compile(r"(?P<scheme>[A-Za-z][A-Za-z0-9+.-]+)://(?P<rest>.*)", re.DOTALL)
# Some cameras take their login in the path, as in /user=admin_password=secret_channel=1.
_FIELDS = re.compile(r"[?#;].*|(?<=/)[^/?#;]*=.*", re.DOTALL)
_FIELD_VALUE = re.compile(r"[/?].*=", re.DOTALL)
_HOST_THEN_PATH = re.compile(r"(\[[^]]*\]|[^:/?#@]*)(:\d+)?[/?]")


def scheme_of(text: str) -> str | None:
    """In lower case, or None if the text is no URL."""
    match = _URL.fullmatch(text)
    return match["scheme"].lower() if match else None


def redact(url: str) -> str:
    """The address without its user, password, query or other fields: fit for a name or a log."""
    scheme, separator, rest = url.partition("://") if "://" in url else ("", "", url)
    before, at, after = rest.rpartition("@")
    if at and _FIELD_VALUE.search(before):  # The @ may be in a query or end a password, so neither side is safe.
        return f"{scheme}{separator}…"
    return scheme + separator + _FIELDS.sub("", after)


def for_ffmpeg(url: str) -> str:
    """People paste passwords as they are, and FFmpeg would take a / ? or # in one for the end of the host."""
    scheme, _, rest = url.partition("://")
    login, at, address = rest.rpartition("@")
    if at and not _HOST_THEN_PATH.match(rest) and not _FIELD_VALUE.search(login.partition("@")[2]):
        rest = f"{quote(login, safe=':%')}@{address}"
    return f"{scheme.lower()}://{rest}"
