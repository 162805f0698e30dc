// One file of the library, from the moment that was clicked, with a timeline of who appears when.

import { answered } from "./answers.js";
import { button, closeDialog, nameForm, openDialog, problemLine } from "./controls.js";
import { fill, grouped, h, percent } from "./dom.js";
import { play } from "./playback.js";
import { get, post, request, thumbnail } from "./server.js";
import { byName, playTime } from "./words.js";

const MOST_GROUPS = 4; // that get a lane of their own; the other unknown faces share one

const label = (moment) => moment.name ?? `Group ${moment.group}`;

export async function openPlayer(first) {
  const path = `internal/library/recordings/${first.recording}`;
  const [stage, lanes, question, problem] = [h("div.screen"), h("div.lanes"), h("div.chosen"), problemLine()];
  openDialog(first.file, stage, problem, lanes, question);
  const [dialog, closed] = [stage.parentNode, new AbortController()];
  dialog.classList.add("player");
  dialog.addEventListener("close", () => closed.abort());
  const failed = (error) => closed.signal.aborted || fill(problem, error.message);

  let seek = () => {};
  function choose(moment) {
    for (const mark of dialog.querySelectorAll("[data-moment]")) mark.ariaPressed = mark.dataset.moment === `${moment.id}`;
    fill(question, ask(moment));
  }
  function mark(moment, kind) {
    const title = moment.end ? `${label(moment)}, ${playTime(moment.start)} to ${playTime(moment.end)}` : label(moment);
    const onclick = () => [choose(moment), seek(moment.start)];
    return h(`button.${kind}.${moment.name ? "named" : "unknown"}`, { type: "button", title, onclick, "aria-label": title, "data-moment": moment.id });
  }

  try {
    const file = await get(path);
    const length = file.duration || Math.max(...file.moments.map(({ end }) => end));
    if (file.missing) {
      stage.remove();
      fill(problem, `${file.path} has been moved or changed, or its disk is not plugged in.`);
    } else if (first.end) {
      const video = h("video", { controls: true, autoplay: true, playsInline: true });
      video.ontimeupdate = () => lanes.style.setProperty("--now", percent(video.currentTime / length));
      seek = (time) => (video.currentTime = time);
      fill(stage, video);
      play(video, path, first.start, length, closed.signal).catch(failed);
    } else {
      showPhoto(stage, path, file.moments, mark).then(() => choose(first), failed);
    }
    if (first.end) fill(lanes, timeline(file.moments, first, length, mark));
    choose(first);
  } catch (error) {
    failed(error);
  }
}

function ask(moment) {
  const answer = async (verb, body) => answered(await post(`internal/library/moments/${moment.id}/${verb}`, body));
  const when = moment.end ? h("small", `${playTime(moment.start)} to ${playTime(moment.end)}`) : null;
  const all = moment.name ? `#library/person/${moment.person}` : `#library/group/${moment.group}`;
  return [
    h("div.question", h("span", thumbnail(`internal/library/faces/${moment.id}`)), h("div.caption", h("a", { href: all, onclick: closeDialog }, h("bdi", label(moment))), when)),
    moment.name && button(`Not ${moment.name}`, () => answer("reject", { person: moment.person })),
    nameForm(moment.name ? "Somebody else’s name" : "Name", (name) => answer("name", { name })),
  ];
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
    Object.assign(element.style, { left: percent(moment.start / length), width: percent((moment.end - moment.start) / length) });
    return element;
  }
  const ends = h("div.ends", h("small", playTime(0)), h("small", playTime(length)));
  return [rows.map(([title, own]) => [h("bdi", title), h("div.bars", own.map(bar))]), ends];
}

async function showPhoto(stage, path, moments, mark) {
  const response = await request("GET", `${path}/photo`);
  const image = h("img", { src: URL.createObjectURL(await response.blob()), alt: "" });
  await image.decode().finally(() => URL.revokeObjectURL(image.src));
  const width = Number(response.headers.get("X-Width"));
  const height = (width * image.naturalHeight) / image.naturalWidth;
  function box(moment) {
    const [element, [x, y, across, down]] = [fill(mark(moment, "mark"), h("bdi", label(moment))), moment.box];
    Object.assign(element.style, { left: percent(x / width), top: percent(y / height), width: percent(across / width), height: percent(down / height) });
    element.classList.toggle("high", y / height < 0.1);
    return element;
  }
  fill(stage, h("div.photo", image, moments.map(box)));
}
