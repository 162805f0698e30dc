"""The address of a broker. No message here repeats it, as it may hold a password."""

import os
import re
from dataclasses import dataclass, field
from urllib.parse import unquote, urlsplit

from app.errors import UsageError

_PORTS = {"mqtt": 1883, "mqtts": 8883}
_FORM = (
    "Write the MQTT address as mqtt://[USER[:PASSWORD]@]HOST[:PORT][/NODE], or mqtts:// for TLS. "
    "NODE may hold a-z, A-Z, digits, - and _. A password with / ? # [ ] or % in it must be percent-encoded, "
    "or given in FAMILIAR_MQTT_PASSWORD."
)


@dataclass(frozen=True)
class Address:
    host: str
    port: int
    tls: bool
    node: str | None  # this installation's name on the broker
    user: str | None
    password: str | None = field(repr=False)

    def __str__(self) -> str:
        return f"{self.host}:{self.port}"


def parse_address(url: str) -> Address:
    try:
        parts = urlsplit(url.strip())
        port = parts.port
        host = (parts.hostname or "").encode("idna").decode()
    except ValueError:
        raise UsageError(_FORM) from None
    node = parts.path.strip("/")
    if parts.scheme not in _PORTS or not host or parts.query or parts.fragment or re.search(r"[^\w-]", node, re.ASCII):
        raise UsageError(_FORM)
    user = unquote(parts.username or "") or None
    password = unquote(parts.password or "") or os.environ.get("FAMILIAR_MQTT_PASSWORD") or None
    if password and not user:
        raise UsageError("An MQTT password needs a user: write the address as mqtt://USER@HOST.")
    return Address(host, port or _PORTS[parts.scheme], parts.scheme == "mqtts", node or None, user, password)
