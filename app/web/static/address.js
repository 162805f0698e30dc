// The address holds what the user has chosen, as in #history?day=2026-03-29&find=ann, so that it survives Back and
// a reload. So does the place to which they had scrolled.

const read = () => new URL(`/${location.hash.slice(1).replace(/^[/\\]+/, "")}`, location.origin);

/** The view's name, and the further parts. */
export const path = () => read().pathname.slice(1).split("/");
export const param = (name) => read().searchParams.get(name) ?? "";

/** An id or a count from the address. Whatever else was typed there is 0, which no id is. */
export const whole = (text) => (/^\d+$/.test(text) && Number.isSafeInteger(Number(text)) ? Number(text) : 0);

/** An empty value is left out. Back then leaves the view, and does not step through every letter that was typed. */
export function setParams(values) {
  const address = read();
  for (const [name, value] of Object.entries(values)) {
    if (value) address.searchParams.set(name, value);
    else address.searchParams.delete(name);
  }
  history.replaceState(history.state, "", `#${address.pathname.slice(1)}${address.search}`);
  dispatchEvent(new Event("changed"));
}

/** In place of a view whose subject has gone. It changes at once, before the refresh that follows every action. */
export function leaveFor(address) {
  history.replaceState(null, "", address);
  dispatchEvent(new Event("hashchange"));
}

let placeKey; // of this entry in the browser's history, once its view has its content

/** The browser would scroll back before the content has come. Call the result when it has. */
export function holdPlace() {
  placeKey = null;
  scrollTo(0, 0);
  if (!history.state) history.replaceState(`familiar-place-${Math.random()}`, "");
  const key = history.state;
  return () => {
    if (placeKey || key !== history.state) return;
    if (!scrollY) scrollTo(0, Number(sessionStorage.getItem(key)));
    placeKey = key;
  };
}

history.scrollRestoration = "manual";
for (const kind of ["scroll", "click", "pagehide"]) {
  addEventListener(kind, () => placeKey && placeKey === history.state && sessionStorage.setItem(placeKey, scrollY), true);
}
