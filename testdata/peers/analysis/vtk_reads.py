"""Reads the files of VtkHdfTest with VTK, and names each formula that their arrays follow at VTK's own points.

Usage: vtk_reads.py DIRECTORY
"""

import sys
from pathlib import Path

import numpy as np
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkIOHDF import vtkHDFReader


def describe(path: Path) -> str:
    reader = vtkHDFReader()
    reader.SetFileName(str(path))
    reader.Update()
    data = reader.GetOutputDataObject(0)
    time = data.GetFieldData().GetArray("TimeValue").GetValue(0)
    count = data.GetNumberOfPoints()
    words = [path.stem, data.GetClassName(), f"t={time}", f"points={count}"]
    if count:
        words.append("bounds/um=" + " ".join(f"{1e6 * end + 0.0:g}" for end in data.GetBounds()))
    if data.IsA("vtkPolyData"):
        words.append(f"cells={data.GetNumberOfVerts()}")
    if not count:
        return " ".join(words)
    x, y, z = np.array([data.GetPoint(i) for i in range(count)]).T
    # The corners lie outside the cylinder.
    radius = np.hypot(x, y)
    scale = np.where(radius > 4.000001e-6, np.nan, 1)[:, None]
    formulas = {
        "f=x+2y+3z": x + 2 * y + 3 * z,
        "E=(y,z,x)": np.stack([y, z, x], 1),
        "B=(x-y,x+y,z)": np.stack([x - y, x + y, z], 1) * scale,
        "id=-1-x": (-1 - np.rint(1e6 * x).astype(np.int64)).astype(np.uint64),
        "px=x": x,
        "w=1": np.ones(count),
    }
    for formula, expected in formulas.items():
        array = data.GetPointData().GetArray(formula.split("=")[0])
        if array is not None:
            values = vtk_to_numpy(array)
            if expected.dtype == np.uint64:
                np.testing.assert_array_equal(values, expected)
            else:
                np.testing.assert_allclose(values, expected, rtol=1e-12, atol=1e-18)
            words.append(formula)
    return " ".join(words)


if __name__ == "__main__":
    for name in ["scalar", "slice", "line", "vector", "modes", "points", "none"]:
        print(describe(Path(sys.argv[1], name + ".vtkhdf")))
