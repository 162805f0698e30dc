"""Writing what was watched to the store: the graph, visits, and groups of unknown faces."""

import logging
from collections import deque
from collections.abc import Iterable
from dataclasses import replace

from filelock import BaseFileLock, Timeout

from app.naming.gallery import Gallery
from app.people import erasure
from app.people.grouping import Filing, SeenVisit
from app.store.damage import drop_damaged
from app.store.database import CannotWriteError
from app.store.store import Store
from app.visits.open_visit import OpenVisit

log = logging.getLogger(__name__)

MOST_WAITING = 200  # finished visits that are kept for when the disk can be written again
EXPIRE_EVERY = 3600  # seconds, in a run that does not save the graph and so must load it for this


class Saver:
    """Holds what has yet to reach the store, and the lease on its graph."""

    def __init__(self, gallery: Gallery, filing: Filing, keep_graph: bool) -> None:
        self.saving = True
        self.finished: deque[OpenVisit] = deque(maxlen=MOST_WAITING)
        self._gallery, self._store, self._filing = gallery, gallery.store, filing
        self._checked = False  # for damage
        self._saved = {each.id for each in gallery.centroids}  # those that were in the store when last seen
        self._saved_state = self._graph_state()
        self._written: set[int] | None = None  # the centroids of a save that has yet to be committed
        self._expiry_due = 0.0
        self._lease = _take_lease(self._store) if self._store.folder and keep_graph else None

    def save(self, ongoing: Iterable[OpenVisit], now: float) -> None:
        """Call `Gallery.sync` first, within a transaction of your own, so that nothing forgotten comes back."""
        store = self._store
        if not self._checked:
            drop_damaged(store.database)
            self._checked = True
        for visit in [*self.finished, *ongoing]:
            if visit.reason != "picture":
                self._save_visit(visit, finished=visit in self.finished)
        strangers_before = store.expire(now)
        if self._lease:
            self._save_graph(strangers_before)
        elif now >= self._expiry_due:
            erasure.expire(store, now)
            self._expiry_due = now + EXPIRE_EVERY

    def succeeded(self) -> None:
        self.finished.clear()
        if self._written is not None:
            self._saved, self._saved_state, self._written = self._written, self._graph_state(), None
        if not self.saving:
            log.warning("Saving again.")
        self.saving = True

    def failed(self, error: CannotWriteError) -> None:
        if self.saving:
            log.warning("Not saving, but recognition carries on. %s", error)
        self.saving, self._written = False, None

    def close(self) -> None:
        if self._lease:
            self._lease.release()

    def _graph_state(self) -> tuple[int, int, int]:
        return self._gallery.learner.steps, len(self._gallery.centroids), self._gallery.revision

    def _save_visit(self, visit: OpenVisit, finished: bool) -> None:
        if visit.void:
            self._filing.discard(visit.id)
            return
        start, end = visit.epoch + visit.start, visit.epoch + visit.end
        seen = SeenVisit(visit.id, visit.views, visit.source, start, end, visit.person, visit.suggestion)
        self._filing.file(seen, finished=finished)

    def _save_graph(self, expiry: float) -> None:
        gallery, store = self._gallery, self._store
        gallery.remove(self._saved - store.graph.ids())
        expired = {each.id for each in gallery.centroids if each.owner is None and each.view.date < expiry}
        if store.keep_strangers:  # Otherwise they live in memory, where they may yet prove to be somebody's.
            gallery.remove(expired)
        if self._graph_state() != self._saved_state or expired & self._saved:
            kept = [each for each in gallery.centroids if each.id not in expired]
            kept = kept if store.keep_history else [replace(each, source="") for each in kept]
            store.graph.save(kept)
            self._written = store.graph.ids()


def _take_lease(store: Store) -> BaseFileLock | None:
    lease, folder = store.lease(), store.folder
    try:
        lease.acquire()
    except Timeout:
        log.warning("Another run is learning into %s, so the graph of this one will not be saved.", folder)
    except OSError as error:
        log.warning("Not saving the graph, but recognition carries on. Cannot write to %s: %s.", folder, error.strerror)
    return lease if lease.is_locked else None
