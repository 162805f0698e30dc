// Suggestions and returning strangers, a card for each.

import { param, setParams, whole } from "./address.js";
import { answered } from "./answers.js";
import { button, nameForm } from "./controls.js";
import { arrange, empty, h, heading, reconcile, redraw, remove, setText } from "./dom.js";
import { get, post, thumbnail } from "./server.js";
import { counted, moment } from "./words.js";

/** Of all the cards, or of the one that the address names. */
export function review([chosen], signal) {
  const cards = h("div.groups");
  const nothing = empty(chosen ? "That card has been answered, or is no longer kept" : "Nothing to review");
  const order = h(
    "select",
    { "aria-label": "Order", onchange: () => sort(() => setParams({ order: order.value })) },
    h("option", { value: "" }, "Most useful first"),
    h("option", { value: "newest", selected: param("order") === "newest" }, "Newest first"),
  );
  // Cards that come by themselves go last, as one that moved under the pointer would get another's answer.
  const resort = Object.assign(button("Sort in new cards", () => sort()), { hidden: true });
  let sorting = true;
  function sort(then) {
    sorting = true;
    then?.();
  }
  addEventListener("undone", () => sort(), { signal });

  async function refresh({ saving }) {
    const place = sorting ? arrange : reconcile;
    sorting = false;
    const { groups, kept } = await get("internal/groups", chosen && { only: whole(chosen) });
    if (order.value) groups.sort((a, b) => (b.last_seen ?? b.pictured) - (a.last_seen ?? a.pictured));
    place(cards, groups, ({ id }) => id, card);
    const shown = [...cards.querySelectorAll("article:not(.gone)")];
    resort.hidden = shown.every((each, index) => each.key === groups[index].id);
    setText(nothing.lastChild, chosen ? "" : whyEmpty(saving, kept));
    nothing.hidden = cards.children.length > 0;
  }
  const top = chosen ? h("div", h("a", { href: "#review" }, "← All cards"), heading("Review")) : heading("Review", resort, order);
  const back = h("p.quiet.centred", "To take an answer back, or find a visitor whom you ignored, see ", h("a", { href: "#actions" }, "Recent actions"), ".");
  return { content: [top, cards, nothing, back], refresh };
}

function whyEmpty(saving, kept) {
  if (!kept) return "Strangers’ faces are not kept. You can change that under Settings.";
  if (!saving) return "This run does not save what it sees, so no new cards will come.";
  return "A face with no name appears here a few seconds after it has left.";
}

function card({ id }) {
  const [portrait, title, detail, faces, choices] = [h("span"), h("h2"), h("p.quiet"), h("div.faces"), h("div.row.even")];
  const naming = nameForm("Name", (name) => settle("name", { name }));
  const [input, ignore] = [naming.elements[0], button("Ignore", () => settle("ignore"), "plain")];
  const gone = h("div.joined.gone-note", h("p.problem", "This card has been answered elsewhere, or joined to another."), button("Close", () => remove(article)));
  const question = h("div.question", portrait, h("div", title, detail));
  const article = h("article.card.stack", { tabIndex: -1 }, question, faces, h("div.stack", choices, h("div.joined", naming, ignore), gone));

  const answer = async (verb, body) => answered(await post(`internal/groups/${id}/${verb}`, body));
  async function settle(verb, body) {
    await answer(verb, body);
    remove(article);
  }
  article.linger = () => article.classList.toggle("gone", Boolean(input.value) || input === document.activeElement);
  article.update = ({ faces: ids, suggestion, suggested, reference, visits, last_seen }) => {
    article.classList.remove("gone");
    reconcile(faces, ids, String, (face) => thumbnail(`internal/strangers/${face}`));
    setText(detail, `Group ${id}${visits ? ` · ${counted(visits, "visit")} · last seen ${moment(last_seen)}` : ""}`);
    setText(title, suggestion ? `Is this ${suggestion}?` : "Who is this?");
    input.placeholder = suggestion ? "Other name" : "Name";
    redraw(portrait, reference, () => reference && thumbnail(`internal/references/${reference}`));
    const hadFocus = choices.contains(document.activeElement);
    const about = { person: suggested };
    redraw(choices, about, () => suggestion && [button("Yes", () => settle("name", about), "primary"), button("No", () => answer("reject", about))]);
    if (hadFocus && !choices.contains(document.activeElement)) article.focus({ preventScroll: true });
  };
  return article;
}
