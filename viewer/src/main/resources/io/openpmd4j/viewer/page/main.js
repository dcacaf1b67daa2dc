// Starts the page, and connects its buttons and keys.

import { App, applyTheme, prefersDark } from "./app.js";
import { byId } from "./dom.js";
import { Question } from "./server.js";
import { loadState } from "./state.js";

function connect(app) {
  const { state, timeline } = app;
  const change = (changes) => {
    Object.assign(state, changes);
    app.changed();
  };
  const toggleTree = () => change({ tree: !state.tree });
  const toggleTheme = () => change({ theme: document.documentElement.dataset.theme === "dark" ? "light" : "dark" });
  byId("add").onclick = () => app.add();
  byId("show-tree").onclick = toggleTree;
  byId("theme").onclick = toggleTheme;
  prefersDark.onchange = () => app.changed();
  addEventListener("hashchange", () => location.reload());

  const keys = new Map([
    ["ArrowLeft", (far) => timeline.step(far ? -10 : -1)],
    ["ArrowRight", (far) => timeline.step(far ? 10 : 1)],
    ["Home", () => timeline.step(Number.NEGATIVE_INFINITY)],
    ["End", () => timeline.step(Number.POSITIVE_INFINITY)],
    [" ", () => timeline.togglePlaying()],
    ["f", () => timeline.toggleFollowing()],
    ["a", () => app.add()],
    ["t", toggleTree],
    ["d", toggleTheme],
    ["Escape", () => change({ selections: [] })],
  ]);
  addEventListener("keydown", (event) => {
    const action = keys.get(event.key.length === 1 ? event.key.toLowerCase() : event.key);
    const ownKey = event.target.matches(event.key === " " ? "button, select, summary, [type=text]" : "main input, select");
    if (action && !ownKey && !event.ctrlKey && !event.metaKey && !event.altKey) {
      event.preventDefault();
      action(event.shiftKey);
    }
  });
}

/** A button or a list that was used with the pointer gives up the focus, so that Space and the arrows still play and step. */
function keepKeysFree() {
  let byPointer = false;
  addEventListener("pointerdown", () => {
    byPointer = true;
  });
  addEventListener("keydown", () => {
    byPointer = false;
  });
  addEventListener("click", ({ target }) => byPointer && target.closest("button, summary")?.blur());
  addEventListener("change", ({ target }) => byPointer && target.closest("select")?.blur());
}

const state = loadState();
applyTheme(state);
const series = await new Question("series", {}, "series").done;
if (series.error) {
  Object.assign(byId("message"), { textContent: series.error, hidden: false });
} else {
  document.title = series.path.split(/[/\\]/).findLast(Boolean);
  Object.assign(byId("name"), { textContent: document.title, title: series.path });
  const app = new App(state, series);
  connect(app);
  keepKeysFree();
  app.changed();
  await app.settled();
  app.timeline.readTimes();
}
