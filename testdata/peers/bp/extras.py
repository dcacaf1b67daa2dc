"""Print how openPMD-api sees a matrix attribute and bool, long double, rank-0 and unwritten datasets.

usage: extras.py SERIES...
"""

import sys

import openpmd_api as io

for path in sys.argv[1:]:
    series = io.Series(path, io.Access.read_only)
    iteration = series.snapshots()[3].open()
    mesh = iteration.meshes["m"]
    flags, wide, single = (mesh[name].load_chunk() for name in ("flags", "wide", "größe (m) [0]"))
    series.flush()
    print(iteration.get_attribute("matrix"), flags.tolist(), [float(wide[0])], single.tolist(), mesh["unwritten"].shape)
