"""Telling the user what an answer did."""

from collections.abc import Callable

from app.commands.console import say
from app.people.actions import Action
from app.people.roster import Roster
from app.people.tally import changes, tally
from app.store.store import Store


def tell(store: Store, answer: Callable[[], Action | str]) -> None:
    """Gives an answer, and says whose visits and moments it changed, and which reference it calls into question."""
    before, said = tally(store), answer()
    say((said if isinstance(said, str) else said.sentence) + changes(before, tally(store)))
    if not isinstance(said, str) and (mistaken := Roster(store).mistaken_references(said.id)):
        name, in_use = mistaken[0].name, all(reference.in_use for reference in mistaken)
        doubt = "may show this face too, and still counts" if in_use else "shows this face too, and no longer counts"
        say(f"A reference of {name} {doubt}. If it is not {name}, move it on the page, under People.")
