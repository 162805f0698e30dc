"""The secret that every request needs. Any account on the machine can reach a port, but only the owner can read it."""

import os
import re
import secrets
from pathlib import Path

from app.errors import FamiliarError, UsageError

VARIABLE, FILE_NAME = "FAMILIAR_TOKEN", "token"
_SENDABLE = re.compile(r"[!-~]+")  # in a header


def token_of(store: Path | None) -> str:
    """The environment's, or else the one in the store's folder, which is made at first use."""
    if given := os.environ.get(VARIABLE):
        if not _SENDABLE.fullmatch(given):
            raise UsageError(f"{VARIABLE} travels in a header. Use only ASCII letters, digits and punctuation.")
        return given
    if store is None:
        return secrets.token_hex()
    file = store / FILE_NAME
    if not (file.exists() and file.read_bytes().strip()):
        store.mkdir(mode=0o700, parents=True, exist_ok=True)
        file.touch(mode=0o600)
        with file.open("a", encoding="ascii") as lines:  # Of two runs that begin at once, both take the first line.
            lines.write(f"{secrets.token_hex()}\n")
    token = file.read_text("utf-8-sig", errors="replace").strip().partition("\n")[0]
    if not _SENDABLE.fullmatch(token):
        raise FamiliarError(f"{file} holds no usable token. Delete it, and a new one is made.")
    return token
