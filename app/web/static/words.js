// Numbers, dates and names as people read them. All times are in the browser's time zone.

const date = (seconds) => new Date(1000 * seconds);
const unbroken = (text) => text.replaceAll(" ", "\u00a0");
const format = (options) => new Intl.DateTimeFormat([], options).format;
const [CLOCK, DAY] = [format({ timeStyle: "short" }), format({ dateStyle: "medium" })];
const ZONED_CLOCK = format({ hour: "numeric", minute: "2-digit", timeZoneName: "short" });
const SHORT_DAY = format({ day: "numeric", month: "short" });
const DAY_SECONDS = 24 * 3600;

export const ZONE = new Intl.DateTimeFormat().resolvedOptions().timeZone;

export const counted = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
export const listed = (items) => new Intl.ListFormat("en-GB").format(items.filter(Boolean));
export const day = (seconds) => DAY(date(seconds));
/** The day of a moment of the library, by the clock of the place where it was shot. */
export const shotOn = ({ day, dated_by }) => `${dated_by === "file" ? "Changed " : ""}${unbroken(DAY(new Date(`${day}T12:00`)))}`;
export const shortDay = (seconds) => unbroken(SHORT_DAY(date(seconds)));

/** In the hour that comes twice when the clocks go back, it says which is meant. */
export function clock(seconds) {
  const offset = (shift) => date(seconds + shift).getTimezoneOffset();
  const back = 60 * (offset(DAY_SECONDS) - offset(-DAY_SECONDS));
  return unbroken((back > 0 && offset(-back) !== offset(back) ? ZONED_CLOCK : CLOCK)(date(seconds)));
}

export function moment(seconds) {
  const [today, yesterday] = [new Date(), new Date()];
  yesterday.setDate(today.getDate() - 1);
  const near = { [DAY(today)]: "today", [DAY(yesterday)]: "yesterday" };
  return `${near[day(seconds)] ?? day(seconds)}, ${clock(seconds)}`;
}

export const lastSeen = (seconds) => (seconds ? `Last seen ${moment(seconds)}` : "No visit on record");

export function duration(seconds) {
  const minutes = Math.round(seconds / 60);
  if (seconds < 1) return "a moment";
  if (seconds < 59.5) return `${Math.round(seconds)} s`;
  return minutes < 60 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

/** As a video player shows it: 12:34 or 1:02:03. */
export function playTime(seconds) {
  const [hours, minutes, rest] = [seconds / 3600, (seconds / 60) % 60, seconds % 60].map(Math.floor);
  const two = (number) => `${number}`.padStart(2, "0");
  return hours ? `${hours}:${two(minutes)}:${two(rest)}` : `${minutes}:${two(rest)}`;
}

const ALPHABET = new Intl.Collator(navigator.languages, { numeric: true });
export const byName = (a, b) => ALPHABET.compare(a.name, b.name);
