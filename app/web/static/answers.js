// Saying who a face is or is not, and putting right a reference that was the cause of a wrong name.

import { done } from "./actions.js";
import { addDialog, button, closeDialog, nameForm, openDialog } from "./controls.js";
import { h } from "./dom.js";
import { post, thumbnail } from "./server.js";
import { moment } from "./words.js";

/** The dialog holds the face still, and the answer goes to that face wherever it has moved. */
export function askAbout(face, portrait) {
  const shown = face.name ?? face.suggestion;
  const answer = async (verb, body) => answered(await post(`internal/tracks/${face.track}/${verb}`, body));
  const name = (name) => giveName(`internal/tracks/${face.track}/name`, name, () => copyOf(portrait));
  const naming = nameForm(shown ? "Somebody else’s name" : "Name", name);
  const choices = h(
    "div.row.even",
    shown && button(`Yes, ${shown}`, () => answer("name", { person: face.person, anyway: true }), face.name ? "" : "primary"),
    shown && button(`Not ${shown}`, () => answer("reject", { person: face.person })),
  );
  const why = h("a.centred", { href: `#why/tracks/${face.track}` }, face.name ? "Why this name?" : "Why no name?");
  openDialog(face.name ?? (shown ? `Is this ${shown}?` : "Who is this?"), portrait, shown && choices, naming, why);
  if (!shown) naming.elements[0].focus();
}

function copyOf(canvas) {
  const copy = h("canvas.face", { width: canvas.width, height: canvas.height });
  copy.getContext("2d").drawImage(canvas, 0, 0);
  return copy;
}

/** Sends a typed name. If the face, which `portrait()` shows, looks nothing like that person, it asks first. */
export async function giveName(path, name, portrait, then = answered, about = {}) {
  const send = async (anyway) => then(await post(path, { ...about, name, anyway }));
  try {
    await send(false);
  } catch (error) {
    if (error.code !== "unlike") throw error;
    const choices = h("div.row.even", button("Back", () => question.close()), button(`It is ${name}`, () => send(true)));
    const question = addDialog(`Is this really ${name}?`, portrait(), h("p", error.message), choices);
  }
}

/** For the outcome of any answer: it is told with its Undo, and the user may mend what had caused the mistake. */
export function answered({ action, sentence, mistaken }) {
  closeDialog();
  done(action, sentence);
  if (mistaken.length) offerToMend(mistaken, action.kind === "confirm" && action);
}

export async function move(references, to) {
  answered(await post("internal/references/move", { references: references.map(({ id }) => id), to }));
}

/** Puts references back in use that a "no" about a look-alike has called into question. */
export const reaffirmButton = (references) =>
  button(`That really is ${references[0].name}`, async () => {
    const unused = references.filter(({ in_use }) => !in_use).map(({ id }) => id);
    unused.length ? answered(await post("internal/references/reaffirm", unused)) : closeDialog();
  });

/** `rightful` is the action that said whose the face is, if the user has said so. */
function offerToMend(references, rightful) {
  const [{ name }, several, inUse] = [references[0], references.length > 1, references.every(({ in_use }) => in_use)];
  const it = several ? "them" : "it";
  const standing = inUse ? `Familiar still uses ${it} for ${name}.` : `Familiar has stopped using ${it} for ${name}.`;
  openDialog(
    `${several ? "Are these" : "Is this"} really ${name}?`,
    h("div.lineup", references.map(({ id }) => thumbnail(`internal/references/${id}`))),
    h("p", `The wrong name probably came from ${several ? "these references" : "this reference"}. ${standing} If you move ${it} to the right person, past visits and moments follow.`),
    rightful
      ? button(`Move to ${rightful.name}`, () => move(references, { person: rightful.person }), inUse ? "" : "primary")
      : nameForm("Whose face is it?", (name) => move(references, { name }), "Move"),
    reaffirmButton(references),
    h("div.row.even", button(`Remove from ${name}`, () => move(references, null)), button("Decide later", closeDialog)),
  );
}

/** For any row of the history. */
export function askAboutVisit({ id, name, person, face, own_face, source, start }) {
  const portrait = () => own_face && thumbnail(`internal/group-faces/${face}`);
  const no = name && button(`Not ${name}`, async () => answered(await post("internal/visits/reject", { visit: id, person })));
  const naming = nameForm(name ? "Somebody else’s name" : "Name", (typed) => giveName("internal/visits/name", typed, portrait, answered, { visit: id }));
  const faceless = !own_face && h("p.quiet", "No face is kept of this visit, so your answer changes only the visit itself.");
  openDialog(name ? `${name}’s visit` : "Who was this?", portrait(), h("p.quiet.centred", `${moment(start)} · `, h("bdi", source)), faceless, no, naming);
}
