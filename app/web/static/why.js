// How a face got its name: the chain of faces from a reference to it.

import { empty, fill, h, heading } from "./dom.js";
import { get } from "./server.js";
import { counted, moment } from "./words.js";

const KINDS = { reference: "Reference", learned: "Learned", face: "This face" };
const MOST_CHAINS = 12;

/** Of the track or learned view that the address names, or else of everybody who is named while this is open. */
export function why([kind, id]) {
  const chosen = ["tracks", "learned"].includes(kind) && `${kind}/${Number(id)}`;
  const chains = h("div.sections");
  const advice = "A chain appears here when a camera names somebody. Each learned view under People has one too.";
  const nothing = chosen ? empty("Nothing to explain") : empty("Nobody in view has a name", advice);
  const asked = new Set();
  let shown;

  async function refresh({ revision, named_tracks }) {
    if (shown !== revision) {
      shown = revision;
      asked.clear();
      fill(chains);
    }
    for (const face of chosen ? [chosen] : named_tracks.map((track) => `tracks/${track}`)) {
      if (asked.has(face)) continue;
      try {
        chains.prepend(chain(await get(`internal/${face}/why`)));
        chains.children[MOST_CHAINS]?.remove();
        asked.add(face);
      } catch (error) {
        if (error.status !== 404) throw error;
        if (chosen) nothing.lastChild.textContent = error.message;
      }
    }
    nothing.hidden = chains.children.length > 0;
  }
  return { content: [heading("Why"), chains, nothing], refresh };
}

function chain({ person, name, steps }) {
  const between = steps.length - 2;
  const summary = between
    ? `The name passed from a reference through ${counted(between, "learned view")}. Each link is a close likeness, or one unbroken sighting.`
    : "The face matches a reference directly.";
  return h(
    "article.card.stack",
    h("div", h("h2", name), h("p.quiet", summary)),
    h("ol.chain", steps.map(step)),
    h("p.quiet", "Is one of them somebody else? Remove it from ", h("a", { href: `#people/${person}` }, "this person’s views"), "."),
  );
}

function step({ kind, date, jpeg }) {
  const face = h("span.face", h("img", { src: `data:image/jpeg;base64,${jpeg}`, alt: "" }));
  return h("li", face, h("strong", KINDS[kind]), h("small", moment(date)));
}
