// Signing in with the token, and out again.

import { param, setParams } from "./address.js";
import { command, field, form, problemLine, submit } from "./controls.js";
import { h } from "./dom.js";
import { request } from "./server.js";

const WRONG = "That is not the token.";
const STORED_TOKEN = "familiar-token"; // where earlier versions kept it

/** The answer sets a cookie, so the page keeps no token. With none given, it renews the cookie. */
async function startSession(token) {
  if (token && !/^[!-~]+$/.test(token)) throw new Error(WRONG); // It could not travel in a header.
  await request("PUT", "internal/session", { headers: token ? { Authorization: `Bearer ${token}` } : {} }).catch((error) => {
    throw error.status === 401 ? new Error(WRONG) : error;
  });
}

/** With the token of the link that Familiar prints, if the address has one. After a failure the page asks for it. */
export async function resumeSession() {
  const token = param("token") || localStorage.getItem(STORED_TOKEN);
  if (param("token")) setParams({ token: "" });
  const renewal = startSession(token).then(() => localStorage.removeItem(STORED_TOKEN), () => {});
  if (token) await renewal;
}

export function signIn(then) {
  const input = h("input", { type: "password", required: true, autofocus: true, autocomplete: "current-password" });
  const enter = () => startSession(input.value.trim()).then(then);
  const advice = h("p.quiet", "Open the link that Familiar printed when it started, or enter the token. On the computer that runs it, this prints the token:");
  return h("div.card.sign-in", h("h1", "Sign in"), h("div", advice, command("token")), form(enter, field("Token", input), submit("Sign in")), problemLine());
}

/** Loading the page anew leaves no name or face in it. */
export async function signOut() {
  await request("DELETE", "internal/session");
  sessionStorage.clear();
  location.reload();
}
