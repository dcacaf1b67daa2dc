#!/usr/bin/env python
"""Read whole stores with zarr-python, tensorstore and xarray; any warning is an error.

usage: check.py STORE...

An array with the attribute "expected" must hold those little-endian, row-major bytes (Base64) in all three readers.
Prints a line for each store: its name, whether it is consolidated, its iterations and the number of arrays compared.
"""

import base64
import sys
import warnings
from pathlib import Path

import numpy as np
import tensorstore
import xarray
import zarr


def check_exact_texts(attributes: dict) -> None:
    """Where the table keeps the bytes of text, the plain value is what Python makes of them."""
    table = attributes.get("_openpmd", {})
    for name, exact in table.get("bytes", {}).items():
        if table["types"][name] == "string":
            plain = [base64.b64decode(text).decode(errors="replace") for text in exact]
            assert np.array(attributes[name], object).ravel().tolist() == plain, f"the plain value of {name}"


def check(store: Path) -> str:
    root = zarr.open_group(store, mode="r")
    consolidated = root.metadata.consolidated_metadata is not None
    tree = xarray.open_datatree(store, engine="zarr", consolidated=consolidated)
    compared = 0
    for path, array in root.members(max_depth=None):
        check_exact_texts(dict(array.attrs))
        if not isinstance(array, zarr.Array):
            continue
        parent, _, name = path.rpartition("/")
        assert name in tree[f"/{parent}"].data_vars, f"xarray has no variable {path}"
        spec = {"driver": "zarr3", "kvstore": {"driver": "file", "path": str(store / path)}}
        readers = {
            "zarr-python": np.asarray(array[...]),
            "tensorstore": tensorstore.open(spec).result().read().result(),
            "xarray": tree[path].values,
        }
        expected = base64.b64decode(array.attrs["expected"]) if "expected" in array.attrs else array[...].tobytes()
        for reader, values in readers.items():
            assert values.dtype.name == array.attrs.get("type", array.dtype.name), f"{reader}: type of {path}"
            assert values.shape == array.shape, f"{reader}: shape of {path}"
            assert values.tobytes() == expected, f"{reader}: values of {path}"
        compared += 1
    iterations = sorted(root["data"].keys(), key=int) if "data" in root else []
    return f"{store.name} consolidated={consolidated} iterations={','.join(iterations)} arrays={compared}"


if __name__ == "__main__":
    warnings.simplefilter("error")
    for argument in sys.argv[1:]:
        print(check(Path(argument)))
