"""Checks with other implementations' readers that a series holds a workload's values.

usage: stored.py WORKLOAD SERIES
"""

import os
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from values import content


def arrays(series: Path, index: int, names: list[str], rows: slice | None = None) -> Iterator[np.ndarray]:
    """Yields arrays of one iteration: whole, or some rows of the huge field."""
    file = str(series).replace("%T", str(index))
    if series.suffix == ".h5":
        import h5py

        with h5py.File(file) as root:
            yield from (root[f"/data/{index}/{name}"][rows or ...] for name in names)
    elif series.suffix == ".zarr":
        import zarr

        yield from (zarr.open_array(f"{file}/data/{index}/{name}", mode="r")[rows or ...] for name in names)
    else:
        import adios2

        box = {"start": [rows.start, 0, 0], "count": [rows.stop - rows.start, 128, 128]} if rows else {}
        with adios2.FileReader(file) as reader:
            if file != str(series):
                yield from (reader.read(f"/data/{index}/{name}", **box) for name in names)
            else:
                yield from (reader.read(f"/data/{name}", step_selection=[index, 1], **box) for name in names)


def holds(work: str, series: Path) -> bool:
    count, expected = content(work, os.environ)
    for index in range(count) if count <= 10 else (0, count // 2, count - 1):
        if work == "write-huge":
            found = arrays(series, 0, list(expected), slice(128 * index, 128 * (index + 1)))
        else:
            found = arrays(series, index, list(expected))
        for array, right in zip(found, expected.values(), strict=True):
            if array.dtype != right.dtype or not np.array_equal(array, right):
                return False
    return True


if __name__ == "__main__":
    if not holds(sys.argv[1], Path(sys.argv[2])):
        sys.exit(f"{sys.argv[2]} does not hold the values of {sys.argv[1]}")
