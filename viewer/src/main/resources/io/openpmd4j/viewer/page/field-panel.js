import { coordinateOf, indexAt, sampleAt } from "./axis.js";
import { button, choice, slider } from "./controls.js";
import * as chosen from "./field-choice.js";
import { Panel } from "./panel.js";
import { fieldName, recordChoice } from "./records.js";
import { formatOnAxis } from "./units.js";

/** Sizes are rounded down to this, so that a small change of the layout asks for nothing. */
const PIXEL_STEP = 32;

/** A line or a plane of a mesh. */
export class FieldPanel extends Panel {
  #sized = {};

  /** The last frame that described the mesh. Controls outlive a picture that fails, so that a choice can be taken back. */
  #known = {};

  /** A picture that has all its samples is not read again for another size. */
  question(iteration) {
    const request = chosen.choiceOf(this.state);
    const key = JSON.stringify(request);
    const pixels = this.plot.pixels.map((size) => size - (size % PIXEL_STEP));
    const fits = this.shown?.axes.every((axis, side) => axis.blocks === axis.length && axis.length <= pixels[side]);
    this.#sized = fits && key === this.#sized.key ? this.#sized : { key, pixels };
    return ["field", { ...request, iteration, pixels: this.#sized.pixels }];
  }

  figuresQuestion(iteration) {
    const group = this.#group;
    return ["fieldFigures", { ...(group === "drawn" ? chosen.choiceOf : chosen.wholeOf)(this.state), group, iteration }];
  }

  get #group() {
    const { group = "drawn" } = this.state;
    return group === "laser" && !this.#known.laserAxis ? "drawn" : group;
  }

  choices() {
    const { state } = this;
    this.#known = this.frame?.grid ? this.frame : this.#known;
    const { grid = [], axes = [], levels, modes, complex, laserAxis } = this.#known;
    const labels = grid.map((axis) => axis.label);
    const planes = d3.cross(labels, labels).filter(([across, up]) => across !== up);
    const hidden = grid.filter((axis) => axis.projected || (axis.index !== undefined && axis.length > 1));
    return [
      recordChoice(this),
      complex && this.#valuesBy("Part", "part", "magnitude", "real", "imaginary"),
      laserAxis && this.#valuesBy("Laser", "laser", "field", "envelope", "spectrum"),
      labels.length > 1 && {
        name: "Axes",
        make: choice,
        options: [...planes.map((pair) => [pair, pair.join(" – ")]), ...labels.map((each) => [[each], `along ${each}`])],
        value: axes.map((axis) => axis.label),
        onChange: (pair) => this.change({ axes: pair }),
      },
      ...hidden.flatMap((axis) => [!axis.projected && this.#sliceOn(axis), this.#projectionAlong(axis)]),
      ...(modes > 0 ? this.#modeChoices(modes) : []),
      levels > 1 && this.#regridBy("Levels", "levels", "Overlay the finer levels"),
      state.window && { name: "Zoom out", make: button, title: "Show the whole mesh", onChange: () => this.reset() },
      state.figures && {
        name: "Stats of",
        make: choice,
        options: [["drawn", "stats of picture"], ["mesh", "stats of mesh"], ...(laserAxis ? [["laser", "stats of laser"]] : [])],
        value: this.#group,
        onChange: (group) => this.change({ group }),
      },
    ];
  }

  #valuesBy(name, key, usual, ...others) {
    return {
      name,
      make: choice,
      options: [[undefined, usual], ...others.map((each) => [each, each])],
      value: this.state[key],
      onChange: (value) => this.change({ [key]: value, limits: undefined }),
    };
  }

  /** On another grid, the indices of slices and windows would mean other places. */
  #regridBy(name, key, title) {
    const onChange = (on) => this.change({ [key]: on, slices: undefined, window: undefined });
    return { name, make: button, title, pressed: Boolean(this.state[key]), onChange };
  }

  #modeChoices(modes) {
    const { state } = this;
    return [
      {
        name: "Mode",
        make: choice,
        options: [[undefined, "all modes"], ...d3.range(modes).map((mode) => [mode, `mode ${mode}`])],
        value: state.mode,
        onChange: (mode) => this.change({ mode }),
      },
      !state.cartesian && {
        name: "Angle",
        label: "θ",
        make: slider,
        max: 180,
        value: chosen.degreesOf(state),
        text: `${chosen.degreesOf(state)}°`,
        onChange: (value) => this.change({ angle: (value * Math.PI) / 180 }),
      },
      this.#regridBy("Cartesian", "cartesian", "Show the volume, in x, y and z"),
    ];
  }

  #sliceOn(axis) {
    const { slices } = this.state;
    const index = Math.min(axis.length - 1, Object.hasOwn(slices ?? {}, axis.label) ? slices[axis.label] : axis.index);
    return {
      name: `Slice along ${axis.label}`,
      label: axis.label,
      make: slider,
      max: axis.length - 1,
      value: index,
      text: formatOnAxis(coordinateOf(axis, index), axis),
      onChange: (value) => this.change({ slices: { ...slices, [axis.label]: value } }),
    };
  }

  #projectionAlong({ label }) {
    const { projected = [] } = this.state;
    return {
      name: `∫ d${label}`,
      make: button,
      title: `Integrate along ${label}, in place of a slice`,
      pressed: projected.includes(label),
      onChange: (on) =>
        this.change({ projected: on ? [...projected, label] : projected.filter((each) => each !== label), limits: undefined }),
    };
  }

  #subject() {
    return [this.shown.name, ...chosen.wholeInWords(this.state, this.shown), ...chosen.slicesInWords(this.shown)];
  }

  title() {
    return [...this.#subject(), this.app.timeline.describe(this.iteration)].join(", ");
  }

  hint() {
    const profile = this.shown.axes.length === 2 ? " Shift-drag for a profile." : "";
    const reduced = this.shown.arrays.length > 1 ? "Samples share pixels; their extremes are drawn. " : "";
    return `${reduced}Drag to zoom. Click for a point's history.${profile}`;
  }

  shapeOfDrag(shifted) {
    return shifted && this.shown.axes.length === 2 ? "line" : super.shapeOfDrag();
  }

  /** Returns the axes that are drawn, as they are without a zoom. */
  #wholeAxes() {
    return this.shown.axes.map(({ label }) => this.shown.grid.find((axis) => axis.label === label));
  }

  drag(from, to, shifted) {
    const whole = this.#wholeAxes();
    if (this.shapeOfDrag(shifted) === "line") {
      const indices = (point) => whole.map((axis, side) => indexAt(axis, point[side]));
      this.app.showBeside({ ...chosen.choiceOf(this.state), kind: "profile", from: indices(from), to: indices(to) });
    } else {
      const ends = whole.map((axis, side) => [axis.label, d3.extent([from, to], (end) => sampleAt(axis, end[side]))]);
      this.change({ window: Object.fromEntries(ends) });
    }
  }

  outline() {
    const profile = this.app.state.panels.find((panel) => panel.kind === "profile");
    const planeOf = (state) => JSON.stringify({ ...chosen.choiceOf(state), window: undefined });
    if (!profile || this.shown.axes.length < 2 || planeOf(profile) !== planeOf(this.state)) {
      return [];
    }
    const whole = this.#wholeAxes();
    return ["line", ...[profile.from, profile.to].map((end) => whole.map((axis, side) => coordinateOf(axis, end[side])))];
  }

  click(values) {
    const { state, shown } = this;
    const coordinates = shown.grid
      .filter((axis) => !axis.projected)
      .map((axis) => {
        const side = shown.axes.findIndex(({ label }) => label === axis.label);
        return [axis, coordinateOf(axis, axis.index ?? sampleAt(axis, values[side]))];
      });
    const place = coordinates.map(([axis, value]) => `${axis.label} = ${formatOnAxis(value, axis)}`);
    this.app.showBeside({
      ...chosen.choiceOf(state),
      kind: "history",
      point: Object.fromEntries(coordinates.map(([axis, value]) => [axis.label, value])),
      where: [...chosen.wholeInWords(state, shown), ...place].join(", "),
      command: chosen.unslicedArguments(state, shown),
    });
  }

  showHistory({ name: figure, group }) {
    const { state, shown } = this;
    const history = { kind: "history", figure, group };
    if (group === "drawn") {
      const where = [...this.#subject(), ...(state.window ? ["zoomed"] : [])].join(", ");
      this.app.showBeside({ ...chosen.choiceOf(state), ...history, where, command: chosen.drawnArguments(state, shown) });
    } else {
      const where = [fieldName(state), ...chosen.wholeInWords(state, shown)].join(", ");
      const command = [...chosen.wholeArguments(state, shown), ...(group === "laser" ? ["--along", shown.laserAxis] : [])];
      this.app.showBeside({ ...chosen.wholeOf(state), ...history, where, command });
    }
  }

  plotArguments() {
    const [path, ...flags] = chosen.drawnArguments(this.state, this.shown);
    return [path, "-i", this.iteration, ...flags];
  }
}
