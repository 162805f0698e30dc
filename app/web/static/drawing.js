// Drawing a box around a face that was missed in a photo.

import { button } from "./controls.js";
import { h, percent } from "./dom.js";

const STEP = 0.01; // of the photo, for each press of a key
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const within = (share, most = 1) => Math.max(0, Math.min(most, share));

/** Lies over `photo`, with its controls in place of `opener`. `add` is given x, y, width and height in its shares. */
export function drawBox(photo, opener, add) {
  const draft = h("div.draft", { tabIndex: 0, role: "application", "aria-label": "The box. Arrow keys move it, with Shift they size it, and Enter adds the face" });
  const sheet = h("div.sheet", draft);
  const agree = button("Add this face", () => add(box).then(finish), "primary");
  const controls = h("div.row", h("p.quiet", "Drag a box from forehead to chin, or use the arrow keys and Shift."), button("Cancel", finish), agree);
  let box, corner;

  function place(...shares) {
    const [left, top, width, height] = (box = shares).map(percent);
    Object.assign(draft.style, { left, top, width, height });
  }
  function finish() {
    sheet.remove();
    controls.replaceWith(opener);
    if (document.activeElement === document.body) opener.focus();
  }
  function pointed({ clientX, clientY }) {
    const { left, top, width, height } = sheet.getBoundingClientRect();
    return [within((clientX - left) / width), within((clientY - top) / height)];
  }
  sheet.onpointerdown = (event) => {
    corner = pointed(event);
    sheet.setPointerCapture(event.pointerId);
  };
  sheet.onpointermove = (event) => {
    const [x, y] = pointed(event);
    if (sheet.hasPointerCapture(event.pointerId)) place(Math.min(x, corner[0]), Math.min(y, corner[1]), Math.abs(x - corner[0]), Math.abs(y - corner[1]));
  };
  draft.onkeydown = (event) => {
    if (event.key !== "Enter" && !ARROWS[event.key]) return;
    event.preventDefault();
    if (event.key === "Enter") return agree.click();
    const [[x, y, width, height], [right, down]] = [box, ARROWS[event.key].map((sign) => sign * STEP)];
    if (event.shiftKey) place(x, y, within(width + right, 1 - x), within(height + down, 1 - y));
    else place(within(x + right, 1 - width), within(y + down, 1 - height), width, height);
  };
  place(0.4, 0.4, 0.2, 0.2);
  opener.replaceWith(controls);
  photo.append(sheet);
  draft.focus();
}
