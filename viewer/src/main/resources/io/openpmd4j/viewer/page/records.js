// The meshes and species of an iteration, as the panels that show them.

import { choice } from "./controls.js";

export function fieldName({ mesh, component }) {
  return component ? `${mesh}/${component}` : mesh;
}

/** Returns pairs of a panel's state and a name. */
export function recordsOf({ meshes = [], species = [] }) {
  const fields = meshes.flatMap(({ name: mesh, components }) =>
    components.map((component) => [
      { kind: "field", mesh, component },
      component === "" && components.length > 1 ? `|${mesh}|` : fieldName({ mesh, component }),
    ]),
  );
  return [...fields, ...species.map((name) => [{ kind: "particles", species: name }, name])];
}

/** Describes the control that chooses a panel's record. One that this iteration lacks stays in the list. */
export function recordChoice(panel) {
  const { kind, mesh, component, species } = panel.state;
  const value = { kind, mesh, component, species };
  const options = recordsOf(panel.app.contents);
  if (!options.some(([each]) => JSON.stringify(each) === JSON.stringify(value))) {
    options.push([value, species ?? fieldName(value)]);
  }
  const onChange = (record) => {
    if (record.kind === "field" && kind === "field") {
      // Another field is usually wanted in the same place.
      panel.change({ ...record, limits: undefined });
    } else {
      panel.app.replace(panel, { ...record, figures: panel.state.figures });
    }
  };
  return { name: "Record", make: choice, options, value, onChange };
}
