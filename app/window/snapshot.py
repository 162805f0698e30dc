"""Saving the picture that the window shows."""

import time
from pathlib import Path

import cv2

from app.errors import FamiliarError
from app.media.frame import Pixels


def save_snapshot(picture: Pixels) -> Path:
    """Into a new file in the current folder."""
    png = cv2.imencode(".png", picture)[1].tobytes()
    stem = time.strftime("familiar-snapshot-%Y-%m-%d-%H%M%S")
    path, number = Path(f"{stem}.png"), 1
    while True:
        try:
            with path.open("xb") as file:
                file.write(png)
            return path
        except FileExistsError:
            number += 1
            path = Path(f"{stem}-{number}.png")
        except OSError as error:
            raise FamiliarError(
                f"Cannot save {path}: {error.strerror}. Start Familiar in a folder that is writable and has room."
            ) from error
