"""One folder that holds all that Familiar knows."""

import math
from collections.abc import Callable, Collection
from contextlib import suppress
from pathlib import Path
from typing import Self

import platformdirs
from filelock import BaseFileLock, FileLock

from app.errors import FamiliarError
from app.faces.network import Network
from app.faces.networks import NETWORKS, default_network
from app.store.clock import DAY as DAY
from app.store.clock import expiry_date
from app.store.file import StoreFile
from app.store.graph import SavedGraph
from app.store.groups import Groups
from app.store.history import History
from app.store.ledger import Ledger
from app.store.moves import Moves
from app.store.people import People

CONTACT_SHEET, NUMBERED_FACES = "unknown.jpg", "faces.jpg"  # pictures that the commands write for the user
KEEP_STRANGERS, KEEP_HISTORY = 30, 90  # days, until the user says otherwise
REDO_FOR = DAY  # seconds for which an undone action, with its faces, is kept


def default_folder() -> Path:
    return platformdirs.user_data_path("familiar", appauthor=False)


class Store:
    """People, visits, groups and the graph, with the network of their embeddings. For one thread.

    With no folder it is in memory.
    """

    def __init__(self, folder: Path | None, new_network: Callable[[], Network] = default_network) -> None:
        """`new_network` is asked only if the store has to be made."""
        self.folder = folder
        self.database = StoreFile(folder, lambda: new_network().version)
        if (network := NETWORKS.get(self.database.setting("embedder", None))) is None:
            self.database.close()
            raise FamiliarError(f"{self.database.path} holds faces from another model. Upgrade Familiar to open it.")
        self.network = network
        self.people = People(self.database)
        self.ledger = Ledger(self.database)
        self.moves = Moves(self.database)
        self.history = History(self.database)
        self.groups = Groups(self.database)
        self.graph = SavedGraph(self.database)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.database.close()

    @property
    def keep_strangers(self) -> float:
        """Days for which strangers' thumbnails and vectors are kept. At 0 none is stored."""
        return float(self.database.setting("keep_strangers", KEEP_STRANGERS))

    @property
    def keep_history(self) -> float:
        return float(self.database.setting("keep_history", KEEP_HISTORY))

    def expire(self, now: float, just_set: Collection[str] = ()) -> float:
        """Deletes what is older than the user wants to keep. Returns the date before which strangers' faces go.

        A period that the user has just set counts back from `now`, and any other from the lagging date of expiry.
        """
        with self.database.transaction():
            today = expiry_date(self.database, now)

            def start(period: str, days: float) -> float:
                return (now if period in just_set else today) - days * DAY if days else math.inf

            faces_before = start("keep_strangers", self.keep_strangers)
            self.history.expire(start("keep_history", self.keep_history))
            if self.ledger.expire(start("keep_strangers", REDO_FOR / DAY), faces_before):
                self.people.drop_unused()
            # The sheet may show a face that newer ones have since pushed out of its group.
            self.discard_pictures(math.inf if self.groups.expire(faces_before) else now - DAY)
        return faces_before

    def discard_pictures(self, before: float = math.inf) -> None:
        """They must not outlive any face on them."""
        for path in (self.folder / CONTACT_SHEET, self.folder / NUMBERED_FACES) if self.folder else ():
            with suppress(OSError):
                if path.stat().st_mtime < before:
                    path.unlink()

    def lease(self) -> BaseFileLock:
        """Only its holder may save the graph, or two runs would undo each other. The system frees it if that one dies.

        Entering it raises filelock.Timeout while another process holds it.
        """
        assert self.folder
        return FileLock(self.folder / "graph.lock", timeout=0, mode=0o600)
