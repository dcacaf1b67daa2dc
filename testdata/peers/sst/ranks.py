"""Sends or receives a stream with plain ADIOS2 2.9, on each rank that MPI starts.

usage: ranks.py send|receive STEM [KEY=VALUE ...]

Iteration 10 * step has the mesh rho, with three rows for each rank. An element is 1000 * step plus its flat index.
"""

import sys

import adios2
import isolation
import numpy as np
from mpi4py import MPI

ROWS, COLUMNS, STEPS = 3, 50_000, 4
WORLD = MPI.COMM_WORLD


def own_rows(step: int) -> np.ndarray:
    return (1000.0 * step + ROWS * COLUMNS * WORLD.rank + np.arange(ROWS * COLUMNS)).reshape(ROWS, COLUMNS)


def send(io: adios2.IO, stem: str) -> None:
    engine = io.Open(stem, adios2.Mode.Write)
    for name, text in {"openPMD": "1.1.0", "basePath": "/data/%T/", "meshesPath": "meshes/"}.items():
        io.DefineAttribute(f"/{name}", text)
    io.DefineAttribute("/iterationEncoding", "groupBased")
    for step in range(STEPS):
        engine.BeginStep()
        name = f"/data/{10 * step}/meshes/rho"
        io.DefineAttribute(f"{name}/unitSI", np.array([step + 0.5]))
        rows = own_rows(step)
        variable = io.DefineVariable(name, rows, [ROWS * WORLD.size, COLUMNS], [ROWS * WORLD.rank, 0], [ROWS, COLUMNS])
        engine.Put(variable, rows, adios2.Mode.Sync)
        engine.EndStep()
    engine.Close()


def receive(io: adios2.IO, stem: str) -> None:
    engine = io.Open(stem, adios2.Mode.Read)
    step = 0
    while engine.BeginStep() == adios2.StepStatus.OK:
        variable = io.InquireVariable("/data/meshes/rho")
        variable.SetSelection([[ROWS * WORLD.rank, 0], [ROWS, COLUMNS]])
        rows = np.zeros((ROWS, COLUMNS))
        engine.Get(variable, rows, adios2.Mode.Sync)
        engine.EndStep()
        np.testing.assert_array_equal(rows, own_rows(step))
        step += 1
    engine.Close()
    np.testing.assert_equal(step, STEPS)


if __name__ == "__main__":
    isolation.require()
    library = adios2.ADIOS(WORLD)
    stream = library.DeclareIO("stream")
    stream.SetEngine("SST")
    stream.SetParameters({"DataTransport": "WAN"} | dict(pair.split("=", 1) for pair in sys.argv[3:]))
    {"send": send, "receive": receive}[sys.argv[1]](stream, sys.argv[2])
