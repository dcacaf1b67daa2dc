import { blockAt, centreOf, edgesOf } from "./axis.js";
import { button, Controls, choice } from "./controls.js";
import { element } from "./dom.js";
import { commandLine, csv, download } from "./download.js";
import { FigureList } from "./figures.js";
import { Gestures } from "./gestures.js";
import { limitEntries } from "./limits.js";
import { Plot } from "./plot.js";
import { SCALES, Scale } from "./scale.js";
import { Question } from "./server.js";
import { format, formatOnAxis } from "./units.js";

let made = 0;

/**
 * One picture with its controls. What the user has chosen is in `state`, the last answer in `frame`.
 * A kind of panel gives `question`, `choices`, `title`, `hint` and what its gestures do.
 * It may give `figuresQuestion` and `plotArguments`.
 */
export class Panel {
  #lane = `panel ${made++}`;
  #asked;
  #ahead;
  #showsCommand = false;
  #painted = {};

  /** The frame that is drawn; nothing while a note or an error stands in its place. */
  shown;

  constructor(app, state) {
    Object.assign(this, { app, state });
    const canvas = element("canvas", { role: "img" });
    const overlay = element("canvas", { className: "overlay" });
    this.plot = new Plot(canvas);
    this.gestures = new Gestures(overlay, this.plot, this);
    this.upper = new Controls("choices");
    this.lower = new Controls();
    this.figures = new FigureList(`${this.#lane} figures`, (figure) => this.showHistory(figure));
    this.progress = element("div", { className: "progress" });
    this.remark = element("p", { className: "remark", role: "status" });
    this.readout = element("output", { className: "readout" });
    this.notes = element("div", { className: "notes" });
    this.command = element("code", { className: "command", hidden: true });
    const picture = element("div", { className: "picture" }, canvas, overlay, this.remark);
    this.element = element(
      "section",
      { className: `panel ${state.kind}` },
      this.progress,
      this.upper.element,
      element("button", { className: "close", type: "button", ariaLabel: "Close", onclick: () => app.close(this) }, "×"),
      element("div", { className: "stage" }, picture, this.figures.element),
      this.readout,
      this.notes,
      this.command,
      this.lower.element,
    );
    this.resizes = new ResizeObserver(() => this.refresh());
    this.resizes.observe(picture);
  }

  close() {
    this.resizes.disconnect();
    this.#asked?.cancel();
    this.#ahead?.cancel();
    this.figures.ask(undefined);
    this.element.remove();
  }

  change(changes) {
    Object.assign(this.state, changes);
    this.app.changed();
  }

  /** Resolves when the picture is complete. */
  get settled() {
    return this.#asked?.done;
  }

  /** Asks again if the question has changed, and draws. */
  refresh() {
    this.figures.element.hidden = !this.state.figures;
    this.#showControls();
    const [query, request] = this.#questionAt(this.app.state.iteration);
    const key = Question.keyOf(query, request);
    if (key !== this.#asked?.key) {
      const [kept, dropped] = this.#ahead?.key === key ? [this.#ahead, this.#asked] : [undefined, this.#ahead];
      dropped?.cancel();
      this.#asked?.cancel();
      this.#ahead = undefined;
      this.#asked = kept ?? new Question(query, request, this.#lane);
      this.#asked.onNews = () => this.#take();
      this.figures.ask(undefined);
      this.#take();
    }
    this.#draw();
  }

  #questionAt(iteration) {
    return this.#sinceRestart(this.question(iteration));
  }

  #sinceRestart([query, request]) {
    return [query, { ...request, restarts: this.app.series.restarts }];
  }

  #take() {
    const { frame, progress } = this.#asked;
    this.element.ariaBusy = String(!frame?.done);
    this.progress.style.width = `${5 + 95 * progress}%`;
    if (frame && frame !== this.frame) {
      this.frame = frame;
      this.iteration = this.app.state.iteration;
      this.#draw();
      // What is known now can change the question, as when a series has grown meanwhile.
      this.refresh();
    }
    const next = this.#asked.frame?.done && this.app.timeline.next;
    const question = next && this.#questionAt(next);
    if (question && !this.#ahead && Question.keyOf(...question) !== this.#asked.key) {
      this.#ahead = new Question(...question, this.#lane);
    }
  }

  #draw() {
    const { frame } = this;
    this.shown = frame?.arrays?.length ? this.present(frame) : undefined;
    this.remark.hidden = Boolean(this.shown);
    this.remark.textContent = frame?.error ?? frame?.note ?? "Reading…";
    this.remark.classList.toggle("error", Boolean(frame?.error));
    const notes = this.shown ? [...this.allNotes(), ...this.#uniformity()] : [];
    this.notes.replaceChildren(...notes.map((note) => element("p", {}, note)));
    this.command.hidden = !(this.shown && this.#showsCommand && this.hasCommand());
    if (this.shown) {
      this.#paint();
      this.drawOutline();
      this.command.textContent = this.command.hidden ? "" : this.#commandLine();
    }
    if (this.#asked?.frame?.done) {
      this.figures.ask(this.shown && this.state.figures && this.#sinceRestart(this.figuresQuestion(this.iteration)));
    }
    this.hover(this.hovered);
    this.#showControls();
  }

  /** Every change of the page comes here, and most leave this picture as it is. */
  #paint() {
    const { theme } = document.documentElement.dataset;
    const looks = JSON.stringify([this.state, this.title(), this.marked?.(), this.plot.pixels, devicePixelRatio, theme]);
    if (this.frame !== this.#painted.frame || looks !== this.#painted.looks) {
      this.#painted = { frame: this.frame, looks };
      this.plot.canvas.ariaLabel = this.title();
      this.drawPicture();
    }
  }

  /** Returns what is drawn of a frame. */
  present(frame) {
    return frame;
  }

  hasCommand() {
    return Boolean(this.plotArguments);
  }

  allNotes() {
    return this.shown.notes;
  }

  /** A picture of one colour looks like a failure unless it is explained. */
  #uniformity() {
    const { arrays, unit } = this.shown;
    const [first] = arrays[0];
    const uniform = arrays[0].length > 1 && arrays.every((array) => array.every((value) => value === first));
    return uniform ? [`every value is ${format(first, unit, 6)}`] : [];
  }

  /** Draws a frame with regular `axes`. */
  drawPicture() {
    const { axes, arrays } = this.shown;
    const [across, up] = axes.map((axis) => new Scale(axis, ...edgesOf(axis)));
    const [minima, other] = arrays;
    const { binned } = this;
    const data = { title: this.title(), across, minima, binned, [binned ? "behind" : "maxima"]: other };
    if (up) {
      const values = this.fitScale(binned ? [minima] : arrays, true);
      const maps = this.app.colourMaps;
      const colours = maps[this.state.colours] ?? maps[values.diverges ? "diverging" : "viridis"];
      this.plot.drawMap({ ...data, up, axes, values, colours, equal: this.#hasShape() && this.state.equal });
    } else {
      const places = d3.range(axes[0].blocks).map((block) => centreOf(axes[0], block));
      this.plot.drawLine({ ...data, places, up: this.fitScale(arrays, false) });
    }
  }

  /** Returns whether the picture is a map whose axes can be equally scaled. */
  #hasShape() {
    const [across, up] = this.shown?.axes ?? [];
    return Boolean(up?.unit) && across.unit === up.unit;
  }

  fitScale(arrays, isMap) {
    const { name, unit, smallest } = this.shown;
    const { scale: kind, limits } = this.state;
    this.values = Scale.ofValues({ label: name, unit }, arrays, { kind, limits, smallest, isMap });
    return this.values;
  }

  drawOutline() {
    this.gestures.outline(...this.outline());
  }

  /** Returns the shape and the corners of what is marked on the picture. */
  outline() {
    return [];
  }

  hover(point) {
    this.hovered = this.shown && point;
    this.readout.classList.toggle("hint", !this.hovered);
    this.readout.value = this.hovered ? this.describe(point) : this.shown ? this.hint() : "";
  }

  describe(point) {
    const { axes, arrays, name, unit } = this.shown;
    const blocks = axes.map((axis, side) => blockAt(axis, point[side]));
    const where = axes.map((axis, side) => `${axis.label} = ${formatOnAxis(centreOf(axis, blocks[side]), axis)}`);
    const at = blocks[0] + axes[0].blocks * (blocks[1] ?? 0);
    const values = arrays.map((array) => (Number.isNaN(array[at]) ? "missing" : format(array[at], unit, 6)));
    return `${where.join(", ")}: ${name} = ${[...new Set(values)].join(this.binned ? " of " : " to ")}`;
  }

  /** Returns the columns of what is drawn. */
  columns() {
    const { axes, arrays, name, unit } = this.shown;
    const blockOf = (row, side) => (side === 0 ? row % axes[0].blocks : Math.floor(row / axes[0].blocks));
    const labels = this.binned ? [name, `all ${name}`] : arrays.length > 1 ? [`${name} min`, `${name} max`] : [name];
    return [
      ...axes.map((axis, side) => ({ ...axis, values: arrays[0].map((_, row) => centreOf(axis, blockOf(row, side))) })),
      ...arrays.map((values, i) => ({ label: labels[i], unit, values })),
    ];
  }

  /** The ranges that a held picture keeps besides its limits. */
  held() {
    return {};
  }

  shapeOfDrag() {
    return this.shown.axes?.length === 2 ? "box" : "band";
  }

  click() {}

  reset() {
    this.change({ window: undefined });
  }

  #commandLine() {
    const { scale, limits, colours, equal, span } = this.state;
    return commandLine([
      ...["openpmd", "plot", ...this.app.series.arguments, ...this.plotArguments()],
      ...(scale && scale !== "auto" ? ["--scale", scale] : []),
      ...(limits || span ? [`--limits=${this.values.low}:${this.values.high}`] : []),
      ...(colours && this.shown.axes?.length === 2 ? ["--colormap", colours] : []),
      ...(equal && this.#hasShape() ? ["--aspect", "equal"] : []),
    ]);
  }

  #showControls() {
    const { state, values } = this;
    const action = (name, title, onChange, pressed) => ({ name, make: button, title, onChange, pressed });
    const ifShown = (work) => (pressed) => this.shown && work(pressed);
    const file = (suffix) => `${this.shown.name}_${this.iteration}${this.shown.sampled ? "_partial" : ""}.${suffix}`;
    this.upper.show(this.choices());
    this.lower.show([
      {
        name: "Scale",
        make: choice,
        options: SCALES.map((each) => [each, each === "auto" ? "scale" : each]),
        value: state.scale ?? "auto",
        onChange: (scale) => this.change({ scale, limits: undefined }),
      },
      this.frame?.axes?.length === 2 && {
        name: "Colour map",
        make: choice,
        options: [[undefined, "colours"], ...Object.keys(this.app.colourMaps).map((each) => [each, each])],
        value: state.colours,
        onChange: (colours) => this.change({ colours }),
      },
      ...limitEntries(this),
      action(
        "Hold",
        "Keep these limits in every iteration",
        ifShown((hold) => this.change({ limits: hold ? [values.low, values.high] : undefined, ...this.held(hold) })),
        Boolean(state.limits?.every(Number.isFinite)),
      ),
      this.#hasShape() && action("1:1", "Scale both axes equally", (equal) => this.change({ equal }), Boolean(state.equal)),
      this.figuresQuestion &&
        action("Stats", "The figures of openpmd stats", (figures) => this.change({ figures }), Boolean(state.figures)),
      action(
        "PNG",
        "Save this picture",
        ifShown(() => this.plot.canvas.toBlob((blob) => download(blob, file("png")))),
      ),
      action(
        "CSV",
        "Save what is drawn, in SI units",
        ifShown(() => download(csv(this.columns()), file("csv"))),
      ),
      this.hasCommand() &&
        action("Command", "Show and copy the command that draws this", (on) => this.#showCommand(on), this.#showsCommand),
    ]);
  }

  #showCommand(on) {
    this.#showsCommand = on;
    this.#draw();
    if (!this.command.hidden) {
      // Where the browser withholds the clipboard, a click on the text selects it.
      navigator.clipboard?.writeText(this.command.textContent).catch(() => {});
    }
  }
}
