// One file of the library, from the moment that was clicked, with a timeline of who appears when.

import { answered, giveName } from "./answers.js";
import { button, closeDialog, nameForm, openDialog, problemLine } from "./controls.js";
import { fill, grouped, h, percent, redraw, setText } from "./dom.js";
import { play } from "./playback.js";
import { get, post, request, thumbnail } from "./server.js";
import { byName, playTime } from "./words.js";

const MOST_GROUPS = 4; // that get a lane of their own; the other unknown faces share one

const label = (moment) => moment.name ?? `Group ${moment.group}`;

/** Call its `refresh` now and then, so that it follows the disk and what is said on other devices. */
export function openPlayer(first) {
  const path = `internal/library/recordings/${first.recording}`;
  const [stage, lanes, boxes, question, problem] = [h("div.screen"), h(first.end ? "div.lanes" : "div.pictured"), h("div"), h("div.chosen"), problemLine()];
  openDialog(first.file, stage, problem, lanes, question);
  const dialog = stage.parentNode;
  let [chosen, moments, length, time] = [first.id, [], 0, first.start];
  let showing, photoSize; // `showing` is aborted when the file leaves the stage.
  dialog.classList.add("player");
  dialog.addEventListener("close", () => showing?.abort());

  function choose(moment) {
    [chosen, time] = [moment.id, moment.start];
    for (const video of stage.querySelectorAll("video")) video.currentTime = time;
    draw();
  }
  function mark(moment, kind) {
    const title = moment.end ? `${label(moment)}, ${playTime(moment.start)} to ${playTime(moment.end)}` : label(moment);
    return h(`button.${kind}.${moment.name ? "named" : "unknown"}`, { type: "button", title, onclick: () => choose(moment), "aria-label": title, "data-moment": moment.id });
  }

  function draw() {
    const moment = moments.find(({ id }) => id === chosen);
    redraw(lanes, moments, () => moments.length && (first.end ? timeline(moments, first, length, mark) : pictured(moments, mark)));
    redraw(boxes, [moments, photoSize], () => photoSize && moments.map((each) => box(each, photoSize, mark)));
    for (const each of dialog.querySelectorAll("[data-moment]")) each.ariaPressed = each.dataset.moment === `${chosen}`;
    hideCrowdedLabels(boxes);
    redraw(question, moment?.id ?? null, () => (moment ? ask(() => moments.find(({ id }) => id === chosen)) : h("p.quiet", "That moment is no longer in the library.")));
    if (moment) question.firstChild.update(moment);
  }

  async function show({ signal }) {
    if (first.end) {
      const video = h("video", { controls: true, autoplay: true, playsInline: true });
      video.ontimeupdate = () => signal.aborted || lanes.style.setProperty("--now", percent((time = video.currentTime) / length));
      fill(stage, video);
      return play(video, path, time, length, signal);
    }
    const [image, size] = await loadPhoto(path);
    fill(stage, h("div.photo", image, boxes));
    photoSize = size;
    draw();
  }

  function unavailable(reason) {
    showing?.abort();
    showing = null;
    stage.hidden = true;
    setText(problem, reason);
  }

  async function refresh() {
    if (!dialog.open) return;
    const file = await get(path).catch((error) => (error.status === 404 ? { moments: [], gone: error.message } : Promise.reject(error)));
    if (!dialog.open) return;
    moments = file.moments;
    length = file.duration || Math.max(0, ...moments.map(({ end }) => end));
    if (file.gone || file.missing) unavailable(file.gone ?? `${file.path} has been moved or changed, or its disk is not plugged in.`);
    else if (!showing) {
      const own = (showing = new AbortController());
      stage.hidden = false;
      fill(problem);
      show(own).catch((error) => own.signal.aborted || fill(problem, error.message));
    }
    draw();
  }
  refresh().catch((error) => fill(problem, error.message));
  return { refresh };
}

/** About the moment that `current` gives. Its first part's `update` leaves alone what the user is typing. */
function ask(current) {
  const { id, start, end } = current();
  const [path, portrait] = [`internal/library/moments/${id}`, () => thumbnail(`internal/library/faces/${id}`)];
  const reject = () => post(`${path}/reject`, { person: current().person }).then(answered);
  const [link, no] = [h("a", { dir: "auto", onclick: closeDialog }), button("", reject)];
  const naming = nameForm("Name", (name) => giveName(`${path}/name`, name, portrait));
  const caption = h("div.question", h("span", portrait()), h("div.caption", link, end && h("small", `${playTime(start)} to ${playTime(end)}`)));
  caption.update = (moment) => {
    link.href = moment.name ? `#library/person/${moment.person}` : `#library/group/${moment.group}`;
    setText(link, label(moment));
    setText(no.firstChild, moment.name ? `Not ${moment.name}` : "");
    no.hidden = !moment.name;
    naming.elements[0].placeholder = moment.name ? "Somebody else’s name" : "Name";
  };
  return [caption, no, naming];
}

function timeline(moments, first, length, mark) {
  const seconds = (own) => own.reduce((sum, { start, end }) => sum + end - start, 0);
  const byGroup = grouped(moments.filter(({ name }) => !name), ({ group }) => group);
  const groups = byGroup.sort((a, b) => (b[0].group === first.group) - (a[0].group === first.group) || seconds(b) - seconds(a));
  const people = grouped(moments.filter(({ name }) => name), ({ person }) => person);
  const rows = [...people.sort(([a], [b]) => byName(a, b)), ...groups.slice(0, MOST_GROUPS)].map((own) => [label(own[0]), own]);
  if (groups.length > MOST_GROUPS) rows.push(["Others", groups.slice(MOST_GROUPS).flat()]);

  function bar(moment) {
    const element = mark(moment, "bar");
    Object.assign(element.style, { left: `min(${percent(moment.start / length)}, 100% - 0.5rem)`, width: percent((moment.end - moment.start) / length) });
    return element;
  }
  const ends = h("div.ends", h("small", playTime(0)), h("small", playTime(length)));
  return [rows.map(([title, own]) => [h("bdi", title), h("div.bars", { onclick: chooseNearest }, own.map(bar))]), ends];
}

/** A bar may be a few pixels wide, so a tap anywhere on its lane counts. */
function chooseNearest({ target, currentTarget, clientX }) {
  if (target !== currentTarget) return;
  const gap = (bar) => Math.max(bar.getBoundingClientRect().left - clientX, clientX - bar.getBoundingClientRect().right);
  [...target.children].sort((a, b) => gap(a) - gap(b))[0].click();
}

/** The picture, and the width and height in which its boxes are counted. */
async function loadPhoto(path) {
  const response = await request("GET", `${path}/photo`);
  const image = h("img", { src: URL.createObjectURL(await response.blob()), alt: "" });
  await image.decode().finally(() => URL.revokeObjectURL(image.src));
  const width = Number(response.headers.get("X-Width"));
  return [image, [width, (width * image.naturalHeight) / image.naturalWidth]];
}

/** Everybody in a photo by their whole name, for which the picture may have no room. */
const pictured = (moments, mark) => moments.length > 1 && moments.map((moment) => fill(mark(moment, "chip"), thumbnail(`internal/library/faces/${moment.id}`), h("bdi", label(moment))));

function box(moment, size, mark) {
  const element = fill(mark(moment, "mark"), h("bdi", label(moment)));
  const shares = moment.box.map((pixels, index) => pixels / size[index % 2]);
  const [left, top, width, height] = shares.map(percent);
  Object.assign(element.style, { left, top, width, height });
  element.classList.toggle("high", shares[1] < 0.15);
  element.classList.toggle("far", shares[0] > 0.5);
  return element;
}

/** Where one label would be cut off, or lie on another or on a face, only the chosen face keeps its own. */
function hideCrowdedLabels(boxes) {
  const rects = (selector) => [...boxes.querySelectorAll(selector)].map((each) => each.getBoundingClientRect());
  const meet = (a, b) => a !== b && a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  const [labels, frame] = [rects("bdi"), boxes.closest(".screen")?.getBoundingClientRect()];
  const all = [...labels, ...rects(".mark")];
  const sticksOut = ({ left, right, top, bottom }) => left < frame.left || right > frame.right || top < frame.top || bottom > frame.bottom;
  boxes.classList.toggle("crowded", Boolean(frame) && labels.some((label) => sticksOut(label) || all.some((other) => meet(label, other))));
}
