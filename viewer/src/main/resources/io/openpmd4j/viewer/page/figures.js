import { element } from "./dom.js";
import { Question } from "./server.js";
import { format } from "./units.js";

/** The figures beside a picture. A click on one asks for its history. */
export class FigureList {
  #asked;

  constructor(lane, onClick) {
    Object.assign(this, { lane, onClick });
    this.element = element("div", { className: "figures", hidden: true });
  }

  /** Takes a query and its request. With nothing, it marks the figures as those of an earlier picture. */
  ask(question) {
    if (question && Question.keyOf(...question) === this.#asked?.key) {
      return;
    }
    this.#asked?.cancel();
    this.#asked = question ? new Question(...question, this.lane) : undefined;
    Object.assign(this.element, { ariaBusy: String(Boolean(question)), inert: true });
    this.#asked?.done.then((frame) => frame && this.#show(frame));
  }

  #show({ figures = [], notes = [], note, error }) {
    const row = ({ name, value, unit, group }) =>
      element(
        "button",
        { type: "button", title: `${value} ${unit}\nClick for its history`, onclick: () => this.onClick({ name, group }) },
        element("span", {}, name),
        element("span", {}, format(value, unit, 5)),
      );
    const remarks = [...notes, note, error].filter(Boolean);
    this.element.replaceChildren(
      ...figures.map(row),
      ...remarks.map((text) => element("p", { className: error ? "error" : "muted" }, text)),
    );
    Object.assign(this.element, { ariaBusy: "false", inert: false });
  }
}
