"""Trust the certificate that a camera or Frigate has made for itself. With no address, list those that are trusted."""

import argparse
import re

from app.commands.console import say, table
from app.errors import UsageError
from app.media import certificates


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("address", nargs="?", type=_address, metavar="HOST:PORT")
    parser.add_argument("fingerprint", nargs="?", metavar="FINGERPRINT", help="its SHA-256, as the refusal shows it")
    parser.add_argument("--remove", action="store_true", help="stop trusting that address's certificate")


def run(given: argparse.Namespace) -> None:
    if bool(given.address) != bool(given.fingerprint) + given.remove:
        raise UsageError("Give HOST:PORT and then the fingerprint, as the refusal shows them, or HOST:PORT --remove.")
    if given.fingerprint:
        host, port = given.address
        certificates.trust(host, port, given.fingerprint)
        say(f"That certificate, and no other, is now trusted for {certificates.address(host, port)}.")
    elif given.remove:
        certificates.distrust(*given.address)
        say(f"{certificates.address(*given.address)} now needs a certificate that an authority has signed.")
    elif trusted := certificates.all_trusted():
        print(table(("address", "fingerprint"), list(trusted.items())))
    else:
        say("No certificate is trusted by its fingerprint.")


def _address(text: str) -> tuple[str, int]:
    if not (match := re.fullmatch(r"\[?([\w.:%-]{1,200}?)\]?:([0-9]{1,5})", text)):
        raise argparse.ArgumentTypeError("write it as in 192.168.1.20:322, with no user, password or path")
    return match[1], int(match[2])
