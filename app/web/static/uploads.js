// Enrolling from photos: a place to drop them, and a list of what became of each that follows the user about.

import { button } from "./controls.js";
import { fill, h, remove } from "./dom.js";
import { inlineFace, post } from "./server.js";

const FAILURES = "familiar-failed-photos";
const tray = document.querySelector("#uploads");
let queue = Promise.resolve();

/** `ask(go, photos)` calls `go(owner)` once it is known whose the photos are: a `name`, and the `id` of anybody enrolled. */
export function dropZone(invitation, ask) {
  const input = h("input.unseen", { type: "file", multiple: true, accept: "image/*,.heic,.heif" });
  const zone = h("label.drop", input, h("strong", invitation), h("span.quiet", "Drop them here, or choose files"));

  function take([...photos]) {
    input.value = ""; // or the same file could not be chosen again
    if (!photos.length) return;
    ask((owner) => {
      clearSuccesses();
      for (const photo of photos) enqueue(addLine(photo.name, { ...owner }, photo));
      tray.scrollIntoView({ block: "nearest" });
    }, photos);
  }
  input.onchange = () => take(input.files);
  zone.ondragover = () => zone.classList.add("over");
  zone.ondragleave = () => zone.classList.remove("over");
  zone.ondrop = (event) => {
    zone.classList.remove("over");
    take(event.dataTransfer.files);
  };
  return zone;
}

const addLine = (file, owner, photo) => tray.appendChild(h("li", { tabIndex: -1, file, owner, photo }));

/** `state` is waiting, asking, added or failed. */
function say(line, state, text, { face, choices } = {}) {
  const hadFocus = line.contains(document.activeElement);
  const dismiss = h("button.plain", { onclick: () => drop(line), "aria-label": `Dismiss ${line.file}` }, "×");
  Object.assign(line, { className: state, text });
  fill(line, face && inlineFace(face), h("div", h("bdi", line.file), h("p", text), choices), state !== "waiting" && dismiss);
  if (hadFocus) line.focus({ preventScroll: true });
  remember();
}

function drop(line) {
  remove(line);
  remember();
}

const clearSuccesses = () => tray.querySelectorAll(".added").forEach(drop);

function enqueue(line, answers = {}) {
  say(line, "waiting", "Waiting…");
  queue = queue.then(() => upload(line, answers));
}

/** `answers` are those that the user has given about this photo so far. */
async function upload(line, answers) {
  const { id, name } = line.owner;
  const body = new FormData();
  for (const field of Object.entries({ photo: line.photo, ...(id ? { person: id } : { name }), ...answers })) body.append(...field);
  const again = (more) => enqueue(line, { ...answers, ...more });
  try {
    show(line, await post("internal/photos", body), again);
  } catch (error) {
    const gone = error.status === 404 && `${name} has been forgotten or merged meanwhile.`;
    const worthRetrying = !error.status || error.status === 401 || error.status === 503;
    const choices = worthRetrying && h("div.row", button("Try again", () => again()));
    say(line, "failed", `Not added to ${name}. ${gone || error.message}`, { choices });
  }
  dispatchEvent(new Event("changed"));
}

function show(line, { outcome, faces, person, resembles }, again) {
  const [{ id: face, jpeg }] = faces;
  if (outcome === "several") {
    const pick = ({ id, jpeg, unfit }, index) =>
      Object.assign(button(inlineFace(jpeg), () => again({ face: id })), { disabled: Boolean(unfit), title: unfit ?? "", ariaLabel: `Face ${index + 1}` });
    const faded = faces.some(({ unfit }) => unfit) ? " The faded ones are too small, dark or blurred to use." : "";
    say(line, "asking", `Which of these is ${line.owner.name}?${faded}`, { choices: h("div.views", faces.map(pick)) });
  } else if (outcome === "unlike") {
    const choices = h("div.row", button("Add anyway", () => again({ face, anyway: true })), button("Leave it out", () => drop(line)));
    say(line, "asking", `This face looks nothing like ${line.owner.name}’s others. A wrong one would give a stranger that name.`, { face: jpeg, choices });
  } else {
    // From now on they are a person, whatever becomes of the name.
    const typed = line.owner.name;
    for (const other of tray.children) if (other.owner?.name === typed && !other.owner.id) other.owner = person;
    const twin = resembles ? ` It looks very like ${resembles}. If they are one person, merge them.` : "";
    say(line, "added", outcome === "added" ? `Added to ${person.name}.${twin}` : `${person.name} has this photo already.`, { face: jpeg });
  }
}

/** A reload loses the photos themselves, so those that were still under way have then failed too. */
function remember() {
  const cutShort = ({ owner }) => `Not added to ${owner.name}, as the page was left first. Choose the photo again.`;
  const open = [...tray.querySelectorAll("li:not(.added)")];
  sessionStorage.setItem(FAILURES, JSON.stringify(open.map((line) => [line.file, line.className === "failed" ? line.text : cutShort(line)])));
}

for (const [file, text] of JSON.parse(sessionStorage.getItem(FAILURES) ?? "[]")) say(addLine(file), "failed", text);
tray.after(button("Dismiss all failures", () => tray.querySelectorAll(".failed").forEach(drop), "plain"));
addEventListener("hashchange", clearSuccesses);
