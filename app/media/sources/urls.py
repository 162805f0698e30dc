"""Stream addresses, which often hold a password."""

import re
from urllib.parse import quote, unquote

_URL = re.compile(r"(?P<scheme>[A-Za-z][A-Za-z0-9+.-]+)://(?P<rest>.*)", re.DOTALL)
# Some cameras take their login in the path, as in /user=admin_password=secret_channel=1.
_FIELDS = re.compile(r"[?#;].*|(?<=/)[^/?#;]*=.*", re.DOTALL)
_FIELD_VALUE = re.compile(r"[/?].*=", re.DOTALL)
_HOST_THEN_PATH = re.compile(r"(\[[^]]*\]|[^:/?#@]*)(:\d+)?[/?]")
_PORT_THEN_PATH = re.compile(r"[^:/?#@]*:\d+[/?]")
_SURELY_A_HOST = re.compile(r"(\d+(\.\d+){3}|\[[^]]*\]|localhost|[^:/?#@]+\.(local|lan))(:\d+)?([/?]|$)")
_ESCAPE = re.compile(r"(?:%[0-9A-Fa-f]{2})+")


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


def readings(url: str) -> list[str]:
    """The address as FFmpeg must get it, for each way to read its password, the likelier first.

    People paste a password as it is, or escape it as a URL asks, and `50%25` could be either.
    """
    scheme, _, rest = url.partition("://")
    login, address = _split_login(rest)
    if not login:
        return [f"{scheme.lower()}://{rest}"]
    as_pasted, as_escaped = (quote(login, safe, errors="surrogateescape") for safe in (":", ":%"))
    logins = [as_escaped, as_pasted] if _looks_escaped(login) else [as_pasted, as_escaped]
    return [f"{scheme.lower()}://{each}@{address}" for each in (logins if _ESCAPE.search(login) else [as_pasted])]


def has_two_hosts(url: str) -> bool:
    """Whether either side of an @ could be the host, as in rtsp://ann:12/ab@cam or http://ann:secret@cam/@live."""
    rest = url.partition("://")[2]
    before, _, after = rest.rpartition("@")
    is_in_doubt = _PORT_THEN_PATH.match(before) or re.search("@.*[/?]", before)
    return bool(is_in_doubt) and not (_split_login(rest)[0] == before and _SURELY_A_HOST.match(after))


def _split_login(rest: str) -> tuple[str, str]:
    """The user and password, and what follows their @. A pasted password may hold any of @ / ? and #."""
    login, _, address = rest.rpartition("@")
    if _HOST_THEN_PATH.match(rest):  # But ann:12/ab@10.0.0.5 only looks like a host, a port and a path.
        is_login = _PORT_THEN_PATH.match(rest) and _SURELY_A_HOST.match(address) and not _SURELY_A_HOST.match(rest)
        return (login, address) if is_login and not re.search(r"\?.*=", login) else ("", rest)
    if _FIELD_VALUE.search(login.partition("@")[2]):  # The last @ is in a query.
        login, _, address = rest.partition("@")
    return login, address


def _looks_escaped(login: str) -> bool:
    """As a program would have left it: every % begins an escape, of a character that needs one."""
    runs = [unquote(run) for run in _ESCAPE.findall(login)]
    return "%" not in _ESCAPE.sub("", login) and not any(re.search(r"[A-Za-z0-9\x00-\x1f\ufffd]", run) for run in runs)
