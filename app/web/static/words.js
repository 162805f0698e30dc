// Numbers, dates and names as people read them.

const date = (seconds) => new Date(1000 * seconds);
const unbroken = (text) => text.replaceAll(" ", "\u00a0");

export const counted = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
export const clock = (seconds) => unbroken(date(seconds).toLocaleTimeString([], { timeStyle: "short" }));
export const day = (seconds) => date(seconds).toLocaleDateString([], { dateStyle: "medium" });

export function moment(seconds) {
  return day(seconds) === day(Date.now() / 1000) ? `today, ${clock(seconds)}` : day(seconds);
}

export function duration(seconds) {
  const minutes = Math.round(seconds / 60);
  if (seconds < 1) return "a moment";
  if (seconds < 59.5) return `${Math.round(seconds)} s`;
  return minutes < 60 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}
