"""Prints the largest error in the meshes of a rounded copy, as a share of each array's range.

Usage: largest_error.py ORIGINAL COPY. Both are read by openPMD-api, with no HDF5 plugin.
"""

import os
import sys

import numpy as np

os.environ["HDF5_PLUGIN_PRELOAD"] = "::"

import openpmd_api as io  # noqa: E402


def meshes(path: str) -> dict[tuple[int, str, str], np.ndarray]:
    series = io.Series(path, io.Access.read_only)
    arrays = {}
    for index, iteration in series.iterations.items():
        for name, mesh in iteration.meshes.items():
            for axis, component in mesh.items():
                arrays[index, name, axis] = component.load_chunk()
    series.flush()
    return arrays


original, copy = meshes(sys.argv[1]), meshes(sys.argv[2])
assert original.keys() == copy.keys()
print(max(np.abs(values - copy[key]).max() / (np.ptp(values) or 1) for key, values in original.items()))
