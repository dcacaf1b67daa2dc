import { button, choice } from "./controls.js";
import { choiceOf } from "./field-choice.js";
import { Panel } from "./panel.js";
import { Scale } from "./scale.js";
import { format } from "./units.js";

/** Values at places that need not be evenly spaced. */
class CurvePanel extends Panel {
  choices() {
    return [this.state.span && { name: "Zoom out", make: button, title: "Show the whole curve", onChange: () => this.reset() }];
  }

  drawPicture() {
    const [places, values] = this.shown.arrays;
    const [low, high] = this.state.span ?? d3.extent(places);
    const visible = values.filter((_, i) => places[i] >= low && places[i] <= high);
    this.plot.drawLine({
      title: this.title(),
      across: new Scale(this.shown.along, low, high),
      up: this.fitScale([visible], false),
      places,
      minima: values,
      marked: this.marked?.(),
    });
  }

  nearest([place]) {
    return d3.minIndex(this.shown.arrays[0], (each) => Math.abs(each - place));
  }

  describe(point) {
    const { along, arrays, name, unit } = this.shown;
    const [place, value] = arrays.map((array) => array[this.nearest(point)]);
    return `${along.label} = ${format(place, along.unit, 6)}: ${name} = ${format(value, unit, 6)}`;
  }

  columns() {
    const { along, arrays, name, unit } = this.shown;
    return [
      { ...along, values: arrays[0] },
      { label: name, unit, values: arrays[1] },
    ];
  }

  drag(from, to) {
    if (from[0] !== to[0]) {
      this.change({ span: d3.extent([from[0], to[0]]) });
    }
  }

  reset() {
    this.change({ span: undefined });
  }
}

/** A figure, or a field at one point, through all iterations. The answer has all figures of its group. */
export class HistoryPanel extends CurvePanel {
  question() {
    const { species, selection, group, point } = this.state;
    return ["history", { ...choiceOf(this.state), species, selection, group, point, count: this.#count() }];
  }

  /** A growing series is asked about again, but not before the last answer is complete. */
  #count() {
    this.count = this.element.ariaBusy === "true" ? this.count : this.app.series.iterations.length;
    return this.count;
  }

  present(frame) {
    const [times, ...values] = frame.arrays;
    const time = { label: "time", unit: "s", values: times };
    const index = { label: "iteration", unit: "", values: frame.iterations.map(Number) };
    const figures = frame.figures.map((figure, i) => ({ ...figure, values: values[i] }));
    const up = figures.find(({ label }) => label === this.state.figure) ?? figures[0];
    const usual = times.length > 1 && times.every((each) => each === times[0]) ? index : time;
    const along = [time, index, ...figures].find(({ label }) => label === this.state.against) ?? usual;
    return { ...frame, name: up.label, unit: up.unit, along, arrays: [along.values, up.values] };
  }

  choices() {
    const { figures = [], name, along } = this.shown ?? {};
    const pairs = (names) => names.map((each) => [each, each]);
    const names = figures.map(({ label }) => label);
    return [
      names.length > 1 && {
        name: "Figure",
        make: choice,
        options: pairs(names),
        value: name,
        onChange: (figure) => this.change({ figure, limits: undefined }),
      },
      along && {
        name: "Against",
        label: "against",
        make: choice,
        options: pairs(["time", "iteration", ...(names.length > 1 ? names : [])]),
        value: along.label,
        onChange: (against) => this.change({ against, span: undefined }),
      },
      ...super.choices(),
    ];
  }

  marked() {
    return this.shown.arrays[0][this.shown.iterations.indexOf(this.app.state.iteration)];
  }

  title() {
    return `${this.shown.name}, ${this.state.where}`;
  }

  allNotes() {
    const { notes, moves } = this.shown;
    return moves ? [...notes, "the zoomed window moves with its grid, which openpmd plot cannot follow"] : notes;
  }

  hint() {
    return "Click to go to an iteration. Drag to zoom.";
  }

  click(point) {
    this.app.timeline.goTo(this.shown.iterations[this.nearest(point)]);
  }

  columns() {
    const [across, up] = super.columns();
    return [
      { label: "iteration", values: this.shown.iterations },
      { label: "time", unit: "s", values: this.frame.arrays[0] },
      ...(["time", "iteration", up.label].includes(across.label) ? [] : [across]),
      up,
    ];
  }

  hasCommand() {
    return !this.shown?.moves;
  }

  plotArguments() {
    const { command, point, against, span } = this.state;
    const { name, along } = this.shown;
    return [
      ...command,
      ...(point ? Object.entries(point).flatMap((each) => ["--probe", each.join("=")]) : ["--history", name]),
      ...(against ? ["--against", along.label] : []),
      ...(span ? ["--axis-limits", `${along.label}=${span.join(":")}`] : []),
    ];
  }
}

/** A field along a line. */
export class ProfilePanel extends CurvePanel {
  question(iteration) {
    return ["profile", { ...choiceOf(this.state), iteration, from: this.state.from, to: this.state.to }];
  }

  title() {
    return `${this.shown.name} along the line, ${this.app.timeline.describe(this.iteration)}`;
  }

  hint() {
    return "Interpolated linearly between the samples. Drag to zoom.";
  }
}
