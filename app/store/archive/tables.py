"""What an export holds, which values are valid in it, and how earlier formats become the current one."""

from typing import Any

from app.store.ledger import SORTINGS
from app.store.rows import LARGEST_COMPONENT

FORMAT = 3
MANIFEST = "familiar.json"
SETTINGS = ("keep_strangers", "keep_history")

# Each table's columns, with their kinds. A table's name is a reference to one of its rows, and ? allows null.
_EMBEDDING = {"vector": "vector", "turn": "share", "quality": "share"}
_VIEW = _EMBEDDING | {"track": "whole?", "date": "date", "crop": "crop?", "landmarks": "text?"}
TABLES = {
    "people": {"id": "serial", "name": "name", "kept": "flag"},
    "corrections": {"id": "serial", "kind": "kind", "person": "people?", "date": "date"},
    "examples": {"id": "serial", "person": "people", "veto": "flag", "correction": "corrections?", **_VIEW}
    | {"denies_photos": "flag"},
    "unlearned": {"id": "serial", "person": "people", **_EMBEDDING},
    "strangers": {"id": "serial", "first_seen": "date", "person": "people?", "named_by": "examples?"}
    | {"hint": "people?", "suggestion": "people?", "dismissed": "people?"},
    "answers": {"correction": "corrections", "stranger": "strangers"},
    "stranger_faces": {"id": "serial", "stranger": "strangers", "visit": "text?", **_VIEW},
    "visits": {"id": "text", "source": "text", "person": "people?", "named_by": "examples?"}
    | {"stranger": "strangers?", "start": "date", "end": "date"},
    "visit_answers": {"correction": "corrections", "visit": "text", "veto": "flag", "stranger": "strangers?"},
    "nodes": {"id": "whole", "multiplicity": "count", "used": "whole", "rival": "people?"},
    "node_faces": {"id": "nodes", "source": "text", **_VIEW},
}
DERIVED = {"unlearned", "stranger_faces", "nodes", "node_faces"}  # where a bad row costs only itself

_WHOLE_NUMBERS = {"whole": (0, 2**53), "serial": (0, 2**53), "count": (1, 2**53), "flag": (0, 1)}
_NUMBERS = {"share": (0, 1), "date": (0, 10**11), "days": (0, 10**308)}


def is_valid(kind: str, value: Any, dimensions: int | None) -> bool:
    """For any kind but a reference to a row. With no `dimensions`, a vector may have any length."""
    if limits := _NUMBERS.get(kind) or _WHOLE_NUMBERS.get(kind):
        return isinstance(value, int | float if kind in _NUMBERS else int) and limits[0] <= value <= limits[1]
    if kind == "vector":
        numbers = value if isinstance(value, list) and dimensions in (None, len(value)) else [None]
        return all(isinstance(number, int | float) and abs(number) <= LARGEST_COMPONENT for number in numbers)
    if kind == "kind":
        return value in ("confirm", "reject", "ignore", *SORTINGS)
    return isinstance(value, str) and len(value.encode()) <= 4096


def rows_of(manifest: dict[str, Any], table: str) -> list[dict[str, Any]]:
    if not isinstance(rows := manifest.get(table), list) or not all(isinstance(row, dict) for row in rows):
        raise ValueError(f"it has no list of {table}")
    return rows


def _from_format_1(manifest: dict[str, Any]) -> None:
    """There a name came from a correction, and here it comes from one of that correction's references."""
    references = [row for row in rows_of(manifest, "examples") if not row.get("veto")]
    first = {row.get("correction"): row.get("id") for row in reversed(references) if row.get("correction")}
    named = {row.get("id"): row.get("person") for row in rows_of(manifest, "corrections")}
    with_references = {row.get("person") for row in references}
    for person in rows_of(manifest, "people"):
        person["kept"] = int(person.get("id") not in with_references)
    manifest["unlearned"], manifest["answers"] = [], []
    for group in rows_of(manifest, "strangers"):
        settled, suggestion = group.get("settled"), group.get("suggestion")
        group.update(named_by=first.get(settled), hint=suggestion, dismissed=suggestion)
        group["person"] = None if settled in first else named.get(settled)
        manifest["answers"] += [{"correction": settled, "stranger": group.get("id")}] if settled else []
    for visit in rows_of(manifest, "visits"):
        visit["named_by"] = first.get(visit.get("named_by"))
        visit["person"] = None if visit["named_by"] else visit.get("person")


def _from_format_2(manifest: dict[str, Any]) -> None:
    manifest["visit_answers"] = []
    for example in rows_of(manifest, "examples"):
        example["denies_photos"] = example.get("veto")


UPGRADES = {2: _from_format_1, 3: _from_format_2}  # by the format that each leads to
