// Suggestions and returning strangers, a card for each.

import { button, corrected, nameForm, undo } from "./controls.js";
import { empty, fill, h, heading, reconcile, setText } from "./dom.js";
import { get, post, thumbnail } from "./server.js";
import { counted, moment } from "./words.js";

export function review(_, signal) {
  const cards = h("div.groups");
  const more = h("p.quiet");
  const nothing = empty("Nothing to review");
  // What comes back belongs in its old place, and not last.
  addEventListener("undone", () => fill(cards), { signal });

  async function refresh(overview) {
    const answer = await get("internal/groups");
    const focused = [...cards.children].findIndex((each) => each.contains(document.activeElement));
    reconcile(cards, answer.groups, (group) => group.id, card);
    if (focused >= 0 && document.activeElement === document.body) {
      (cards.children[focused] ?? cards.lastChild ?? cards.closest("main"))?.focus({ preventScroll: true });
    }
    setText(more, answer.more ? `${answer.more} more will follow as you answer these.` : "");
    setText(nothing.lastChild, whyEmpty(overview.saving, answer.keep_strangers));
    nothing.hidden = answer.groups.length > 0;
  }
  return { content: [heading("Review", button("Undo last answer", undo)), cards, more, nothing], refresh };
}

function whyEmpty(saving, days) {
  if (!days) return "Strangers’ faces are not kept. You can change that under History.";
  if (!saving) return "This run is not saving what it sees. A replayed file needs --save.";
  return "A face with no name appears here a few seconds after it has left.";
}

function card({ id }) {
  const [faces, title, detail, controls] = [h("div.faces"), h("h2"), h("p.quiet"), h("div.stack")];
  const portrait = h("span");
  const article = h("article.card.stack", { tabIndex: -1 }, h("div.question", portrait, h("div", title, detail)), faces, controls);
  async function answer(verb, message, body) {
    await post(`internal/groups/${id}/${verb}`, body);
    corrected(message);
  }
  const name = (name) => answer("name", `That is ${name}.`, { name });

  article.update = ({ faces: ids, suggestion, reference, visits, last_seen }) => {
    reconcile(faces, ids, String, (face) => thumbnail(`internal/strangers/${face}`));
    setText(detail, `${counted(visits, "visit")} · last seen ${moment(last_seen)}`);
    const question = suggestion ? `Is this ${suggestion}?` : "Who is this?";
    if (title.textContent === question) return;
    title.textContent = question;
    fill(portrait, reference && thumbnail(`internal/references/${reference}`));
    const ignore = button("Ignore", () => answer("ignore", "Ignored."), "plain");
    const reject = () => answer("reject", `That is not ${suggestion}.`, { name: suggestion });
    fill(
      controls,
      suggestion && h("div.row.even", button("Yes", () => name(suggestion), "primary"), button("No", reject)),
      h("div.joined", nameForm(suggestion ? "Other name" : "Name", name), ignore),
    );
  };
  return article;
}
