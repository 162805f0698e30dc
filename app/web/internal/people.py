"""Each person's references and learned views. Enrolling, renaming and forgetting are in the public API."""

from collections import Counter
from typing import Any

from fastapi import APIRouter, Response

from app.people import erasure
from app.runtime.engine import Engine
from app.web.backend import Id, Served
from app.web.internal.thumbnail import thumbnail

router = APIRouter()


@router.get("/people")
async def people(backend: Served) -> list[dict[str, Any]]:
    def read(engine: Engine) -> list[dict[str, Any]]:
        portraits = {example.person: example.id for example in reversed(engine.gallery.references)}
        learned = Counter(owner for _, owner in engine.gallery.nodes())
        return [
            vars(person) | {"portrait": portraits.get(person.id), "learned": learned[person.id]}
            for person in engine.store.people.all()
        ]

    return await backend.call(read)


@router.get("/people/{person}")
async def views_of(backend: Served, person: Id) -> dict[str, Any]:
    def read(engine: Engine) -> dict[str, Any]:
        references = [example for example in engine.gallery.references if example.person == person]
        learned = [node for node, owner in engine.gallery.nodes() if owner == person]
        learned.sort(key=lambda node: node.view.date, reverse=True)
        return {
            "name": engine.store.people.name(person),
            "references": [{"id": example.id, "date": example.view.date} for example in references],
            "learned": [{"id": node.id, "date": node.view.date, "source": node.source} for node in learned],
        }

    return await backend.call(read)


@router.post("/people/{person}/merge/{into}", status_code=204)
async def merge(backend: Served, person: Id, into: Id) -> None:
    await backend.call(lambda r: r.store.people.merge(person, into))


@router.get("/references/{reference}")
async def reference_face(backend: Served, reference: Id) -> Response:
    return thumbnail(await backend.call(lambda r: r.store.people.crop(reference)))


@router.delete("/references/{reference}", status_code=204)
async def remove_reference(backend: Served, reference: Id) -> None:
    await backend.call(lambda r: erasure.remove_reference(r.store, reference))


@router.get("/learned/{node}")
async def learned_face(backend: Served, node: Id) -> Response:
    view = await backend.call(lambda r: r.gallery.view(node))
    return thumbnail(view.crop if view else None)


@router.delete("/learned/{node}", status_code=204)
async def remove_learned_view(backend: Served, node: Id) -> None:
    await backend.call(lambda r: erasure.remove_learned_view(r.store, node))
