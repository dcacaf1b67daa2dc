"""Reads every array of some write-many series with zarr-python or openPMD-api, and prints each one's iterations.

usage: count_whole.py VALUES SERIES...      VALUES is the JSON list that each field must hold
"""

import json
import shutil
import sys
import warnings
from collections.abc import Iterator
from glob import glob
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

Iterations = Iterator[tuple[int, list[np.ndarray]]]
RECORDS = ("position", "momentum")


def with_zarr(path: str) -> Iterations:
    import zarr

    warnings.simplefilter("error")
    for store in glob(path.replace("%T", "*")):
        for name, group in zarr.open_group(store, mode="r")["data"].groups():
            records = ["meshes/E"] + [f"particles/electrons/{record}" for record in RECORDS]
            yield int(name), [group[f"{record}/{axis}"][...] for record in records for axis in "xyz"]


def with_openpmd_api(path: str) -> Iterations:
    import openpmd_api

    series = openpmd_api.Series(path, openpmd_api.Access.read_only, {"defer_iteration_parsing": True})
    for index, iteration in series.snapshots().items():
        iteration.open()
        records = [iteration.meshes["E"]] + [iteration.particles["electrons"][record] for record in RECORDS]
        arrays = [record[axis].load_chunk() for record in records for axis in "xyz"]
        iteration.close()
        yield index, arrays
    series.close()


def with_openpmd_api_on_a_copy(path: str) -> Iterations:
    """It rewrites the text files that it opens. Given a pattern of TOML files, it then reads its own, shorter digits."""
    original = Path(path)
    with TemporaryDirectory() as scratch:
        copy = str(shutil.copytree(original.parent, Path(scratch) / "copy") / original.name)
        for series in glob(copy.replace("%T", "*")) if original.suffix == ".toml" else [copy]:
            yield from with_openpmd_api(series)


def main(values: np.ndarray, paths: list[str]) -> None:
    readers = {".zarr": with_zarr, ".json": with_openpmd_api_on_a_copy, ".toml": with_openpmd_api_on_a_copy}
    for path in paths:
        indices = []
        for index, arrays in readers.get(Path(path).suffix, with_openpmd_api)(path):
            for array, length in zip(arrays, [64] * 3 + [32] * 6, strict=True):
                np.testing.assert_array_equal(array.ravel(), values[:length], f"{path}, iteration {index}")
            indices.append(index)
        print(sorted(indices))


if __name__ == "__main__":
    main(np.array(json.loads(sys.argv[1])), sys.argv[2:])
