// A place to drop or choose photos, with a line on what became of each.

import { button } from "./controls.js";
import { fill, h } from "./dom.js";
import { post } from "./server.js";

/** `withName(go, photos)` calls `go(name)` once it is known whose the photos are. */
export function dropZone(invitation, withName) {
  const outcomes = h("ul.outcomes", { "aria-live": "polite" });
  const input = h("input.unseen", { type: "file", multiple: true, accept: "image/*,.heic,.heif" });
  const zone = h("label.drop", input, h("strong", invitation), h("span.quiet", "Drop them here, or choose files"));

  function take([...photos]) {
    input.value = ""; // or the same file could not be chosen again
    if (!photos.length) return;
    withName(async (name) => {
      const lines = photos.map((photo) => h("li", h("bdi", photo.name), h("span.quiet", "Waiting…")));
      fill(outcomes, lines);
      for (const [index, photo] of photos.entries()) await enrol(lines[index], name, photo);
    }, photos);
  }
  input.onchange = () => take(input.files);
  zone.ondragover = () => zone.classList.add("over");
  zone.ondragleave = () => zone.classList.remove("over");
  zone.ondrop = (event) => {
    zone.classList.remove("over");
    take(event.dataTransfer.files);
  };
  return h("div", zone, outcomes);
}

async function enrol(line, name, photo, face) {
  const body = new FormData();
  for (const [key, value] of Object.entries({ name, photo, face })) if (value) body.append(key, value);
  const say = (...outcome) => fill(line, line.firstChild, outcome);
  try {
    const done = await post("api/people", body);
    const twin = done.resembles ? ` It looks very like ${done.resembles}. If they are one person, merge them.` : "";
    say(h("span", done.added ? `Added to ${done.name}.${twin}` : `${done.name} has this photo already.`));
  } catch (error) {
    const retry = (choice) => button(`Take the ${choice} face`, () => enrol(line, name, photo, choice));
    if (error.code !== "several-faces") say(h("span.problem", error.message));
    else say(h("span.problem", "It shows several faces of similar size."), retry("largest"), retry("central"));
  }
  dispatchEvent(new Event("changed"));
}
