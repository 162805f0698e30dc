"""Since when each camera has been down."""

import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

from app.media.sources.feed import SourceState
from app.store.database import CannotWriteError
from app.store.store import Store

_SETTING = "down_since"


class Outages:
    """They are stored, so that a restart does not make a week's outage look like a minute's."""

    def __init__(self, store: Store) -> None:
        self._database = store.database
        self._since = self._stored()  # by source; replaced and never changed, so any thread may read it

    def dated(self, states: Mapping[str, SourceState]) -> dict[str, SourceState]:
        since = self._since
        return {
            name: replace(state, since=since.get(name, state.since)) if state.status == "down" else state
            for name, state in states.items()
        }

    def note(self, states: Mapping[str, SourceState]) -> None:
        """For the store's thread. It writes only when a source has gone down or come back."""
        if (since := _updated(self._since, states)) != self._since:
            self._since = since
            with suppress(CannotWriteError), self._database.transaction():  # Another run may have cameras of its own.
                self._database.set(_SETTING, json.dumps(_updated(self._stored(), states)))

    def _stored(self) -> dict[str, float]:
        return dict(json.loads(self._database.setting(_SETTING, "{}")))


def _updated(since: Mapping[str, float], states: Mapping[str, SourceState]) -> dict[str, float]:
    down = {name: state.since for name, state in states.items() if state.status == "down"}
    return down | {name: date for name, date in since.items() if name not in states or states[name].status != "up"}
