// What the user has said, on any device. Each Undo takes back its own action, and says beforehand what that means.

import { param, setParams, whole } from "./address.js";
import { button, REDO_KEYS, shortcutButton, tell, UNDO_KEYS } from "./controls.js";
import { arrange, empty, h, heading, setText } from "./dom.js";
import { get, post, thumbnail } from "./server.js";
import { moment } from "./words.js";

const PAGE = 50; // actions, and more on request

/** Tells of an action that has just been done. */
export function done(action, sentence = action.sentence) {
  const undo = action.reversible && shortcutButton("Undo", UNDO_KEYS, () => takeBack(action));
  tell([sentence, undo && h("small", `Undo: ${action.undoing}`)], undo);
}

async function takeBack(action) {
  const sentence = await post(`internal/actions/${action.id}/undo`);
  tell(sentence, shortcutButton("Redo", REDO_KEYS, () => redo(action)));
  dispatchEvent(new Event("undone"));
}

async function redo({ id }) {
  const { action, sentence } = await post(`internal/actions/${id}/redo`);
  done(action, sentence);
}

export function actions() {
  const list = h("ul.card.actions");
  const nothing = empty("Nothing here yet", "Your answers, merges and ignored visitors are listed here, and each can be undone alone.");
  const kinds = h(
    "select",
    { "aria-label": "Show", onchange: () => setParams({ show: kinds.value, rows: "" }) },
    h("option", { value: "" }, "All actions"),
    h("option", { value: "ignored", selected: param("show") === "ignored" }, "Ignored visitors"),
  );
  const shown = () => whole(param("rows")) || PAGE;
  const more = Object.assign(button("Show older", () => setParams({ rows: shown() + PAGE }), "centred"), { hidden: true });

  async function refresh() {
    const found = await get("internal/actions", { most: shown() + 1, ignored: kinds.value === "ignored" });
    arrange(list, found.slice(0, shown()), ({ id }) => id, row);
    more.hidden = found.length <= shown();
    nothing.hidden = found.length > 0;
  }
  return { content: [heading("Recent actions", kinds), list, more, nothing], refresh };
}

/** Undo and Redo are one button, so that it keeps the focus. */
function row(action) {
  const [sentence, when, effect] = [h("strong"), h("small"), h("small")];
  const control = button("", () => (action.undone ? redo(action) : takeBack(action)));
  const item = h("li", thumbnail(`internal/actions/${action.id}/face`), h("div", sentence, when, effect), control);
  item.update = (now) => {
    action = now;
    item.classList.toggle("undone", action.undone);
    setText(sentence, action.sentence);
    setText(when, `${action.undone ? "Undone. It was said" : "Said"} ${moment(action.date)}`);
    setText(effect, !action.reversible ? action.undoing : action.undone ? "" : `Undo: ${action.undoing}`);
    setText(control.firstChild, action.undone ? "Redo" : "Undo");
    control.ariaLabel = `${control.textContent}: ${action.sentence}`;
    control.hidden = !action.reversible;
  };
  return item;
}
