"""All that is said of one file, by its own tags and by the sidecars beside it."""

from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from app.library.catalogue import Stamp
from app.library.dates import DatedBy, date_in_name, date_in_tags, zoned
from app.media.files.tags import read_sidecar, read_tags, takeout_date, takeout_sidecars, xmp_sidecars
from app.media.files.xmp import Region, Xmp


def sidecar_stamps(path: Path) -> str:
    """While it stays the same, the sidecars of a file need not be read again."""
    stamps = map(Stamp.of, xmp_sidecars(path) + takeout_sidecars(path))
    return " ".join(f"{index}:{stamp.size}:{stamp.modified}" for index, stamp in enumerate(stamps) if stamp)


@dataclass
class Description:
    path: Path
    sidecars: list[Xmp] = field(default_factory=list)
    problem: str | None = None  # with a sidecar

    def __post_init__(self) -> None:
        self.tags, self._takeout = read_tags(self.path), list[str]()
        for sidecar in filter(Stamp.of, xmp_sidecars(self.path) + takeout_sidecars(self.path)):
            try:
                if sidecar.suffix == ".json":
                    self._takeout.append(takeout_date(read_sidecar(sidecar)))
                else:
                    self.sidecars.append(Xmp(read_sidecar(sidecar)))
            except (OSError, ValueError, RecursionError) as error:
                self.problem = f"{sidecar} cannot be read ({error}), and was passed over. Mend it or move it away."

    def date(self) -> tuple[datetime, DatedBy] | None:
        if tagged := date_in_tags(self.path, self.tags, self.sidecars, self._takeout):
            return tagged, "tags"
        named = date_in_name(self.path)
        return (zoned(named), "name") if named else None

    def regions(self) -> list[tuple[Xmp, list[Region]]]:
        """The faces that other programs have named, by the XMP that holds them, the sidecars first."""
        packets = (*self.sidecars, self.tags.xmp) if self.tags.size else ()
        ours = [region for xmp in packets for region in xmp.written()[0]]  # which may have been copied into the photo
        return [(xmp, theirs) for xmp in packets if (theirs := [r for r in xmp.regions() if not r.is_among(ours)])]
