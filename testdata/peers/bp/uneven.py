"""Write meshes in random boxes of random owners with ADIOS2, and save what ADIOS2 reads back.

usage: mpiexec -n 3 python uneven.py DIRECTORY ENGINE
It writes run_<n>.bp for several n, each with the mesh rho, and beside it run_<n>.raw with little-endian doubles.
"""

import sys
from itertools import pairwise, product
from pathlib import Path

import adios2
import numpy as np
from mpi4py import MPI

WORLD = MPI.COMM_WORLD
ITERATIONS = 12


def write(path: Path, engine: str, index: int) -> None:
    random = np.random.default_rng(index)
    shape = [int(extent) for extent in random.integers(2, 12, 1 + index % 3)]
    values = random.normal(size=shape)
    cuts = [sorted({0, extent, *random.integers(0, extent, 3).tolist()}) for extent in shape]
    adios = adios2.ADIOS(WORLD)
    io = adios.DeclareIO("writing")
    io.SetEngine(engine)
    io.SetParameter("NumAggregators", str(1 + index % 2))
    root = {"openPMD": "1.1.0", "basePath": "/data/%T/", "meshesPath": "meshes/", "iterationEncoding": "fileBased"}
    for name, text in root.items():
        io.DefineAttribute("/" + name, text)
    writer = io.Open(str(path), adios2.Mode.Write)
    writer.BeginStep()
    variable = io.DefineVariable(f"/data/{index}/meshes/rho", values, shape, [0] * len(shape), shape)
    for ranges in product(*map(pairwise, cuts)):
        # One rank in four iterations has no box at all.
        if random.integers(index % 4 == 0, WORLD.size) == WORLD.rank:
            variable.SetSelection([[start for start, _ in ranges], [end - start for start, end in ranges]])
            writer.Put(variable, values[tuple(slice(*bounds) for bounds in ranges)].copy(), adios2.Mode.Sync)
    writer.EndStep()
    writer.Close()


def save(path: Path, index: int) -> None:
    adios = adios2.ADIOS(MPI.COMM_SELF)
    io = adios.DeclareIO("reading")
    reader = io.Open(str(path), adios2.Mode.ReadRandomAccess)
    variable = io.InquireVariable(f"/data/{index}/meshes/rho")
    values = np.zeros(variable.Shape())
    variable.SetSelection([[0] * values.ndim, list(values.shape)])
    reader.Get(variable, values, adios2.Mode.Sync)
    reader.Close()
    values.astype("<f8").tofile(path.with_suffix(".raw"))


def main() -> None:
    for index in range(ITERATIONS):
        path = Path(sys.argv[1]) / f"run_{index}.bp"
        write(path, sys.argv[2], index)
        WORLD.Barrier()
        if WORLD.rank == 0:
            save(path, index)


if __name__ == "__main__":
    main()
