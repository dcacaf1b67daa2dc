"""Check every value of series that SplitSample wrote: BP with openPMD-api, and Zarr with zarr-python.

usage: check.py SERIES...        prints a line for each, with its iterations as INDEX/WRITERS
"""

import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import openpmd_api as io
import zarr

SHAPE = (13, 37, 11)
SCALAR = io.Record_Component.SCALAR

Load = Callable[[str], np.ndarray]


def check(index: int, writers: int, load: Load) -> str:
    def expect(path: str, values: Any) -> None:
        np.testing.assert_array_equal(load(path), np.asarray(values), f"{index}/{path}")

    base = 100_000 * index
    for axis in "xyz":
        expect(f"meshes/E/{axis}", base + np.arange(np.prod(SHAPE)).reshape(SHAPE))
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


def zarr_loader(iteration: Any) -> Load:
    def load(path: str) -> np.ndarray:
        node = iteration[path]
        return node[...] if isinstance(node, zarr.Array) else np.full(node.attrs["shape"], node.attrs["value"])

    return load


def read_zarr(path: Path) -> Iterator[str]:
    for store in sorted(path.parent.glob(path.name.replace("%T", "*"))):
        for name, iteration in sorted(zarr.open_group(store, mode="r")["data"].groups()):
            yield check(int(name), iteration.attrs["writers"], zarr_loader(iteration))


def bp_loader(series: io.Series, iteration: Any) -> Load:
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


def read_bp(path: Path, access: io.Access) -> Iterator[str]:
    series = io.Series(str(path), access)
    for index, iteration in series.snapshots().items():
        iteration.open()
        yield check(index, iteration.get_attribute("writers"), bp_loader(series, iteration))
        iteration.close()
    series.close()


if __name__ == "__main__":
    for series_path in map(Path, sys.argv[1:]):
        if series_path.suffix == ".zarr":
            found = list(read_zarr(series_path))
        else:
            found = list(read_bp(series_path, io.Access.read_linear))
            assert found == list(read_bp(series_path, io.Access.read_only)), series_path
        print(*found)
