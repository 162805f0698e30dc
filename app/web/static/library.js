// The library: everybody in it as a face, and the moments of one person or group.

import { leaveFor, param, setParams } from "./address.js";
import { answered } from "./answers.js";
import { button, nameForm } from "./controls.js";
import { arrange, empty, fill, h, heading, setText } from "./dom.js";
import { openPlayer } from "./player.js";
import { get, post, thumbnail } from "./server.js";
import { byName, counted, day, duration, playTime } from "./words.js";

const PAGE = 60; // groups or moments
const CALM_SECONDS = 15; // Each look during a scan names the whole library anew.

export const library = ([kind, id]) => (kind === "person" || kind === "group" ? momentsOf(kind, Number(id) || 0) : cast());

const most = () => Number(param("most")) || PAGE;
const moreButton = () => Object.assign(button("Show more", () => setParams({ most: most() + 2 * PAGE }), "centred"), { hidden: true });
const face = (track) => thumbnail(`internal/library/faces/${track}`);

/** A refresh that loads only when the user has changed something, or now and then while a scan goes on. */
function whenChanged(load) {
  let asked, scanned;
  let loadedAt = 0;
  return async ({ revision }) => {
    const now = [`${revision} ${most()}`, await get("internal/library/revision")];
    if (asked === now[0] && (scanned === now[1] || Date.now() < loadedAt + 1000 * CALM_SECONDS)) return;
    await load();
    [asked, scanned] = now;
    loadedAt = Date.now();
  };
}

function cast() {
  const [people, groups, summary, more] = [h("div.cast"), h("div.cast"), h("p.quiet"), moreButton()];
  const known = h("section.stack", { hidden: true }, h("h2", "People"), people);
  const unknown = h("section.stack", { hidden: true }, h("h2", "Unknown faces"), groups, more);
  const nothing = empty("");

  async function load() {
    const found = await get("internal/library/cast", { most: most() });
    arrange(people, found.people.sort(byName), ({ id, face }) => `${id} ${face}`, (each) => member("person", each));
    arrange(groups, found.groups, ({ id, face }) => `${id} ${face}`, (each) => member("group", each));
    [known.hidden, unknown.hidden, more.hidden] = [!found.people.length, !found.groups.length, !found.more];
    const outdated = found.outdated ? `, of which ${found.outdated} must be scanned again for this network` : "";
    setText(summary, found.files ? `${counted(found.files, "file")}${outdated}` : "");
    setText(nothing.firstChild, found.files ? "No faces yet" : "The library is empty");
    setText(nothing.lastChild, found.files ? "" : "Add your videos and photos on the computer that runs Familiar. Everybody in them then appears here, and can be named afterwards.");
    nothing.hidden = !(known.hidden && unknown.hidden);
  }
  return { content: [heading("Library", summary), known, unknown, nothing], refresh: whenChanged(load) };
}

function member(kind, { id, face: track }) {
  const [title, count] = [h("bdi"), h("small")];
  const link = h("a", { href: `#library/${kind}/${id}` }, face(track), h("strong", title), count);
  link.update = ({ name, moments }) => {
    setText(title, name ?? `Group ${id}`);
    setText(count, counted(moments, "moment"));
  };
  return link;
}

function momentsOf(kind, id) {
  const [title, count, moments, more] = [h("bdi"), h("p.quiet"), h("div.moments"), moreButton()];
  const nothing = empty("No moments");
  async function name(name) {
    const outcome = await post(`internal/library/groups/${id}/name`, { name });
    leaveFor("#library");
    answered(outcome);
  }
  const advice = h("p.quiet", "A name goes to every moment below, so look through them first.");
  const naming = kind === "group" && h("div.card.stack.naming", nameForm("Who is this?", name), advice);

  async function load() {
    const found = await get("internal/library/moments", { [kind]: id, most: most() }).catch((error) => {
      if (error.status !== 404) throw error;
    });
    if (!found) return document.querySelector("dialog[open]") ? fill(moments) : leaveFor("#library");
    setText(title, found.name ?? `Group ${id}`);
    setText(count, counted(found.count, "moment"));
    arrange(moments, found.moments, (each) => JSON.stringify(each), momentCard);
    [more.hidden, nothing.hidden] = [found.moments.length === found.count, found.count > 0];
  }
  const top = h("div", h("a", { href: "#library" }, "← Library"), heading(title, count));
  return { content: [top, naming, moments, more, nothing], refresh: whenChanged(load) };
}

function momentCard(moment) {
  const when = moment.end ? `${playTime(moment.start)} · ${duration(Math.max(1, moment.end - moment.start))}` : "Photo";
  const file = h("small", { title: moment.file }, h("bdi", moment.file));
  const lines = [h("strong", day(moment.date)), h("small", moment.missing ? `${when} · missing` : when), file];
  return h("button", { type: "button", className: moment.missing ? "missing" : "", onclick: () => openPlayer(moment) }, face(moment.id), lines);
}
