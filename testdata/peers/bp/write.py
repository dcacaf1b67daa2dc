"""Write sample series with openPMD-api, in which shapes, records and attributes change between iterations.

usage: write.py (SERIES SETTINGS)...
SETTINGS joins words with commas: an encoding (file, group, variable), then any of blosc, bzip2, bp3, append, and
indices; the default indices are 0, 10 and 20.
"""

import json
import sys
from typing import Any

import numpy as np
import openpmd_api as io

SCALAR = io.Record_Component.SCALAR
TYPES = ["int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64", "float32", "complex64", "complex128"]


def options(words: list[str]) -> str:
    adios2: dict[str, Any] = {"engine": {"parameters": {"Profile": "Off"}}}
    if "bp3" in words:
        adios2["engine"]["type"] = "bp3"
    return json.dumps({"backend": "adios2", "iteration_encoding": f"{words[0]}_based", "adios2": adios2})


def store(component: Any, data: np.ndarray, operator: str | None = None) -> None:
    """Stores an array as two blocks."""
    operators = {"adios2": {"dataset": {"operators": [{"type": operator}]}}} if operator else {}
    component.reset_dataset(io.Dataset(data.dtype, data.shape, json.dumps(operators)))
    half = len(data) // 2
    component[:half] = data[:half]
    component[half:] = data[half:]


def constant(component: Any, value: float, shape: list[int]) -> None:
    component.reset_dataset(io.Dataset(np.dtype("float64"), shape))
    component.make_constant(value)


def fill(series: io.Series, iteration: Any, seed: int, turn: int, operator: str | None) -> None:
    iteration.time = seed / 4
    iteration.set_attribute("even", turn % 2 == 0)
    field = iteration.meshes["E"]
    field.axis_labels = ["y", "x"]
    field.grid_spacing = [1.0 + turn, 2.0]
    store(field["x"], (np.arange((16 + 2 * turn) * 24) % 7 + seed).astype("float64").reshape(-1, 24), operator)
    series.flush()
    constant(field["y"], float(seed), [16 + 2 * turn, 24])
    if turn == 0:
        constant(iteration.meshes["rho"][SCALAR], 1.5, [4])
    else:
        store(iteration.meshes["rho"][SCALAR], np.arange(4.0) - seed)
    if turn == 1:
        for name in TYPES:
            store(iteration.meshes["types"][name], (np.arange(4) + seed).astype(name))
    position = iteration.particles["e"]["position"]["x"]
    offset = iteration.particles["e"]["positionOffset"]["x"]
    if turn == 1:
        position.make_empty(np.dtype("float64"), 1)
        offset.make_empty(np.dtype("float64"), 1)
    else:
        store(position, np.linspace(0, 1, 6 + turn) + seed)
        constant(offset, 0.0, [6 + turn])


def write(path: str, words: list[str]) -> None:
    series = io.Series(path, io.Access.append if "append" in words else io.Access.create, options(words))
    series.author = "openpmd4j tests"
    operator = next((word for word in words if word in ("blosc", "bzip2")), None)
    for turn, index in enumerate([int(word) for word in words if word.isdigit()] or [0, 10, 20]):
        iteration = series.write_iterations()[index]
        fill(series, iteration, index + 1000 * ("append" in words), turn % 3, operator)
        iteration.close()
    series.close()


if __name__ == "__main__":
    for path, settings in zip(sys.argv[1::2], sys.argv[2::2], strict=True):
        write(path, settings.split(","))
