// What the user has chosen of a mesh: as a request, in words, and as the arguments of a command.

import { coordinateOf, edgesOf } from "./axis.js";
import { fieldName } from "./records.js";
import { formatOnAxis } from "./units.js";

/** Returns what chooses all of a field. The axes are among it, since a laser goes along the one across. */
export function wholeOf({ mesh, component, levels, part, mode, angle, cartesian, axes }) {
  return { mesh, component, levels, part, mode, angle, cartesian, axes };
}

/** Returns what chooses the line or plane that is drawn. */
export function choiceOf(state) {
  const { laser, projected, slices, window } = state;
  return { ...wholeOf(state), laser, projected, slices, window };
}

export function degreesOf({ angle = 0 }) {
  return Math.round((angle * 180) / Math.PI);
}

export function wholeInWords(state, { modes }) {
  return [
    ...(modes > 0 && Number.isInteger(state.mode) ? [`mode ${state.mode}`] : []),
    ...(modes > 0 && !state.cartesian ? [`θ = ${degreesOf(state)}°`] : []),
  ];
}

export function slicesInWords(frame) {
  return slicedAxes(frame).map((axis) => `${axis.label} = ${formatOnAxis(coordinateOf(axis, axis.index), axis)}`);
}

export function wholeArguments(state, { levels, complex, modes }) {
  const { part, mode, angle, cartesian } = state;
  return [
    `meshes/${fieldName(state)}`,
    ...(levels > 1 && state.levels ? ["--levels"] : []),
    ...(complex && part ? ["--part", part] : []),
    ...(modes > 0 && Number.isInteger(mode) ? ["--mode", mode] : []),
    ...(modes > 0 && cartesian ? ["--cartesian"] : []),
    ...(modes > 0 && !cartesian && angle ? ["--angle", `${degreesOf(state)}deg`] : []),
  ];
}

export function unslicedArguments(state, frame) {
  const { laserAxis, grid } = frame;
  return [
    ...wholeArguments(state, frame),
    ...(laserAxis && state.laser ? [`--${state.laser}`, "--along", laserAxis] : []),
    ...grid.filter((axis) => axis.projected).flatMap((axis) => ["--project", axis.label]),
  ];
}

export function drawnArguments(state, frame) {
  const isCut = ({ label, length }) => length < frame.grid.find((axis) => axis.label === label).length;
  return [
    ...unslicedArguments(state, frame),
    ...slicedAxes(frame).flatMap((axis) => ["--index", `${axis.label}=${axis.index}`]),
    ...frame.axes.filter(isCut).flatMap((axis) => ["--where", `${axis.label}=${edgesOf(axis).join(":")}`]),
  ];
}

function slicedAxes({ grid }) {
  return grid.filter((axis) => axis.index !== undefined);
}
