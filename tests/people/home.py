"""A household of made-up faces whose visits are filed, as a running app does it."""

import time
from dataclasses import replace

from app.people.grouping import Filing, SeenVisit
from app.people.roster import Roster
from tests.cast import Household, face

ANN, BOB, CY, DI = 1, 2, 3, 4  # faces; the first two are enrolled


class Home(Household):
    def __init__(self, folder=None, first_track=0, **settings):
        super().__init__(folder, **settings)
        self.track, self.now = first_track, time.time() + 20 * first_track
        self.filing = Filing(self.store)
        self.roster = Roster(self.store, self.gallery, self._belief, self.filing)

    def _belief(self, track):
        self.gallery.sync()
        return self.namer.belief(track)

    def arrive(self, who, *views):
        """A visit begins. Returns the name on its last view."""
        self.now += 20
        self._views = [replace(view, date=self.now) for view in views or [face(who, 0.3, towards=self.track)]]
        return self.visit(*self._views)[-1]

    def leave(self):
        belief, views = self._belief(self.track), [replace(view, track=self.track) for view in self._views]
        seen = SeenVisit(f"v{self.track}", views, "door", self.now, self.now + 1, belief.person, belief.suggestion)
        return self.filing.file(seen, finished=True)

    def come(self, who, *views):
        """A whole visit. Returns its group."""
        self.arrive(who, *views)
        return self.leave()

    def save_graph(self):
        self.store.graph.save(self.gallery.centroids)

    def people(self):
        return {person.name: person.references for person in self.roster.people()}

    def history(self):
        """Oldest first."""
        return [visit.name for visit in reversed(self.roster.visits())]

    def groups(self):
        return sorted((group.visits, group.suggestion or "") for group in self.roster.groups())
