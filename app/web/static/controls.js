// Buttons, forms, dialogs and the notice: how an action is asked for, and how its outcome is told.

import { param, setParams } from "./address.js";
import { fill, focusFirst, h } from "./dom.js";

const NOTICE_SECONDS = 12;
export const [UNDO_KEYS, REDO_KEYS] = ["Control+Z", "Control+Shift+Z"];
const [main, notice] = ["main", "#notice"].map((selector) => document.querySelector(selector));
let noticeTimer, focusedInMain;

main.addEventListener("focusin", ({ target }) => (focusedInMain = target));

/** If the last notice had the focus, this one takes it over. */
export function tell(message, ...controls) {
  const hadFocus = notice.contains(document.activeElement);
  const dismiss = h("button.plain", { onclick: hush, "aria-label": "Dismiss" }, "×");
  fill(notice, h("div", h("span", message), controls, dismiss));
  if (hadFocus) notice.querySelector("button").focus();
  hushLater();
}

function hushLater() {
  clearInterval(noticeTimer);
  const inUse = () => notice.matches(":has(:focus-visible), :hover") || document.querySelector("dialog[open]");
  noticeTimer = setInterval(() => inUse() || hush(), 1000 * NOTICE_SECONDS);
}

export function hush() {
  const hadFocus = notice.contains(document.activeElement);
  clearInterval(noticeTimer);
  fill(notice);
  if (hadFocus) focusFirst([focusedInMain, main]);
}

// The notice may be hundreds of Tabs away. In a field with text, the keys keep their usual meaning.
addEventListener("keydown", (event) => {
  if (!(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== "z" || event.repeat) return;
  const control = notice.querySelector(`[aria-keyshortcuts="${event.shiftKey ? REDO_KEYS : UNDO_KEYS}"]`);
  if (!control || document.querySelector("dialog[open]") || (event.target.matches("input") && event.target.value)) return;
  event.preventDefault();
  control.click();
});

/** For the notice, with `UNDO_KEYS` or `REDO_KEYS`. */
export function shortcutButton(label, keys, action) {
  const control = button(label, action, "plain");
  control.setAttribute("aria-keyshortcuts", keys);
  control.append(h("kbd", { "aria-hidden": true }, keys.replace("Control", "Ctrl")));
  return control;
}

/** A handler that runs one action at a time, shows its failure, and then has the page refreshed. */
function handler(action) {
  let busy = false;
  return async (event) => {
    event.preventDefault();
    // The second half of a double click would answer whichever group has moved under the pointer.
    if (busy || event.detail > 1) return;
    const control = event.currentTarget;
    const problem = control.closest("dialog, .card")?.querySelector(":scope > .problem");
    if (problem) fill(problem);
    busy = control.ariaBusy = true;
    try {
      await action();
    } catch (error) {
      if (problem?.isConnected) fill(problem, error.message);
      else tell(error.message, notice.contains(control) && !error.code?.endsWith("-already") && control); // to try again
    }
    busy = control.ariaBusy = false;
    dispatchEvent(new Event("changed"));
  };
}

export function button(label, action, className = "") {
  return h("button", { type: "button", className, onclick: handler(action) }, h("span", label));
}

export const submit = (label, className = "primary") => h("button", { className }, label);
export const form = (action, ...children) => h("form", { onsubmit: handler(action) }, children);
export const field = (label, input) => h("label.field", h("span", label), input);

/** Where a card or a dialog shows the failures of its own controls. Without one they go to the notice. */
export const problemLine = () => h("p.problem", { role: "alert" });

/** A command to copy. `store` is the store's folder, unless that is the usual one. */
export function command(words, store) {
  const quoted = (path) => (path.startsWith("/") ? `'${path.replaceAll("'", "'\\''")}'` : `"${path}"`);
  return h("pre", `familiar ${words}${store ? ` --store ${quoted(store)}` : ""}`);
}

/** It offers the names that are enrolled. */
export function nameInput(properties = {}) {
  return h("input", { required: true, autocomplete: "off", dir: "auto", list: "names", ...properties });
}

export function nameForm(placeholder, action, label = "Save") {
  const input = nameInput({ placeholder, "aria-label": placeholder });
  return form(() => action(input.value.trim()), h("div.joined", input, submit(label)));
}

/** What is typed is the address's `find`. */
export function searchInput(label = "Find a person") {
  const oninput = ({ target }) => setParams({ find: target.value });
  return h("input.search", { type: "search", dir: "auto", value: param("find"), placeholder: label, "aria-label": label, oninput });
}

export function openDialog(title, ...content) {
  closeDialog();
  addDialog(title, ...content);
}

/** On top of any that is open, which is as it was when this one closes. */
export function addDialog(title, ...content) {
  const close = h("button.plain", { onclick: () => dialog.close(), "aria-label": "Close" }, "×");
  const dialog = h("dialog", { "aria-label": title }, h("div.heading", h("h2", title), close), content, problemLine());
  dialog.onclose = () => {
    dialog.remove();
    hushLater(); // The notice was out of reach behind it.
    if (document.activeElement === document.body) focusFirst([main]); // What opened it has gone meanwhile.
  };
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

export const closeDialog = () => document.querySelectorAll("dialog[open]").forEach((dialog) => dialog.close());

/** For what cannot be undone. The focus starts on Close, so that a stray Enter does no harm. */
export function askFirst(title, explanation, label, action) {
  const agree = () => action().then(closeDialog);
  const choices = h("div.row.end", button("Cancel", closeDialog), button(label, agree, "danger"));
  openDialog(title, explanation, choices);
}
