import { byId, element } from "./dom.js";
import { Question } from "./server.js";

/** The plain tree with its attributes, and the problems found so far. A node is read when it is opened. */
export class Tree {
  #opened = new Set([JSON.stringify([false, ""])]);
  #shown;

  constructor(app) {
    this.app = app;
    this.problems = element("div");
  }

  refresh() {
    const { state, series } = this.app;
    byId("tree").hidden = !state.tree;
    byId("show-tree").ariaPressed = Boolean(state.tree);
    const wanted = state.tree && `${state.iteration} ${series.restarts}`;
    if (wanted && wanted !== this.#shown) {
      byId("tree").replaceChildren(
        element("h2", {}, "Tree"),
        ...(state.iteration === undefined
          ? [this.#node("The root", false, "")]
          : [this.#node("This iteration", false, ""), this.#node("The root of its file", true, "")]),
        element("h2", {}, "Problems"),
        this.problems,
      );
    }
    this.#shown = wanted;
  }

  #node(name, root, path) {
    const key = JSON.stringify([root, path]);
    const content = element("div");
    const details = element("details", { open: this.#opened.has(key) }, element("summary", {}, name), content);
    let asked;
    details.ontoggle = async () => {
      this.#opened[details.open ? "add" : "delete"](key);
      if (details.open && details.isConnected) {
        asked?.cancel();
        asked = new Question("node", { iteration: this.app.state.iteration, root, path }, key);
        const node = await asked.done;
        if (node && details.isConnected) {
          content.replaceChildren(...this.#contentOf(node, root, path));
        }
      }
    };
    return details;
  }

  #contentOf({ error, dataset, attributes, children, more, problems }, root, path) {
    const muted = (tag, text) => element(tag, { className: "muted" }, text);
    if (error) {
      return [element("p", { className: "error" }, error)];
    }
    this.problems.replaceChildren(
      ...problems.map((problem) => element("p", {}, problem)),
      ...(problems.length ? [] : [muted("p", "None in what has been read so far.")]),
    );
    return [
      ...(dataset ? [element("p", {}, dataset)] : []),
      ...attributes.map(({ name, type, value }) => element("p", { title: type }, muted("span", `${name} = `), value)),
      ...children.map((child) => this.#node(child, root, path ? `${path}/${child}` : child)),
      ...(more ? [muted("p", `and ${more} more, which openpmd ls shows`)] : []),
    ];
  }
}
