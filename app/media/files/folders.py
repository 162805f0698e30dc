"""Walking a folder as its user sees it, without what systems keep there for themselves."""

import re
import stat
from collections.abc import Callable, Iterator
from pathlib import Path

# Most hold deleted files, old copies or thumbnails, which would pass for the user's own photos.
_SYSTEM_FILES = re.compile(
    r"""
    \..*  # hidden: ._*, .DS_Store, .Trash-1000, .@__thumb, .snapshots, .stversions and many more
    | \#recycle | \#snapshot | @eaDir | @tmp | @sharebin | @sharesnap | @Syno.* | .*@Syno(EAStream|Resource)  # Synology
    | @Recycle | @Recently-Snapshot | @__thumb | @Transcode  # QNAP
    | ~snapshot | @GMT-[0-9.-]+ | trashbox  # NetApp, Samba and Buffalo
    | \$RECYCLE\.BIN | RECYCLE[RD] | System\ Volume\ Information | FOUND\.[0-9]{3}  # Windows
    | (eh)?thumbs(_vista)?\.db | desktop\.ini | ~\$.* | .*:Zone\.Identifier
    | __MACOSX | Icon\r | Network\ Trash\ Folder | Temporary\ Items | TheVolumeSettingsFolder  # macOS
    | lost\+found | LOST\.DIR  # Linux and Android
    | .*\.(LRV|LRF|THM)  # the previews of GoPro's and other cameras
    """,
    re.VERBOSE | re.IGNORECASE | re.DOTALL,
)
# Apple's photo libraries keep thumbnails and cut-out faces beside these folders.
_PHOTO_LIBRARIES, _ORIGINALS = (".photoslibrary", ".photolibrary", ".aplibrary"), ("originals", "masters")


def is_system_file(name: str) -> bool:
    """Whether a file or folder of this name is hidden, or belongs to an operating system, a NAS or a camera."""
    return bool(_SYSTEM_FILES.fullmatch(name))


def find_files(folder: Path, skipped: Callable[[Path, str], None]) -> Iterator[Path]:
    """Every file under the folder that the user put there, sorted. Only reading one tells what it holds."""
    waiting: list[tuple[Path, frozenset[tuple[int, int]]]] = [(folder, frozenset())]  # each with the folders above it
    while waiting:
        path, above = waiting.pop()
        try:
            status = path.stat()
        except OSError as error:
            cause = (
                "the folder cannot be read" if path is folder else "it cannot be read, or is a link that leads nowhere"
            )
            skipped(path, f"{cause} ({error.strerror})")
            continue
        if stat.S_ISREG(status.st_mode):
            yield path
        elif not stat.S_ISDIR(status.st_mode):
            skipped(path, "it is not a regular file")
        elif (identity := (status.st_dev, status.st_ino)) in above and status.st_ino:  # Some disks number nothing.
            skipped(path, "it is a link to a folder that contains it")
        else:
            above |= {identity}
            waiting += [(entry, above) for entry in reversed(_entries(path, skipped))]


def _entries(folder: Path, skipped: Callable[[Path, str], None]) -> list[Path]:
    try:
        entries = sorted(entry for entry in folder.iterdir() if not is_system_file(entry.name))
    except OSError as error:
        skipped(folder, f"the folder cannot be read ({error.strerror})")
        return []
    if folder.suffix.lower() in _PHOTO_LIBRARIES:
        entries = [entry for entry in entries if entry.name.lower() in _ORIGINALS]
    if not entries:
        skipped(folder, "the folder is empty")
    return entries
