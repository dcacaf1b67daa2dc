"""Read or write rank tables with openPMD-api.

usage: rank_table.py read SERIES...      prints the hosts of each, as of its last iteration
       rank_table.py write SERIES...     writes each with this host's name
"""

import sys

import numpy as np
import openpmd_api as io


def read(path: str) -> None:
    series = io.Series(path, io.Access.read_only, {"defer_iteration_parsing": True})
    series.snapshots()[max(series.snapshots())].open()
    table = series.get_rank_table(False)
    print(*(table[rank].encode("unicode_escape").decode() for rank in range(len(table))))
    series.close()


def write(path: str) -> None:
    series = io.Series(path, io.Access.create, {"rank_table": "hostname"})
    for index in (1, 2):
        iteration = series.snapshots()[index]
        component = iteration.meshes["E"]["x"]
        component.reset_dataset(io.Dataset(np.dtype("f8"), [4]))
        component[:] = np.arange(4.0)
        iteration.close()
    series.close()


if __name__ == "__main__":
    for series_path in sys.argv[2:]:
        {"read": read, "write": write}[sys.argv[1]](series_path)
