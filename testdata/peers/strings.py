"""Prints what other implementations read in the datasets of strings of a series: path, shape and the hex of each element.

usage: strings.py SERIES PATH...

It fails if openPMD-api, where it knows the format, cannot load the mesh E of every iteration.
"""

import json
import sys
from pathlib import Path

import numpy as np


def from_hdf5(series: Path, path: str) -> np.ndarray:
    import h5py

    # Opened for writing too, since libhdf5 must be able to add to the heap that holds the strings.
    with h5py.File(series, "r+") as file:
        file[path].attrs["touched"] = "by libhdf5"
        assert h5py.check_string_dtype(file[path].dtype).encoding == "utf-8"
        return np.asarray(file[path].asstr()[()], object)


def from_zarr(series: Path, path: str) -> np.ndarray:
    import zarr

    return np.asarray(zarr.open_group(series, mode="r")[path][...]).astype(object)


def from_bp(series: Path, path: str) -> np.ndarray:
    import adios2

    with adios2.FileReader(str(series)) as file:
        name = f"/{path}/__openpmd4j_shape"
        shape = np.atleast_1d(file.read_attribute(name)).tolist() if name in file.available_attributes() else []
        strings = np.atleast_1d(np.asarray(file.read_attribute(f"/{path}/__openpmd4j_strings"), object))
        return strings[: int(np.prod(shape))].reshape(shape)


def from_text(series: Path, path: str) -> np.ndarray:
    import tomllib

    node = (json if series.suffix == ".json" else tomllib).loads(series.read_text("utf-8"))
    for name in path.split("/"):
        node = node[name]
    data = np.asarray(node["data"], object)
    return data.reshape(node.get("extent", data.shape))


def load_meshes(series: Path) -> None:
    import openpmd_api as io

    opened = io.Series(str(series), io.Access.read_only)
    assert len(opened.snapshots()) > 0
    for _, iteration in opened.snapshots().items():
        iteration.open()
        values = iteration.meshes["E"]["x"].load_chunk()
        iteration.close()
        assert values.all()


def main(series: Path, paths: list[str]) -> None:
    read = {".h5": from_hdf5, ".zarr": from_zarr, ".bp5": from_bp}.get(series.suffix, from_text)
    for path in paths:
        strings = read(series, path)
        print(path, list(strings.shape), ",".join(text.encode().hex() for text in strings.flat))
    if series.suffix != ".zarr":
        load_meshes(series)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
