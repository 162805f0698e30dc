"""Only what the user asked to lose is lost."""

import pytest

from app.errors import FamiliarError
from tests.cast import face, turning
from tests.people.home import ANN, BOB, CY, Home


def learned(home, person):
    return {view.id for view in home.roster.learned_views(person)}


def test_forgetting_a_second_name_for_somebody_leaves_them_their_visits():
    home = Home()
    for way in range(3):
        home.come(ANN, *turning(ANN, way))
    oops = home.roster.enrol("Oops", face(ANN, 0.5, towards=7)).person
    home.save_graph()
    assert (
        home.roster.forgetting(oops).sentence
        == "This erases Oops for good, with 1 reference, 0 learned views and 0 visits."
    )
    home.roster.forget(oops)
    assert len(learned(home, ANN) & home.store.graph.ids()) == 15
    assert home.history() == ["Ann"] * 3


@pytest.mark.parametrize("ignored", [False, True])
@pytest.mark.parametrize("picks", [False, True])
def test_forgetting_erases_what_has_the_name_and_what_is_picked_and_counts_it_beforehand(picks, ignored):
    home = Home()
    home.come(ANN, *turning(ANN)), home.come(BOB), home.come(CY)
    doubtful = home.come(ANN, face(ANN, 0.92, towards=5))
    if ignored:
        home.roster.ignore_group(doubtful)
    home.save_graph()
    erasure, nodes = home.roster.forgetting(ANN), len(home.store.graph.ids())
    assert erasure.sentence == (
        "This erases Ann for good, with 1 reference, 5 learned views and 1 visit. "
        "That leaves 1 unnamed group that may be them."
    )
    (lookalike,) = erasure.lookalikes
    assert lookalike.description == "1 learned view and 1 visit" + ", ignored" * ignored
    assert erasure.including([lookalike.key]).sentence.endswith("1 reference, 6 learned views and 2 visits.")
    home.roster.forget(ANN, [lookalike.key] * picks)
    assert (nodes - len(home.store.graph.ids()), home.history()) == (5 + picks, ["Bob", *[None] * (2 - picks)])
    assert (doubtful in home.store.groups.standings()) != picks


def test_forgetting_takes_the_face_from_an_answer_that_it_is_not_somebody_else(tmp_path):
    home = Home(tmp_path)
    home.arrive(None, hers := face(ANN, 0.72))
    home.roster.reject(home.track)
    home.roster.confirm(home.track, "Cy")
    assert hers.crop in (tmp_path / "familiar.db").read_bytes()
    home.roster.forget(home.roster.named("Cy"))
    assert hers.crop not in (tmp_path / "familiar.db").read_bytes()


def test_with_no_strangers_kept_the_face_of_an_undone_naming_goes_at_once(tmp_path):
    home = Home(tmp_path)
    for keep_none_first in False, True:
        home.arrive(CY, hers := face(CY))
        home.save_graph()
        said = home.roster.undo(home.roster.confirm(home.track, "Cyril").id)
        home.roster.set_retention(keep_strangers=0)
        assert ("cannot be redone" in said) == keep_none_first
        assert not [scrap for scrap in (hers.crop, b"Cyril") if scrap in (tmp_path / "familiar.db").read_bytes()]


def test_an_action_that_would_be_refused_is_not_offered():
    home = Home()
    merge = home.roster.merge(ANN, BOB)
    home.roster.undo((naming := home.roster.name_group(home.come(CY), "Cy")).id)
    assert all(action.reversible for action in home.roster.actions())
    home.roster.enrol("Ann", face(4)), home.roster.enrol("Cy", face(5))
    for action, attempt in (merge, home.roster.undo), (naming, home.roster.redo):
        with pytest.raises(FamiliarError) as refusal:
            attempt(action.id)
        assert (home.roster.action(action.id).reversible, home.roster.action(action.id).undoing) == (
            False,
            str(refusal.value),
        )


@pytest.mark.parametrize("removed", range(7))
def test_a_removed_learned_view_is_not_learned_again_and_the_others_stay(tmp_path, removed):
    home = Home(tmp_path)
    views = [face(ANN, apart) for apart in (0.3, 0.4, 0.5, 0.6, 0.7, 0.85, 1.0)]
    home.come(ANN, *views), home.save_graph()
    nodes = [each.id for each in home.gallery.centroids]
    home.roster.remove_learned_view(nodes.pop(removed))
    restarted = Home(tmp_path, first_track=10)
    for each in home, restarted:
        assert learned(each, ANN) == set(nodes)
        each.come(ANN, views[removed])
        assert learned(each, ANN) == set(nodes)
    assert views[removed].crop not in (tmp_path / "familiar.db").read_bytes()
    restarted.roster.reset_learning(ANN)
    restarted.come(ANN, views[removed])
    assert len(restarted.gallery.centroids) == 1


def test_removing_all_of_a_wrong_chain_leaves_nothing_that_leads_to_the_name():
    home = Home()
    home.come(ANN, *(face(ANN, apart) for apart in (0.3, 0.5, 0.8, 1.0)))
    assert home.glance(face(ANN, 1.0)) == "Ann"
    for node in [each.id for each in home.gallery.centroids]:
        home.roster.remove_learned_view(node)
    assert (home.glance(face(ANN, 1.0)), home.gallery.centroids) == (None, [])
