// Whether Familiar and its cameras can see, as the header tells it.

import { setText } from "./dom.js";
import { clock, counted, listed, moment } from "./words.js";

const [state, alarm, waiting] = ["#state", "#alarm", "#waiting"].map((selector) => document.querySelector(selector));
const TROUBLES = { down: "is down", silent: "sends no picture", connecting: "is connecting", paused: "is paused" };
let heard; // when Familiar last answered

export function showState(text, className = "") {
  setText(state, text);
  state.className = className;
  state.title = text;
  setText(alarm, "");
}

/** Green only while every camera is sending pictures. */
export function showOverview({ cameras, fps, saving, waiting: groups }) {
  if (alarm.textContent) dispatchEvent(new Event("found"));
  heard = Date.now() / 1000;
  waiting.hidden = !groups;
  setText(waiting, `${groups}`);
  const troubled = cameras.filter(({ status }) => status in TROUBLES);
  const seeing = cameras.some(({ status }) => status === "up");
  const failing = troubled.some(({ status }) => status === "down" || status === "silent");
  let text = seeing ? `${fps < 1 ? "Under 1" : Math.round(fps)} fps` : "No camera";
  if (troubled.length === 1) text = `${troubled[0].source} ${TROUBLES[troubled[0].status]}`;
  if (troubled.length > 1) text = `No picture from ${counted(troubled.length, "camera")}`;
  const className = failing && !seeing ? "bad" : troubled.length ? "doubtful" : seeing && saving ? "good" : "";
  showState(saving ? text : `${text} · not saving`, className);
}

/** Familiar is gone, frozen or failing. Views hear "lost", and drop what they claim about the present. */
export function showLost(text, cause = "Familiar does not answer, so nobody may be watching.") {
  if (state.textContent === text) return;
  showState(text, "bad");
  const age = heard ? ` What you see here is from ${clock(heard)}.` : "";
  setText(alarm, `${cause}${age} This page keeps trying.`);
  dispatchEvent(new Event("lost"));
}

/** A sentence about the cameras that show nothing, if there are any. "Nobody" may be said only of the others. */
export function blindSpots(cameras) {
  const blind = cameras.filter(({ status }) => status !== "up" && status !== "ended").map(({ source }) => source);
  return blind.length ? `There is no picture from ${listed(blind)}.` : "";
}

/** Why a camera shows no picture. */
export function trouble({ status, since, cause }) {
  return {
    down: since && [`Down since ${moment(since)}`, cause],
    silent: ["No picture is coming"],
    connecting: ["Connecting…"],
    paused: ["Paused"],
    ended: ["Ended"],
    lost: ["Familiar does not answer"],
  }[status];
}
