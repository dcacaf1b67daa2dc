"""Copy a series with ADIOS2 from several MPI ranks into two subfiles, as a parallel simulation would write it.

usage: mpiexec -n 3 python ranks.py SOURCE TARGET ENGINE
Each rank writes a share of every array, with a flush after each. One-dimensional arrays become joined arrays.
"""

import sys
from typing import Any

import adios2
import numpy as np
from mpi4py import MPI

WORLD = MPI.COMM_WORLD


def copy_attributes(source: Any, target: Any, done: set[str]) -> None:
    """Leaves out what changes from step to step, as openPMD-api 0.15 does."""
    for name, info in source.AvailableAttributes().items():
        if name in done or name.startswith("__openPMD_groups") or "snapshot" in name or "bugprone" in name:
            continue
        done.add(name)
        attribute = source.InquireAttribute(name)
        if info["Type"] != "string":
            target.DefineAttribute(name, attribute.Data())
        elif len(attribute.DataString()) > 1:
            target.DefineAttribute(name, attribute.DataString())
        else:
            target.DefineAttribute(name, attribute.DataString()[0])


def copy_array(reader: Any, writer: Any, target: Any, variable: Any, name: str) -> None:
    shape = variable.Shape()
    kind = variable.Type().removesuffix("_t")
    names = {"float": "float32", "float complex": "complex64", "double complex": "complex128"}
    data = np.zeros(shape, names.get(kind, kind))
    reader.Get(variable, data, adios2.Mode.Sync)
    first, end = (shape[0] * rank // WORLD.size for rank in (WORLD.rank, WORLD.rank + 1))
    share = data[first:end].copy()
    if len(shape) == 1:
        copy = target.DefineVariable(name, share, [2**64 - 2], [], list(share.shape))
    else:
        copy = target.DefineVariable(name, share, shape, [first] + [0] * (len(shape) - 1), list(share.shape))
    writer.Put(copy, share, adios2.Mode.Sync)
    writer.PerformDataWrite()


def main(source_path: str, target_path: str, engine: str) -> None:
    library = adios2.ADIOS(WORLD)
    source, target = library.DeclareIO("source"), library.DeclareIO("target")
    target.SetEngine(engine)
    target.SetParameters({"NumAggregators": "2", "NumSubFiles": "2", "Profile": "Off", "StripeSize": "8"})
    reader = source.Open(source_path, adios2.Mode.Read)
    writer = target.Open(target_path, adios2.Mode.Write)
    done: set[str] = set()
    while reader.BeginStep() == adios2.StepStatus.OK:
        writer.BeginStep()
        copy_attributes(source, target, done)
        for name in sorted(source.AvailableVariables().keys() - done):
            copy_array(reader, writer, target, source.InquireVariable(name), name)
            done.add(name)
        writer.EndStep()
        reader.EndStep()
    writer.Close()
    reader.Close()


if __name__ == "__main__":
    main(*sys.argv[1:])
