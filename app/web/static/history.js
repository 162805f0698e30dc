// Who came when: one day's visits, or all the visits of one person or of those who are searched for.

import { param, setParams, whole } from "./address.js";
import { askAboutVisit } from "./answers.js";
import { button, searchInput } from "./controls.js";
import { arrange, empty, h, heading, redraw, setText } from "./dom.js";
import { personCard } from "./people.js";
import { askRetention } from "./retention.js";
import { get, request, thumbnail } from "./server.js";
import { timeline } from "./timeline.js";
import { byName, clock, counted, day, duration, shortDay, ZONE } from "./words.js";

const PAGE = 200; // visits in the table, and more on request
const FACELESS = { unfit: "The face was too small or unclear to keep", gone: "The face is not kept" };

/** As a date field writes it. */
const isoDay = (date) => new Date(date - 60_000 * date.getTimezoneOffset()).toISOString().slice(0, 10);

/** Of the chosen day, or one that many days on. They are counted on the calendar, as some have 23 or 25 hours. */
function midnight(daysOn = 0) {
  const chosen = new Date(`${param("day")}T00:00`);
  const date = /^\d{4}-\d\d-\d\d$/.test(param("day")) && chosen.valueOf() ? chosen : new Date();
  return new Date(date.getFullYear(), date.getMonth(), date.getDate() + daysOn);
}

/** Today stays out of the address, so that a page left open moves on at midnight. */
const choose = (chosen) => setParams({ day: chosen === isoDay(new Date()) ? "" : chosen, rows: "" });

export function history() {
  const picker = h("input", { type: "date", min: "1970-01-01", max: "9999-12-31", "aria-label": "Day" });
  picker.onchange = () => picker.validity.valid && choose(picker.value); // A year that is half typed is the year 20.
  const turn = (sign, label, by) => h("button", { "aria-label": label, onclick: () => choose(isoDay(midnight(by))) }, sign);
  const days = h("div.days", turn("‹", "Previous day", -1), picker, turn("›", "Next day", 1));
  const [found, picture, caption, rows] = [h("div.people"), h("div.overview"), h("caption"), h("tbody")];
  const shown = () => whole(param("rows")) || PAGE;
  const more = button("Show more", () => setParams({ rows: shown() + PAGE }), "centred");
  const head = h("thead", h("tr", ["Who", "Camera", "From", "To", "For"].map((title) => h("th", title)), h("th", { "aria-label": "Answer" })));
  const table = h("div.card.stack", { hidden: true }, h("table.visits", caption, head, rows), more);
  const nothing = empty("");
  const person = whole(param("person"));

  async function refresh({ saving }) {
    const [typed, since, until] = [param("find").trim(), midnight() / 1000, midnight(1) / 1000];
    if (document.activeElement !== picker) picker.value = isoDay(midnight());
    const whose = person ? { person } : typed && { find: typed };
    const people = whose ? (await get("internal/people", { find: typed })).filter(({ id }) => !person || id === person) : [];
    const answer = await get("internal/visits", whose ? { ...whose, most: shown() + 1 } : { since, until });
    const { visits } = answer;

    days.hidden = Boolean(whose);
    arrange(found, people.sort(byName), ({ id }) => id, personCard);
    redraw(picture, [whose, since, visits], () => !whose && visits.length && timeline(visits, since, until));
    arrange(rows, visits.slice(0, shown()), ({ id }) => id, row);
    for (const each of rows.children) each.showTimes(whose ? null : day(since));
    setText(caption, whose ? "Their visits, newest first" : `${counted(visits.length, "visit")} on ${day(since)}`);
    more.hidden = visits.length <= shown();
    table.hidden = !visits.length;
    nothing.hidden = visits.length > 0 || people.length > 0;
    redraw(nothing, [typed, saving, answer], () => (whose ? h("h2", person ? "That person is no longer enrolled" : `Nobody is called “${typed}”`) : whyEmpty(answer, saving)));
  }
  const zone = h("p.quiet", `Times are in ${ZONE.replaceAll("_", " ")}, here and in the CSV.`);
  const controls = [button("Keep for…", askRetention), button("Download CSV", download)];
  const choice = person ? h("a.back", { href: "#history" }, "← Everybody’s visits") : searchInput();
  const content = [heading("History", controls), h("div.toolbar", choice, days), found, picture, table, nothing, zone];
  return { content, refresh };
}

function whyEmpty({ earlier, kept }, saving) {
  const back = earlier && button(`Go to ${day(earlier)}`, () => choose(isoDay(new Date(1000 * earlier))));
  const reason = !kept ? "Visits are not kept. You can change that with “Keep for…”." : !saving && "This run does not save what it sees.";
  return [h("h2", "No visits on this day"), h("p", reason), h("p", back)];
}

function row() {
  const [who, camera, from, to, length] = [h("td"), h("td"), h("td"), h("td"), h("td")];
  const mend = h("button.plain", { type: "button" });
  const line = h("tr", who, camera, from, to, length, h("td", mend));
  line.update = (visit) => {
    const { name, person, portrait, waiting_group, face, faceless, source, start, end } = visit;
    setText(mend, name ? "Correct" : "Name");
    Object.assign(mend, { onclick: () => askAboutVisit(visit), ariaLabel: `${mend.textContent} the visit at ${clock(start)}` });
    redraw(who, [name, person, portrait, waiting_group, face, faceless], () => {
      const href = person ? `#people/${person}` : waiting_group && `#review/${waiting_group}`;
      const picture = thumbnail(face ? `internal/group-faces/${face}` : portrait && `internal/references/${portrait}`);
      const words = h("span", h(name ? "strong" : "span", name ?? "Unknown"), faceless && h("small", FACELESS[faceless]));
      return h(href ? "a.who" : "span.who", href ? { href } : {}, picture, words);
    });
    setText(camera, source);
    setText(length, duration(end - start));
    // A visit across midnight shows both of its dates.
    line.showTimes = (dayShown) => {
      const across = day(start) !== day(end);
      const dated = (seconds) => (dayShown ? shortDay(seconds) : day(seconds));
      redraw(from, [start, across, dayShown], () => [(across || !dayShown) && h("span", `${dated(start)}, `), h("span", clock(start))]);
      redraw(to, [end, across, dayShown], () => [across && h("span", `${dated(end)}, `), h("span", clock(end))]);
    };
  };
  return line;
}

async function download() {
  const answer = await request("GET", `internal/visits.csv?${new URLSearchParams({ zone: ZONE })}`);
  const href = URL.createObjectURL(await answer.blob());
  h("a", { href, download: `familiar-history-${ZONE.replaceAll("/", "-")}.csv` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
