// Each camera's picture with its faces marked, and who is in view.

import { askAbout } from "./answers.js";
import { arrange, empty, h, heading, percent, reconcile, redraw, setText } from "./dom.js";
import { promptly, request } from "./server.js";
import { blindSpots, trouble } from "./status.js";

const REASONS = { small: "Too far away", dark: "Too dark", turned: "Turned away", picture: "A photo or a screen", "no match": "No match" };
const PORTRAIT_SECONDS = 1; // between redraws of a face in the list, which would otherwise flicker
const LATE_SECONDS = 3; // Familiar answers within one, even when it has no new picture.

const isPicture = (face) => face.reason === "picture";
const label = (face) => face.name ?? `${face.suggestion ? `${face.suggestion}?` : "Unknown"}${isPicture(face) ? " (a picture)" : ""}`;
const standing = (face) => (face.name ? "named" : face.suggestion ? "suggested" : "unknown");
const rest = (seconds) => new Promise((resolve) => setTimeout(resolve, 1000 * seconds));

export function live(_, signal) {
  const tiles = h("div.cameras");
  const present = h("ul.present");
  const remark = h("p.quiet");
  const layout = h("div.live", { hidden: true }, tiles, h("section.card", h("h2", "In view"), present, remark));
  const noCamera = empty("There is no camera", "Familiar was started without one. The other views work all the same.");

  watch(signal, (cameras, answered) => {
    arrange(tiles, cameras, (camera) => camera.source, tile);
    const canvases = new Map([...tiles.children].map((each) => [each.key, each.querySelector("canvas")]));
    const faces = cameras.flatMap((camera) => facesOf(camera, canvases.get(camera.source)));
    reconcile(present, faces, (face) => face.track, entry);
    setText(remark, summary(cameras, faces));
    layout.hidden = !cameras.length;
    noCamera.hidden = !(answered && layout.hidden);
  });
  return { content: [heading("Live"), layout, noCamera], refresh() {} };
}

function summary(cameras, faces) {
  if (!cameras.some(({ status }) => status === "up")) return "There is no picture, so there is no telling.";
  const gap = blindSpots(cameras);
  const hint = faces.some(isPicture) ? " A picture gets no name, unless Familiar is started with --no-liveness." : "";
  return `${faces.length ? `Choose a face to name or correct it.${hint}` : gap ? "Nobody on the cameras that work." : "Nobody just now."} ${gap}`.trim();
}

/** Asks for the next pictures only when the last are shown, and not at all while the tab is hidden. */
async function watch(signal, show) {
  let serial = -1;
  let cameras = [];
  // An old picture must not pass for a live one.
  const blank = (status) => show(cameras.map(({ source, size }) => ({ source, size, status, faces: [] })), false);
  const next = async () => unpack(await request("GET", `internal/pictures?after=${serial}`));
  while (!signal.aborted) {
    const answer = !document.hidden && (await promptly(next(), LATE_SECONDS, () => blank("lost")).catch(() => null));
    if (answer) {
      ({ serial, cameras } = answer);
      show(cameras, true);
    } else {
      serial = -1;
      blank(document.hidden ? "connecting" : "lost");
      await rest(0.5);
    }
  }
}

/** A line of JSON, then the new JPEGs end to end. */
async function unpack(response) {
  const bytes = new Uint8Array(await response.arrayBuffer());
  let offset = bytes.indexOf(10) + 1;
  const answer = JSON.parse(new TextDecoder().decode(bytes.subarray(0, offset)));
  for (const camera of answer.cameras.filter(({ length }) => length)) {
    camera.picture = await createImageBitmap(new Blob([bytes.subarray(offset, (offset += camera.length))]));
  }
  return answer;
}

/** With boxes as shares of the picture. */
function facesOf({ faces, size, source }, canvas) {
  return faces.map((face) => ({ ...face, box: face.box.map((n, index) => n / size[index % 2]), source, canvas }));
}

function tile({ source }) {
  const canvas = h("canvas", { role: "img", "aria-label": `The picture from ${source}` });
  const marks = h("div", { "aria-hidden": true }); // The list offers the same to a keyboard or a screen reader.
  const picture = h("div.picture", canvas, marks);
  const note = h("div.trouble");
  const figure = h("figure.card", h("div.stage", picture), h("figcaption", h("bdi", source), note));
  figure.update = (camera) => {
    if (camera.picture) {
      Object.assign(canvas, { width: camera.picture.width, height: camera.picture.height });
      canvas.getContext("2d").drawImage(camera.picture, 0, 0);
      camera.picture.close();
    }
    picture.style.setProperty("--aspect", camera.size ? camera.size[0] / camera.size[1] : 16 / 9);
    figure.className = camera.status === "up" ? "card" : `card blind ${camera.status}`;
    const [state, cause] = trouble(camera) ?? [];
    redraw(note, [state, cause], () => [state && h("strong", state), cause && h("small", cause)]);
    reconcile(marks, facesOf(camera, canvas), (face) => face.track, mark);
  };
  return figure;
}

function mark(face) {
  const text = h("bdi");
  const box = h("button", { tabIndex: -1, onclick: () => askAbout(face, portrait(face)) }, text);
  box.update = (now) => {
    face = now;
    const [left, top, width, height] = face.box.map(percent);
    Object.assign(box.style, { left, top, width, height });
    box.className = `mark ${standing(face)}`;
    box.classList.toggle("high", face.box[1] < 0.15);
    box.classList.toggle("far", face.box[0] > 0.7);
    setText(text, label(face));
  };
  return box;
}

function entry(face) {
  const [canvas, name, detail] = [portrait(face), h("strong"), h("small")];
  const item = h("li", h("button", { onclick: () => askAbout(face, portrait(face)) }, canvas, h("span", name, detail)));
  let drawn = Date.now();
  item.update = (now) => {
    face = now;
    item.className = standing(face);
    setText(name, label(face));
    const remark = face.name ? `Confidence ${face.confidence.toFixed(2)}` : (REASONS[face.reason] ?? "No name");
    setText(detail, `${face.suggestion && !isPicture(face) ? "Not sure" : remark} · ${face.source}`);
    if (Date.now() - drawn > 1000 * PORTRAIT_SECONDS) {
      drawn = Date.now();
      portrait(face, canvas);
    }
  };
  return item;
}

function portrait({ canvas, box: [x, y, width, height] }, target = h("canvas.face")) {
  const side = 1.4 * Math.max(width * canvas.width, height * canvas.height);
  const [left, top] = [(x + width / 2) * canvas.width - side / 2, (y + height / 2) * canvas.height - side / 2];
  target.width = target.height = 224;
  target.getContext("2d").drawImage(canvas, left, top, side, side, 0, 0, target.width, target.height);
  return target;
}
