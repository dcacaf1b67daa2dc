"""Print what h5py or zarr-python finds in series: a line for each attribute and each array.

usage: tree.py SERIES...        a line "== tree SERIES" starts each
"""

import sys
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import h5py
import zarr


def lines(path: str, item: Any) -> Iterator[str]:
    for name, value in item.attrs.items():
        yield f"{path}@{name} {value}"
    if hasattr(item, "shape"):
        yield f"{path} {item.dtype}{list(item.shape)} {zlib.crc32(item[...].tobytes()):x}"
    else:
        for name in item.keys():
            yield from lines(f"{path}/{name}", item[name])


if __name__ == "__main__":
    for series in map(Path, sys.argv[1:]):
        print("== tree", series)
        for file in series.parent.glob(series.name.replace("%T", "*")):
            root = zarr.open_group(file, mode="r") if file.suffix == ".zarr" else h5py.File(file)
            print(*sorted(lines("", root)), sep="\n")
