// Why a face has its name, as a chain of faces from a reference, or why it has none.

import { whole } from "./address.js";
import { empty, h, heading, reconcile, redraw, setText } from "./dom.js";
import { askAboutLearned, askAboutReference } from "./person.js";
import { get, inlineFace } from "./server.js";
import { blindSpots } from "./status.js";
import { counted, moment } from "./words.js";

const ADVICE = "Each face in view is explained here, with or without a name. So is each learned view under People.";

/** Of the track or learned view that the address names, or else of everybody who is in view. */
export function why([kind, id], signal) {
  const chosen = ["tracks", "learned"].includes(kind) && `${kind}/${whole(id)}/`;
  const [cards, rest, nothing] = [h("div.sections"), h("p.quiet"), empty("")];

  function show({ faces = [], more, gap = "" }, ...otherwise) {
    reconcile(cards, faces, (face) => face.id, card);
    setText(rest, `${more ? `For the other ${counted(more, "face")}, choose one under Live. ` : ""}${gap}`);
    redraw(nothing, otherwise, () => [h("h2", otherwise[0]), h("p", otherwise[1])]);
    nothing.hidden = faces.length > 0;
  }
  async function refresh({ cameras }) {
    const seeing = cameras.some(({ status }) => status === "up");
    const gap = chosen ? "" : blindSpots(cameras);
    const nobody = !seeing ? "There is no picture" : gap ? "Nobody on the cameras that work" : "Nobody is in view";
    try {
      show({ ...(await get(`internal/${chosen || ""}why`)), gap }, nobody, ADVICE);
    } catch (error) {
      if (error.status !== 404) throw error;
      show({}, "Nothing to explain", kind === "tracks" ? "That face is no longer in view." : "That view is no longer kept.");
    }
  }
  if (kind !== "learned") addEventListener("lost", () => show({}, "There is no picture", ""), { signal });
  const all = chosen && h("a.back", { href: "#why" }, "Everybody in view");
  return { content: [heading("Why", all), rest, cards, nothing], refresh };
}

function card() {
  const [title, place, text, chain, hint] = [h("h2"), h("span.quiet"), h("p"), h("ol"), h("p.quiet")];
  const article = h("article.card.stack", h("div", h("div.row", title, place), text), chain, hint);
  article.update = ({ person, name, reasons, steps, source, left }) => {
    redraw(title, [person, name], () => (name ? h("a", { href: `#people/${person}` }, name) : "Unknown"));
    setText(place, left ? "No longer in view" : (source ?? ""));
    setText(text, reasons.join(" "));
    setText(hint, name ? "Does a reference or a learned view show somebody else? Choose it to put that right." : "");
    chain.className = name ? "chain" : "chain broken";
    // The face itself changes all the time, and the steps before it must keep the focus meanwhile.
    const keys = steps.map(({ kind, id }) => `${kind} ${id}`);
    redraw(chain, keys, () => steps.map(() => h("li")));
    steps.forEach((each, index) => redraw(chain.children[index], each, () => step(each)));
  };
  return article;
}

function step(view) {
  const { kind, name, date, thumbnail } = view;
  const titles = { reference: "Reference", veto: `Not ${name}`, learned: "Learned", earlier: "Earlier", face: "This face" };
  const ask = { reference: askAboutReference, learned: askAboutLearned }[kind];
  const face = ask ? h("button", { onclick: () => ask(view), "aria-label": titles[kind] }, inlineFace(thumbnail)) : inlineFace(thumbnail);
  return [face, h("strong", titles[kind]), kind === "reference" && h("small", name), date && h("small", moment(date))];
}
