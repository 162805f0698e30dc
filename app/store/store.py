"""One folder that holds all that Familiar knows."""

import math
from collections.abc import Callable
from pathlib import Path
from typing import Self

import platformdirs
from filelock import BaseFileLock, FileLock

from app.errors import FamiliarError
from app.faces.network import Network
from app.faces.networks import NETWORKS, default_network
from app.store.database import Database
from app.store.graph import SavedGraph
from app.store.groups import UnknownGroups
from app.store.history import History
from app.store.ledger import Ledger
from app.store.people import People

CONTACT_SHEET = "unknown.jpg"
DAY = 24 * 3600
KEEP_STRANGERS, KEEP_HISTORY = 30, 90  # days, until the user says otherwise


def default_folder() -> Path:
    return platformdirs.user_data_path("familiar", appauthor=False)


class Store:
    """People, visits, groups and the graph, with the network of their embeddings. For one thread.

    With no folder it is in memory.
    """

    def __init__(self, folder: Path | None, new_network: Callable[[], Network] = default_network) -> None:
        """`new_network` is asked only if the store has to be made."""
        self.folder = folder
        self.database = Database(folder, lambda: new_network().version)
        if (network := NETWORKS.get(self.database.setting("embedder", None))) is None:
            self.database.close()
            raise FamiliarError(f"{self.database.path} holds faces from another model. Upgrade Familiar to open it.")
        self.network = network
        self.people = People(self.database)
        self.ledger = Ledger(self.database)
        self.history = History(self.database)
        self.groups = UnknownGroups(self.database)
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

    def strangers_expire_before(self, now: float) -> float:
        return now - self.keep_strangers * DAY if self.keep_strangers else math.inf

    def expire(self, now: float) -> None:
        """Deletes the visits and unknown groups that are older than the user wants to keep."""
        self.history.expire(now - self.keep_history * DAY if self.keep_history else math.inf)
        # The sheet may show a face that newer ones have since pushed out of its group.
        if self.groups.expire(self.strangers_expire_before(now)) or self._contact_sheet_date() < now - DAY:
            self.discard_contact_sheet()

    def discard_contact_sheet(self) -> None:
        """It must not outlive any face on it."""
        if self.folder:
            (self.folder / CONTACT_SHEET).unlink(missing_ok=True)

    def _contact_sheet_date(self) -> float:
        try:
            return (self.folder / CONTACT_SHEET).stat().st_mtime if self.folder else math.inf
        except FileNotFoundError:
            return math.inf

    def lease(self) -> BaseFileLock:
        """Only its holder may save the graph, or two runs would undo each other. The system frees it if that one dies.

        Entering it raises filelock.Timeout while another process holds it.
        """
        assert self.folder
        return FileLock(self.folder / "graph.lock", timeout=0, mode=0o600)
