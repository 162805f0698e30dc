"""Which servers are trusted: those that an authority vouches for, and those whose fingerprint the user has given."""

import hashlib
import re
import shlex
import socket
import ssl
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote, unquote

import certifi
import platformdirs

from app.errors import FamiliarError, NotFoundError, UsageError

_PATIENCE = 5  # seconds to wait for the certificate that a refusal shows


def folder() -> Path:
    """It has a file for each trusted address, which holds the fingerprint."""
    return platformdirs.user_config_path("familiar", appauthor=False) / "certificates"


def address(host: str, port: int) -> str:
    return f"[{host.lower()}]:{port}" if ":" in host else f"{host.lower()}:{port}"


def trust(host: str, port: int, fingerprint: str) -> None:
    """From now on this address must show the certificate with this SHA-256, whatever its name and dates."""
    digits = re.sub(r"[:\s]", "", fingerprint).lower()
    if not re.fullmatch(r"[0-9a-f]{64}", digits):
        raise UsageError("That is no SHA-256 fingerprint, which has 64 hexadecimal digits. Copy it from the refusal.")
    folder().parent.mkdir(0o700, parents=True, exist_ok=True)  # On macOS and Windows it is the store's folder too.
    folder().mkdir(exist_ok=True)
    _file(host, port).write_text(f"{digits}\n")


def distrust(host: str, port: int) -> None:
    if trusted(host, port) is None:
        raise NotFoundError(f"No certificate is trusted for {address(host, port)}.")
    _file(host, port).unlink()


def all_trusted() -> dict[str, str]:
    """Fingerprints by address."""
    return {unquote(file.stem): _read(file) for file in sorted(folder().glob("*.sha256"))}


def trusted(host: str, port: int) -> str | None:
    return all_trusted().get(address(host, port))


def authorities(ca_file: Path | None = None) -> Path:
    """The user's file of certificates, or else the system's, which SSL_CERT_FILE may name."""
    return ca_file or Path(ssl.get_default_verify_paths().cafile or certifi.where())


def context_for(host: str, port: int, ca_file: Path | None = None) -> ssl.SSLContext:
    """Its `wrap_socket` raises SSLCertVerificationError for a server that is not trusted, before anything is sent."""
    if (fingerprint := trusted(host, port)) is not None:
        return _accepting_only(fingerprint)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.verify_flags |= ssl.VERIFY_X509_PARTIAL_CHAIN
    try:
        context.load_verify_locations(authorities(ca_file))
    except ssl.SSLError:
        cure = "It must be in PEM form: text with a line -----BEGIN CERTIFICATE-----."
        raise FamiliarError(f"{authorities(ca_file)} holds no certificate.", cure) from None
    except OSError as error:
        raise FamiliarError(f"Cannot read {ca_file}: {error.strerror}. Give a certificate in PEM form.") from error
    if not ca_file:
        context.load_default_certs()  # Windows keeps its authorities in no file.
    return context


def refusal(who: str, host: str, port: int, error: ssl.SSLCertVerificationError) -> FamiliarError:
    """Says why the server was refused, with the command that trusts the certificate which it shows."""
    if trusted(host, port) is None:
        cause = f"The certificate of {who} is not trusted ({error.verify_message.rstrip('.')}), so nothing was sent."
    else:
        cause = f"The certificate of {who} has changed since you trusted it, so nothing was sent."
    with (
        suppress(OSError),
        socket.create_connection((host, port), _PATIENCE) as connection,
        _unchecked().wrap_socket(connection, server_hostname=host) as server,
    ):
        command = f"python -m app trust {shlex.quote(address(host, port))} {_fingerprint(server)}"
        return FamiliarError(cause, f"If that is your own server, trust it by its SHA-256 fingerprint: {command}")
    return FamiliarError(cause, "Try again, to see its fingerprint.")


def _file(host: str, port: int) -> Path:
    return folder() / f"{quote(address(host, port), safe='')}.sha256"


def _read(file: Path) -> str:
    return file.read_text(encoding="ascii", errors="ignore").strip()


def _fingerprint(server: ssl.SSLSocket) -> str:
    return hashlib.sha256(server.getpeercert(binary_form=True) or b"").hexdigest()


def _unchecked() -> ssl.SSLContext:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    context.set_ciphers("DEFAULT")  # Older cameras know none of Python's narrower choice.
    return context


def _accepting_only(fingerprint: str) -> ssl.SSLContext:
    class CheckedSocket(ssl.SSLSocket):
        def do_handshake(self, block: bool = False) -> None:
            super().do_handshake(block)
            if _fingerprint(self) != fingerprint:
                error = ssl.SSLCertVerificationError("it is not the trusted certificate")
                error.verify_message = error.args[0]
                raise error

    context = _unchecked()
    context.sslsocket_class = CheckedSocket
    return context
