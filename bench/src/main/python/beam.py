"""Writes a beam with openPMD-api, or prints the sum of its two emittances as openPMD-viewer finds them.

usage: beam.py write FILE PARTICLES, or beam.py view FILE BACKEND
"""

import sys
from pathlib import Path

ELECTRON_MASS = 9.1093837139e-31
LIGHT_SPEED = 299_792_458


def write(file: Path, count: int) -> None:
    """Leaves the right answer beside the file."""
    import numpy as np
    import openpmd_api as api

    random = np.random.default_rng(1)
    series = api.Series(str(file).replace("_0.h5", "_%T.h5"), api.Access.create)
    electrons = series.iterations[0].particles["electrons"]

    def store(component: api.Record_Component, values: np.ndarray | float) -> None:
        component.reset_dataset(api.Dataset(np.dtype("f8"), [count]))
        if isinstance(values, float):
            component.make_constant(values)
        else:
            component.store_chunk(values)
        series.flush()

    weights = random.uniform(0.5, 1.5, count)
    emittance = 0.0
    for axis in "xyz":
        position = random.normal(0, 1e-6, count)
        velocity = random.normal(200 if axis == "z" else 0, 1, count) + 3e5 * position
        store(electrons["position"][axis], position)
        store(electrons["positionOffset"][axis], 0.0)
        store(electrons["momentum"][axis], velocity * ELECTRON_MASS * LIGHT_SPEED)
        if axis != "z":
            emittance += np.sqrt(np.linalg.det(np.cov(position, velocity, ddof=0, aweights=weights)))
    for name, values in (("weighting", weights), ("mass", ELECTRON_MASS), ("charge", -1.602176634e-19)):
        store(electrons[name][api.Record_Component.SCALAR], values)
    unit = api.Unit_Dimension
    for name, dimension, power in (
        ("position", {unit.L: 1}, 0.0),
        ("positionOffset", {unit.L: 1}, 0.0),
        ("momentum", {unit.M: 1, unit.L: 1, unit.T: -1}, 1.0),
        ("weighting", {}, 1.0),
        ("mass", {unit.M: 1}, 1.0),
        ("charge", {unit.I: 1, unit.T: 1}, 1.0),
    ):
        electrons[name].unit_dimension = dimension
        electrons[name].set_attribute("macroWeighted", np.uint32(name == "weighting"))
        electrons[name].set_attribute("weightingPower", power)
    series.close()
    file.with_name("emittance.txt").write_text(str(emittance))


def view(file: Path, backend: str) -> None:
    from openpmd_viewer.addons import LpaDiagnostics

    diagnostics = LpaDiagnostics(str(file.parent), check_all_files=False, backend=backend)
    print(sum(diagnostics.get_emittance(iteration=0, species="electrons")))


if __name__ == "__main__":
    if sys.argv[1] == "write":
        write(Path(sys.argv[2]), int(sys.argv[3]))
    else:
        view(Path(sys.argv[2]), sys.argv[3])
