"""Networks differ in the length of their embeddings."""

from dataclasses import replace

import numpy as np
import pytest

from app.errors import FamiliarError
from app.faces.networks import NETWORKS
from app.store.archive import export_store, import_store
from app.store.faces import StoredFaces
from app.store.store import Store
from tests.library.shelf import ANN, NETWORK, seen

LONG = NETWORKS["long/1"] = replace(NETWORK, name="long", version="long/1", dimensions=512)


def lengthened(view):
    return replace(view, embedding=np.full(512, 0.04, np.float32))


def lengths(store):
    views = [example.view for example in store.people.examples()] + [view for _, view in store.groups.all_views()]
    return [len(view.embedding) for view in views]


@pytest.fixture
def short(tmp_path):
    with Store(tmp_path / "short", lambda: NETWORK) as store:
        with store.database.change():
            store.people.add_example(store.people.find_or_add("Ann"), seen(ANN))
            store.groups.put_faces(store.groups.add(1.0), "visit", [seen(ANN)])
        yield store


def test_an_export_imports_into_a_store_with_longer_embeddings_and_back(short, tmp_path):
    export_store(short, tmp_path / "short.zip")
    with Store(None, lambda: LONG) as long, Store(None, lambda: NETWORK) as again:
        import_store(long, tmp_path / "short.zip", lengthened)
        export_store(long, tmp_path / "long.zip")
        import_store(again, tmp_path / "long.zip", lambda view: seen(ANN))
        assert (lengths(long), lengths(again)) == ([512] * 2, [NETWORK.dimensions] * 2)


def test_a_store_moves_to_a_network_with_longer_embeddings(short):
    faces = StoredFaces(short.database)
    with short.database.change():
        faces.change_network(LONG.version, {place: lengthened(faces.picture(place)) for place in faces.places()})
    with Store(short.folder) as moved:
        assert lengths(moved) == [512] * 2


def test_a_reference_of_another_length_is_damage(short):
    short.people.add_example(ANN, lengthened(seen(ANN)))
    with pytest.raises(FamiliarError, match="a face is garbled"):
        Store(short.folder)
