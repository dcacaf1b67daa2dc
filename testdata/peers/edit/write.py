"""Write a series with openPMD-api as it is before the edits of EditPeerTest, or as it must be after them.

usage: write.py (before|after ENCODING PATH)...      ENCODING is file, group, variable, twice or bare
"twice" has iteration 20 a second time, as a restart leaves it. "bare" has no meshes before the edits.
"""

import json
import sys
from typing import Any

import numpy as np
import openpmd_api as io

SCALAR = io.Record_Component.SCALAR


def store(component: Any, values: np.ndarray) -> None:
    """In two blocks."""
    component.reset_dataset(io.Dataset(values.dtype, values.shape))
    half = len(values) // 2
    component[:half] = values[:half].copy()
    component[half:] = values[half:].copy()


def mesh(iteration: Any, name: str, components: dict[str, np.ndarray]) -> Any:
    record = iteration.meshes[name]
    record.axis_labels = ["y", "x"]
    record.grid_spacing = [1.0, 1.0]
    record.grid_global_offset = [0.0, 0.0]
    for axis, values in components.items():
        record[axis].position = [0.0, 0.0]
        store(record[axis], values)
    return record


def fill_meshes(iteration: Any, index: int, after: bool) -> None:
    edited = after and index == 20
    values = np.arange(24.0).reshape(6, 4) + index
    x = values.copy()
    if edited:
        x[1, 1:3] = -1, -2
    e = mesh(iteration, "E", {"x": x, "y": -values})
    e["x"].unit_SI = 1e9 if edited else 1.0
    if not (after and index == 0):
        e.set_attribute("comment", "raw")
        mesh(iteration, "rho", {SCALAR: np.ones((2, 2)) if edited else 2 * values})
    if edited:
        mesh(iteration, "u", {SCALAR: (values * values).astype(np.float32)})


def fill(iteration: Any, index: int, after: bool, bare: bool) -> None:
    edited = after and index == 20
    iteration.time = 2.5 if edited else float(index)
    if not bare:
        fill_meshes(iteration, index, after)
    elif edited:
        mesh(iteration, "u", {SCALAR: np.ones((2, 2), np.float32)})
    electrons = iteration.particles["e"]
    store(electrons["position"]["x"], np.arange(4.0) + index)
    for record, axis in [("positionOffset", "x"), ("mass" if edited else "charge", SCALAR)]:
        electrons[record][axis].reset_dataset(io.Dataset(np.dtype("float64"), [4]))
        electrons[record][axis].make_constant(2.0)
    if edited:
        electrons["mass"].unit_dimension = {io.Unit_Dimension.M: 1}
        store(electrons["id"][SCALAR], np.arange(4, dtype=np.int64))


def write(after: bool, encoding: str, path: str) -> None:
    kind = {"twice": "variable", "bare": "file" if "%T" in path else "group"}.get(encoding, encoding)
    options = json.dumps({"iteration_encoding": f"{kind}_based"})
    sessions = [(io.Access.create, [0, 20, 30] if after else [0, 10, 20, 30])]
    if encoding == "twice":
        sessions = [(io.Access.create, [0, 10, 20]), (io.Access.append, [20, 30])]
    for access, indices in sessions:
        series = io.Series(path, access, options)
        series.date = "2026-01-01 00:00:00 +0000"
        series.author = "second" if after else "first"
        if not after:
            series.set_attribute("comment", "wrong")
        for index in indices:
            iteration = series.write_iterations()[index]
            fill(iteration, index, after, encoding == "bare")
            iteration.close()
        series.close()


if __name__ == "__main__":
    for stage, encoding, path in zip(sys.argv[1::3], sys.argv[2::3], sys.argv[3::3], strict=True):
        write(stage == "after", encoding, path)
