"""Every later format must keep passing this."""

import csv
from datetime import datetime

import pytest

from app.media.photos import decode_jpeg
from app.store.store import Store
from tests.material import COLLINS, HOPPER
from tests.store.conftest import FORMAT_1


@pytest.mark.parametrize("kind", ["store", "export"])
def test_format_1_opens_with_all_that_it_held(familiar, store, request, kind):
    if kind == "store":
        request.getfixturevalue("sample")
    else:
        assert familiar("people", "import", FORMAT_1 / "export.zip").status == 0
    people = familiar("people", "list", "--json").json
    assert [(person["name"], person["references"]) for person in people] == [("Eileen Collins", 1), ("Grace Hopper", 2)]
    named = csv.DictReader(familiar("identify", COLLINS, HOPPER).out.splitlines())
    assert [row["name"] for row in named] == ["Eileen Collins", "Grace Hopper"]
    visits = csv.DictReader(familiar("history").out.splitlines())
    assert sorted((row["source"], row["name"], datetime.fromisoformat(row["start"]).timestamp()) for row in visits) == [
        ("door", "Eileen Collins", 1767225600),
        ("door", "Grace Hopper", 1767225600),
    ]
    with Store(store) as opened:
        assert (len(opened.graph.nodes()), len(opened.graph.links()), opened.keep_history) == (6, 4, 10**6)
        assert all(decode_jpeg(opened.people.crop(example.id)).size for example in opened.people.examples())
    assert familiar("undo").err.startswith("Undone: group 1 is no longer confirmed as Grace Hopper.")
    assert familiar("undo").err == "Undone: that face may be Eileen Collins again.\n"
    assert [(group["id"], group["visits"]) for group in familiar("unknown", "list", "--json").json] == [(1, 1)]
