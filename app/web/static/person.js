// One person: their references and learned views, and renaming, merging and forgetting them.

import { askFirst, button, closeDialog, field, form, openDialog, submit, tell } from "./controls.js";
import { h, heading, reconcile, setText } from "./dom.js";
import { dropZone } from "./enrol.js";
import { get, post, send, thumbnail } from "./server.js";
import { moment } from "./words.js";

export function person([part]) {
  const id = Number(part);
  const [title, references, learned, note] = [h("bdi"), h("div.views"), h("div.views"), h("p.quiet")];
  const named = (action) => () => action(id, title.textContent);
  const actions = [button("Rename", named(rename)), button("Merge", named(merge)), button("Forget", named(forget), "wary")];
  const page = h(
    "div.sections",
    { hidden: true },
    h("div", h("a", { href: "#people" }, "← People"), heading(title, actions)),
    h("section.card.stack", h("div", h("h2", "References"), h("p.quiet", "Photos, and faces that you named.")), references,
      dropZone("Add photos", (go) => go(title.textContent))),
    h("section.card.stack", h("div", h("h2", "Learned views"), note), learned),
  );

  async function refresh() {
    const found = await get(`internal/people/${id}`).catch((error) => {
      if (error.status === 404 || error.status === 422) location.replace("#people");
      throw error;
    });
    page.hidden = false;
    setText(title, found.name);
    setText(note, found.learned.length ? "Picked up by watching. Remove any that shows somebody else." : "None yet. They come as the cameras see this person.");
    reconcile(references, found.references, (view) => view.id, (view) => tile("references", "Reference", view));
    reconcile(learned, found.learned, (view) => view.id, (view) => tile("learned", "Learned view", view));
  }
  return { content: page, refresh };
}

function tile(kind, noun, { id, date, source }) {
  const path = `internal/${kind}/${id}`;
  const when = source ? `Seen ${moment(date)} · ${source}` : `From ${moment(date)}`;
  const why = kind === "learned" && h("a.centred", { href: `#why/learned/${id}` }, "Why this name?");
  async function remove() {
    await send("DELETE", path);
    tell("Removed.");
  }
  const open = () => askFirst(noun, [thumbnail(path), h("p.quiet.centred", when), why], "Remove", remove);
  return h("button", { onclick: open, "aria-label": `${noun}. ${when}` }, thumbnail(path));
}

function rename(id, name) {
  const input = h("input", { value: name, required: true, autofocus: true, autocomplete: "off", dir: "auto" });
  const save = () => send("PATCH", `api/people/${id}`, { name: input.value }).then(closeDialog);
  openDialog(`Rename ${name}`, form(save, field("Name", input), submit("Save")));
  input.select();
}

async function merge(id, name) {
  const others = (await get("api/people")).filter((other) => other.id !== id);
  if (!others.length) return tell("There is nobody else to merge with.");
  const options = others.map((other) => h("option", { value: other.id }, other.name));
  const choice = h("select", { required: true, autofocus: true }, h("option", { value: "" }, "Choose…"), options);
  async function join() {
    await post(`internal/people/${id}/merge/${choice.value}`);
    leave(`#people/${choice.value}`, `${name} is now ${choice.selectedOptions[0].text}.`);
  }
  const warning = h("p", "Their faces and visits pass to the person whom you choose. This cannot be undone.");
  openDialog(`Merge ${name}`, warning, form(join, field("The same person as", choice), submit("Merge", "danger")));
}

function forget(id, name) {
  const warning = h("p", "Their references, learned views and visits are erased. This cannot be undone.");
  askFirst(`Forget ${name}?`, warning, "Forget", async () => {
    await send("DELETE", `api/people/${id}`);
    leave("#people", `${name} is forgotten.`);
  });
}

/** The view changes at once, or the refresh that follows every action would ask for a person who is gone. */
function leave(address, message) {
  history.replaceState(null, "", address);
  dispatchEvent(new Event("hashchange"));
  tell(message);
}
