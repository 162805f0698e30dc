"""How long what was watched is kept."""

import time
from dataclasses import dataclass

from app.people.erasure import expire
from app.store.store import Store


@dataclass(frozen=True)
class Retention:
    """Days for which visits, and strangers' faces, are kept."""

    keep_history: float
    keep_strangers: float


def set_retention(store: Store, keep_history: float | None, keep_strangers: float | None) -> None:
    """None leaves a period as it is. If one changes, what is older by the real date goes at once."""
    wanted = {"keep_history": keep_history, "keep_strangers": keep_strangers}
    if changed := {key: days for key, days in wanted.items() if days not in (None, store.database.setting(key, None))}:
        with store.database.transaction():
            for key, days in changed.items():
                store.database.set(key, days)
            expire(store, time.time(), just_set=changed)
