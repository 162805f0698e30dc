"""Certificates of streams. FFmpeg's own defaults differ between versions, so each connection spells them out."""

import socket
import ssl
from pathlib import Path
from urllib.parse import urlsplit

import certifi

from app.errors import FamiliarError
from app.media.files.photos import unreadable
from app.media.source import SourceOptions

TLS_PORTS = {"https": 443, "rtsps": 322, "rtmps": 443}


def authorities(options: SourceOptions) -> Path | None:
    """The file of certificates to trust, or None to check nothing."""
    if options.source_ca or not options.verify_tls:
        return options.source_ca
    return Path(ssl.get_default_verify_paths().cafile or certifi.where())  # The first heeds SSL_CERT_FILE.


def ffmpeg_options(trusted: Path | None) -> dict[str, str]:
    return {"tls_verify": "1", "ca_file": str(trusted)} if trusted else {"tls_verify": "0"}


def context_of(trusted: Path) -> ssl.SSLContext:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.verify_flags |= ssl.VERIFY_X509_PARTIAL_CHAIN
    try:
        context.load_verify_locations(trusted)
    except ssl.SSLError:
        cure = "It must be in PEM form: text with a line -----BEGIN CERTIFICATE-----."
        raise FamiliarError(f"{trusted} holds no certificate.", cure) from None
    except OSError as error:
        raise unreadable(trusted, error.strerror) from error
    return context


def objection(url: str, trusted: Path, timeout: float) -> str | None:
    """What is wrong with the server's certificate, if anything. FFmpeg says only "Input/output error"."""
    try:
        parts = urlsplit(url)
        with socket.create_connection((parts.hostname, parts.port or TLS_PORTS[parts.scheme]), timeout) as connection:
            context_of(trusted).wrap_socket(connection, server_hostname=parts.hostname).close()
    except ssl.SSLCertVerificationError as error:
        return error.verify_message.rstrip(".")
    except (OSError, ValueError):
        pass
    return None
