// The store's network, what it keeps, and this browser's own settings.

import { button, command, openDialog } from "./controls.js";
import { h, heading, redraw } from "./dom.js";
import { askRetention } from "./retention.js";
import { get } from "./server.js";
import { signOut } from "./session.js";
import { counted, ZONE } from "./words.js";

const section = (title, text, control) => h("section.card.setting", h("div", h("h2", title), text), control);

export function settings() {
  const sections = h("div.sections");
  async function refresh() {
    const [network, kept] = await Promise.all([get("internal/network"), get("internal/retention")]);
    redraw(sections, [network, kept], () => [aboutNetwork(network), aboutRetention(kept), aboutBrowser()]);
  }
  return { content: [heading("Settings"), sections], refresh };
}

function aboutNetwork({ title, summary, terms, better, store }) {
  const text = [h("p", "Faces are compared by ", h("strong", title), `. ${summary} ${terms ?? ""}`), better && h("p", `You can move to ${better.title}. ${better.summary}`)];
  return section("Face network", text, better && button(`Move to ${better.title}…`, () => offerMove(better, store), "primary"));
}

/** Every stored face is embedded again, which cannot be done under the running app that serves this page. */
function offerMove({ name, title }, store) {
  openDialog(
    `Move to ${title}`,
    h("p", "People, visits and groups are kept, and nobody needs a new photo. If the move is cut short, nothing changes."),
    h("ol.steps", h("li", "Stop Familiar."), h("li", "On the computer that runs it, enter this:", command(`models use ${name}`, store)), h("li", "Start Familiar again.")),
  );
}

function aboutRetention({ keep_history, keep_strangers }) {
  const kept = (days) => (days ? `kept for ${counted(days, "day")}` : "not kept");
  return section("What is kept", h("p", `Visits are ${kept(keep_history)}. Strangers’ faces are ${kept(keep_strangers)}.`), button("Keep for…", askRetention));
}

function aboutBrowser() {
  const text = h("p", `Times are in this device’s time zone, ${ZONE.replaceAll("_", " ")}.`, " It stays signed in until you sign out.");
  return section("This browser", text, button("Sign out", signOut));
}
