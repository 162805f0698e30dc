// How long visits and strangers' faces are kept.

import { closeDialog, field, form, openDialog, submit, tell } from "./controls.js";
import { h } from "./dom.js";
import { get, send } from "./server.js";

export async function askRetention() {
  const kept = await get("internal/retention");
  const days = (value) => h("input", { type: "number", min: 0, step: "any", required: true, value });
  const [visits, faces] = [days(kept.keep_history), days(kept.keep_strangers)];
  async function save() {
    await send("PUT", "internal/retention", { keep_history: visits.valueAsNumber, keep_strangers: faces.valueAsNumber });
    closeDialog();
    tell("Saved.");
  }
  const fields = [
    h("div", field("Days to keep visits", visits), h("small", "With 0 there is no history, groups count no visits, and learned views do not say when or where they were seen.")),
    h("div", field("Days to keep strangers’ faces", faces), h("small", "With 0 there are no groups to review.")),
  ];
  const stays = h(
    "p.quiet",
    "Whatever you choose, these stay: people’s references and learned views, and each face of which you said “not this person”, ",
    "with the date of your answer. That face is what keeps the wrong name away. It goes a day after you undo the answer.",
  );
  openDialog("How long to keep", h("p", "Anything older is erased at once, for good."), form(save, fields, stays, submit("Save")));
}
