// Signing in with the token, and out again.

import { field, form, problemLine, submit } from "./controls.js";
import { h } from "./dom.js";
import { get, setToken } from "./server.js";

const WRONG = "That is not the token.";

export function signIn(then) {
  const input = h("input", { type: "password", required: true, autofocus: true, autocomplete: "current-password" });
  async function enter() {
    if (!/^[!-~]+$/.test(input.value.trim())) throw new Error(WRONG); // It could not travel in a header.
    setToken(input.value.trim());
    await get("internal/overview").catch((error) => {
      setToken(null);
      throw error.status === 401 ? new Error(WRONG) : error;
    });
    then();
  }
  const advice = h("p.quiet", "Enter the token that Familiar was started with. This browser keeps it until you sign out.");
  return h("div.card.sign-in", h("h1", "Sign in"), advice, form(enter, field("Token", input), submit("Sign in")), problemLine());
}

/** Loading the page anew leaves no name or face in it. */
export function signOut() {
  setToken(null);
  sessionStorage.clear();
  location.reload();
}
