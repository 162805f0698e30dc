from dataclasses import replace

import numpy as np
import pytest

from app.naming.summary import FACE, SHOWN_REFERENCES, graph_summary
from app.outputs.canvas import colour_of
from app.people.enrolment import Enroller
from app.visits.results import Sighting
from app.window.graph_panel import LEAST_HEIGHT, WIDTH, GraphPanel
from app.window.layout import Layout
from tests.cast import Household, face, turning
from tests.outputs.examples import count_of


def summary(home):
    return graph_summary(home.gallery, home.namer, home.track)


@pytest.mark.parametrize("settings", [{}, {"learner": "plain", "sigma": 0.03}])
def test_the_chain_runs_along_drawn_edges_from_the_face_to_its_own_photo(settings):
    home = Household(**settings)
    views = turning(1)
    assert home.visit(*views[:-1])[-1] == "Ann"
    home.namer._learn = False
    home.stay(views[-1])
    graph = summary(home)
    now, *between, photo = graph.chain
    assert (now.id, now.crop, photo.taboo, photo.person) == (FACE, views[-1].crop, True, 1)
    assert between
    drawn = {frozenset(graph.nodes[end].id for end in edge) for edge in graph.edges}
    assert all({a.id, b.id} in drawn for a, b in zip(graph.chain, graph.chain[1:], strict=False))


def test_a_stranger_has_no_chain_and_a_face_that_has_gone_no_node():
    home = Household()
    home.visit(face(9), face(9, 0.2))
    assert [node.id for node in summary(home).chain] == [FACE]
    assert FACE not in [node.id for node in graph_summary(home.gallery, home.namer, 77).nodes]


def test_of_many_people_those_with_edges_are_shown():
    home = Household()
    for person in range(3, 60):
        Enroller(home.store).enrol(f"Person {person}", face(person))
    home.visit(face(59, 0.3))
    graph = summary(home)
    assert (sum(node.taboo for node in graph.nodes), graph.hidden) == (SHOWN_REFERENCES, 59 - SHOWN_REFERENCES)
    assert graph.chain[-1] in graph.nodes
    assert graph.chain[-1].person == 59


def test_a_persons_faces_lie_together_and_stay_put_when_one_more_comes():
    home, layout = Household(), Layout()

    def places():
        graph = graph_summary(home.gallery, home.namer, None)
        return graph, layout.place([node.id for node in graph.nodes], graph.distances, graph.edges[graph.strong])

    for towards in range(8):
        for person in 1, 2:
            home.visit(face(person, 0.4, towards))
    graph, before = [places() for _ in range(10)][-1]
    apart = np.linalg.norm(before[2:, None] - before[:2], axis=2)
    assert (apart.argmin(axis=1) + 1).tolist() == [node.person for node in graph.nodes[2:]]
    home.visit(face(1, 0.4, 9))
    assert np.abs(places()[1][:-1] - before).max() < 0.15


@pytest.mark.parametrize("size", [(WIDTH, LEAST_HEIGHT), (300, 390)])
@pytest.mark.parametrize(
    "settings", [{}, {"centroids": 5}, {"learner": "plain", "centroids": 5}, {"learner": "nearest"}]
)
def test_every_learner_is_drawn_from_its_first_face_on(settings, size):
    home, panel = Household(**settings), GraphPanel()
    for steps in 0, 1, 70:
        for step in range(steps):
            home.visit(face(1, 0.3, step))
        graph = summary(home)
        long = replace(graph, chain=graph.chain[:1] + graph.chain[1:] * 9)
        pixels = panel.draw(long, Sighting(1, (0, 0, 9, 9), "Ann", 1) if steps else None, {}, size)
        assert pixels.shape[1::-1] == size
        assert all(count_of(colour_of(person), pixels) for person in (1, 2))
