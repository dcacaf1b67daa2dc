import { HistoryPanel, ProfilePanel } from "./curve-panels.js";
import { byId } from "./dom.js";
import { FieldPanel } from "./field-panel.js";
import { ParticlePanel } from "./particle-panel.js";
import { recordsOf } from "./records.js";
import { Question } from "./server.js";
import { saveState } from "./state.js";
import { Timeline } from "./timeline.js";
import { Tree } from "./tree.js";

const KINDS = new Map([
  ["field", FieldPanel],
  ["particles", ParticlePanel],
  ["history", HistoryPanel],
  ["profile", ProfilePanel],
]);

export const prefersDark = matchMedia("(prefers-color-scheme: dark)");

export function applyTheme(state) {
  document.documentElement.dataset.theme = state.theme ?? (prefersDark.matches ? "dark" : "light");
}

/** The page: its state, its panels, and what is known of the series. */
export class App {
  #panels = [];
  #errors = new Map();
  #asked;
  #needsPanels;

  /** The meshes and species of the iteration that was last described. */
  contents = {};

  constructor(state, series) {
    Object.assign(this, { state, series, colourMaps: series.colourMaps });
    state.iteration = series.iterations.includes(state.iteration) ? state.iteration : series.start;
    state.follow ||= series.iterations.length === 0;
    state.panels = state.panels.filter((panel) => KINDS.has(panel.kind));
    this.#needsPanels = state.panels.length === 0;
    this.timeline = new Timeline(this);
    this.tree = new Tree(this);
  }

  /** Brings the page in line with the state. */
  changed() {
    saveState(this.state);
    applyTheme(this.state);
    this.timeline.refresh();
    this.tree.refresh();
    this.report("empty", this.state.iteration === undefined && "This series has no iteration yet. Press T for its tree.");
    if (this.state.iteration !== undefined) {
      this.#describeIteration();
      this.#refreshPanels();
    }
  }

  /** Resolves when all pictures of this iteration are complete. */
  async settled() {
    await this.#asked?.described;
    await Promise.all(this.#panels.filter((panel) => panel.state.kind !== "history").map((panel) => panel.settled));
  }

  /** Shows the error of one source above the panels, or withdraws it. */
  report(source, error) {
    this.#errors.set(source, error);
    const text = [...new Set(this.#errors.values())].filter(Boolean).join(" ");
    Object.assign(byId("message"), { textContent: text, hidden: !text });
  }

  /** Adds a panel for a record that has none yet, if there is one. */
  add() {
    const isShown = ({ mesh, species }) => this.state.panels.some((each) => each.mesh === mesh && each.species === species);
    const records = recordsOf(this.contents).map(([record]) => record);
    const record = records.find((each) => !isShown(each)) ?? records.at(-1);
    if (record) {
      this.state.panels.push(record);
      this.changed();
    }
  }

  replace(panel, state) {
    this.state.panels[this.state.panels.indexOf(panel.state)] = state;
    this.changed();
  }

  /** Shows a history or a profile in place of the last one. */
  showBeside(state) {
    const earlier = this.state.panels.findIndex((panel) => panel.kind === state.kind);
    this.state.panels[earlier < 0 ? this.state.panels.length : earlier] = state;
    this.changed();
    this.#panels.find((panel) => panel.state === state).element.scrollIntoView({ block: "nearest" });
  }

  close(panel) {
    this.state.panels = this.state.panels.filter((state) => state !== panel.state);
    this.changed();
  }

  selectionOf(species) {
    return this.state.selections.find((selection) => selection.species === species);
  }

  select(species, selection) {
    const others = this.state.selections.filter((each) => each.species !== species);
    this.state.selections = selection ? [...others, { ...selection, species }] : others;
    this.changed();
  }

  #refreshPanels() {
    const before = this.#panels;
    for (const panel of before.filter((each) => !this.state.panels.includes(each.state))) {
      panel.close();
    }
    this.#panels = this.state.panels.map(
      (state) => before.find((panel) => panel.state === state) ?? new (KINDS.get(state.kind))(this, state),
    );
    const grid = byId("panels");
    this.#panels.forEach((panel, position) => {
      if (grid.children[position] !== panel.element) {
        grid.insertBefore(panel.element, grid.children[position] ?? null);
      }
    });
    for (const panel of this.#panels) {
      panel.refresh();
    }
  }

  #describeIteration() {
    const request = { iteration: this.state.iteration, restarts: this.series.restarts };
    if (Question.keyOf("iteration", request) !== this.#asked?.key) {
      this.#asked?.cancel();
      this.#asked = new Question("iteration", request, "iteration");
      this.#asked.described = this.#asked.done.then((contents) => contents && this.#adopt(contents));
    }
  }

  /** The first iteration that has records decides the first panels: one mesh and one species. */
  #adopt(contents) {
    const records = recordsOf(contents).map(([record]) => record);
    const empty = records.length === 0 && this.state.panels.length === 0;
    this.report("iteration", contents.error ?? (empty && "This iteration has no meshes or particles; see its tree."));
    if (contents.error) {
      return;
    }
    this.contents = contents;
    this.timeline.learn(contents);
    if (this.#needsPanels && records.length > 0) {
      this.#needsPanels = false;
      const name = d3.least(contents.meshes, (each) => 2 * Boolean(each.constant) + (each.name !== "E"))?.name;
      const mesh = records.find((record) => record.kind === "field" && record.mesh === name);
      this.state.panels = [mesh, records.find((record) => record.kind === "particles")].filter(Boolean);
    }
    this.changed();
  }
}
