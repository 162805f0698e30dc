// Shows the view that the address names, and keeps it fresh.
//
// A view is a function of (the address's further parts, a signal that aborts when the view is left). It returns
// its `content`, and `refresh(overview)`, which is called at once, every few seconds and after each action.

import { actions } from "./actions.js";
import { holdPlace, param, path } from "./address.js";
import { closeDialog, hush, tell } from "./controls.js";
import { fill, h } from "./dom.js";
import { history } from "./history.js";
import { library } from "./library.js";
import { live } from "./live.js";
import { people } from "./people.js";
import { person } from "./person.js";
import { review } from "./review.js";
import { get, promptly } from "./server.js";
import { resumeSession, signIn } from "./session.js";
import { settings } from "./settings.js";
import { showLost, showOverview, showState } from "./status.js";
import { why } from "./why.js";
import { byName } from "./words.js";

const REFRESH_SECONDS = 2;
const VIEW_SHARE = 0.04; // of the time, that a view's questions may take. Frames wait while they are answered.
const SLOWEST_SECONDS = 10; // between a view's refreshes, however much they cost
const LATE_SECONDS = 3; // Sooner cries wolf over a slow link, and later shows a frozen app as working for longer.
const VIEWS = new Map(Object.entries({ live, review, people, why, history, library, actions, settings }));
const [main, names] = ["main", "#names"].map((selector) => document.querySelector(selector));

let view, leaving, returnToPlace, overview, revision;
let due = 0; // when the view may ask again, if nothing has changed

function show(make, parts = []) {
  leaving?.abort();
  leaving = new AbortController();
  closeDialog();
  view = make(parts, leaving.signal);
  fill(main, view.content);
  returnToPlace = holdPlace();
  document.body.classList.toggle("locked", !view.refresh);
}

function route() {
  const [asked, ...parts] = path();
  const name = VIEWS.has(asked) ? asked : "live";
  for (const link of document.querySelectorAll("header a")) link.ariaCurrent = link.hash === `#${name}` ? "page" : null;
  document.title = `${name[0].toUpperCase()}${name.slice(1)} · Familiar`;
  show(name === "people" && parts.length ? person : VIEWS.get(name), parts);
  refreshNow();
}

/** Nothing is asked meanwhile, as a refusal would bring up the form for signing in. */
async function enter() {
  view = null;
  await resumeSession();
}

function lock() {
  show(() => ({ content: signIn(route) }));
  showState("Locked");
  hush();
  main.querySelector("input").focus();
}

/** One run at a time, so that an old answer never replaces a newer one. A call during a run brings one more. */
function inTurn(work) {
  let [running, wanted] = [false, false];
  return async () => {
    wanted = true;
    if (running) return;
    running = true;
    while (wanted) {
      wanted = false;
      if (view?.refresh && !document.hidden) await work().catch(explain);
    }
    running = false;
  };
}

function explain(error) {
  if (error.code === "silent") showLost("Not connected");
  else if (error.status === 401) view?.refresh && lock();
  else if (error.status) tell(error.message);
  else reportError(error);
}

/** The header does not wait for the view, which may be slow. */
const refresh = inTurn(async () => {
  try {
    const answer = await promptly(get("internal/overview"), LATE_SECONDS, () => showLost("Not responding"));
    if (answer.frozen) return showLost("Not responding");
    showOverview((overview = answer));
    if (performance.now() >= due || overview.revision !== revision) refreshView();
  } catch (error) {
    if (!error.status || error.status === 401) throw error;
    showLost("Not working", error.message);
  }
});

const refreshView = inTurn(async () => {
  const [began, settled] = [performance.now(), returnToPlace];
  due = Infinity;
  try {
    await view.refresh(overview);
  } finally {
    if (due) due = began + Math.min((performance.now() - began) / VIEW_SHARE, 1000 * SLOWEST_SECONDS);
  }
  settled();
  if (revision !== overview.revision) {
    const seen = overview.revision;
    fill(names, (await get("api/people")).sort(byName).map(({ name }) => h("option", { value: name })));
    revision = seen;
  }
});

function refreshNow() {
  due = 0;
  refresh();
}

addEventListener("hashchange", async () => {
  if (param("token")) await enter(); // The link was pasted into a tab that had the page open.
  route();
  main.focus({ preventScroll: true });
});
addEventListener("changed", refreshNow);
document.addEventListener("visibilitychange", () => {
  // Nothing is asked while the tab is hidden, so on its return the last answer may be days old.
  if (document.hidden && view?.refresh) showState("Connecting…");
  refreshNow();
});
// A photo that is dropped beside its target would replace the page.
for (const kind of ["dragover", "drop"]) addEventListener(kind, (event) => event.preventDefault());
setInterval(refresh, 1000 * REFRESH_SECONDS);
enter().then(route);
