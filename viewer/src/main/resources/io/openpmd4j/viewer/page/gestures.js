import { fit } from "./plot.js";

/** The pixels that the pointer must move for a drag. */
const DRAG = 5;

/** The milliseconds in which a second click makes a double one. */
const DOUBLE_CLICK = 250;

/** Turns the pointer on a plot into a panel's `hover`, `click`, `drag` and `reset`, which get the plot's values. */
export class Gestures {
  #start;
  #clicking;

  constructor(overlay, plot, panel) {
    Object.assign(this, { overlay, plot, panel });
    const on = (type, action) => overlay.addEventListener(type, (event) => action(this.#pointOf(event), event));
    on("pointerdown", (point, event) => {
      if (event.button === 0 && panel.shown && plot.contains(point)) {
        this.#start = point;
        overlay.setPointerCapture(event.pointerId);
      }
    });
    on("pointermove", (point, event) => this.#move(point, event.shiftKey));
    on("pointerup", (point, event) => this.#end(point, event.shiftKey));
    on("pointerleave", () => panel.hover(undefined));
    on("dblclick", () => {
      clearTimeout(this.#clicking);
      panel.reset();
    });
  }

  #pointOf(event) {
    const { left, top } = this.overlay.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  }

  #move(point, shifted) {
    const { plot, panel } = this;
    panel.hover(panel.shown && plot.contains(point) ? plot.valuesAt(point) : undefined);
    if (this.#start && panel.shown) {
      this.outline(panel.shapeOfDrag(shifted), plot.valuesAt(this.#start), plot.valuesAt(point));
    }
  }

  #end(point, shifted) {
    const { plot, panel } = this;
    const start = this.#start;
    this.#start = undefined;
    if (!start || !panel.shown) {
      return;
    }
    panel.drawOutline();
    if (Math.hypot(point[0] - start[0], point[1] - start[1]) >= DRAG) {
      panel.drag(plot.valuesAt(start), plot.valuesAt(point), shifted);
    } else {
      clearTimeout(this.#clicking);
      this.#clicking = setTimeout(() => panel.shown && panel.click(plot.valuesAt(point)), DOUBLE_CLICK);
    }
  }

  /** Draws a "box", a "band" of the full height, or a "line" between two points. Without a shape it only clears. */
  outline(shape, from, to) {
    const pen = fit(this.overlay);
    if (!shape) {
      return;
    }
    const { left, top, width, height } = this.plot;
    const [x0, y0] = this.plot.place(...from);
    const [x1, y1] = this.plot.place(...to);
    pen.rect(left, top, width, height);
    pen.clip();
    pen.beginPath();
    if (shape === "line") {
      pen.moveTo(x0, y0);
      pen.lineTo(x1, y1);
    } else if (shape === "band") {
      pen.rect(x0, top, x1 - x0, height);
    } else {
      pen.rect(x0, y0, x1 - x0, y1 - y0);
    }
    // Two strokes show on any colour map.
    for (const [strokeStyle, lineWidth] of [
      ["#0008", 3],
      ["#fff", 1],
    ]) {
      Object.assign(pen, { strokeStyle, lineWidth }).stroke();
    }
  }
}
