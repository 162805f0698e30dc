"""Bringing the library up to date with files and folders."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from app.errors import FamiliarError
from app.faces.reader import FaceReader
from app.library.catalogue import Part, Stamp
from app.library.content import sample_of
from app.library.folding import fold
from app.library.forgetting import ForgottenMeanwhile
from app.library.library import Library
from app.library.places import Places
from app.library.probing import NoMediaError, probe
from app.library.scanning import Scan
from app.library.sidecars import Description, sidecar_stamps
from app.library.workers import Progress, scan_all
from app.media.files.folders import find_files
from app.store.store import CONTACT_SHEET, NUMBERED_FACES


@dataclass
class Addition:
    """One run of adding: `survey`, then `scan`. Each step is stored as it is made, so a second run carries on."""

    library: Library
    files: set[Path] = field(default_factory=set)  # the videos and photos that were found
    scanned: set[Path] = field(default_factory=set)  # those of them that were scanned in this run
    failed: set[Path] = field(default_factory=set)  # those whose scan has to be tried again
    missing: set[Path] = field(default_factory=set)  # listed under the given paths, and not there now
    tagged: set[Path] = field(default_factory=set)  # those in which this run saw faces that other programs named
    problems: dict[Path, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._forgotten = ForgottenMeanwhile(self.library)

    def survey(self, given: Iterable[Path], progress: Progress) -> None:
        """Finds the media under the given paths, and enters those that are new, changed or moved."""
        catalogue, roots = self.library.catalogue, {path.resolve() for path in given}
        stamps, paths = catalogue.stamps(), sorted(set(self._walk(roots)))
        sizes, sidecars = {stamp.size for stamp in stamps.values()}, catalogue.sidecars()
        for index, path in enumerate(paths):
            progress(index / len(paths))
            if (stamp := Stamp.of(path)) is None:
                continue
            try:
                if stamp != stamps.get(path) and not (stamp.size in sizes and self._put_known(path, stamp)):
                    catalogue.put(path, stamp, probe(path))
                self.files.add(path)
                if (now := sidecar_stamps(path)) != sidecars.get(path) or stamp != stamps.get(path):
                    self._read_tags(path, now)
            except NoMediaError as error:
                if path in roots:
                    self.problems[path] = str(error)
            except FamiliarError as error:
                self.problems[path] = str(error)
                catalogue.put_unreadable(path, stamp, str(error))
        absent = {path for under in self.library.files_under(roots).values() for path in under if not Stamp.of(path)}
        self.missing = absent & stamps.keys()
        catalogue.remove(absent - self.missing)  # Of an unreadable file there is nothing to keep.
        for root in roots:
            if Stamp.of(root) is None and root not in absent and not any(root in path.parents for path in absent):
                self.problems[root] = f"There is no {root}. Check the path."

    def allow_forgotten(self) -> None:
        """Has those of the surveyed files in which somebody was forgotten scanned again, with every face."""
        catalogue, database = self.library.catalogue, self.library.database
        with database.change():
            recordings = set(filter(None, map(catalogue.recording_at, self.files)))
            catalogue.clear(filter(Places(database).allow_forgotten, recordings))

    def scan(self, load_reader: Callable[[], FaceReader], processes: int, progress: Progress) -> None:
        library = self.library
        try:
            for part, found in scan_all(library.catalogue.waiting(self.files), load_reader, processes, progress):
                self._store(part, found)
                self._forgotten.keep_out()
        finally:
            self._forgotten.keep_out(finished=True)
        fold(library.database)
        library.verdicts()  # so that the first search need not wait

    def _store(self, part: Part, found: Scan) -> None:
        library = self.library
        with library.database.change():
            if found.tracks is not None and library.catalogue.tick_off(part, found.reached):
                library.tracks.add(part.recording, found.tracks)
                self.scanned.add(part.path)
            if found.tracks is None:
                self.failed.add(part.path)
            if found.problem:
                library.catalogue.note(part.recording, found.problem)
                self.problems[part.path] = found.problem

    def _read_tags(self, path: Path, sidecars: str) -> None:
        catalogue, description = self.library.catalogue, Description(path)
        if not catalogue.has_shot(path):
            catalogue.put_shot(path, probe(path).content)
        catalogue.put_tags(path, sidecars, description.date(), description.tags.live_photo)
        if description.regions():
            self.tagged.add(path)
        if description.problem:
            self.problems[path] = description.problem

    def _put_known(self, path: Path, stamp: Stamp) -> bool:
        with suppress(OSError):  # Probing will say what is wrong.
            return self.library.catalogue.put_known(path, stamp, sample_of(path))
        return False

    def _walk(self, roots: set[Path]) -> Iterator[Path]:
        def skipped(path: Path, reason: str) -> None:
            if _cannot_be_listed(path):
                self.problems[path] = f"{path} was passed over: {reason}."

        own = self.library.store.folder.resolve() if self.library.store.folder else None
        for root in roots:
            found = find_files(root, skipped) if root.is_dir() else [root] if root.is_file() else []
            yield from (
                path for path in found if path.parent != own or path.name not in (CONTACT_SHEET, NUMBERED_FACES)
            )


def _cannot_be_listed(path: Path) -> bool:
    """An empty folder, a loop of links or a socket hides no recording, so the user need not hear of it."""
    return not os.access(path, os.R_OK)
