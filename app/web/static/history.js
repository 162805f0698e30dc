// One day's visits, as a timeline and as a table.

import { button, closeDialog, field, form, openDialog, submit, tell } from "./controls.js";
import { empty, fill, h, heading, percent } from "./dom.js";
import { get, request, send } from "./server.js";
import { clock, counted, day, duration } from "./words.js";

const HOUR = 3600;
const who = (visit) => visit.name ?? "Unknown";

/** As a date field writes it, in the browser's time zone. */
function isoDay(date) {
  return new Date(date - 60_000 * date.getTimezoneOffset()).toISOString().slice(0, 10);
}

export function history() {
  const today = () => isoDay(new Date());
  const picker = h("input", { type: "date", value: today(), "aria-label": "Day", onchange: () => go(midnight(0)) });
  const report = h("div.sections");
  const nothing = empty("No visits on this day");
  let shown;

  /** Days are counted on the calendar, as some have 23 or 25 hours. */
  function midnight(daysOn) {
    const date = new Date(`${picker.value || today()}T00:00`);
    date.setDate(date.getDate() + daysOn);
    return date;
  }
  function go(date) {
    if (document.activeElement !== picker) picker.value = isoDay(date);
    dispatchEvent(new Event("changed"));
  }
  const turn = (sign, label, days) => h("button", { "aria-label": label, onclick: () => go(midnight(days)) }, sign);

  async function refresh({ saving }) {
    const [since, until] = [midnight(0) / 1000, midnight(1) / 1000];
    const answer = await get(`internal/visits?since=${since}&until=${until}`);
    if (shown === (shown = JSON.stringify([since, saving, answer]))) return;
    const { visits, more, earlier } = answer;
    fill(report, visits.length && [timeline(visits, since, until), table(visits, more)]);
    nothing.hidden = visits.length > 0;
    fill(
      nothing.lastChild,
      earlier
        ? button(`Go to ${day(earlier)}`, () => go(new Date(1000 * earlier)))
        : !saving && "This run is not saving what it sees. A replayed file needs --save.",
    );
  }
  const days = h("div.row.days", turn("‹", "Previous day", -1), picker, turn("›", "Next day", 1));
  const actions = [button("Keep for…", askRetention), button("Download CSV", download)];
  return { content: [heading("History", actions), days, report, nothing], refresh };
}

/** A lane for each name, over the hours in which anybody came. */
function timeline(visits, since, until) {
  const hourOf = (seconds) => (Math.min(Math.max(seconds, since), until - 1) - since) / HOUR;
  const first = Math.floor(hourOf(Math.min(...visits.map((visit) => visit.start))));
  const last = Math.floor(hourOf(Math.max(...visits.map((visit) => visit.end)))) + 1;
  const hours = last - first <= 2 ? last - first : 4 * Math.ceil((last - first) / 4); // so that ticks fall evenly
  const from = Math.min(first, (until - since) / HOUR - hours);
  const share = (seconds) => (hourOf(seconds) - from) / hours;

  function bar(visit) {
    const title = `${clock(visit.start)} to ${clock(visit.end)} · ${visit.source}`;
    const element = h(visit.name ? "i" : "i.unknown", { title });
    Object.assign(element.style, { left: percent(share(visit.start)), width: percent(share(visit.end) - share(visit.start)) });
    return element;
  }
  const names = [...new Set(visits.map((visit) => visit.name))].sort((a, b) => !a - !b || a.localeCompare(b));
  const lanes = names.map((name) => visits.filter((visit) => visit.name === name));
  const ticks = [0, 1, 2, 3, 4].map((tick) => h("small", clock(since + (from + (tick * hours) / 4) * HOUR)));
  return h(
    "div.card.timeline",
    { "aria-hidden": true }, // The table says the same.
    lanes.map((lane) => [h("bdi", who(lane[0])), h("div.lane", lane.map(bar))]),
    h("div.ticks", ticks),
  );
}

function table(visits, more) {
  const row = (tag, cells) => h("tr", cells.map((cell) => h(tag, cell)));
  const cells = (v) => [h(v.name ? "strong" : "span", who(v)), v.source, clock(v.start), clock(v.end), duration(v.end - v.start)];
  const caption = more ? `The last ${visits.length} visits. The CSV has them all.` : counted(visits.length, "visit");
  const head = h("thead", row("th", ["Who", "Camera", "From", "To", "For"]));
  return h("div.card", h("table", h("caption", caption), head, h("tbody", visits.map((visit) => row("td", cells(visit))))));
}

async function download() {
  const href = URL.createObjectURL(await (await request("GET", "internal/visits.csv")).blob());
  h("a", { href, download: "familiar-history.csv" }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

async function askRetention() {
  const kept = await get("internal/retention");
  const days = (value) => h("input", { type: "number", min: 0, step: "any", required: true, value });
  const [visits, faces] = [days(kept.keep_history), days(kept.keep_strangers)];
  async function save() {
    await send("PUT", "internal/retention", { keep_history: visits.valueAsNumber, keep_strangers: faces.valueAsNumber });
    closeDialog();
    tell("Saved.");
  }
  const warning = h("p", "Anything older is erased at once, for good. With 0, none is stored.");
  const fields = [field("Days to keep visits", visits), field("Days to keep strangers’ faces", faces)];
  openDialog("How long to keep", warning, form(save, fields, submit("Save")));
}
