// Everybody who is enrolled.

import { param } from "./address.js";
import { closeDialog, field, form, nameInput, openDialog, searchInput, submit } from "./controls.js";
import { arrange, empty, h, heading, redraw, setText } from "./dom.js";
import { get, thumbnail } from "./server.js";
import { dropZone } from "./uploads.js";
import { byName, counted, lastSeen } from "./words.js";

export function people() {
  const cards = h("div.people");
  const nobody = empty("Nobody is enrolled yet", "One clear photo from the front is enough. Or name a face under Live.");
  const noMatch = empty("Nobody has that name");

  async function refresh() {
    const find = param("find").trim();
    const found = await get("internal/people", { find });
    arrange(cards, found.sort(byName), ({ id }) => id, personCard);
    nobody.hidden = Boolean(found.length || find);
    noMatch.hidden = Boolean(found.length || !find);
  }
  const zone = dropZone("Add a person from photos", askWhose);
  return { content: [heading("People", searchInput()), zone, cards, nobody, noMatch], refresh };
}

function askWhose(go, photos) {
  const input = nameInput({ autofocus: true });
  async function enrol() {
    const owner = await get("internal/owner", { name: input.value });
    closeDialog();
    go(owner);
  }
  const title = photos.length === 1 ? "Who is in this photo?" : `Who is in these ${photos.length} photos?`;
  openDialog(title, form(enrol, field("Name", input), submit("Enrol")));
}

export function personCard({ id }) {
  const [face, name, seen, counts] = [h("span"), h("strong"), h("small"), h("small")];
  const link = h("a.card", { href: `#people/${id}` }, face, h("span", name, seen, counts));
  link.update = (person) => {
    redraw(face, person.portrait, () => thumbnail(person.portrait && `internal/references/${person.portrait}`));
    setText(name, person.name);
    setText(seen, lastSeen(person.last_seen));
    setText(counts, `${counted(person.references, "reference")} · ${person.learned} learned`);
  };
  return link;
}
