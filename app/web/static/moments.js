// The library's moments by year: a person's, a group's, everybody's, or those that may be somebody.

import { leaveFor, param, setParams, whole } from "./address.js";
import { answered, giveName } from "./answers.js";
import { choiceBar, ignoreButtons, sortButton, ticked, tile } from "./choosing.js";
import { button, field, nameForm, problemLine, tell } from "./controls.js";
import { arrange, empty, fill, grouped, h, heading, redraw, setText } from "./dom.js";
import { label, openPlayer } from "./player.js";
import { get, post, thumbnail } from "./server.js";
import { byName, counted, duration, playTime, shotOn } from "./words.js";

const PAGE = 60; // groups or moments
const CALM_SECONDS = 15; // Each look during a scan names the whole library anew.

export const most = () => whole(param("most")) || PAGE;
export const moreButton = () => Object.assign(button("Show more", () => setParams({ most: most() + 2 * PAGE }), "centred"), { hidden: true });
export const face = (track) => thumbnail(`internal/library/faces/${track}`);

/** A refresh that loads only now and then while a scan goes on, unless the user has changed something. */
export function calmly(load) {
  let asked, scanned;
  let loadedAt = 0;
  return async ({ revision }) => {
    const now = [`${revision} ${location.hash}`, await get("internal/library/revision")];
    if (asked === now[0] && scanned !== now[1] && Date.now() < loadedAt + 1000 * CALM_SECONDS) return;
    await load();
    [asked, scanned] = now;
    loadedAt = Date.now();
  };
}

/**
 * What all these views share. Each gives its `title(found)`, what it `asks` the server, and perhaps a `bar`, things to
 * go `above` the grid, and `show(found)`, which may change what is shown. With `unticking`, the faces come ticked.
 */
function momentsView(grid, signal, { title, asks, none, bar, above, show, unticking, byYear = true, route = "moments", noun = "moment" }) {
  const [name, count, more, nothing, problem] = [h("bdi"), h("p.quiet"), moreButton(), empty(...none), problemLine()];
  let player;
  const make = (item) => (item.year ? h("h2", item.year) : momentTile(item, unticking, (moment) => (player = openPlayer(moment))));

  async function load() {
    const found = await get(`internal/library/${route}`, [["most", most()], ...asks()]).catch((error) => {
      if (![404, 422].includes(error.status)) throw error;
      return { error };
    });
    await player?.refresh();
    if (signal.aborted) return;
    if (found.error?.status === 404) return gone();
    setText(problem, found.error?.message ?? "");
    if (found.error) return arrange(grid, []), bar?.update();
    show?.(found);
    setText(name, title(found));
    setText(count, counted(found.count, noun));
    const years = grouped(found.moments, ({ day }) => day.slice(0, 4)).flatMap((own) => [{ year: own[0].day.slice(0, 4) }, ...own]);
    arrange(grid, byYear ? years : found.moments, (each) => each.year ?? `${each.id} ${each.recording} ${each.start}`, make);
    [more.hidden, nothing.hidden] = [!byYear || most() >= found.count, found.count > 0];
    bar?.update();
  }
  /** An open dialog is left to the user, with nothing outdated behind it. */
  function gone() {
    if (document.querySelector("dialog[open]")) return [name, count, grid, bar ?? grid, above ?? grid].forEach((each) => fill(each));
    leaveFor("#library");
    if (!document.querySelector("#notice").firstChild) tell(asks()[0][0] === "group" ? "That group has been named, or is no longer kept." : "That person has been merged or forgotten.");
  }
  const top = h("div", h("a.back", { href: "#library" }, "← Library"), heading(name, count));
  return { content: [top, above, problem, grid, more, nothing, bar], refresh: calmly(load) };
}

function momentTile(first, unticking, open) {
  const opener = h("button", { type: "button" });
  const element = first.id ? tile(first.id, `Choose moment ${first.id}`, Boolean(unticking), opener) : h("div.tile", opener);
  element.update = (moment) => {
    const when = moment.end ? `${playTime(moment.start)} · ${duration(Math.max(1, moment.end - moment.start))}` : "";
    Object.assign(opener, { className: moment.missing ? "missing" : "", onclick: () => open(moment) });
    redraw(opener, moment, () => [
      moment.id ? face(moment.id) : thumbnail(`internal/library/recordings/${moment.recording}/photo?side=256`),
      moment.whose && h("strong", h("bdi", label(moment))),
      h(moment.whose ? "small" : "strong", shotOn(moment)),
      h("small", [when, moment.missing && "missing"].filter(Boolean).join(" · ")),
      h("small", { title: moment.file }, h("bdi", moment.file)),
    ]);
  };
  return element;
}

const chosenCount = (count) => count && `${count} chosen`;

/** One person's moments, or with no id everybody's, narrowed by the search that the address holds. */
export function search(person, signal) {
  const [grid, links, chosen] = [h("div.moments"), h("p.row"), () => ({ moments: ticked(grid) })];
  function settled(outcome) {
    bar.tickAll(false);
    naming.reset();
    answered(outcome);
  }
  const naming = nameForm("Name for the chosen", (name) => giveName("internal/library/name", name, () => face(ticked(grid)[0]), settled, chosen()));
  const no = button("", () => post("internal/library/reject", { ...chosen(), person }).then(settled));
  const bar = choiceBar(grid, chosenCount, [naming, h("div.row.even", person && no, ignoreButtons(chosen, settled))]);
  const company = [peopleFilter("with", "With", person), peopleFilter("without", "Without", person)];
  const above = h("div.stack", links, h("div.filters", company, dateFilter("since", "From"), dateFilter("until", "To")));

  function show({ name, people, suggested, moments }) {
    for (const filter of company) filter.update(people);
    for (const moment of moments) moment.whose = !person;
    setText(no.firstChild, `Not ${name}`);
    const check = suggested && h("a", { href: `#library/suggested/${person}` }, `Is this ${name}? ${suggested} to check`);
    redraw(links, [name, suggested], () => person && [check, h("a", { href: `#people/${person}` }, "References and visits")]);
  }
  const asks = () => [
    ...(person ? [["person", person]] : []),
    ...["with", "without"].flatMap((key) => idsIn(key).map((id) => [key, id])),
    ...["since", "until"].filter(param).map((key) => [key, param(key)]),
  ];
  return momentsView(grid, signal, { title: ({ name }) => name ?? "All moments", asks, none: ["No moments"], bar, above, show });
}

const idsIn = (key) => param(key).split(",").map(whole).filter(Boolean);

function dateFilter(key, title) {
  const onchange = ({ target }) => setParams({ [key]: target.value.trim(), most: "" });
  return field(title, h("input", { value: param(key), placeholder: "2019 or 2019-07", autocomplete: "off", onchange }));
}

/** A list to pick from, and a button for each person who is picked, which takes them out again. */
function peopleFilter(key, title, person) {
  const set = (ids) => setParams({ [key]: ids.join(","), most: "" });
  const [list, picked] = [h("select", { onchange: () => set([...idsIn(key), list.value]), "aria-label": title }), h("div.row")];
  const chip = ({ id, name }) => h("button", { onclick: () => set(idsIn(key).filter((each) => each !== id)), "aria-label": `${title} ${name}: remove` }, h("bdi", name), " ×");
  const filter = h("div.field", h("span", title), list, picked);
  filter.update = (people) => {
    const left = people.filter(({ id }) => ![person, ...idsIn("with"), ...idsIn("without")].includes(id)).sort(byName);
    const own = people.filter(({ id }) => idsIn(key).includes(id));
    redraw(list, left, () => [h("option", { value: "" }, "Choose…"), left.map(({ id, name }) => h("option", { value: id }, name))]);
    redraw(picked, own, () => own.map(chip));
  };
  return filter;
}

/** A face that was unticked never had the name, so no reference is to blame unless the answer has put it out of use. */
const checked = ({ action, mistaken }) => answered({ action, mistaken: mistaken.filter(({ in_use }) => !in_use) });

export function group(id, signal) {
  const [grid, chosen] = [h("div.moments"), () => ({ groups: [id], but: ticked(grid, false) })];
  let total;
  function settled(outcome) {
    leaveFor("#library");
    checked(outcome);
  }
  const naming = nameForm("Who is this?", (name) => giveName("internal/library/name", name, () => face(id), settled, chosen()));
  const describe = () => `${total - ticked(grid, false).length} of ${total}`;
  const bar = choiceBar(grid, describe, [naming, h("div.row.even", ignoreButtons(chosen, settled))], { wholesale: false });
  const above = h("p.quiet", "Untick any face that is somebody else. Your answer goes to all the others.");
  const show = ({ count }) => (total = count);
  return momentsView(grid, signal, { title: () => `Group ${id}`, asks: () => [["group", id]], none: ["No moments"], bar, above, show, unticking: true });
}

/** "Is this Ann?" No face joins the grid before it is answered, as that one would be confirmed unseen. */
export function suggested(person, signal) {
  const grid = h("div.moments.checking");
  let name;
  async function answer() {
    const [yes, no] = [ticked(grid), ticked(grid, false)];
    const [verb, about] = yes.length ? ["name", { moments: yes, but: no, anyway: true }] : ["reject", { moments: no }];
    checked(await post(`internal/library/${verb}`, { person, ...about }));
    fill(grid);
    scrollTo(0, 0);
  }
  const agree = button("", answer, "primary");
  function describe(count) {
    setText(agree.firstChild, count ? `Yes, ${name}` : `None is ${name}`);
    return grid.firstChild && `${count} of ${grid.children.length}`;
  }
  function show(found) {
    name = found.name;
    const staying = found.moments.filter(({ id }) => [...ticked(grid), ...ticked(grid, false)].includes(id));
    if (staying.length) found.moments = staying;
  }
  addEventListener("undone", () => fill(grid), { signal });
  const above = h("p.quiet", "The likeliest come first. Untick those who are somebody else, and confirm the rest. ", h("a", { href: `#library/person/${person}` }, "See the named moments"), ".");
  const view = { title: () => `Is this ${name}?`, asks: () => [["person", person]], none: ["Nothing is left to check"], route: "suggestions", noun: "suggestion" };
  return momentsView(grid, signal, { ...view, bar: choiceBar(grid, describe, agree), above, show, unticking: true, byYear: false });
}

export function ignored(_, signal) {
  const grid = h("div.moments.checking");
  const bar = choiceBar(grid, chosenCount, sortButton("Bring back", "restore", () => ({ moments: ticked(grid) })));
  const above = h("p.quiet", "These are left out of every list, film and question. Tick any to bring it back.");
  return momentsView(grid, signal, { title: () => "Ignored", asks: () => [["ignored", true]], none: ["No face is ignored"], bar, above });
}

export function faceless(_, signal) {
  const above = h("p.quiet", "Open one to mark a face that was missed.");
  return momentsView(h("div.moments.whole"), signal, { title: () => "Photos with no face", asks: () => [], none: ["Every photo has a face"], above, route: "faceless", noun: "photo" });
}
