// One person: their references and learned views, and renaming, merging and forgetting them.

import { leaveFor, whole } from "./address.js";
import { answered, move, reaffirmButton } from "./answers.js";
import { askFirst, button, closeDialog, field, form, nameForm, openDialog, submit, tell } from "./controls.js";
import { h, heading, reconcile, setText } from "./dom.js";
import { get, post, send, thumbnail } from "./server.js";
import { dropZone } from "./uploads.js";
import { byName, lastSeen, moment } from "./words.js";

export function person([part], signal) {
  const id = whole(part);
  const [title, seen, visits] = [h("bdi"), h("span"), h("a", "All visits")];
  const [references, learned, aboutReferences, aboutLearned] = [h("div.views"), h("div.views"), h("p.quiet"), h("p.quiet")];
  const named = (action) => () => action(id, title.textContent);
  const actions = [button("Rename", named(rename)), button("Merge", named(merge)), button("Forget", named(forget), "wary")];
  const page = h(
    "div.sections",
    { hidden: true },
    h("div", h("a.back", { href: "#people" }, "← People"), heading(title, actions), h("p.quiet.row", seen, visits, h("a", { href: `#library/person/${id}` }, "In the library"))),
    h("section.card.stack", h("div", h("h2", "References"), aboutReferences), references,
      dropZone("Add photos", (go) => go({ id, name: title.textContent }))),
    h("section.card.stack", h("div", h("h2", "Learned views"), aboutLearned), learned),
  );

  async function refresh() {
    const found = await get(`internal/people/${id}`).catch((error) => {
      if (error.status !== 404) throw error;
    });
    if (signal.aborted) return;
    if (!found) return gone();
    page.hidden = false;
    setText(title, found.name);
    setText(seen, lastSeen(found.last_seen));
    Object.assign(visits, { hidden: !found.last_seen, href: `#history?person=${id}` });
    const inUse = found.references.some((each) => each.in_use);
    setText(aboutReferences, inUse ? "Photos, and faces that you named." : `None is in use, so ${found.name} is not named until you add a photo.`);
    setText(aboutLearned, found.learned.length ? "Picked up by watching. Remove any that shows somebody else." : "None yet. They come as the cameras see this person.");
    reconcile(references, found.references, (view) => view.id, referenceTile);
    reconcile(learned, found.learned, (view) => view.id, learnedTile);
  }
  /** Unless the user has just been told why, by the move or the undo that did it. */
  function gone() {
    leaveFor("#people");
    if (!document.querySelector("#notice").firstChild) tell("That person is not enrolled, or no longer is.");
  }
  return { content: page, refresh };
}

function referenceTile(reference) {
  const tile = h("button", { onclick: () => askAboutReference(reference) }, thumbnail(`internal/references/${reference.id}`), h("small", "Not in use"));
  tile.update = (now) => {
    reference = now;
    tile.lastChild.hidden = reference.in_use;
    tile.ariaLabel = `Reference${reference.in_use ? "" : ", not in use"}. From ${moment(reference.date)}`;
  };
  return tile;
}

export function askAboutReference({ id }) {
  get(`internal/references/${id}/standing`).then(showReference, (error) => tell(error.message));
}

function showReference(reference) {
  const { id, name, date, in_use, only } = reference;
  const path = `internal/references/${id}`;
  // One that is out of use may be their last, which only an action that can be undone may take.
  let remove = in_use ? button("Remove for good", () => erase(path), "wary") : button("Remove", () => move([reference], null), "wary");
  if (in_use && only) remove = h("p.quiet", `It cannot be removed, as it is ${name}’s only reference. Add another photo first, or forget ${name}.`);
  openDialog(
    `Reference of ${name}`,
    thumbnail(path),
    h("p.quiet.centred", `From ${moment(date)}.`, !in_use && ` It is not in use, since you said that this face is not ${name}.`),
    nameForm("Somebody else? Their name", (name) => move([reference], { name }), "Move"),
    !in_use && reaffirmButton([reference]),
    remove,
  );
}

const whenSeen = ({ date, source }) => (date ? `Seen ${moment(date)}${source ? ` · ${source}` : ""}` : "When and where it was seen is not kept");

function learnedTile(view) {
  const tile = h("button", { onclick: () => askAboutLearned(view) }, thumbnail(`internal/learned/${view.id}`));
  tile.update = (now) => (tile.ariaLabel = `Learned view. ${whenSeen((view = now))}`);
  return tile;
}

export function askAboutLearned(view) {
  const path = `internal/learned/${view.id}`;
  const why = h("a.centred", { href: `#why/learned/${view.id}` }, "Why this name?");
  askFirst("Learned view", [thumbnail(path), h("p.quiet.centred", whenSeen(view)), why], "Remove for good", () => erase(path));
}

async function erase(path) {
  const sentence = await send("DELETE", path);
  closeDialog();
  tell(sentence || "Removed.");
}

function rename(id, name) {
  const input = h("input", { value: name, required: true, autofocus: true, autocomplete: "off", dir: "auto" });
  const save = () => send("PATCH", `api/people/${id}`, { name: input.value }).then(closeDialog);
  openDialog(`Rename ${name}`, form(save, field("Name", input), submit("Save")));
  input.select();
}

async function merge(id, name) {
  const others = (await get("api/people")).filter((other) => other.id !== id).sort(byName);
  if (!others.length) return tell("There is nobody else to merge with.");
  const options = others.map((other) => h("option", { value: other.id }, other.name));
  const choice = h("select", { required: true, autofocus: true }, h("option", { value: "" }, "Choose…"), options);
  async function join() {
    const outcome = await post(`internal/people/${id}/merge/${choice.value}`);
    leaveFor(`#people/${choice.value}`);
    answered(outcome);
  }
  const effect = h("p", `${name}’s faces and visits pass to the person whom you choose, whose name stays.`);
  openDialog(`Merge ${name}`, effect, form(join, field("The same person as", choice), submit("Merge")));
}

async function forget(id, name) {
  const { loss, lookalikes } = await get(`internal/people/${id}/forgetting`);
  const choices = h("div.stack", lookalikes.map(lookalikeChoice));
  const offer = lookalikes.length > 0 && [h("p", `These faces have no name, and may be ${name}. Tick those to erase too.`), choices];
  askFirst(`Forget ${name}?`, [h("p", loss), offer, h("p", "It cannot be undone.")], "Forget", async () => {
    await post(`internal/people/${id}/forget`, [...choices.querySelectorAll(":checked")].map((box) => box.value));
    leaveFor("#people");
    tell(`${name} is forgotten.`);
  });
}

function lookalikeChoice({ key, seen_by, faces, description }) {
  const folder = seen_by === "library" ? "internal/library/faces" : "internal/group-faces";
  const pictures = h("div.views", faces.map((face) => thumbnail(`${folder}/${face}`)));
  return h("label.stack", h("span.row", h("input.tick", { type: "checkbox", value: key }), description), pictures);
}
