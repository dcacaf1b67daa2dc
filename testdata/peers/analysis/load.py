"""Prints what NumPy finds in NPY files, and in the last column of CSV files."""

import sys

import numpy as np

for path in sys.argv[1:]:
    array = np.load(path) if path.endswith(".npy") else np.loadtxt(path, delimiter=",", skiprows=1)[:, -1]
    print(array.dtype.names, array.tolist())
