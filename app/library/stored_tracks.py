"""The tracks in the library's file."""

import secrets
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from app.faces.landmarks import Landmarks
from app.faces.network import Network
from app.faces.view import View
from app.learn.arrays import Floats, Integers
from app.library.footage import TRACK, Footage, track_pools
from app.library.hindsight import Followers
from app.library.neighbours import NONE, find_neighbours
from app.library.places import FORGOTTEN, Places, pack_path
from app.library.track import Track
from app.naming.joining import NEIGHBOURS
from app.store.database import CannotWriteError, Database

_PAGE = 1024  # rows that are read in one go


class StoredTracks:
    def __init__(self, database: Database, network: Network) -> None:
        self._database, self._network = database, network

    def add(self, recording: int, tracks: Iterable[Track]) -> None:
        """Without the faces that were forgotten there, and with the answers that were given there."""
        with self._database.change():
            newest = self.newest()
            for track in tracks:
                face = track.clearest
                added = self._database.insert(
                    "INSERT INTO tracks VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                    *(recording, track.start, track.end, *track.box, track.doubtful, secrets.randbits(52) + 1),
                    pack(track.mean),
                )
                landmarks = face.landmarks and face.landmarks.to_bytes()
                row = added, pack(face), face.flaw, landmarks, face.crop, pack_path(track.path)
                self._database.rows("INSERT INTO faces VALUES (?, ?, ?, ?, ?, ?)", *row)
            Places(self._database).apply(recording, after=newest)

    def newest(self) -> int:
        """Tracks that are added later have higher ids."""
        return int(self._database.value("SELECT coalesce(max(id), 0) FROM tracks"))

    def erase(self, tracks: Iterable[int]) -> None:
        """For good: no later scan keeps a face at their places."""
        with self._database.change():
            Places(self._database).note(tracks, FORGOTTEN, FORGOTTEN)

    def footage(self) -> Footage:
        """All that this network has scanned."""
        network, most, count = self._network, self._database.value("SELECT count(*) FROM tracks"), 0
        tracks, pools = np.empty(most, TRACK), np.empty((most, network.dimensions + 3), np.float32)
        for rows in self._pages(
            "SELECT id, recording, start, end, x, y, width, height, doubtful, mark, mean FROM tracks "
            "WHERE id > ? AND (SELECT network FROM recordings WHERE id = recording) = ?",
            network.version,
        ):
            del rows[most - count :]  # A scan may have added some meanwhile.
            page = slice(count, count := count + len(rows))
            try:
                tracks[page] = np.array([(*row[:4], row[4:8], *row[8:10]) for row in rows], TRACK)
                means = network.likeness.pools(*_columns([row[10] for row in rows], network))
            except (ValueError, TypeError, OverflowError) as error:
                raise self._database.damaged("a track is garbled") from error
            pools[page] = track_pools(tracks[page], means)
        return Footage(tracks[:count], pools[:count])

    def neighbours(self, footage: Footage) -> Integers:
        """(tracks, 8) rows of `footage`. Those that are new, or have lost one, are looked for now and stored."""
        ids, lost = np.append(footage.tracks["id"], NONE), -2
        rows = np.full((len(footage), NEIGHBOURS), lost, np.int32)

        def rows_of(tracks: Integers) -> Integers:
            places = ids[:-1].searchsorted(tracks)
            return np.select([tracks == NONE, ids[places] == tracks], [NONE, places], lost)

        for page in self._pages("SELECT * FROM neighbours WHERE track > ? AND length(tracks) = ?", 8 * NEIGHBOURS):
            tracks, packed = zip(*page, strict=True)
            own, others = rows_of(np.array(tracks)), np.frombuffer(b"".join(packed), "<i8").reshape(-1, NEIGHBOURS)
            rows[own[own >= 0]] = rows_of(others[own >= 0])
        if len(wanted := np.flatnonzero((rows == lost).any(axis=1))):
            rows[wanted] = found = find_neighbours(footage.directions, wanted)
            with suppress(CannotWriteError), self._database.transaction():
                self._database.run_for_each(
                    "INSERT OR REPLACE INTO neighbours SELECT id, ? FROM tracks WHERE id = ?",
                    zip(map(bytes, ids[found].astype("<i8")), map(int, ids[wanted]), strict=True),
                )
        return rows

    def _pages(self, query: str, parameter: object) -> Iterator[list[Any]]:
        """A query's rows, a few at a time. Its first column is a track's id, which must be above its first `?`."""
        last = 0
        while rows := self._database.rows(f"{query} ORDER BY 1 LIMIT {_PAGE}", last, parameter):
            last = rows[-1][0]
            yield rows

    def faces(self, tracks: Iterable[int]) -> dict[int, View]:
        """Each track's clearest view, ready to be an example in the store."""
        rows = self._database.rows(
            "SELECT id, clearest, mark, flaw, landmarks, crop FROM tracks JOIN faces ON track = id "
            f"WHERE id IN ({', '.join(map(str, map(int, tracks)))})"
        )
        return {
            track: replace(view, track=mark, flaw=flaw, landmarks=Landmarks.from_bytes(landmarks), crop=crop)
            for (track, _, mark, flaw, landmarks, crop), view in zip(
                rows, unpack([row[1] for row in rows], self._network), strict=True
            )
        }

    def crop(self, track: int) -> bytes | None:
        crop: bytes | None = self._database.value("SELECT crop FROM faces WHERE track = ?", track)
        return crop

    def followers(self) -> Followers:
        followers: dict[tuple[int | None, float], list[int]] = defaultdict(list)
        for track, example_track, example_date in self._database.rows("SELECT * FROM followers"):
            followers[example_track, example_date].append(track)
        return followers

    def follow(self, tracks: Iterable[tuple[int, View]]) -> None:
        """Each track, with the view of the example whose answer is to hold for it too."""
        with self._database.change():
            for track, example in tracks:
                Places(self._database).note([track], example.track, example.date)


def pack(view: View) -> bytes:
    return np.append(view.embedding, (view.turn, view.quality)).astype("<f2").tobytes()


def unpack(packed: Sequence[bytes], network: Network) -> list[View]:
    """With no crops. Raises ValueError if any is garbled."""
    embeddings, turns, qualities = _columns(packed, network)
    return [View(embeddings[n], float(turns[n]), float(qualities[n]), b"") for n in range(len(packed))]


def _columns(packed: Sequence[bytes], network: Network) -> tuple[Floats, Floats, Floats]:
    views = np.frombuffer(b"".join(packed), "<f2").reshape(len(packed), network.dimensions + 2)
    embeddings, shares = views[:, :-2].astype(np.float32), views[:, -2:].astype(np.float32)
    if not (np.isfinite(embeddings).all() and ((shares >= 0) & (shares <= 1)).all()):
        raise ValueError("a face is garbled")
    return embeddings, shares[:, 0], shares[:, 1]
