"""Between the library's faces and the named regions that other photo programs keep in XMP."""

import math
import os
import shutil
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from app.library.library import Library
from app.library.sidecars import Description
from app.media.files.tags import Tags, read_sidecar, read_tags, xmp_sidecars
from app.media.files.xmp import Region, Xmp
from app.store.names import BadNameError, clean_name, name_key

# By EXIF's orientation, how a stored picture is turned upright: transposed, then flipped across, and down.
_TURNS = {2: (0, 1, 0), 3: (0, 1, 1), 4: (0, 0, 1), 5: (1, 0, 0), 6: (1, 1, 0), 7: (1, 1, 1), 8: (1, 0, 1)}


@dataclass
class Exchange:
    """One run of reading or writing the tags of some listed files."""

    library: Library
    paths: set[Path]
    problems: list[str] = field(default_factory=list)
    passed_over: int = 0  # files that are missing, changed or not scanned
    astray: int = 0  # named regions that lie on no face, or on one that another region names otherwise
    answered: int = 0  # faces with a region, for which the user has answered already

    def named_tracks(self) -> dict[str, list[int]]:
        """By name, the tracks that regions lie on. What the user has said here goes before another program's word."""
        said: dict[int, list[str]] = defaultdict(list)
        for path, faces in self._files():
            description = Description(path)
            self.problems += filter(None, [description.problem])
            for track, name in self._on_faces(description, faces):
                said[track].append(name)
        followers, people, named = self.library.tracks.followers(), self.library.store.people, defaultdict(list)
        answered = {  # each track with the person whom it is not, or with None if it was named
            (track, example.person if example.veto else None)
            for example in people.examples()
            for track in followers.get((example.view.track, example.view.date), ())
        }
        for track, names in said.items():
            if (track, None) in answered or (track, people.find(names[0])) in answered:
                self.answered += 1
            elif len(set(map(name_key, names))) > 1:
                self.astray += len(names)
            else:
                named[names[0]].append(track)
        return named

    def write_sidecars(self) -> int:
        """Returns how many were made or changed."""
        names, written = self.library.store.people.names(), 0
        for path, faces in self._files():
            sidecar, sure = xmp_sidecars(path)[0], faces[faces["sure"]]
            try:
                xmp, tags = Xmp(read_sidecar(sidecar)), read_tags(path) if len(sure) else Tags()
                people = [names[person] for person in sure["person"].tolist()]
                regions = _regions(sure, people, tags, xmp) if tags.size else []
                if xmp.put_people(people, regions, tags.size or (0, 0)):
                    _replace(sidecar, xmp.to_bytes())
                    written += 1
            except (OSError, ValueError, RecursionError) as error:
                cause = getattr(error, "strerror", error)
                self.problems.append(f"Cannot write {sidecar}: {cause}. It was left as it is.")
        return written

    def _files(self) -> Iterator[tuple[Path, np.ndarray]]:
        """Each with the VERDICT of its tracks."""
        verdicts, catalogue = self.library.verdicts(), self.library.catalogue
        verdicts = verdicts[np.lexsort((verdicts["box"][:, 0], verdicts["recording"]))]
        recordings = np.ascontiguousarray(verdicts["recording"])
        for entry in (entry for entry in catalogue.entries() if entry.path in self.paths):
            if entry.state == "scanned" and (recording := catalogue.recording_at(entry.path)):
                yield entry.path, verdicts[slice(*recordings.searchsorted([recording, recording + 1]))]
            else:
                self.passed_over += 1

    def _on_faces(self, description: Description, faces: np.ndarray) -> Iterator[tuple[int, str]]:
        """A sidecar's word on a face replaces that of the photo itself."""
        settled: set[int] = set()
        for xmp, regions in description.regions():
            boxes, found = [], []
            with suppress(ValueError):
                boxes = _regions(faces, [""] * len(faces), description.tags, xmp)
            for region in regions:
                under = zip(faces["id"].tolist(), boxes, strict=False)
                gaps = [(math.hypot(box.x - region.x, box.y - region.y), n) for n, box in under if box.lies_on(region)]
                self.astray += not gaps
                try:
                    found += [(min(gaps)[1], clean_name(region.name))] if gaps else []
                except BadNameError as error:
                    self.problems.append(f"A face's tag in {description.path} was passed over. {error}")
            yield from (each for each in found if each[0] not in settled)
            settled |= {track for track, _ in found}


def _regions(faces: np.ndarray, names: Iterable[str], tags: Tags, xmp: Xmp) -> list[Region]:
    """The faces as that XMP measures: on the stored picture, unless the size that it states is the upright one's."""
    transposed, across, down = _TURNS.get(tags.orientation, (0, 0, 0))
    stored = tags.size or (1, 1)
    upright = stored[::-1] if transposed else stored
    if (size := xmp.size()) and not _same_shape(size, stored):
        if not _same_shape(size, upright):
            raise ValueError("its regions were measured on a picture of another shape")
        transposed = across = down = 0
    sides = faces["box"][:, 2:] / upright
    centres = np.abs((across, down) - (faces["box"][:, :2] / upright + sides / 2))
    areas = np.hstack([centres, sides])[:, [1, 0, 3, 2] if transposed else [0, 1, 2, 3]]
    return [Region(name, *area) for name, area in zip(names, areas.round(5).tolist(), strict=True)]


def _same_shape(one: tuple[float, float], other: tuple[float, float]) -> bool:
    return math.isclose(one[0] * other[1], one[1] * other[0], rel_tol=0.02)


def _replace(path: Path, content: bytes) -> None:
    """All of it or nothing, and never through a link."""
    if path.exists() and not os.access(path, os.W_OK):
        raise ValueError("it is read-only")
    with tempfile.TemporaryDirectory(prefix=".familiar-", dir=path.parent) as folder:
        with (draft := Path(folder, path.name)).open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        with suppress(OSError):  # There may be no earlier file, or a disk that knows no permissions.
            shutil.copymode(path, draft)
        draft.replace(path)
