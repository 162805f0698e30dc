"""A library of made-up tracks."""

from dataclasses import replace
from itertools import count
from pathlib import Path

import numpy as np

from app.library.catalogue import Probe, Stamp
from app.library.content import Content
from app.library.library import Library
from app.library.moments import Query
from app.library.track import Track
from app.media.files.photos import encode_jpeg
from app.people.roster import Roster
from app.store.store import Store
from tests.cast import NETWORK, face

ANN, BOB, CY, DI = 1, 2, 3, 4
_numbers = count(1)


def seen(person, distance=0.5, towards=None, quality=1.0, turn=0.0):
    """As `face`, in a direction of its own unless one is given, and with a real JPEG that no other has."""
    number = next(_numbers)
    noise = np.random.default_rng(number).integers(256, size=(16, 16, 3), dtype=np.uint8)
    view = face(person, 0.76 * distance, 100 + number if towards is None else towards, quality)
    return replace(view, crop=encode_jpeg(noise), turn=turn)


def blend(one, other, share=0.5):
    return replace(one, embedding=(1 - share) * one.embedding + share * other.embedding)


def track(view, start=0.0, end=None, x=0, doubtful=False):
    return Track(0, start, start + 2 if end is None else end, (x, 0, 80, 80), view, view, doubtful)


class Shelf:
    def __init__(self, folder):
        self.store = Store(folder, lambda: NETWORK)
        self.library, self.roster = Library(self.store, create=True), Roster(self.store)

    def add(self, file, *items, date=1.6e9):
        """Views come one after the other, five seconds apart. Tracks bring their own times."""
        tracks = [item if isinstance(item, Track) else track(item, 5 * n) for n, item in enumerate(items)]
        path, duration = Path("/films", file), min(30, max(each.end for each in tracks))
        self.library.catalogue.put(path, Stamp(0, 0), Probe(Content(file), date, duration, file))
        (part,) = self.library.catalogue.waiting({path})
        assert self.library.catalogue.tick_off(part, duration)
        self.library.tracks.add(part.recording, tracks)

    def rescan(self, file, *items):
        self.library.catalogue.clear([self.library.catalogue.recording_at(Path("/films", file))])
        self.add(file, *items)

    def enrol(self, name, person):
        return self.roster.enrol(name, seen(person, 0)).person

    def find(self, *names, **query):
        return self.library.find(Query(names, **query))

    def names(self, file=None):
        return [moment.name for moment in self.find() if file in (None, moment.file.name)]
