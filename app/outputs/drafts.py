"""Files that appear whole or not at all, and never in place of what they are made from."""

import tempfile
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from app.errors import FamiliarError, UsageError


@contextmanager
def draft_of(path: Path, endings: Collection[str], originals: Iterable[Path]) -> Iterator[Path]:
    """Gives the file to write, which takes the place of `path` if all goes well. Enter it before any long work."""
    if path.is_dir():
        raise FamiliarError(f"Cannot write {path}: it is a folder. Name a file.")
    if path.exists() and any(original.exists() and path.samefile(original) for original in originals):
        raise UsageError(f"{path} is one of your originals, and writing would destroy it. Choose another name.")
    if path.suffix.lower() not in endings:
        raise UsageError(f"Cannot write that kind of file to {path}. End the name with one of: {', '.join(endings)}.")
    try:
        scratch = tempfile.TemporaryDirectory(prefix=".familiar-", dir=path.parent)
    except OSError as error:
        raise FamiliarError(f"Cannot write {path}: {error.strerror}. Choose a folder that can be written.") from error
    with scratch as folder:
        yield Path(folder, path.name)
        Path(folder, path.name).replace(path)
