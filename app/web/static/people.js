// Everybody who is enrolled.

import { closeDialog, field, form, nameInput, openDialog, submit } from "./controls.js";
import { empty, fill, h, heading, reconcile, setText } from "./dom.js";
import { dropZone } from "./enrol.js";
import { get, thumbnail } from "./server.js";
import { counted } from "./words.js";

const SEARCH_FROM = 13; // people

export function people() {
  const cards = h("div.people");
  const search = h("input", { type: "search", placeholder: "Find", "aria-label": "Find", hidden: true, oninput: filter });
  const nobody = empty("Nobody is enrolled yet", "One clear photo from the front is enough. Or name a face under Live.");
  let shown;

  function filter() {
    const wanted = search.value.trim().toLowerCase();
    for (const each of cards.children) each.hidden = !each.querySelector("strong").textContent.toLowerCase().includes(wanted);
  }

  async function refresh({ revision }) {
    const everybody = await get("internal/people");
    if (shown !== revision) fill(cards); // A new name belongs in its place in the alphabet.
    shown = revision;
    reconcile(cards, everybody, (person) => person.id, card);
    nobody.hidden = everybody.length > 0;
    search.hidden = everybody.length < SEARCH_FROM && !search.value;
    filter();
  }
  return { content: [heading("People", search), dropZone("Add a person from photos", askWhose), cards, nobody], refresh };
}

function askWhose(go, photos) {
  const input = nameInput({ autofocus: true });
  function enrol() {
    closeDialog();
    go(input.value);
  }
  const title = photos.length === 1 ? "Who is in this photo?" : `Who is in these ${photos.length} photos?`;
  openDialog(title, form(enrol, field("Name", input), submit("Enrol")));
}

function card({ id, name, portrait }) {
  const counts = h("small");
  const face = thumbnail(portrait && `internal/references/${portrait}`);
  const link = h("a.card", { href: `#people/${id}` }, face, h("span", h("strong", name), counts));
  link.update = (person) => setText(counts, `${counted(person.references, "reference")} · ${person.learned} learned`);
  return link;
}
