"""Loads every component of each series with openPMD-api, and prints a line with the series' iterations."""

import sys

import openpmd_api as io


def load(path: str) -> list[int]:
    series = io.Series(path, io.Access.read_only)
    for iteration in (series.iterations[index] for index in series.iterations):
        records = [record for _, record in iteration.meshes.items()]
        records += [record for _, species in iteration.particles.items() for _, record in species.items()]
        chunks = [component.load_chunk() for record in records for _, component in record.items()]
        series.flush()
        assert chunks, path
    indices = list(series.iterations)
    series.close()
    return indices


if __name__ == "__main__":
    for argument in sys.argv[1:]:
        print(load(argument))
