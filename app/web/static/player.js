// One file of the library, from the moment that was clicked, with a timeline of who appears when.

import { answered, giveName } from "./answers.js";
import { ignoreButtons } from "./choosing.js";
import { addDialog, button, closeDialog, field, form, nameForm, openDialog, problemLine, submit, tell } from "./controls.js";
import { fill, grouped, h, percent, redraw, setText } from "./dom.js";
import { drawBox } from "./drawing.js";
import { play } from "./playback.js";
import { get, post, request, thumbnail } from "./server.js";
import { byName, counted, playTime, shotOn } from "./words.js";

const MOST_GROUPS = 4; // that get a lane of their own; the other unknown faces share one

const DATED_BY = { user: "You set its date.", tags: "Its date is from its tags.", name: "Its date is from its name.", file: "Its date is only the file’s last change." };

export const label = ({ name, group }) => name ?? (group ? `Group ${group}` : "Unknown");

/** Call its `refresh` now and then, so that it follows the disk and what is said on other devices. */
export function openPlayer(first) {
  const path = `internal/library/recordings/${first.recording}`;
  const [stage, lanes, boxes, question, problem] = [h("div.screen"), h(first.end ? "div.lanes" : "div.pictured"), h("div"), h("div.chosen"), problemLine()];
  const dating = Object.assign(button("", () => askDate(path, file)), { hidden: true });
  const marking = h("button", { type: "button", hidden: true, onclick: () => drawBox(boxes.parentNode, marking, addFace) }, "Mark a missed face");
  openDialog(first.file, stage, problem, lanes, question, h("div.row.tools", dating, marking));
  const dialog = stage.parentNode;
  let [chosen, moments, length, time] = [first.id, [], 0, first.start];
  let file, showing, photoSize; // `showing` is aborted when the file leaves the stage.
  dialog.classList.add("player");
  dialog.addEventListener("close", () => showing?.abort());

  function choose(moment) {
    [chosen, time] = [moment.id, moment.start];
    for (const video of stage.querySelectorAll("video")) video.currentTime = time;
    draw();
  }
  async function addFace(shares) {
    chosen = await post(`${path}/faces`, shares.map((share, index) => Math.round(share * photoSize[index % 2])));
    await refresh();
    question.querySelector("input").focus();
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
    redraw(question, moment?.id ?? null, () => (moment ? ask(() => moments.find(({ id }) => id === chosen)) : chosen && h("p.quiet", "That moment is ignored, or no longer in the library.")));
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
    [photoSize, marking.hidden] = [size, false];
    draw();
  }

  function unavailable(reason) {
    showing?.abort();
    showing = null;
    stage.hidden = marking.hidden = true;
    setText(problem, reason);
  }

  async function refresh() {
    if (!dialog.open) return;
    file = await get(path).catch((error) => (error.status === 404 ? { moments: [], gone: error.message } : Promise.reject(error)));
    if (!dialog.open) return;
    moments = file.moments;
    dating.hidden = Boolean(file.gone);
    setText(dating.firstChild, file.gone ? "" : `${shotOn(file)} · Set the date`);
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
  const [chosen, portrait] = [() => ({ moments: [id] }), () => thumbnail(`internal/library/faces/${id}`)];
  const reject = () => post("internal/library/reject", { ...chosen(), person: current().person }).then(answered);
  const [link, no] = [h("a", { dir: "auto", onclick: closeDialog }), button("", reject)];
  const naming = nameForm("Name", (name) => giveName("internal/library/name", name, portrait, answered, chosen()));
  const caption = h("div.question", h("span", portrait()), h("div.caption", link, end && h("small", `${playTime(start)} to ${playTime(end)}`)));
  caption.update = (moment) => {
    link.href = moment.name ? `#library/person/${moment.person}` : moment.group ? `#library/group/${moment.group}` : "#library";
    setText(link, label(moment));
    setText(no.firstChild, moment.name ? `Not ${moment.name}` : "");
    no.hidden = !moment.name;
    naming.elements[0].placeholder = moment.name ? "Somebody else’s name" : "Name";
  };
  return [caption, naming, h("div.row.even", no, ignoreButtons(chosen))];
}

function askDate(path, { dated_by, folder }) {
  const [typed, all] = [h("input", { required: true, autofocus: true, autocomplete: "off", placeholder: "1987, 1987-06 or 1987-06-14" }), h("input.tick", { type: "checkbox" })];
  async function set(date) {
    const files = await post(`${path}/date`, { date, folder: all.checked });
    closeDialog();
    tell(`${date ? "Set" : "Took back"} the date of ${counted(files, "file")}.`);
  }
  const fields = [field("Date", typed), h("label.joined", all, h("span", "For every file in and below ", h("bdi", folder))), submit("Save")];
  addDialog("When was it shot?", h("p.quiet", DATED_BY[dated_by], " Your files are not changed."), form(() => set(typed.value), fields), dated_by === "user" && button("Take my date back", () => set(null)));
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
