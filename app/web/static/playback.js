// Playing a file of the library: as it is if the browser can, and otherwise converted while it plays.

import { request } from "./server.js";

const AHEAD_SECONDS = 20; // converted beyond what is playing. More rides out a busy machine, and is wasted at a jump.
const LEAD_SECONDS = 0.5; // before a jump's target, so that the frame which is showing then is among those sent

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
  if (!Source) throw new Error("This browser cannot play the file. Try a newer one.");
  const source = new Source();
  Object.assign(video, { disableRemotePlayback: true, src: URL.createObjectURL(source) });
  await next(source, "sourceopen");
  URL.revokeObjectURL(video.src);
  source.duration = length;
  video.currentTime = start;

  const converted = (time) => [...Array(video.buffered.length).keys()].find((n) => video.buffered.start(n) <= time && time < video.buffered.end(n));
  while (!signal.aborted) {
    const [from, jumped] = [Math.max(0, start - LEAD_SECONDS), new AbortController()];
    const stop = AbortSignal.any([signal, jumped.signal]);
    let reached = start;
    // What was converted before an earlier jump ends somewhere, so any jump out of the current stretch starts anew.
    const outside = () => video.currentTime < from || video.currentTime > reached + LEAD_SECONDS || (reached > start && converted(video.currentTime) === undefined && !video.ended);
    video.addEventListener("seeking", () => outside() && jumped.abort(), { signal: stop });
    try {
      for await (const buffer of convert(source, `${path}/converted?start=${from}`, from, stop)) {
        const ranges = buffer.buffered;
        reached = Math.max(start, ranges.length && ranges.end(ranges.length - 1));
        while (reached > video.currentTime + AHEAD_SECONDS && !stop.aborted) await pause(video, stop);
      }
      reached = Infinity;
      if (!stop.aborted) await next(stop, "abort");
    } catch (error) {
      if (!stop.aborted) throw error;
    }
    start = Math.min(video.currentTime, length);
  }
}

function pause(video, stop) {
  const over = new AbortController();
  return new Promise((resolve) => {
    video.addEventListener("timeupdate", resolve, { signal: over.signal });
    stop.addEventListener("abort", resolve, { signal: over.signal });
  }).finally(() => over.abort());
}

/** Replaces what the source holds with a conversion, and gives its buffer after each piece. */
async function* convert(source, address, from, stop) {
  const response = await request("GET", address, { signal: stop });
  const buffer = source.sourceBuffers[0] ?? source.addSourceBuffer(response.headers.get("Content-Type"));
  const updated = async () => {
    if ((await next(buffer, "updateend", "error")).type === "error") throw new Error("This browser cannot play the file.");
  };
  if (buffer.buffered.length) {
    buffer.remove(0, Infinity);
    await updated();
  }
  if (source.readyState === "open") buffer.abort(); // The last conversion may have broken off in mid-fragment.
  buffer.timestampOffset = from;
  const reader = response.body.getReader();
  for (let piece = await reader.read(); !piece.done; piece = await reader.read()) {
    buffer.appendBuffer(piece.value);
    await updated();
    yield buffer;
  }
  source.endOfStream();
}
