"""Only what the user asked to lose is lost."""

import pytest

from tests.cast import face, turning
from tests.people.home import ANN, BOB, CY, Home


def learned(home, person):
    return {view.id for view in home.roster.learned_views(person)}


@pytest.mark.parametrize("apart", [0, 0.5])
def test_forgetting_a_second_name_for_somebody_leaves_them_all_that_is_theirs(apart):
    home = Home()
    for way in range(3):
        home.come(ANN, *turning(ANN, way))
    before = learned(home, ANN)
    oops = home.roster.enrol("Oops", face(ANN, apart, towards=7)).person
    home.come(ANN, face(ANN, apart + 0.05, towards=7))
    home.save_graph()
    assert home.roster.forgetting(oops).sentence == (
        "This erases Oops for good, with 1 reference, 0 learned views and 0 visits. What also shows Ann stays."
    )
    home.roster.forget(oops)
    assert len(before) == 15
    assert before <= learned(home, ANN) <= home.store.graph.ids()
    assert len(home.history()) == 4


def test_forgetting_says_beforehand_what_then_goes():
    home = Home()
    home.come(ANN, *turning(ANN)), home.come(BOB), home.come(CY), home.come(ANN, face(ANN, 0.92, towards=5))
    home.save_graph()
    assert home.roster.forgetting(ANN).sentence == (
        "This erases Ann for good, with 1 reference, 6 learned views, 1 visit and 1 unknown card."
    )
    home.roster.forget(ANN)
    assert (len(home.store.graph.ids()), home.history(), home.cards()) == (2, ["Bob", None], [(1, "")])


@pytest.mark.parametrize("removed", range(7))
def test_a_removed_learned_view_is_not_learned_again_and_the_others_stay(tmp_path, removed):
    home = Home(tmp_path)
    views = [face(ANN, apart) for apart in (0.7, 0.8, 0.9, 1.0, 1.1, 1.2, 1.3)]
    home.come(ANN, *views), home.save_graph()
    nodes = [node.id for node, _ in home.gallery.nodes()]
    home.roster.remove_learned_view(nodes.pop(removed))
    restarted = Home(tmp_path, first_track=10)
    for each in home, restarted:
        assert learned(each, ANN) == set(nodes)
        each.come(ANN, views[removed])
        assert learned(each, ANN) == set(nodes)
    assert views[removed].crop not in (tmp_path / "familiar.db").read_bytes()
    restarted.roster.reset_learning(ANN)
    restarted.come(ANN, views[removed])
    assert len(restarted.gallery.nodes()) == 1


def test_removing_all_of_a_wrong_chain_leaves_nothing_that_leads_to_the_name():
    home = Home()
    home.come(ANN, *(face(ANN, apart) for apart in (0.7, 0.9, 1.1, 1.3)))
    for node in [node.id for node, _ in home.gallery.nodes()]:
        home.roster.remove_learned_view(node)
    assert (home.glance(face(ANN, 1.1)), home.gallery.nodes()) == (None, [])
