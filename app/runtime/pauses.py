"""The sources that the user has paused."""

import json
import logging

from app.store.database import CannotWriteError
from app.store.store import Store

log = logging.getLogger(__name__)

_SETTING = "paused_sources"


class Pauses:
    """With a store they outlast the run: a camera that was paused for privacy must not wake at a restart."""

    def __init__(self, store: Store | None = None) -> None:
        self._store = store
        self.sources: frozenset[str] = self._stored()  # Any thread may read it.
        for source in sorted(self.sources):
            log.warning("%s is still paused.", source)

    def set(self, source: str, paused: bool) -> None:
        self.sources = _with(self.sources, source, paused)
        log.info("%s is %s.", source, "paused" if paused else "watched again")
        if self._store:
            try:
                with self._store.database.transaction():  # Another run may have paused cameras of its own.
                    self._store.database.set(_SETTING, json.dumps(sorted(_with(self._stored(), source, paused))))
            except CannotWriteError as error:
                log.warning("That will not outlast this run. %s", error)

    def _stored(self) -> frozenset[str]:
        return frozenset(json.loads(self._store.database.setting(_SETTING, "[]")) if self._store else ())


def _with(sources: frozenset[str], source: str, paused: bool) -> frozenset[str]:
    return sources | {source} if paused else sources - {source}
