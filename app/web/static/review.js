// The groups of unknown faces that await an answer.

import { param, setParams, whole } from "./address.js";
import { answered, giveName } from "./answers.js";
import { ticked, tile } from "./choosing.js";
import { button, nameForm } from "./controls.js";
import { arrange, empty, h, heading, reconcile, redraw, remove, setText } from "./dom.js";
import { get, post, thumbnail } from "./server.js";
import { counted, moment } from "./words.js";

/** Of all the groups, or of the one that the address names. */
export function review([chosen], signal) {
  const list = h("div.groups");
  const nothing = empty(chosen ? "That group has been answered, or is no longer kept" : "Nothing to review");
  const order = h(
    "select",
    { "aria-label": "Order", onchange: () => sort(() => setParams({ order: order.value })) },
    h("option", { value: "" }, "Most useful first"),
    h("option", { value: "newest", selected: param("order") === "newest" }, "Newest first"),
  );
  // Groups that come by themselves go last, as one that moved under the pointer would get another's answer.
  const resort = Object.assign(button("Sort in new groups", () => sort()), { hidden: true });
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
    place(list, groups, ({ id }) => id, groupCard);
    const shown = [...list.querySelectorAll("article:not(.gone)")];
    resort.hidden = shown.every((each, index) => each.key === groups[index].id);
    setText(nothing.lastChild, chosen ? "" : whyEmpty(saving, kept));
    nothing.hidden = list.children.length > 0;
  }
  const top = chosen ? h("div", h("a.back", { href: "#review" }, "← All groups"), heading("Review")) : heading("Review", resort, order);
  const back = h("p.quiet.centred", "Untick any face that is somebody else before you name a group. To take an answer back, or find a visitor whom you ignored, see ", h("a", { href: "#actions" }, "Recent actions"), ".");
  return { content: [top, list, nothing, back], refresh };
}

function whyEmpty(saving, kept) {
  if (!kept) return "Strangers’ faces are not kept. You can change that under Settings.";
  if (!saving) return "This run does not save what it sees, so no new groups will come.";
  return "A face with no name appears here a few seconds after it has left.";
}

function groupCard({ id }) {
  const [portrait, title, detail, faces, choices] = [h("span"), h("h2"), h("p.quiet"), h("div.faces"), h("div.row.even")];
  const leftOut = () => ({ but: ticked(faces, false) });
  const naming = nameForm("Name", (name) => giveName(`internal/groups/${id}/name`, name, () => thumbnail(`internal/group-faces/${ticked(faces)[0]}`), settled, leftOut()));
  const [input, ignore] = [naming.elements[0], button("Ignore", () => settle("ignore"), "plain for-all")];
  const gone = h("div.joined.gone-note", h("p.problem", "This group has been answered elsewhere, or joined to another."), button("Close", () => remove(article)));
  const question = h("div.question", portrait, h("div", title, detail));
  const article = h("article.card.stack", { tabIndex: -1 }, question, faces, h("div.stack", choices, h("div.joined", naming, ignore), gone));

  const answer = (verb, body) => post(`internal/groups/${id}/${verb}`, body);
  const settle = (verb, body) => answer(verb, body).then(settled);
  function settled(outcome) {
    answered(outcome);
    remove(article);
  }
  let visitOf; // The faces of one visit stay or go together.
  faces.onchange = ({ target }) => faces.querySelectorAll(".tick").forEach((tick) => visitOf[tick.value] === visitOf[target.value] && (tick.checked = target.checked));
  article.linger = () => article.classList.toggle("gone", Boolean(input.value) || input === document.activeElement);
  article.update = ({ faces: ids, suggestion, suggested, reference, visits, last_seen, visit_of }) => {
    visitOf = visit_of;
    faces.classList.toggle("one-visit", new Set(Object.values(visitOf)).size < 2);
    article.classList.remove("gone");
    reconcile(faces, ids, String, (face) => tile(face, "This face belongs here", true, thumbnail(`internal/group-faces/${face}`)));
    setText(detail, `Group ${id}${visits ? ` · ${counted(visits, "visit")} · last seen ${moment(last_seen)}` : ""}`);
    setText(title, suggestion ? `Is this ${suggestion}?` : "Who is this?");
    input.placeholder = suggestion ? "Other name" : "Name";
    redraw(portrait, reference, () => reference && thumbnail(`internal/references/${reference}`));
    const hadFocus = choices.contains(document.activeElement);
    const about = { person: suggested };
    redraw(choices, about, () => suggestion && [button("Yes", () => settle("name", { ...about, ...leftOut(), anyway: true }), "primary"), button("No", () => answer("reject", about).then(answered), "for-all")]);
    if (hadFocus && !choices.contains(document.activeElement)) article.focus({ preventScroll: true });
  };
  return article;
}
