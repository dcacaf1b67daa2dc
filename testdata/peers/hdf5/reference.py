"""Uses a series through openPMD-api.

usage: reference.py SERIES [INDEX...]

Appends the iterations, creating the series if need be. Then prints the iterations of the series, and the contents
of the last.
"""

import sys

import numpy as np
import openpmd_api as io


def append(path: str, indices: list[int]) -> None:
    series = io.Series(path, io.Access.append)
    for index in indices:
        iteration = series.iterations[index]
        component = iteration.meshes["E"]["x"]
        component.reset_dataset(io.Dataset(np.dtype("float64"), [2, 3]))
        component.store_chunk(np.arange(6.0).reshape(2, 3) + index)
        iteration.close()
    series.close()


def show(path: str) -> None:
    series = io.Series(path, io.Access.read_only, '{"defer_iteration_parsing": true}')
    indices = list(series.iterations)
    print("iterations", indices)
    iteration = series.iterations[indices[-1]].open()
    for name in sorted(iteration.attributes):
        print(name, np.asarray(iteration.get_attribute(name)).tolist())
    records = dict(iteration.meshes.items())
    for species_name, species in iteration.particles.items():
        records.update({f"{species_name}/{name}": record for name, record in species.items()})
    for record_name, record in records.items():
        for name, component in record.items():
            values = component.load_chunk()
            series.flush()
            print(record_name if record.scalar else f"{record_name}/{name}", values.dtype, values.tolist())
    series.close()


if __name__ == "__main__":
    sys.stdout.reconfigure(encoding="utf-8")
    if sys.argv[2:]:
        append(sys.argv[1], [int(index) for index in sys.argv[2:]])
    show(sys.argv[1])
