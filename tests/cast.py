"""Made-up embeddings at chosen distances from each other, and a household that watches them."""

import itertools
from dataclasses import replace

import numpy as np

from app.faces.networks import SFACE as NETWORK
from app.faces.view import View
from app.naming.gallery import Gallery
from app.naming.namer import Namer
from app.naming.settings import Settings
from app.people.enrolment import Enroller
from app.store.store import Store
from app.tracking.scene import Scene, TrackedFace

RADIUS = 0.76
PROFILE = 1.05  # the distance of a person's profile from their photo
_crops = itertools.count()


def face(person, distance=0.0, towards=0, quality=1.0):
    """A view at `distance` from a person's photo, along one of their many directions. People are about 1.07 apart.

    With the photo, a view is the same view up to 0.48. It has the odds SURE at 0.74, NAMED at 0.85, MAYBE at 0.93
    and UNLIKE at 1.0.
    """
    centre = np.random.default_rng([person]).normal(size=128)
    centre /= np.linalg.norm(centre)
    aside = np.random.default_rng([person, 1 + towards]).normal(size=128)
    aside -= (aside @ centre) * centre
    angle = 2 * np.arcsin(distance / 2 / RADIUS)
    return View(
        embedding(np.cos(angle) * centre + np.sin(angle) * aside / np.linalg.norm(aside)),
        0,
        quality,
        b"crop %d." % next(_crops),
    )


def embedding(direction):
    """One that the likeness takes to this direction."""
    mean, ray = NETWORK.likeness.mean, np.linalg.solve(NETWORK.likeness.whitening, direction)
    ray /= np.linalg.norm(ray)
    reach = np.sqrt((mean @ ray) ** 2 + 1 - mean @ mean) - mean @ ray
    return (NETWORK.length * (mean + reach * ray)).astype(np.float32)


def turning(person, towards=0):
    """From the photo's pose to one that the photo alone could never name: it is as far from it as strangers are."""
    return [face(person, distance, towards) for distance in (0.2, 0.4, 0.6, 0.85, PROFILE)]


class Household:
    """Ann is person 1 and Bob person 2."""

    def __init__(self, folder=None, learn=True, **settings):
        self.store = Store(folder, lambda: NETWORK)
        for number, name in enumerate(["Ann", "Bob"], start=1):
            if self.store.people.find(name) is None:
                Enroller(self.store).enrol(name, face(number))
        self.gallery = Gallery(self.store, Settings(**settings))
        self.namer = Namer(self.gallery, learn)
        self.track, self._time = 0, 0.0

    def show(self, views_by_track, false_tracks=None):
        self.gallery.sync()
        self._time += 0.2
        faces = [
            TrackedFace(
                track,
                (100 * place, 0, 80, 80),
                replace(view, track=track, date=self._time),
                has_moved=True,
            )
            for place, (track, view) in enumerate(views_by_track.items())
        ]
        return self.namer.name(Scene("door", self._time, self._time, tuple(faces), false_tracks or {}))

    def visit(self, *views):
        """The name on each view of a new track."""
        self.track += 1
        return self.stay(*views)

    def stay(self, *views):
        people = [self.show({self.track: view})[0].person for view in views]
        return [self.gallery.names.get(person) for person in people]

    def glance(self, view):
        """The name that a view would get, with nothing learned from it."""
        self.gallery.sync()
        return self.gallery.names.get(self.namer.name_alone([TrackedFace(0, (0, 0, 80, 80), view)])[0].person)
