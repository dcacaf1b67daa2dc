"""Check every value of series that SplitSample wrote: BP with openPMD-api, HDF5 with that and h5py, Zarr with zarr-python.

usage: check.py SERIES...        prints a line for each, with its iterations as INDEX/WRITERS
"""

import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import h5py
import numpy as np
import openpmd_api as io
import zarr

SHAPE = (13, 37, 11)
# Of the mesh B, which an iteration with the attribute "large" has too.
LARGE_SHAPE = (20, 12, 200)
SCALAR = io.Record_Component.SCALAR

Load = Callable[[str], np.ndarray]


def check(index: int, writers: int, large: bool, load: Load) -> str:
    def expect(path: str, values: Any) -> None:
        np.testing.assert_array_equal(load(path), np.asarray(values), f"{index}/{path}")

    base = 100_000 * index
    for axis in "xyz":
        expect(f"meshes/E/{axis}", base + np.arange(np.prod(SHAPE)).reshape(SHAPE))
        if large:
            expect(f"meshes/B/{axis}", base + np.arange(np.prod(LARGE_SHAPE)).reshape(LARGE_SHAPE))
    expect("particles/ions/position/x", base + np.arange(1000))
    ranks = [rank for rank in range(writers) if rank != 1]
    counts = [23 + 41 * rank for rank in ranks]
    electrons = "particles/electrons"
    expect(f"{electrons}/position/x", base + np.arange(sum(counts)))
    expect(f"{electrons}/id", base + np.arange(sum(counts)))
    expect(f"{electrons}/charge", np.full(sum(counts), -1))
    expect(f"{electrons}/positionOffset/x", np.zeros(sum(counts)))
    expect(f"{electrons}/particlePatches/numParticles", counts)
    expect(f"{electrons}/particlePatches/numParticlesOffset", np.cumsum(counts) - counts)
    expect(f"{electrons}/particlePatches/offset/x", ranks)
    return f"{index}/{writers}"


def tree_loader(iteration: Any) -> Load:
    def load(path: str) -> np.ndarray:
        node = iteration[path]
        return (
            node[...] if isinstance(node, zarr.Array | h5py.Dataset) else np.full(node.attrs["shape"], node.attrs["value"])
        )

    return load


def read_zarr(path: Path) -> Iterator[str]:
    for store in sorted(path.parent.glob(path.name.replace("%T", "*"))):
        for name, iteration in sorted(zarr.open_group(store, mode="r")["data"].groups()):
            yield check(int(name), iteration.attrs["writers"], "large" in iteration.attrs, tree_loader(iteration))


def read_h5py(path: Path) -> Iterator[str]:
    found = {}
    for file in path.parent.glob(path.name.replace("%T", "*")):
        with h5py.File(file) as root:
            for name, iteration in root["data"].items():
                attributes = iteration.attrs
                found[int(name)] = check(int(name), attributes["writers"], "large" in attributes, tree_loader(iteration))
    yield from (found[index] for index in sorted(found))


def api_loader(series: io.Series, iteration: Any) -> Load:
    def load(path: str) -> np.ndarray:
        folder, *names = path.split("/")
        node = getattr(iteration, folder)
        for name in names:
            node = node.particle_patches if name == "particlePatches" else node[name]
        node = node if names[-1] in "xyz" else node[SCALAR]
        values = node.load() if "particlePatches" in names else node.load_chunk()
        series.flush()
        return values

    return load


def read_api(path: Path, access: io.Access) -> Iterator[str]:
    series = io.Series(str(path), access)
    for index, iteration in series.snapshots().items():
        iteration.open()
        yield check(
            index, iteration.get_attribute("writers"), "large" in iteration.attributes, api_loader(series, iteration)
        )
        iteration.close()
    series.close()


if __name__ == "__main__":
    for series_path in map(Path, sys.argv[1:]):
        if series_path.suffix == ".zarr":
            found = list(read_zarr(series_path))
        elif series_path.suffix == ".h5":
            found = list(read_h5py(series_path))
            assert found == list(read_api(series_path, io.Access.read_only)), series_path
        else:
            found = list(read_api(series_path, io.Access.read_linear))
            assert found == list(read_api(series_path, io.Access.read_only)), series_path
        print(*found)
