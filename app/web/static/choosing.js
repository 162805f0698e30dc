// Ticking many faces, by finger, mouse or keys, and the bar that answers for all of them at once.

import { answered } from "./answers.js";
import { button } from "./controls.js";
import { h, setText } from "./dom.js";
import { post } from "./server.js";

/** A face that can be ticked. */
export const tile = (id, label, ticked, content) => h("div.tile", h("label", h("input.tick", { type: "checkbox", value: id, checked: ticked, "aria-label": label })), content);

const ticksIn = (grid) => [...grid.querySelectorAll(".tick")];

/** The ids of the tiles that are ticked, or of those that are not. */
export const ticked = (grid, wanted = true) => ticksIn(grid).filter(({ checked }) => checked === wanted).map(({ value }) => Number(value));

/** `describe` gives the bar's words, or none to hide it. Call its `update` when the tiles have changed. */
export function choiceBar(grid, describe, controls, { wholesale = true } = {}) {
  const count = h("strong", { role: "status" });
  const setter = (label, on) => h("button.plain", { type: "button", onclick: () => bar.tickAll(on) }, label);
  const bar = h("div.card.choice", { hidden: true }, h("div.row", count, wholesale && [setter("All", true), setter("None", false)]), controls);
  bar.update = () => {
    const words = describe(ticked(grid).length);
    bar.hidden = !words;
    setText(count, words || "");
  };
  bar.tickAll = (on) => {
    for (const tick of ticksIn(grid)) tick.checked = on;
    bar.update();
  };

  let last; // With Shift, all from the last one that was clicked follow it.
  grid.addEventListener("click", ({ target, shiftKey }) => {
    const ticks = ticksIn(grid);
    if (!ticks.includes(target)) return;
    const ends = [shiftKey && ticks.includes(last) ? last : target, target].map((each) => ticks.indexOf(each));
    for (const tick of ticks.slice(Math.min(...ends), Math.max(...ends))) tick.checked = target.checked;
    last = target;
    bar.update();
  });
  grid.addEventListener("keydown", (event) => {
    if (!event.target.matches(".tick")) return;
    const next = event.key === "Enter" ? bar.querySelector("input, button:not(.plain)") : neighbour(ticksIn(grid), event);
    if (next) event.preventDefault();
    next?.focus();
  });
  return bar;
}

/** The tick that an arrow key leads to. */
function neighbour(ticks, { target, key }) {
  const [before, after] = [ticks.slice(0, ticks.indexOf(target)).reverse(), ticks.slice(ticks.indexOf(target) + 1)];
  const inColumn = (each) => each.getBoundingClientRect().left === target.getBoundingClientRect().left;
  return { ArrowLeft: before[0], ArrowRight: after[0], ArrowUp: before.find(inColumn), ArrowDown: after.find(inColumn) }[key];
}

/** Says something other than a name of the faces that `chosen()` gives. */
export const sortButton = (label, kind, chosen, then = answered) => button(label, () => post(`internal/library/sort/${kind}`, chosen()).then(then));
export const ignoreButtons = (chosen, then) => [sortButton("Ignore", "hide", chosen, then), sortButton("Not a face", "no-face", chosen, then)];
