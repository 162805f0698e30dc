// Buttons, forms, dialogs and the notice: how an action is asked for, and how its outcome is told.

import { fill, h } from "./dom.js";
import { post } from "./server.js";

const NOTICE_SECONDS = 10;
const notice = document.querySelector("#notice");
let noticeTimer;

export function tell(message, ...controls) {
  const dismiss = h("button.plain", { onclick: () => fill(notice), "aria-label": "Dismiss" }, "×");
  fill(notice, h("div", h("span", message), controls, dismiss));
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => notice.matches(":focus-within, :hover") || fill(notice), 1000 * NOTICE_SECONDS);
}

export const corrected = (message) => tell(message, button("Undo", undo, "plain"));

export async function undo() {
  tell(await post("internal/undo"));
  dispatchEvent(new Event("undone"));
}

/** A handler that runs one action at a time, shows its failure, and then has the page refreshed. */
function handler(action) {
  let busy = false;
  return async (event) => {
    event.preventDefault();
    // The second half of a double click would answer whichever card has moved under the pointer.
    if (busy || event.detail > 1) return;
    const control = event.currentTarget;
    busy = control.ariaBusy = true;
    try {
      await action();
    } catch (error) {
      const problem = control.closest("dialog[open]")?.querySelector(".problem");
      if (problem) problem.textContent = error.message;
      else tell(error.message);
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

/** It offers the names that are enrolled. */
export function nameInput(properties = {}) {
  return h("input", { required: true, autocomplete: "off", dir: "auto", list: "names", ...properties });
}

export function nameForm(placeholder, action) {
  const input = nameInput({ placeholder, "aria-label": placeholder });
  return form(() => action(input.value.trim()), h("div.joined", input, submit("Save")));
}

export function openDialog(title, ...content) {
  closeDialog();
  const close = h("button.plain", { onclick: closeDialog, "aria-label": "Close" }, "×");
  const dialog = h(
    "dialog",
    { onclose: () => dialog.remove(), "aria-label": title },
    h("div.heading", h("h2", title), close),
    content,
    h("p.problem", { role: "alert" }),
  );
  document.body.append(dialog);
  dialog.showModal();
}

export const closeDialog = () => document.querySelector("dialog[open]")?.close();

/** For what cannot be undone. The focus starts on Close, so that a stray Enter does no harm. */
export function askFirst(title, explanation, label, action) {
  const agree = () => action().then(closeDialog);
  const choices = h("div.row.end", button("Cancel", closeDialog), button(label, agree, "danger"));
  openDialog(title, explanation, choices);
}
