import { coordinateOf, edgesOf, indexAt, sampleAt } from "./axis.js";
import { button, choice, slider } from "./controls.js";
import { Panel } from "./panel.js";
import { fieldName, recordChoice } from "./records.js";
import { formatOnAxis } from "./units.js";

/** Sizes are rounded down to this, so that a small change of the layout asks for nothing. */
const PIXEL_STEP = 32;

/** A line or a plane of a mesh. */
export class FieldPanel extends Panel {
  figuresQuery = "fieldFigures";

  question(iteration) {
    const pixels = this.plot.pixels.map((size) => size - (size % PIXEL_STEP));
    return ["field", { ...this.#choice(), iteration, pixels }];
  }

  #choice() {
    const { mesh, component, axes, slices, window, angle, mode, part } = this.state;
    return { mesh, component, axes, slices, window, angle, mode, part };
  }

  choices() {
    const { state } = this;
    // Controls outlive a picture that fails, so that the choice can be taken back.
    this.known = this.frame?.grid ? this.frame : this.known;
    const { grid = [], axes = [], modes, complex } = this.known ?? {};
    const labels = grid.map((axis) => axis.label);
    const planes = d3.cross(labels, labels).filter(([across, up]) => across !== up);
    const degrees = Math.round(((state.angle ?? 0) * 180) / Math.PI);
    return [
      recordChoice(this),
      labels.length > 1 && {
        name: "Axes",
        make: choice,
        options: [...planes.map((pair) => [pair, pair.join(" – ")]), ...labels.map((each) => [[each], `along ${each}`])],
        value: axes.map((axis) => axis.label),
        onChange: (chosen) => this.change({ axes: chosen }),
      },
      ...grid.filter((axis) => axis.index !== undefined && axis.length > 1).map((axis) => this.#sliceOn(axis)),
      modes > 0 && {
        name: "Mode",
        make: choice,
        options: [[null, "all modes"], ...d3.range(modes).map((mode) => [mode, `mode ${mode}`])],
        value: state.mode ?? null,
        onChange: (mode) => this.change({ mode }),
      },
      modes > 0 && {
        name: "Angle",
        label: "θ",
        make: slider,
        max: 180,
        value: degrees,
        text: `${degrees}°`,
        onChange: (value) => this.change({ angle: (value * Math.PI) / 180 }),
      },
      complex && {
        name: "Part",
        make: choice,
        options: ["magnitude", "real", "imaginary"].map((part) => [part, part]),
        value: state.part ?? "magnitude",
        onChange: (part) => this.change({ part, limits: undefined }),
      },
      state.window && { name: "Zoom out", make: button, title: "Show the whole mesh", onChange: () => this.reset() },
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

  title() {
    const slices = this.shown.grid
      .filter((axis) => axis.index !== undefined)
      .map((axis) => `${axis.label} = ${formatOnAxis(coordinateOf(axis, axis.index), axis)}`);
    return [this.shown.name, ...slices, this.app.timeline.describe(this.iteration)].join(", ");
  }

  hint() {
    const profile = this.shown.axes.length === 2 ? " Shift-drag for a profile." : "";
    const reduced = this.shown.arrays.length > 1 ? "Samples share pixels; their extremes are drawn. " : "";
    return `${reduced}Drag to zoom. Click for a point's history.${profile}`;
  }

  shapeOfDrag(shifted) {
    return shifted && this.shown.axes.length === 2 ? "line" : super.shapeOfDrag();
  }

  drag(from, to, shifted) {
    const { axes, grid } = this.shown;
    const whole = axes.map(({ label }) => grid.find((axis) => axis.label === label));
    if (this.shapeOfDrag(shifted) === "line") {
      const indices = (point) => whole.map((axis, side) => indexAt(axis, point[side]));
      this.app.showBeside({ ...this.#choice(), kind: "profile", from: indices(from), to: indices(to) });
    } else {
      const ends = whole.map((axis, side) => [axis.label, d3.extent([from, to], (end) => sampleAt(axis, end[side]))]);
      this.change({ window: Object.fromEntries(ends) });
    }
  }

  outline() {
    const profile = this.app.state.panels.find((panel) => panel.kind === "profile" && panel.mesh === this.state.mesh);
    const { axes, grid } = this.shown;
    if (!profile || axes.length < 2 || JSON.stringify(profile.axes) !== JSON.stringify(this.state.axes)) {
      return [];
    }
    const whole = axes.map(({ label }) => grid.find((axis) => axis.label === label));
    return ["line", ...[profile.from, profile.to].map((end) => whole.map((axis, side) => coordinateOf(axis, end[side])))];
  }

  click(values) {
    const { axes, grid } = this.shown;
    const coordinates = grid.map((axis) => {
      const side = axes.findIndex(({ label }) => label === axis.label);
      return [axis, coordinateOf(axis, axis.index ?? sampleAt(axis, values[side]))];
    });
    const probe = coordinates.flatMap(([axis, value]) => ["--probe", `${axis.label}=${value}`]);
    this.app.showBeside({
      ...this.#choice(),
      kind: "history",
      point: Object.fromEntries(coordinates.map(([axis, value]) => [axis.label, value])),
      where: coordinates.map(([axis, value]) => `${axis.label} = ${formatOnAxis(value, axis)}`).join(", "),
      command: [...this.#componentArguments(), ...probe],
    });
  }

  showHistory(figure) {
    const command = [...this.#componentArguments(), ...this.#regionArguments(), "--history", figure];
    this.app.showBeside({ ...this.#choice(), kind: "history", figure, where: fieldName(this.state), command });
  }

  plotArguments() {
    return [...this.#componentArguments(), "-i", this.iteration, ...this.#regionArguments()];
  }

  #componentArguments() {
    const { angle, mode, part } = this.state;
    const { modes, complex } = this.shown;
    return [
      `meshes/${fieldName(this.state)}`,
      ...(modes > 0 && angle ? ["--angle", angle] : []),
      ...(modes > 0 && Number.isInteger(mode) ? ["--mode", mode] : []),
      ...(complex && part && part !== "magnitude" ? ["--part", part] : []),
    ];
  }

  #regionArguments() {
    const { axes, grid } = this.shown;
    const isCut = ({ label, length }) => length < grid.find((axis) => axis.label === label).length;
    return [
      ...grid.filter((axis) => axis.index !== undefined).flatMap((axis) => ["--index", `${axis.label}=${axis.index}`]),
      ...axes.filter(isCut).flatMap((axis) => ["--where", `${axis.label}=${edgesOf(axis).join(":")}`]),
    ];
  }
}
