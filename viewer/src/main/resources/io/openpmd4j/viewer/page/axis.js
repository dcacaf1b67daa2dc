// The regular axes of a frame: `length` samples from `first` on, `spacing` apart, in as many or fewer `blocks`.
// A thetaMode plane may have a `hole`: `after` one index, the next sample lies further off by a `surplus`.

const share = (value) => Math.max(0, Math.min(1, value));

export function coordinateOf({ first, spacing, hole }, index) {
  return first + index * spacing + (hole ? hole.surplus * share(index - hole.after) : 0);
}

/** Returns the index at a position, which need not be whole. */
export function indexAt(axis, position) {
  const { first, spacing, hole } = axis;
  const passed = hole ? hole.surplus * share((position - coordinateOf(axis, hole.after)) / (spacing + hole.surplus)) : 0;
  return (position - first - passed) / spacing;
}

export function isInHole(axis, position) {
  const { spacing, hole } = axis;
  return Boolean(hole) && Math.abs(position) < -coordinateOf(axis, hole.after) - spacing / 2;
}

export function sampleAt(axis, position) {
  return Math.max(0, Math.min(axis.length - 1, Math.round(indexAt(axis, position)) || 0));
}

export function blockAt(axis, position) {
  return Math.floor((sampleAt(axis, position) * axis.blocks) / axis.length);
}

export function centreOf(axis, block) {
  const start = (each) => Math.ceil((each * axis.length) / axis.blocks);
  return coordinateOf(axis, (start(block) + start(block + 1) - 1) / 2);
}

/** Returns the outer edges of the cells, the lower one first. */
export function edgesOf(axis) {
  return axis.edges ?? d3.extent([coordinateOf(axis, -0.5), coordinateOf(axis, axis.length - 0.5)]);
}
