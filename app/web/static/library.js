// The library: everybody in it as a face. Unknown groups can be named, merged or ignored here, many at once.

import { param, whole } from "./address.js";
import { answered, giveName } from "./answers.js";
import { choiceBar, ignoreButtons, sortButton, ticked, tile } from "./choosing.js";
import { command, nameForm, searchInput } from "./controls.js";
import { arrange, empty, h, heading, redraw, setText } from "./dom.js";
import { calmly, face, faceless, group, ignored, moreButton, most, search, suggested } from "./moments.js";
import { get } from "./server.js";
import { byName, counted, listed } from "./words.js";

const MOST_TROUBLES = 60;
const LOOKING_SHARE = 0.02; // of the time, that looking for missing files may take. Each look asks the disks about every file.
const TROUBLES = { missing: "missing", changed: "changed since the scan", unreadable: "unreadable" };
const VIEWS = new Map(Object.entries({ person: search, all: search, group, suggested, ignored, faceless }));

export const library = ([kind, id], signal) => (VIEWS.get(kind) ?? cast)(whole(id), signal);

function cast() {
  const [people, groups, summary, more] = [h("div.cast"), h("div.cast"), h("p.quiet"), moreButton()];
  const known = h("section.stack", { hidden: true }, h("h2", "People"), people);
  const unknown = h("section.stack", { hidden: true }, h("h2", "Unknown faces"), groups, more);
  const [everything, noMatch, bar] = [h("a"), empty("Nobody in the library has that name"), groupBar(groups)];
  const links = h("p.row.links", { hidden: true }, everything, h("a", { href: "#library/ignored" }, "Ignored"), h("a", { href: "#library/faceless" }, "Photos with no face"));
  const [nothing, files] = [empty(""), troubles()];

  async function load() {
    const typed = param("find").trim();
    const period = /^\d{4}(-\d\d?){0,2}$/.test(typed) && typed;
    const found = await get("internal/library/cast", { most: typed ? 0 : most(), find: typed });
    everything.href = `#library/all${period ? `?since=${period}&until=${period}` : ""}`;
    setText(everything, period ? `All moments of ${period}` : "All moments");
    arrange(people, found.people.sort(byName), ({ id, face }) => `${id} ${face}`, (each) => member("person", each));
    arrange(groups, found.groups, ({ id, face }) => `${id} ${face}`, groupTile);
    bar.update();
    [known.hidden, unknown.hidden, more.hidden] = [!found.people.length, !found.groups.length, !found.more];
    [links.hidden, noMatch.hidden] = [!found.files, !typed || period || !known.hidden];
    const outdated = found.outdated ? `, of which ${found.outdated} must be scanned again for this network` : "";
    setText(summary, found.files ? `${counted(found.files, "file")}${outdated}` : "");
    nothing.hidden = Boolean(typed) || !(known.hidden && unknown.hidden);
    if (!nothing.hidden) {
      const { store } = await get("internal/network");
      const advice = h("p", "Add your videos and photos with this command, on the computer that runs Familiar. Everybody in them then appears here, and can be named afterwards.");
      redraw(nothing, !found.files, () => [h("h2", found.files ? "No faces yet" : "The library is empty"), advice, command("library add FOLDER", store)]);
    }
    files.refresh();
  }
  return { content: [h("div", heading("Library", searchInput("Name or year")), summary, links), files, known, unknown, nothing, noMatch, bar], refresh: calmly(load) };
}

function groupBar(grid) {
  const chosen = () => ({ groups: ticked(grid) });
  function settled(outcome) {
    bar.tickAll(false);
    naming.reset();
    answered(outcome);
  }
  const naming = nameForm("Name for the chosen", (name) => giveName("internal/library/name", name, () => face(ticked(grid)[0]), settled, chosen()));
  const merge = sortButton("Merge", "join", chosen, settled);
  function describe(count) {
    merge.hidden = count < 2;
    return count && `${counted(count, "group")} chosen`;
  }
  const bar = choiceBar(grid, describe, [naming, h("div.row.even", merge, ignoreButtons(chosen, settled))]);
  return bar;
}

function groupTile(first) {
  const link = member("group", first);
  return Object.assign(tile(first.id, `Choose group ${first.id}`, false, link), { update: link.update });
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
    const found = await get("internal/library/troubles", { most: MOST_TROUBLES }).catch(() => null); // The header tells of that.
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
  link.update = ({ name, moments, suggested }) => {
    setText(title, name ?? `Group ${id}`);
    setText(count, `${counted(moments, "moment")}${suggested ? `, ${suggested}\u00a0to\u00a0check` : ""}`);
  };
  return link;
}
