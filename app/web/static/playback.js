// Playing a file of the library: as it is if the browser can, and otherwise converted while it plays.

import { request } from "./server.js";

const AHEAD_SECONDS = 20; // converted beyond what is playing. More rides out a busy machine, and is wasted at a jump.
const LEAD_SECONDS = 0.5; // before a jump's target, so that the frame which is showing then is among those sent
const UNPLAYABLE = "This browser cannot play the file. Try another, or a newer one.";

const next = (target, ...kinds) => new Promise((resolve) => kinds.forEach((kind) => target.addEventListener(kind, resolve, { once: true })));

/** It ends when `signal` aborts, or fails with the reason. */
export async function play(video, path, start, length, signal) {
  signal.addEventListener("abort", () => {
    video.removeAttribute("src");
    video.load();
  });
  video.src = `${path}/video#t=${start}`;
  await next(video, "loadeddata", "error");
  if (!video.error && video.videoWidth) await next(video, "error");
  if (!signal.aborted) await playConverted(video, path, video.currentTime || start, length, signal);
}

async function playConverted(video, path, start, length, signal) {
  const Source = window.MediaSource ?? window.ManagedMediaSource; // An iPhone has only the second.
  if (!Source) throw new Error(UNPLAYABLE);
  const source = new Source();
  Object.assign(video, { disableRemotePlayback: true, src: URL.createObjectURL(source) });
  await next(source, "sourceopen");
  URL.revokeObjectURL(video.src);
  source.duration = length;
  video.currentTime = start;

  while (!signal.aborted) {
    const jumped = new AbortController();
    const over = linked(signal, jumped);
    let reached = start;
    const from = Math.max(0, start - LEAD_SECONDS);
    // What was converted before an earlier jump ends somewhere, so any jump out of the current stretch starts anew.
    const outside = () => video.currentTime < from || video.currentTime > reached + LEAD_SECONDS || (reached > start && !isBuffered(video) && !video.ended);
    video.addEventListener("seeking", () => outside() && jumped.abort(), { signal: over });
    try {
      for await (const end of supply(video, source, path, from, over)) reached = Math.max(start, end);
      reached = Infinity;
      await until(video, over);
    } catch (error) {
      if (!over.aborted) throw error;
    }
    start = Math.min(video.currentTime, length);
  }
}

const isBuffered = ({ buffered, currentTime }) => [...Array(buffered.length).keys()].some((n) => buffered.start(n) <= currentTime && currentTime < buffered.end(n));

/** The controller's signal, which now aborts with `signal` too. */
function linked(signal, controller) {
  signal.addEventListener("abort", () => controller.abort(), { signal: controller.signal });
  return controller.signal;
}

/** Waits for one of the video's events, and fails once `signal` has aborted. */
async function until(video, signal, ...kinds) {
  const over = new AbortController();
  signal.throwIfAborted();
  for (const kind of kinds) video.addEventListener(kind, () => over.abort(), { signal: over.signal });
  await next(linked(signal, over), "abort");
  signal.throwIfAborted();
}

/**
 * Replaces what the source holds with the video from `from` on, keeping ahead of what plays, and tells how far it is.
 * A paused video gives its connection up, as a browser allows only six to one server, over all its tabs.
 */
async function* supply(video, source, path, from, signal) {
  const [old] = source.sourceBuffers;
  if (old?.buffered.length) await change(old, () => old.remove(0, Infinity));
  let reached = from;
  // The last second is never left over, as a conversion that begins there may find no frame.
  const isAhead = () => reached > video.currentTime + AHEAD_SECONDS && reached < source.duration - 1;
  while (true) {
    for await (reached of convert(source, path, reached, signal)) {
      yield reached;
      while (isAhead() && !video.paused) await until(video, signal, "timeupdate", "pause");
      if (isAhead()) break;
    }
    if (!isAhead()) return source.endOfStream();
    while (isAhead()) await until(video, signal, "timeupdate");
  }
}

/** Adds a conversion to the source, and tells after each piece where that ends. */
async function* convert(source, path, from, signal) {
  const connection = new AbortController();
  signal.throwIfAborted();
  try {
    const response = await request("GET", `${path}/converted?start=${from}`, { signal: linked(signal, connection) });
    const type = response.headers.get("Content-Type");
    if (!source.constructor.isTypeSupported(type)) throw new Error(UNPLAYABLE);
    const buffer = source.sourceBuffers[0] ?? source.addSourceBuffer(type);
    if (source.readyState === "open") buffer.abort(); // The last conversion may have broken off in mid-fragment.
    buffer.timestampOffset = from;
    const reader = response.body.getReader();
    for (let piece = await reader.read(); !piece.done; piece = await reader.read()) {
      await change(buffer, () => buffer.appendBuffer(piece.value));
      const ranges = buffer.buffered;
      yield ranges.length ? ranges.end(ranges.length - 1) : from;
    }
  } finally {
    connection.abort();
  }
}

async function change(buffer, begin) {
  begin();
  if ((await next(buffer, "updateend", "error")).type === "error") throw new Error(UNPLAYABLE);
}
