import { byId } from "./dom.js";
import { Question } from "./server.js";
import { format } from "./units.js";

const FRAME_MILLISECONDS = 100;
const FOLLOW_MILLISECONDS = 1000;

const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/** The slider, playing, and following a running simulation. */
export class Timeline {
  /** The `seconds` and any `name` of the iterations, by their indices, as far as they have arrived. */
  #times = new Map();

  /** Of the last step; 0 before the first, so that opening the page reads one iteration only. */
  #direction = 0;

  #playing;
  #following = false;
  #order = [];

  constructor(app) {
    this.app = app;
    byId("slider").oninput = (event) => this.goTo(this.#order[event.target.valueAsNumber]);
    byId("play").onclick = () => this.togglePlaying();
    byId("follow").onclick = () => this.toggleFollowing();
    this.#sort();
  }

  get #position() {
    return this.#order.indexOf(this.app.state.iteration);
  }

  /** The iteration that is likely to be wanted next. */
  get next() {
    return this.#direction === 0 ? undefined : this.#order[this.#position + this.#direction];
  }

  describe(index) {
    const { name, seconds } = this.#times.get(index) ?? {};
    return `${name ?? `iteration ${index}`}${seconds === undefined ? "" : `, t = ${format(seconds, "s")}`}`;
  }

  learn({ index, name, seconds }) {
    this.#times.set(index, { name, seconds });
  }

  /** Reads all times, unless each would cost a request to a server and the order does not depend on them. */
  async readTimes(from = 0) {
    const { series } = this.app;
    if (series.local || this.#isNamed()) {
      const question = new Question("times", { from }, `times ${from}`);
      question.onNews = ({ times = [] }) => {
        for (const time of times) {
          this.learn(time);
        }
      };
      await question.done;
      this.#sort();
      this.refresh();
    }
  }

  goTo(index) {
    if (index !== undefined && index !== this.app.state.iteration) {
      this.#direction = Math.sign(this.#order.indexOf(index) - this.#position);
      this.app.state.iteration = index;
      this.app.changed();
    }
  }

  step(count) {
    this.goTo(this.#order[Math.max(0, Math.min(this.#order.length - 1, this.#position + count))]);
  }

  refresh() {
    const { state, series } = this.app;
    const count = series.iterations.length;
    Object.assign(byId("slider"), { max: Math.max(0, count - 1), value: this.#position, disabled: count < 2 });
    byId("when").value = count === 0 ? "no iteration yet" : this.describe(state.iteration);
    byId("when").title = this.app.contents.assumption ?? "";
    byId("about").textContent = `${series.backend}, ${count.toLocaleString("en")} iteration${count === 1 ? "" : "s"}`;
    Object.assign(byId("play"), { textContent: this.#playing ? "Pause" : "Play", ariaPressed: Boolean(this.#playing) });
    byId("play").disabled = count < 2;
    byId("follow").ariaPressed = Boolean(state.follow);
    if (state.follow && !this.#following) {
      this.#follow();
    }
  }

  /** Shows every iteration, and waits for each picture. */
  async togglePlaying() {
    const run = this.#playing ? undefined : {};
    this.#playing = run;
    this.refresh();
    if (run && this.#position === this.#order.length - 1) {
      this.goTo(this.#order[0]);
    }
    while (run && this.#playing === run) {
      await Promise.all([pause(FRAME_MILLISECONDS), this.app.settled()]);
      if (this.#playing === run && this.#position === this.#order.length - 1) {
        this.#playing = undefined;
        this.refresh();
      } else if (this.#playing === run) {
        this.step(1);
      }
    }
  }

  toggleFollowing() {
    this.app.state.follow = !this.app.state.follow;
    this.app.changed();
  }

  async #follow() {
    this.#following = true;
    while (this.app.state.follow) {
      const series = await new Question("series", { follow: true }, "follow").done;
      this.app.report("follow", series.error);
      if (series.lost) {
        this.app.state.follow = false;
        this.refresh();
      } else if (!series.error && this.app.state.follow) {
        this.#adopt(series);
      }
      await Promise.all([pause(FOLLOW_MILLISECONDS), this.app.settled()]);
    }
    this.#following = false;
  }

  /** Who looks at the last whole iteration, or at one that a restart has dropped, is taken to the new last. */
  #adopt(series) {
    const { app } = this;
    const before = app.series;
    const restarted = series.restarts !== before.restarts;
    if (restarted || series.start !== before.start || series.iterations.join() !== before.iterations.join()) {
      const wasLast = app.state.iteration === before.start || this.#position === this.#order.length - 1;
      app.series = series;
      if (restarted) {
        this.#times.clear();
      }
      this.#sort();
      if (wasLast || this.#position < 0) {
        app.state.iteration = series.start;
      }
      app.changed();
      this.readTimes(restarted ? 0 : before.iterations.length);
    }
  }

  #isNamed() {
    return [...this.#times.values()].some((time) => time.name !== undefined);
  }

  /** The indices of named iterations follow the alphabet, so these go by their time. */
  #sort() {
    const { iterations } = this.app.series;
    this.#order = this.#isNamed() ? d3.sort(iterations, (index) => Number(this.#times.get(index)?.seconds)) : iterations;
  }
}
