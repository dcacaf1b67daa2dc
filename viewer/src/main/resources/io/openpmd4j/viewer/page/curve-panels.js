import { button } from "./controls.js";
import { Panel } from "./panel.js";
import { Scale } from "./scale.js";
import { format } from "./units.js";

/** Values at places that need not be evenly spaced. */
class CurvePanel extends Panel {
  choices() {
    return [{ name: "Zoom out", make: button, title: "Show the whole curve", onChange: () => this.reset() }];
  }

  request() {
    const { mesh, component, axes, slices, window, angle, mode, part } = this.state;
    return { mesh, component, axes, slices, window, angle, mode, part };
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
      marked: places[this.shown.iterations?.indexOf(this.app.state.iteration)],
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

/** A figure, or a field at one point, through all iterations. */
export class HistoryPanel extends CurvePanel {
  question() {
    const { species, selection, figure, point } = this.state;
    return ["history", { ...this.request(), species, selection, figure, point, count: this.#count() }];
  }

  /** A growing series is asked about again, but not before the last answer is complete. */
  #count() {
    this.count = this.element.ariaBusy === "true" ? this.count : this.app.series.iterations.length;
    return this.count;
  }

  title() {
    return `${this.shown.name}, ${this.state.where}${this.state.selection ? ", selected" : ""}`;
  }

  hint() {
    return "Click to go to an iteration. Drag to zoom.";
  }

  click(point) {
    this.app.timeline.goTo(this.shown.iterations[this.nearest(point)]);
  }

  columns() {
    return [{ label: "iteration", values: this.shown.iterations }, ...super.columns()];
  }

  plotArguments() {
    return this.state.command;
  }
}

/** A field along a line. */
export class ProfilePanel extends CurvePanel {
  question(iteration) {
    return ["profile", { ...this.request(), iteration, from: this.state.from, to: this.state.to }];
  }

  title() {
    return `${this.shown.name} along the line, ${this.app.timeline.describe(this.iteration)}`;
  }

  hint() {
    return "Interpolated linearly between the samples. Drag to zoom.";
  }
}
