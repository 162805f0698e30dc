// Shows the view that the address names, and keeps it fresh.
//
// A view is a function of (the address's further parts, a signal that aborts when the view is left). It returns
// its `content`, and `refresh(overview)`, which is called at once, every few seconds and after each action.

import { closeDialog, field, form, submit, tell } from "./controls.js";
import { fill, h, setText } from "./dom.js";
import { history } from "./history.js";
import { live } from "./live.js";
import { people } from "./people.js";
import { person } from "./person.js";
import { review } from "./review.js";
import { get, setToken } from "./server.js";
import { why } from "./why.js";

const REFRESH_SECONDS = 2;
const VIEWS = new Map(Object.entries({ live, review, people, why, history }));
const [main, state, waiting, names] = ["main", "#state", "#waiting", "#names"].map((s) => document.querySelector(s));

let view, leaving, revision;
let refreshing = false;
let again = false;

function show(make, parts = []) {
  leaving?.abort();
  leaving = new AbortController();
  closeDialog();
  view = make(parts, leaving.signal);
  fill(main, view.content);
  scrollTo(0, 0);
}

function route() {
  const [asked, ...parts] = location.hash.slice(1).split("/");
  const name = VIEWS.has(asked) ? asked : "live";
  for (const link of document.querySelectorAll("nav a")) link.ariaCurrent = link.hash === `#${name}` ? "page" : null;
  document.title = `${name[0].toUpperCase()}${name.slice(1)} · Familiar`;
  show(name === "people" && parts.length ? person : VIEWS.get(name), parts);
  refresh();
}

/** One at a time, so that an old answer never replaces a newer one. */
async function refresh() {
  again = refreshing;
  if (refreshing || document.hidden || !view.refresh) return;
  refreshing = true;
  try {
    const overview = await get("internal/overview");
    await showOverview(overview);
    await view.refresh(overview);
  } catch (error) {
    if (error.status === 401) show(signIn);
    else if (error.status) tell(error.message);
    else showState("Not connected", "bad");
    main.querySelector("[autofocus]")?.focus();
  }
  refreshing = false;
  if (again) refresh();
}

async function showOverview(overview) {
  const rate = overview.fps ? `${Math.round(overview.fps)} fps` : "No picture";
  showState(overview.saving ? rate : `${rate} · not saving`, overview.fps && overview.saving ? "good" : "");
  waiting.hidden = !overview.waiting;
  setText(waiting, `${overview.waiting}`);
  if (revision !== overview.revision) {
    fill(names, (await get("api/people")).map(({ name }) => h("option", { value: name })));
    revision = overview.revision;
  }
}

function showState(text, className) {
  setText(state, text);
  state.className = className;
}

function signIn() {
  const input = h("input", { type: "password", required: true, autofocus: true, pattern: " *[!-~]+ *" });
  async function enter() {
    setToken(input.value.trim());
    await get("api/health").catch((error) => {
      throw error.status === 401 ? new Error("That is not the token.") : error;
    });
    route();
  }
  showState("Locked", "");
  const advice = h("p.quiet", "Enter the value of FAMILIAR_TOKEN. This browser will remember it.");
  return { content: h("div.card.sign-in", h("h1", "Sign in"), advice, form(enter, field("Token", input), submit("Sign in"))) };
}

addEventListener("hashchange", () => {
  route();
  main.focus({ preventScroll: true });
});
addEventListener("changed", refresh);
document.addEventListener("visibilitychange", refresh);
// A photo that is dropped beside its target would replace the page.
for (const kind of ["dragover", "drop"]) addEventListener(kind, (event) => event.preventDefault());
setInterval(refresh, 1000 * REFRESH_SECONDS);
route();
