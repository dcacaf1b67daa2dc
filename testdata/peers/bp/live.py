"""Write or follow a live series with openPMD-api, in lock step with a test.

usage: live.py write SERIES    ends an iteration, prints its index and waits for a line, three times
       live.py read SERIES     prints the time of each iteration as it comes, and then "end"
"""

import sys

import numpy as np
import openpmd_api as io


def write(path: str) -> None:
    series = io.Series(path, io.Access.create_linear)
    for index in range(3):
        iteration = series.snapshots()[index]
        rho = iteration.meshes["rho"]
        rho.reset_dataset(io.Dataset(np.dtype("float64"), [2]))
        rho[:] = np.full(2, float(index))
        iteration.close()
        print(index, flush=True)
        sys.stdin.readline()
    series.close()


def read(path: str) -> None:
    series = io.Series(path, io.Access.read_linear)
    for iteration in series.read_iterations():
        print(iteration.time, flush=True)
    print("end", flush=True)


if __name__ == "__main__":
    {"write": write, "read": read}[sys.argv[1]](sys.argv[2])
