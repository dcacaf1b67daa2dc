"""Append an iteration with openPMD-api's defaults, and print the iterations and time offsets that it then finds.

usage: continue.py SERIES INDEX [FACTOR]
Every value is the index. With a factor it is multiplied by that, and the series starts anew, over the old files.
"""

import sys

import numpy as np
import openpmd_api as api


def main() -> None:
    path, index, creates = sys.argv[1], int(sys.argv[2]), len(sys.argv) > 3
    series = api.Series(path, api.Access.create if creates else api.Access.append)
    iteration = series.write_iterations()[index]
    electrons = iteration.particles["e"]
    values = np.full((2, 3), float(index))
    for component, data in ((iteration.meshes["E"]["x"], values), (electrons["position"]["x"], values[0])):
        component.reset_dataset(api.Dataset(data.dtype, data.shape))
        component.store_chunk(data * float(sys.argv[3]) if creates else data)
    electrons["positionOffset"]["x"].reset_dataset(api.Dataset(values.dtype, [3]))
    electrons["positionOffset"]["x"].make_constant(0.0)
    series.close()
    series = api.Series(path, api.Access.read_linear)
    print(*(f"{step.iteration_index}:{step.meshes['E'].time_offset:g}" for step in series.read_iterations()))


if __name__ == "__main__":
    main()
