// Draws maps and lines on one canvas. No chart library shows the extremes of blocks, or gives both the same gestures.

import { blockAt, isInHole } from "./axis.js";
import { colour } from "./dom.js";

const MARGIN = { left: 66, top: 26, bottom: 42 };
const BAR = { gap: 12, width: 12, room: 88 };

export class Plot {
  constructor(canvas) {
    this.canvas = canvas;
    this.pen = canvas.getContext("2d");
  }

  /** Returns the size of the frame that a map gets. */
  get pixels() {
    const { clientWidth, clientHeight } = this.canvas;
    return [Math.max(8, clientWidth - MARGIN.left - BAR.room), Math.max(8, clientHeight - MARGIN.top - MARGIN.bottom)];
  }

  /** Returns where the values across and up lie on the canvas. */
  place(across, up) {
    return [this.left + this.across.share(across) * this.width, this.top + (1 - this.up.share(up)) * this.height];
  }

  /** Returns the values across and up at a point of the canvas, or at the nearest point of the frame. */
  valuesAt([x, y]) {
    const within = (share) => Math.max(0, Math.min(1, share));
    return [this.across.at(within((x - this.left) / this.width)), this.up.at(within(1 - (y - this.top) / this.height))];
  }

  contains([x, y]) {
    return x >= this.left && x <= this.left + this.width && y >= this.top && y <= this.top + this.height;
  }

  /**
   * Where samples share a block, its minimum and its maximum get alternating pixels.
   * The `colours` are RGB, and the last is that of a missing value. A histogram's empty bins are blank, or grey where
   * particles lie `behind` its selection.
   */
  drawMap({ title, across, up, values, colours, axes, minima, maxima, binned, behind, equal }) {
    const [wide, high] = this.pixels;
    const shape = equal ? (up.high - up.low) / (across.high - across.low) : high / wide;
    const [width, height] = [Math.min(wide, high / shape), Math.min(high, wide * shape)].map((size) => Math.round(size) || 1);
    this.#start(across, up, width, height, Math.floor((wide - width) / 2));
    const palette = colours.map((rgb) => packed(cssOf(rgb)));
    const levels = palette.length - 1;
    const unselected = packed(colour("missing"));
    const paint = (value, block) => {
      if (binned && value === 0) {
        return behind?.[block] ? unselected : 0;
      }
      const level = Math.max(0, Math.min(levels - 1, Math.floor(levels * values.share(value))));
      return palette[Number.isNaN(level) ? levels : level];
    };
    const layers = (maxima ? [minima, maxima] : [minima]).map((array) => Uint32Array.from(array, paint));

    const image = new ImageData(width, height);
    const pixels = new Uint32Array(image.data.buffer);
    const blockOrNaN = (axis, position) => (isInHole(axis, position) ? Number.NaN : blockAt(axis, position));
    const columns = d3.range(width).map((x) => blockOrNaN(axes[0], across.at((x + 0.5) / width)));
    for (let y = 0; y < height; y++) {
      const row = axes[0].blocks * blockOrNaN(axes[1], up.at(1 - (y + 0.5) / height));
      for (let x = 0; x < width; x++) {
        pixels[y * width + x] = layers[(x + y) % layers.length][row + columns[x]] ?? 0;
      }
    }
    const layer = new OffscreenCanvas(width, height);
    layer.getContext("2d").putImageData(image, 0, 0);
    this.pen.imageSmoothingEnabled = false;
    this.pen.drawImage(layer, this.left, this.top);
    this.#drawBar(values, colours.slice(0, -1));
    this.#drawFrame(title);
  }

  /** Where samples share a block, the line runs through its minimum and its maximum. */
  drawLine({ title, across, up, places, minima, maxima, binned, behind, marked }) {
    this.#start(across, up, this.pixels[0] + BAR.room - 24, this.pixels[1]);
    const { pen } = this;
    pen.save();
    pen.beginPath();
    pen.rect(this.left, this.top - 3, this.width, this.height + 6);
    pen.clip();
    pen.lineJoin = "round";
    pen.lineWidth = maxima ? 2 : 1.5;
    if (behind) {
      this.#stroke(places, [behind], colour("missing"), binned);
    }
    this.#stroke(places, maxima ? [minima, maxima] : [minima], colour("accent"), binned);
    if (marked !== undefined) {
      pen.fillStyle = colour("muted");
      pen.fillRect(this.place(marked, up.high)[0], this.top, 1, this.height);
    }
    pen.restore();
    this.#drawFrame(title);
  }

  #stroke(places, arrays, style, binned) {
    const { pen } = this;
    const floor = this.top + this.height + 8;
    // Zero lies infinitely far down on a log scale.
    const points = Array.from(places).flatMap((place, i) =>
      arrays.map((array) => this.place(place, array[i])).map(([x, y]) => [x, y === Number.POSITIVE_INFINITY ? floor : y]),
    );
    const isKnown = (point) => point?.every(Number.isFinite);
    pen.strokeStyle = style;
    pen.fillStyle = style;
    pen.beginPath();
    const curve = binned ? d3.curveStep : d3.curveLinear;
    d3.line().defined(isKnown).curve(curve).context(pen)(points);
    pen.stroke();
    const few = !binned && points.length * 12 < this.width;
    points.forEach((point, i) => {
      if (isKnown(point) && (few || !(isKnown(points[i - 1]) || isKnown(points[i + 1])))) {
        pen.beginPath();
        pen.arc(...point, 2.5, 0, 2 * Math.PI);
        pen.fill();
      }
    });
  }

  #start(across, up, width, height, indent = 0) {
    Object.assign(this, { across, up, width, height, left: MARGIN.left + indent, top: MARGIN.top });
    fit(this.canvas);
    this.pen.fillStyle = colour("card");
    this.pen.fillRect(0, 0, this.canvas.clientWidth, this.canvas.clientHeight);
    this.pen.font = "12px system-ui, sans-serif";
  }

  #drawFrame(title) {
    const { pen, left, top, width, height } = this;
    pen.strokeStyle = colour("muted");
    pen.lineWidth = 1;
    pen.strokeRect(left - 0.5, top - 0.5, width + 1, height + 1);
    pen.fillStyle = colour("text");
    this.#write(title, left, top - 14, "left", this.canvas.clientWidth - left);

    const { title: label, ticks } = this.across.marks(Math.max(2, width / 90));
    this.#write(label, left + width / 2, top + height + 32, "center");
    pen.fillStyle = colour("muted");
    for (const { share, text } of ticks) {
      pen.fillRect(Math.round(left + share * (width - 1)), top + height, 1, 5);
      this.#write(text, left + share * width, top + height + 14, "center");
    }
    this.#drawSide(this.up, left, -1, left - MARGIN.left + 10);
  }

  #drawBar(values, colours) {
    const x = this.left + this.width + BAR.gap;
    const gradient = this.pen.createLinearGradient(0, this.top + this.height, 0, this.top);
    for (const [level, rgb] of colours.entries()) {
      gradient.addColorStop(level / (colours.length - 1), cssOf(rgb));
    }
    this.pen.fillStyle = gradient;
    this.pen.fillRect(x, this.top, BAR.width, this.height);
    this.#drawSide(values, x + BAR.width, 1, this.left + this.width + BAR.room - 9);
  }

  /** Draws the ticks of an upright axis, which point to the left (-1) or to the right (1), and its title. */
  #drawSide(scale, x, direction, titleX) {
    const { pen, top, height } = this;
    const { title, ticks } = scale.marks(Math.max(2, height / 55));
    pen.fillStyle = colour("muted");
    for (const { share, text } of ticks) {
      const y = Math.round(top + (1 - share) * (height - 1));
      pen.fillRect(x, y, 5 * direction, 1);
      this.#write(text, x + 8 * direction, y, direction < 0 ? "right" : "left");
    }
    pen.save();
    pen.translate(titleX, top + height / 2);
    pen.rotate(-Math.PI / 2);
    pen.fillStyle = colour("text");
    this.#write(title, 0, 0, "center");
    pen.restore();
  }

  #write(text, x, y, align, room) {
    Object.assign(this.pen, { textAlign: align, textBaseline: "middle" });
    this.pen.fillText(text, x, y, room);
  }
}

/** Clears a canvas, and gives it as many pixels as the screen has there. Returns its context. */
export function fit(canvas) {
  canvas.width = Math.round(canvas.clientWidth * devicePixelRatio);
  canvas.height = Math.round(canvas.clientHeight * devicePixelRatio);
  const pen = canvas.getContext("2d");
  pen.scale(devicePixelRatio, devicePixelRatio);
  return pen;
}

function cssOf(rgb) {
  return `#${rgb.toString(16).padStart(6, "0")}`;
}

function packed(css) {
  const { r, g, b } = d3.rgb(css);
  return new Uint32Array(Uint8Array.of(r, g, b, 255).buffer)[0];
}
