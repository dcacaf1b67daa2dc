"""Give each HDF5 file of a folder to the validator and to openPMD-api.

Prints `NAME errors N` for each, and `NAME ITERATION PATH SUM` for each component that openPMD-api loads.
"""

import contextlib
import sys
from pathlib import Path

import numpy as np
import openpmd_api as io
from openpmd_validator import check_h5


def print_components(file: Path) -> None:
    series = io.Series(str(file), io.Access.read_only)
    for index, iteration in series.snapshots().items():
        records = {f"meshes/{name}": mesh for name, mesh in iteration.meshes.items()}
        for kind, species in iteration.particles.items():
            records |= {f"particles/{kind}/{name}": record for name, record in species.items()}
            if len(species.particle_patches):
                print(file.name, index, f"particles/{kind}", "patch records", len(species.particle_patches))
        for path, record in records.items():
            for axis, component in record.items():
                values = np.zeros(0) if component.empty else component.load_chunk()
                series.flush()
                total = float(values.real.sum() + values.imag.sum()) * component.unit_SI
                print(file.name, index, path if record.scalar else f"{path}/{axis}", total)
    series.close()


def main(folder: Path) -> None:
    for file in sorted(folder.glob("*.h5")):
        with contextlib.redirect_stdout(sys.stderr):
            errors, _ = check_h5.check_file(str(file))
        print(file.name, "errors", errors)
        print_components(file)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
