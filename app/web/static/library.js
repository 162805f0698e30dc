// The library: everybody in it as a face, and the moments of one person or group.

import { leaveFor, param, setParams, whole } from "./address.js";
import { answered, giveName } from "./answers.js";
import { button, command, nameForm, tell } from "./controls.js";
import { arrange, empty, fill, h, heading, redraw, setText } from "./dom.js";
import { openPlayer } from "./player.js";
import { get, thumbnail } from "./server.js";
import { byName, counted, day, duration, listed, playTime } from "./words.js";

const PAGE = 60; // groups or moments
const CALM_SECONDS = 15; // Each look during a scan names the whole library anew.
const LOOKING_SHARE = 0.02; // of the time, that looking for missing files may take. Each look asks the disks about every file.
const TROUBLES = { missing: "missing", changed: "changed since the scan", unreadable: "unreadable" };

export const library = ([kind, id], signal) => (kind === "person" || kind === "group" ? momentsOf(kind, whole(id), signal) : cast());

const most = () => whole(param("most")) || PAGE;
const moreButton = () => Object.assign(button("Show more", () => setParams({ most: most() + 2 * PAGE }), "centred"), { hidden: true });
const face = (track) => thumbnail(`internal/library/faces/${track}`);

/** A refresh that loads only now and then while a scan goes on, unless the user has changed something. */
function calmly(load) {
  let asked, scanned;
  let loadedAt = 0;
  return async ({ revision }) => {
    const now = [`${revision} ${most()}`, await get("internal/library/revision")];
    if (asked === now[0] && scanned !== now[1] && Date.now() < loadedAt + 1000 * CALM_SECONDS) return;
    await load();
    [asked, scanned] = now;
    loadedAt = Date.now();
  };
}

function cast() {
  const [people, groups, summary, more] = [h("div.cast"), h("div.cast"), h("p.quiet"), moreButton()];
  const known = h("section.stack", { hidden: true }, h("h2", "People"), people);
  const unknown = h("section.stack", { hidden: true }, h("h2", "Unknown faces"), groups, more);
  const [nothing, files] = [empty(""), troubles()];

  async function load() {
    const found = await get("internal/library/cast", { most: most() });
    arrange(people, found.people.sort(byName), ({ id, face }) => `${id} ${face}`, (each) => member("person", each));
    arrange(groups, found.groups, ({ id, face }) => `${id} ${face}`, (each) => member("group", each));
    [known.hidden, unknown.hidden, more.hidden] = [!found.people.length, !found.groups.length, !found.more];
    const outdated = found.outdated ? `, of which ${found.outdated} must be scanned again for this network` : "";
    setText(summary, found.files ? `${counted(found.files, "file")}${outdated}` : "");
    nothing.hidden = !(known.hidden && unknown.hidden);
    if (!nothing.hidden) {
      const { store } = await get("internal/network");
      const advice = h("p", "Add your videos and photos with this command, on the computer that runs Familiar. Everybody in them then appears here, and can be named afterwards.");
      redraw(nothing, !found.files, () => [h("h2", found.files ? "No faces yet" : "The library is empty"), advice, command("library add FOLDER", store)]);
    }
    files.refresh();
  }
  return { content: [heading("Library", summary), files, known, unknown, nothing], refresh: calmly(load) };
}

/** The files that are missing or cannot be read. The faces do not wait for it. */
function troubles() {
  const [title, list] = [h("summary"), h("ul")];
  const advice = h("p.quiet", "Plug their disk in, or add them again where they are now. What was found in them is kept.");
  const box = h("details.card.troubles", { hidden: true }, title, list, advice);
  let due = 0;
  box.refresh = async () => {
    const began = performance.now();
    if (began < due) return;
    due = Infinity;
    const found = await get("internal/library/troubles", { most: PAGE }).catch(() => null); // The header tells of that.
    due = began + (performance.now() - began) / LOOKING_SHARE;
    if (!found) return;
    box.hidden = !found.files.length;
    advice.hidden = !(found.counts.missing || found.counts.changed);
    setText(title, listed(Object.entries(found.counts).map(([state, count]) => `${counted(count, "file")} ${count === 1 ? "is" : "are"} ${TROUBLES[state]}`)));
    const line = ({ path, state, problem }) => {
      const reason = (state === "unreadable" && problem) || TROUBLES[state];
      return h("li", reason.includes(path) ? reason : [h("bdi", path), h("small", reason)]);
    };
    redraw(list, found, () => [found.files.map(line), found.more && h("li", `And ${found.more} more.`)]);
  };
  return box;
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

function momentsOf(kind, id, signal) {
  const [title, count, moments, more] = [h("bdi"), h("p.quiet"), h("div.moments"), moreButton()];
  const nothing = empty("No moments");
  let player;
  const name = (name) => giveName(`internal/library/groups/${id}/name`, name, () => face(id), named);
  function named(outcome) {
    leaveFor("#library");
    answered(outcome);
  }
  const advice = h("p.quiet", "A name goes to every moment below, so look through them first.");
  const naming = kind === "group" && h("div.card.stack.naming", nameForm("Who is this?", name), advice);

  async function load() {
    const found = await get("internal/library/moments", { [kind]: id, most: most() }).catch((error) => {
      if (error.status !== 404) throw error;
    });
    await player?.refresh();
    if (signal.aborted) return;
    if (!found) return gone();
    setText(title, found.name ?? `Group ${id}`);
    setText(count, counted(found.count, "moment"));
    arrange(moments, found.moments, (each) => JSON.stringify(each), (each) => momentCard(each, () => (player = openPlayer(each))));
    [more.hidden, nothing.hidden] = [found.moments.length === found.count, found.count > 0];
  }
  /** An open dialog is left to the user, with nothing outdated behind it. */
  function gone() {
    if (document.querySelector("dialog[open]")) return [title, count, moments].forEach((each) => fill(each));
    leaveFor("#library");
    if (!document.querySelector("#notice").firstChild) tell(kind === "group" ? "That group has been named, or is no longer kept." : "That person has been merged or forgotten.");
  }
  const top = h("div", h("a.back", { href: "#library" }, "← Library"), heading(title, count));
  return { content: [top, naming, moments, more, nothing], refresh: calmly(load) };
}

function momentCard(moment, onclick) {
  const when = moment.end ? `${playTime(moment.start)} · ${duration(Math.max(1, moment.end - moment.start))}` : "Photo";
  const file = h("small", { title: moment.file }, h("bdi", moment.file));
  const lines = [h("strong", day(moment.date)), h("small", moment.missing ? `${when} · missing` : when), file];
  return h("button", { type: "button", className: moment.missing ? "missing" : "", onclick }, face(moment.id), lines);
}
