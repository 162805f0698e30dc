"""Pictures of faces that a command leaves in the store's folder, for the user to look at."""

from pathlib import Path

from app.commands.console import say
from app.media.files.photos import encode_jpeg
from app.media.frame import Pixels


def leave_picture(path: Path, picture: Pixels, what: str) -> None:
    try:
        path.touch(mode=0o600)
        path.write_bytes(encode_jpeg(picture))
    except OSError as error:
        say(f"Cannot write {what} to {path}: {error.strerror}. Free some space, or check its permissions.")
    else:
        say(f"{what.capitalize()} are in {path}")
