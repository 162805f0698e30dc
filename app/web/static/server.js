// Talking to Familiar. The token is no cookie, as cookies also go to every other port of the same machine.

import { h } from "./dom.js";

const TOKEN = "familiar-token";
const PATIENCE = 30; // seconds for an answer to a question. A change is waited for, as it may yet happen.
const UNEXPLAINED = {
  413: "That is too large for the proxy in front of Familiar.",
  500: "Familiar failed at that. The place where it was started shows the cause.",
};

export const token = () => localStorage.getItem(TOKEN);
export const setToken = (value) => (value ? localStorage.setItem(TOKEN, value) : localStorage.removeItem(TOKEN));

/** A failure has the `status` and the `code` of Familiar's answer, or the code "silent" if it gave none. */
export async function request(method, path, body, signal) {
  const headers = token() ? { Authorization: `Bearer ${token()}` } : {};
  if (body && !(body instanceof FormData)) {
    headers["Content-Type"] = "application/json";
    body = JSON.stringify(body);
  }
  signal ??= method === "GET" ? AbortSignal.timeout(1000 * PATIENCE) : null;
  const response = await fetch(path, { method, headers, body, signal }).catch(silence);
  if (response.ok) return response;
  const problem = await response.json().catch(() => ({}));
  const message = problem.detail ?? UNEXPLAINED[response.status] ?? silence();
  throw Object.assign(new Error(message), { status: response.status, code: problem.code });
}

function silence() {
  throw Object.assign(new Error("Familiar does not answer. Check that it is running."), { code: "silent" });
}

export async function send(method, path, body) {
  const response = await request(method, path, body);
  return response.status === 204 ? null : response.json().catch(silence);
}

export const get = (path, query) => send("GET", query ? `${path}?${new URLSearchParams(query)}` : path);
export const post = (path, body) => send("POST", path, body);

/** Calls `late` if the answer takes longer than that, and goes on waiting. A frozen app never fails a request. */
export function promptly(answer, seconds, late) {
  const timer = setTimeout(late, 1000 * seconds);
  return answer.finally(() => clearTimeout(timer));
}

const nearScreen = new IntersectionObserver(
  (entries) => entries.forEach(({ target, isIntersecting }) => isIntersecting && load(target)),
  { rootMargin: "300px" },
);

async function load(frame) {
  nearScreen.unobserve(frame);
  try {
    const src = URL.createObjectURL(await (await request("GET", frame.path)).blob());
    frame.append(h("img", { src, alt: "", onload: () => URL.revokeObjectURL(src) }));
  } catch (error) {
    // A face that is no longer kept leaves its frame empty.
    if (!error.status) addEventListener("found", () => nearScreen.observe(frame), { once: true });
  }
}

/** A stored face, fetched when it is about to be seen. */
export function thumbnail(path) {
  const frame = h("span.face", { path });
  if (path) nearScreen.observe(frame);
  return frame;
}

/** A face that came inside an answer, in base 64. */
export const inlineFace = (jpeg) => h("span.face", jpeg && h("img", { src: `data:image/jpeg;base64,${jpeg}`, alt: "" }));
