// Building elements. Text goes in as text and never as markup, whatever a name holds.

/** h("p.quiet", {title: "…"}, "text", child): keys are properties, or attributes if they have a hyphen. */
export function h(kind, ...children) {
  const [tag, ...classes] = kind.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  const properties = children[0]?.constructor === Object ? children.shift() : {};
  for (const [key, value] of Object.entries(properties)) {
    if (key.includes("-") || key === "list") element.setAttribute(key, value);
    else element[key] = value;
  }
  return fill(element, children);
}

/** Replaces the children. Anything false is left out. */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return element;
}

/**
 * Gives `parent` a child for each item. Those that it has stay where they are and new ones go last, so that
 * nothing moves under the pointer or loses the focus. A child's `update`, if it has one, is given its item.
 * One whose item has gone is removed, unless it has a `linger` that returns true.
 */
export function reconcile(parent, items, keyOf, make) {
  const children = new Map([...parent.children].map((child) => [child.key, child]));
  for (const item of items) {
    const key = keyOf(item);
    const child = children.get(key) ?? parent.appendChild(Object.assign(make(item), { key }));
    children.delete(key);
    child.update?.(item);
  }
  for (const gone of children.values()) if (!gone.linger?.()) remove(gone);
}

/** As `reconcile`, for a list that must be in the order of its items. */
export function arrange(parent, items, keyOf, make) {
  reconcile(parent, items, keyOf, make);
  const children = new Map([...parent.children].map((child) => [child.key, child]));
  const focused = document.activeElement;
  let place = parent.firstElementChild;
  for (const child of items.map((item) => children.get(keyOf(item)))) {
    if (child === place) place = place.nextElementSibling;
    else parent.insertBefore(child, place);
  }
  // Only if a move has lost it: focusing a date field again sends the typing back to its first part.
  if (focused !== document.activeElement) focused?.focus({ preventScroll: true });
}

/** If the focus is in it, that passes to a neighbour, so that a keyboard does not start again from the top. */
export function remove(element) {
  const heirs = [element.nextElementSibling, element.previousElementSibling, document.querySelector("main")];
  const hadFocus = element.contains(document.activeElement);
  element.remove();
  if (hadFocus) focusFirst(heirs.flatMap((heir) => [heir, heir?.querySelector("a, button")]));
}

/** The first of them that is still there and takes it. */
export function focusFirst(elements) {
  for (const element of elements) {
    element?.focus({ preventScroll: true });
    if (element && element === document.activeElement) return;
  }
}

/** Leaves the element alone if it says that already, as a screen reader would read it again. */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** Fills it anew only when `data` differs from the last time, so that pictures do not blink. */
export function redraw(element, data, draw) {
  if (element.drawn !== (element.drawn = JSON.stringify(data))) fill(element, draw());
}

/** Lists of the items that share a key, in the order of their first. */
export function grouped(items, keyOf) {
  const lists = new Map();
  for (const item of items) lists.get(keyOf(item))?.push(item) ?? lists.set(keyOf(item), [item]);
  return [...lists.values()];
}

export const percent = (share) => `${100 * share}%`;
export const heading = (title, ...controls) => h("div.heading", h("h1", title), h("div.row", controls));
export const empty = (title, ...advice) => h("div.empty", { hidden: true }, h("h2", title), h("p", advice));
