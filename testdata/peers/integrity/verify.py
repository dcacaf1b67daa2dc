"""Says of each series whether its native reader gives the same values, other values, or an error.

Usage: verify.py VALUES SERIES... VALUES has the big-endian doubles of the mesh rho in iteration 0.
"""

import sys
from pathlib import Path

import numpy as np

RHO = "data/0/meshes/rho"


def with_h5py(path: str) -> np.ndarray:
    import h5py
    import hdf5plugin  # noqa: F401

    with h5py.File(path) as file:
        return file[RHO][...]


def with_zarr(path: str) -> np.ndarray:
    import zarr

    return zarr.open_array(f"{path}/{RHO}", mode="r")[...]


def with_tensorstore(path: str) -> np.ndarray:
    import tensorstore

    return tensorstore.open({"driver": "zarr3", "kvstore": f"file://{path}/{RHO}/"}).result().read().result()


def with_adios2(path: str) -> np.ndarray:
    import adios2

    with adios2.FileReader(path) as file:
        return file.read("/data/meshes/rho")


def with_reference(path: str) -> np.ndarray:
    import openpmd_api as io

    series = io.Series(path, io.Access.read_only)
    values = series.iterations[0].meshes["rho"].load_chunk()
    series.flush()
    return values


READERS = {
    ".h5": [with_h5py],
    ".zarr": [with_zarr, with_tensorstore],
    ".bp5": [with_adios2],
    ".json": [with_reference],
    ".toml": [with_reference],
}

expected = np.fromfile(sys.argv[1], ">f8")
for path in map(Path, sys.argv[2:]):
    outcomes = set()
    for read in READERS[path.suffix]:
        try:
            outcomes.add("same" if np.array_equal(read(str(path)).ravel(), expected) else "wrong")
        except (OSError, RuntimeError, ValueError):
            outcomes.add("refused")
    print(path.name, *sorted(outcomes))
