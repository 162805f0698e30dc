// Talking to Familiar.

import { h } from "./dom.js";

const PATIENCE = 30; // seconds for an answer to a question. A change is waited for, as it may yet happen.
const UNEXPLAINED = {
  413: "That is too large for the proxy in front of Familiar.",
  500: "Familiar failed at that. The place where it was started shows the cause.",
};

/** A failure has the `status` and the `code` of Familiar's answer, or the code "silent" if it gave none. */
export async function request(method, path, { body, signal, headers = {} } = {}) {
  if (body && !(body instanceof FormData)) {
    headers["Content-Type"] = "application/json";
    body = JSON.stringify(body);
  }
  signal ??= method === "GET" ? AbortSignal.timeout(1000 * PATIENCE) : null;
  // The cookie goes only to internal/, so the public routes are there as well.
  const response = await fetch(path.replace(/^api\//, "internal/api/"), { method, headers, body, signal }).catch(silence);
  if (response.ok) return response;
  const problem = await response.json().catch(() => ({}));
  const message = problem.detail ?? UNEXPLAINED[response.status] ?? silence();
  throw Object.assign(new Error(message), { status: response.status, code: problem.code });
}

function silence() {
  throw Object.assign(new Error("Familiar does not answer. Check that it is running."), { code: "silent" });
}

export async function send(method, path, body) {
  const response = await request(method, path, { body });
  return response.status === 204 ? null : response.json().catch(silence);
}

export const get = (path, query) => send("GET", query ? `${path}?${new URLSearchParams(query)}` : path);
export const post = (path, body) => send("POST", path, body);

/** Calls `late` if the answer takes longer than that, and goes on waiting. A frozen app never fails a request. */
export function promptly(answer, seconds, late) {
  const timer = setTimeout(late, 1000 * seconds);
  return answer.finally(() => clearTimeout(timer));
}

/** A stored face, fetched when it is about to be seen. One that is no longer kept leaves its frame empty. */
export function thumbnail(path) {
  const frame = h("span.face");
  const load = () => frame.append(h("img", { loading: "lazy", alt: "", src: path, onerror: failed }));
  function failed() {
    frame.replaceChildren();
    addEventListener("found", () => frame.isConnected && load(), { once: true }); // Familiar may only have been away.
  }
  if (path) load();
  return frame;
}

/** A face that came inside an answer, in base 64. */
export const inlineFace = (jpeg) => h("span.face", jpeg && h("img", { src: `data:image/jpeg;base64,${jpeg}`, alt: "" }));
