"""Two homes see the same visitors and get the same answers. One also makes mistakes, and takes them back."""

from contextlib import suppress

from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from app.errors import FamiliarError
from tests.people.home import Home

faces, names, picks = st.integers(1, 5), st.sampled_from(["Ann", "Bob", "Cy", "Di"]), st.integers(0, 7)
actions = st.one_of(
    st.tuples(st.just("confirm"), faces, names),
    st.tuples(st.just("reject"), faces, st.none()),
    st.tuples(st.sampled_from(["name group", "reject group", "ignore group"]), picks, names),
    st.tuples(st.sampled_from(["name visit", "reject visit"]), picks, names),
    st.tuples(st.just("merge"), names, names),
    st.tuples(st.just("move"), names, names | st.none()),
)


def groups(home):
    """Each group's id by its visits, since the two homes count their groups differently."""
    visits = {}
    for visit in home.roster.visits():
        if visit.waiting_group:
            visits.setdefault(visit.waiting_group, []).append(visit.id)
    return dict(sorted((tuple(sorted(ids)), group) for group, ids in visits.items()))


def state(home):
    suggestions = {group.id: group.suggestion for group in home.roster.groups()}
    return home.people(), home.history(), {visits: suggestions[group] for visits, group in groups(home).items()}


def act(home, kind, first, second):
    """The action's id, or None if it does not apply. A face that is answered about is in view meanwhile."""
    roster, waiting = home.roster, list(groups(home).values())
    group = waiting[first % len(waiting)] if waiting and kind.endswith("group") else 0
    visit = roster.visits()[first % len(roster.visits())].id if kind.endswith("visit") and roster.visits() else ""
    do = {
        "name visit": lambda: roster.name_visit(visit, second),
        "reject visit": lambda: roster.reject_visit(visit, second),
        "confirm": lambda: roster.confirm(home.track, second),
        "reject": lambda: roster.reject(home.track),
        "name group": lambda: roster.name_group(group, second),
        "reject group": lambda: roster.reject_group(group),
        "ignore group": lambda: roster.ignore_group(group),
        "merge": lambda: roster.merge(roster.named(first), roster.named(second)),
        "move": lambda: roster.move_references([roster.references(roster.named(first))[-1].id], second),
    }
    if in_view := kind in ("confirm", "reject"):
        home.arrive(first)
    try:
        return do[kind]().id
    except FamiliarError:
        return None
    finally:
        if in_view:
            home.leave()


class TwoHomes(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.careless, self.careful = self.homes = Home(centroids=24), Home(centroids=24)
        self.done = []  # each action's id in either home

    @initialize(visitors=st.lists(faces, min_size=2, max_size=5))
    def begin(self, visitors):
        for who in visitors:
            self.visit(who)

    @rule(who=faces)
    def visit(self, who):
        for home in self.homes:
            home.come(who)

    @rule(action=actions)
    def answer(self, action):
        ids = [act(home, *action) for home in self.homes]
        self.done += [ids] if all(ids) else []

    @rule(action=actions, visitors=st.lists(faces, max_size=3))
    def make_a_mistake_and_undo_it_later(self, action, visitors):
        mistake = act(self.careless, *action)
        if action[0] in ("confirm", "reject"):
            self.careful.come(action[1])
        for who in visitors:
            self.visit(who)
        if mistake:
            self.careless.roster.undo(mistake)

    @precondition(lambda self: self.done)
    @rule(pick=picks)
    def undo_and_redo_any_one(self, pick):
        ids = self.done[pick % len(self.done)]
        for home, action in zip(self.homes, ids, strict=True):
            with suppress(FamiliarError):
                (home.roster.redo if home.roster.action(action).undone else home.roster.undo)(action)

    @rule(action=actions)
    def answer_then_undo_and_redo(self, action):
        self.answer(action)
        if self.done and self.careless.roster.actions(1)[:1] == [last := self._last()] and not last.undone:
            self.careless.roster.undo(last.id)
            self.careless.roster.redo(last.id)

    def _last(self):
        with suppress(FamiliarError):
            return self.careless.roster.action(self.done[-1][0])

    @rule(name=names)
    def forget(self, name):
        for home in self.homes:
            with suppress(FamiliarError):
                home.roster.forget(home.roster.named(name))
            assert name not in [*home.people(), *home.history()]

    @invariant()
    def the_homes_agree(self):
        assert state(self.careless) == state(self.careful)

    @invariant()
    def no_visit_is_stranded(self):
        rejected = self.careless.store.database.rows("SELECT visit FROM standing_visit_answers WHERE veto")
        for visit in self.careless.roster.visits():
            if (visit.id,) in rejected and not visit.face:  # The user took its name, and it has no face to group.
                continue
            assert visit.name or visit.group
            assert visit.name or visit.waiting_group or self.careless.store.groups.standing(visit.group).ignored

    @invariant()
    def nobody_is_left_without_a_reference(self):
        assert all(self.careless.people().values())

    def teardown(self):
        for home in self.homes:
            home.store.database.close()


TestTwoHomes = TwoHomes.TestCase
TestTwoHomes.settings = settings(
    max_examples=25, stateful_step_count=10, phases=[Phase.generate]
)  # Shrinking takes minutes.
