import { element } from "./dom.js";

/** A row of controls that is described anew at each change. It keeps its elements, so a drag or the focus survives. */
export class Controls {
  #widgets = new Map();

  constructor(className = "") {
    this.element = element("div", { className: `controls ${className}` });
  }

  /** Each description has a `name` of its own, a `make` from below and an `onChange`. Falsy ones are left out. */
  show(descriptions) {
    const wanted = descriptions.filter(Boolean);
    for (const [name, widget] of this.#widgets) {
      if (!wanted.some((description) => description.name === name)) {
        widget.element.remove();
        this.#widgets.delete(name);
      }
    }
    wanted.forEach((description, position) => {
      if (!this.#widgets.has(description.name)) {
        const made = description.make(description, (value) => made.description.onChange(value));
        this.#widgets.set(description.name, made);
      }
      const widget = Object.assign(this.#widgets.get(description.name), { description });
      widget.update(description);
      if (this.element.children[position] !== widget.element) {
        this.element.insertBefore(widget.element, this.element.children[position] ?? null);
      }
    });
  }
}

function labelled({ label, name }, input, ...more) {
  input.ariaLabel = name;
  return element("label", { title: name }, ...(label ? [element("span", {}, label)] : []), input, ...more);
}

/** Its `options` are pairs of a value and a text. */
export function choice(description, changed) {
  let shown = [];
  const select = element("select", { onchange: () => changed(shown[select.selectedIndex][0]) });
  const update = ({ options, value }) => {
    if (JSON.stringify(options) !== JSON.stringify(shown)) {
      shown = options;
      select.replaceChildren(...options.map(([, text]) => element("option", {}, text)));
    }
    select.selectedIndex = shown.findIndex(([each]) => JSON.stringify(each) === JSON.stringify(value));
  };
  return { element: labelled(description, select), update };
}

export function slider(description, changed) {
  const input = element("input", { type: "range", min: 0, oninput: () => changed(input.valueAsNumber) });
  const output = element("output");
  const update = ({ max, value, text }) => {
    Object.assign(input, { max, value });
    output.value = text;
  };
  return { element: labelled(description, input, output), update };
}

/** A line of text. Its `onChange` may resolve with a message that says what is wrong. */
export function entry(description, changed) {
  const input = element("input", { type: "text", spellcheck: false, oninput: () => input.setCustomValidity("") });
  input.onchange = async () => {
    input.setCustomValidity((await changed(input.value.trim())) ?? "");
    input.reportValidity();
  };
  const update = ({ value, placeholder }) => {
    input.placeholder = placeholder;
    if (document.activeElement !== input) {
      input.value = value;
      input.setCustomValidity("");
    }
  };
  return { element: labelled(description, input), update };
}

export function button(_, changed) {
  const made = element("button", { type: "button", onclick: () => changed(made.ariaPressed !== "true") });
  const update = ({ name, text, title, pressed }) =>
    Object.assign(made, { textContent: text ?? name, title, ariaPressed: pressed ?? null });
  return { element: made, update };
}
