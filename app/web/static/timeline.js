// One day's visits as a picture: a lane for each person, over the hours in which anybody came.

import { grouped, h, percent } from "./dom.js";
import { byName, clock } from "./words.js";

const HOUR = 3600;
const MOST_TICKS = 4; // that fit a phone

/** `since` and `until` are the day's two midnights, which may be 23 or 25 hours apart. */
export function timeline(visits, since, until) {
  const within = (seconds) => Math.min(Math.max(seconds, since), until - 1);
  const hourOf = (seconds) => since + HOUR * Math.floor((within(seconds) - since) / HOUR);
  const from = hourOf(Math.min(...visits.map((visit) => visit.start)));
  const to = Math.min(until, hourOf(Math.max(...visits.map((visit) => visit.end))) + HOUR);
  const share = (seconds) => (within(seconds) - from) / (to - from);

  function place(element, start, end = start) {
    Object.assign(element.style, { left: percent(share(start)), width: percent(share(end) - share(start)) });
    return element;
  }
  function bar({ name, start, end, source }) {
    return place(h(name ? "i" : "i.unknown", { title: `${clock(start)} to ${clock(end)} · ${source}` }), start, end);
  }
  const marks = ticks(from, to);
  const lanes = grouped(visits, (visit) => visit.name).map((own) => ({ name: own[0].name, own }));
  lanes.sort((a, b) => !a.name - !b.name || byName(a, b));
  return h(
    "div.card.timeline",
    { "aria-hidden": true }, // The table says the same.
    lanes.map(({ name, own }) => [h("bdi", name ?? "Unknown"), h("div.lane", marks.map((at) => place(h("hr"), at)), own.map(bar))]),
    h("div.ticks", marks.map((at) => place(h("small", h("span", clock(at))), at))),
  );
}

/** Round times by the clock on the wall. */
function ticks(from, to) {
  const step = [15, 30, 60, 120, 180, 240, 360].find((minutes) => to - from <= 60 * minutes * MOST_TICKS) ?? 360;
  const quarters = Array.from({ length: (to - from) / 900 }, (_, index) => new Date(1000 * (from + 900 * index)));
  return quarters.filter((at) => (60 * at.getHours() + at.getMinutes()) % step === 0).map((at) => at / 1000);
}
