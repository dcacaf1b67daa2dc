"""Print what the analysis tools find in a series, as `NAME VALUE` lines.

Usage: view.py viewer FOLDER SPECIES FIELD | view.py bunch FILE
"""

import contextlib
import sys

import numpy as np


def viewer(folder: str, species: str, field: str) -> None:
    from openpmd_viewer import OpenPMDTimeSeries

    for backend in ("h5py", "openpmd-api"):
        with contextlib.redirect_stdout(sys.stderr):
            series = OpenPMDTimeSeries(folder, backend=backend)
        last = series.iterations[-1]
        x, ux, w = series.get_particle(["x", "ux", "w"], species=species, iteration=last)
        print(f"{backend}.x", np.average(x, weights=w))
        print(f"{backend}.ux", np.average(ux, weights=w))
        print(f"{backend}.w", w.sum())
        values, grid = series.get_field(field, iteration=last)
        print(f"{backend}.field", values.sum())
        print(f"{backend}.xmin", grid.xmin)


def bunch(file: str) -> None:
    from beamphysics import ParticleGroup

    group = ParticleGroup(file)
    for name in ("n_particle", "charge", "mean_x", "sigma_x", "sigma_t", "mean_gamma", "norm_emit_x"):
        print(name, group[name])


if __name__ == "__main__":
    {"viewer": viewer, "bunch": bunch}[sys.argv[1]](*sys.argv[2:])
