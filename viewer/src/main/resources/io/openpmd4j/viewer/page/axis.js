// The regular axes of a frame: `length` samples from `first` on, `spacing` apart, in as many or fewer `blocks`.

export function coordinateOf(axis, index) {
  return axis.first + index * axis.spacing;
}

/** Returns the index at a position, which need not be whole. */
export function indexAt(axis, position) {
  return (position - axis.first) / axis.spacing;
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
