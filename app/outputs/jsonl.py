"""One line of JSON for each frame."""

import errno
import json
import sys
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from app.errors import FamiliarError
from app.outputs.records import face_record
from app.visits.results import Result


class JsonLines:
    """Writes to `path`, or to standard output if it is None. A closed pipe raises BrokenPipeError."""

    def __init__(self, path: Path | None) -> None:
        self._path = path
        self._file: BinaryIO | None = None  # opened at the first frame, so a run that fails to start replaces nothing

    def write(self, result: Result) -> None:
        frame = result.frame
        if frame is None:
            return
        record = {
            "source": frame.source,
            "frame": frame.index,
            "time": round(frame.time, 6),
            "faces": [face_record(sighting) for sighting in result.sightings],
        }
        try:
            # Not sys.stdout's own buffer, which Python would flush into a closed pipe at exit, and complain.
            self._file = self._file or open(self._path or 1, "wb", closefd=bool(self._path))  # noqa: SIM115
            # Bytes of a file name that are not UTF-8 become JSON escapes.
            self._file.write(json.dumps(record, ensure_ascii=False).encode(errors="backslashreplace") + b"\n")
            self._file.flush()
        except BrokenPipeError:
            raise
        except OSError as error:
            if sys.platform == "win32" and error.errno == errno.EINVAL:  # how Windows reports a closed pipe
                raise BrokenPipeError from error
            cause = f"Cannot write JSON lines to {self._path or 'standard output'}: {error.strerror}."
            raise FamiliarError(cause, "Free some space, or choose another file.") from error

    def close(self) -> None:
        with suppress(OSError):  # Every line was flushed, so this could only repeat what `write` has raised.
            if self._file:
                self._file.close()
