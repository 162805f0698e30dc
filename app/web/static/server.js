// Talking to Familiar. The token is no cookie, as cookies also go to every other port of the same machine.

import { h } from "./dom.js";

export const setToken = (token) => localStorage.setItem("familiar-token", token);

export async function request(method, path, body, signal) {
  const token = localStorage.getItem("familiar-token");
  const headers = token ? { Authorization: `Bearer ${token}` } : {};
  if (body && !(body instanceof FormData)) {
    headers["Content-Type"] = "application/json";
    body = JSON.stringify(body);
  }
  const response = await fetch(path, { method, headers, body, signal }).catch(() => {
    throw new Error("Familiar does not answer. Check that it is running.");
  });
  if (response.ok) return response;
  const problem = await response.json().catch(() => ({ detail: `Familiar answered ${response.status}.` }));
  throw Object.assign(new Error(problem.detail), { status: response.status, code: problem.code });
}

export async function send(method, path, body) {
  const response = await request(method, path, body);
  return response.status === 204 ? null : response.json();
}

export const get = (path) => send("GET", path);
export const post = (path, body) => send("POST", path, body);

const nearScreen = new IntersectionObserver(
  (entries) => entries.forEach(({ target, isIntersecting }) => isIntersecting && load(target)),
  { rootMargin: "300px" },
);

async function load(frame) {
  nearScreen.unobserve(frame);
  try {
    const src = URL.createObjectURL(await (await request("GET", frame.path)).blob());
    frame.append(h("img", { src, alt: "", onload: () => URL.revokeObjectURL(src) }));
  } catch {
    // A face that has just been removed leaves its frame empty until the next refresh.
  }
}

/** A stored face, fetched when it is about to be seen. */
export function thumbnail(path) {
  const frame = h("span.face", { path });
  if (path) nearScreen.observe(frame);
  return frame;
}
