"""Every face that a store holds, whatever it is kept for."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Literal, NamedTuple, TypeAlias, get_args

import numpy as np

from app.faces.landmarks import Landmarks
from app.faces.view import View
from app.store.database import Database
from app.store.rows import is_intact, to_row

Table: TypeAlias = Literal["examples", "stranger_faces", "node_faces"]


class Place(NamedTuple):
    """Where one face is kept."""

    table: Table
    id: int


class StoredFaces:
    """For embedding them all again."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def places(self) -> list[Place]:
        rows = self._database.rows
        return [Place(table, face) for table in get_args(Table) for (face,) in rows(f"SELECT id FROM {table}")]

    def picture(self, place: Place) -> View | None:
        """The view without its embedding, of which a damaged one is then no obstacle. None if its crop is damaged."""
        query = f"SELECT turn, crop, checksum, track, landmarks FROM {place.table} WHERE id = ?"
        for turn, crop, checksum, track, landmarks in self._database.rows(query, place.id):
            if is_intact(crop, checksum) and isinstance(turn, float) and 0 <= turn <= 1:
                return View(np.zeros(0), turn, 0, crop, track=track, landmarks=Landmarks.from_bytes(landmarks))
        return None

    def change_network(self, version: str, views: Mapping[Place, View]) -> None:
        """Gives each face its new embedding. The faces that have none must have been deleted."""
        database = self._database
        for place, view in views.items():
            vector, _, quality, *_, landmarks, _ = to_row(replace(view, crop=b""))
            statement = f"UPDATE {place.table} SET vector = ?, quality = ?, landmarks = ? WHERE id = ?"
            database.rows(statement, vector, quality, landmarks, place.id)
        database.set("embedder", version)

    def delete_unknown(self, faces: list[int]) -> None:
        self._database.run_for_each("DELETE FROM stranger_faces WHERE id = ?", zip(faces))
