import { button, choice } from "./controls.js";
import { Panel } from "./panel.js";
import { recordChoice } from "./records.js";
import { digits } from "./units.js";

const BIN_COUNTS = [32, 64, 128, 256, 512];

const MEASURES = [
  [{ measure: undefined }, "histogram"],
  [{ measure: "current" }, "current"],
  [{ measure: "slices" }, "slices"],
];

function whereArguments(ranges) {
  return Object.entries(ranges).flatMap(([name, ends]) => ["--where", `${name}=${ends.join(":")}`]);
}

/** A histogram of a species, its current or a figure of its slices. A box that is dragged in it selects in all panels of that species. */
export class ParticlePanel extends Panel {
  #offered = [];
  #sliceFigures = [];

  get binned() {
    return !this.shown?.figures;
  }

  get #selection() {
    return this.app.selectionOf(this.state.species);
  }

  question(iteration) {
    const { species, quantities, measure, figure, bins, window } = this.state;
    return ["particles", { species, quantities, measure, figure, bins, window, iteration, selection: this.#selection }];
  }

  figuresQuestion(iteration) {
    return ["particleFigures", { species: this.state.species, iteration, selection: this.#selection }];
  }

  choices() {
    const { state, frame } = this;
    const { measure } = state;
    this.#offered = frame?.offered ?? this.#offered;
    this.#sliceFigures = frame?.figures ?? this.#sliceFigures;
    const [across, up] = state.quantities ?? frame?.axes?.map((axis) => axis.label) ?? [];
    const options = [...new Set([...this.#offered, across, up].filter(Boolean))].map((name) => [name, name]);
    const choose = (names, changes) =>
      this.change({ quantities: [...new Set(names.filter(Boolean))], window: undefined, limits: undefined, ...changes });
    const selection = this.#selection;
    if (options.length === 0) {
      return [recordChoice(this)];
    }
    return [
      recordChoice(this),
      {
        name: "Across",
        make: choice,
        options,
        value: across,
        onChange: (name) => choose([name, name === up ? across : up]),
      },
      {
        name: "Up",
        make: choice,
        options: [...MEASURES, ...options],
        value: up ?? { measure },
        onChange: (name) =>
          typeof name === "string"
            ? choose([name === across && up ? up : across, name], { measure: undefined })
            : choose([across], name),
      },
      measure === "slices" && {
        name: "Figure",
        make: choice,
        options: this.#sliceFigures.map((name) => [name, name]),
        value: frame?.name,
        onChange: (figure) => this.change({ figure, limits: undefined }),
      },
      {
        name: "Bins",
        make: choice,
        options: [[undefined, "auto bins"], ...BIN_COUNTS.map((count) => [count, `${count} bins`])],
        value: state.bins,
        onChange: (bins) => this.change({ bins, limits: undefined }),
      },
      state.window && { name: "Zoom out", make: button, title: "Show all particles", onChange: () => this.reset() },
      selection &&
        (frame?.hasIds || selection.tracked !== undefined) && {
          name: "Track",
          make: button,
          title: "Keep these very particles, by their ids, in every iteration",
          pressed: selection.tracked !== undefined,
          onChange: (track) => this.#select({ ...selection, tracked: track ? this.app.state.iteration : undefined }),
        },
      selection && {
        name: "Clear",
        make: button,
        title: `Drop the selection by ${Object.keys(selection.ranges).join(", ")} (Esc)`,
        onChange: () => this.#select(undefined),
      },
    ];
  }

  #select(selection) {
    this.app.select(this.state.species, selection);
  }

  title() {
    const partial = this.shown.sampled ? " (partial)" : "";
    return `${this.#selection ? "selected " : ""}${this.state.species}, ${this.app.timeline.describe(this.iteration)}${partial}`;
  }

  allNotes() {
    const { notes, missed, sampled } = this.shown;
    return missed > 0 && !sampled && !this.state.window
      ? [...notes, `${missed} particles with NaN or infinity are left out`]
      : notes;
  }

  hint() {
    const { sampled, binned, count } = this.shown;
    if (!this.binned) {
      return "Each slice is equally long. Drag to select. Shift-drag to zoom.";
    }
    const total = `${count.toLocaleString("en")} macroparticle${count === 1 ? "" : "s"}`;
    if (sampled) {
      return `Partial: estimated from ${digits(100 * sampled, 2)}% of ${total}. Reading all…`;
    }
    return `${binned < count ? `${binned.toLocaleString("en")} of ` : ""}${total}. Drag to select. Shift-drag to zoom.`;
  }

  drag(from, to, shifted) {
    const ends = this.shown.axes.map((axis, side) => [axis.label, d3.extent([from[side], to[side]])]);
    if (ends.some(([, [low, high]]) => low === high)) {
      return;
    }
    if (shifted) {
      this.change({ window: Object.fromEntries(ends), quantities: ends.map(([name]) => name) });
    } else {
      // The ranges of a tracked selection belong to another iteration.
      const others = this.#selection?.tracked === undefined ? this.#selection?.ranges : {};
      this.#select({ ranges: { ...others, ...Object.fromEntries(ends) } });
    }
  }

  outline() {
    const { ranges = {}, tracked = this.iteration } = this.#selection ?? {};
    const { axes } = this.shown;
    if (tracked !== this.iteration || !axes.some(({ label }) => Object.hasOwn(ranges, label))) {
      return [];
    }
    const [across, up = across] = axes.map(({ label, edges }) => (Object.hasOwn(ranges, label) ? ranges[label] : edges));
    return [this.shapeOfDrag(), [across[0], up[0]], [across[1], up[1]]];
  }

  held(hold) {
    const { axes } = this.shown;
    return hold ? { window: this.#window(), quantities: axes.map((axis) => axis.label) } : { window: undefined };
  }

  #window() {
    return Object.fromEntries(this.shown.axes.map((axis) => [axis.label, axis.edges]));
  }

  showHistory({ name: figure }) {
    const { species } = this.state;
    const where = this.#selection ? `selected ${species}` : species;
    const command = [`particles/${species}`, ...this.#selectionArguments()];
    this.app.showBeside({ kind: "history", species, selection: this.#selection, figure, where, command });
  }

  plotArguments() {
    const { axes, name } = this.shown;
    return [
      ...[`particles/${this.state.species}`, "-i", this.iteration, "-q", axes.map((axis) => axis.label).join(",")],
      ...["--bins", axes[0].length, ...this.#selectionArguments()],
      ...({ current: ["--current"], slices: ["--slices", name] }[this.state.measure] ?? []),
      // The last range of a quantity is that of its bins.
      ...(this.#selection || this.state.window ? whereArguments(this.#window()) : []),
    ];
  }

  #selectionArguments() {
    const { ranges = {}, tracked } = this.#selection ?? {};
    if (tracked === undefined) {
      return whereArguments(ranges);
    }
    const source = [...this.app.series.arguments, `particles/${this.state.species}`, "-i", tracked, ...whereArguments(ranges)];
    return ["--ids", [...source, "-q", "id"]];
  }
}
