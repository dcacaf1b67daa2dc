"""Writes particles with openPMD-api whose bounds mislead: blocks with NaN, and patches that lag. usage: PATH"""

import sys

import numpy as np
import openpmd_api as api

BLOCKS, EACH = 8, 40


def store(component: api.Record_Component, random: np.random.Generator) -> None:
    component.reset_dataset(api.Dataset(np.dtype("f8"), [BLOCKS * EACH]))
    for block in range(BLOCKS):
        values = block + random.uniform(0, 1.3, EACH)
        values[random.integers(0, EACH, 3)] = np.nan
        # Samples at the ends of a patch find nothing wrong.
        values[[0, -1]] = block + 0.5
        component.store_chunk(values, [block * EACH], [EACH])


def main(path: str) -> None:
    random = np.random.default_rng(14)
    series = api.Series(path, api.Access.create)
    for index in range(2):
        iteration = series.write_iterations()[index]
        species = iteration.particles["e"]
        store(species["position"]["x"], random)
        store(species["momentum"]["x"], random)
        patches = species.particle_patches
        for component, values in (
            (patches["numParticles"][api.Record_Component.SCALAR], np.full(BLOCKS, EACH, np.uint64)),
            (patches["numParticlesOffset"][api.Record_Component.SCALAR], np.arange(BLOCKS, dtype=np.uint64) * EACH),
            (patches["offset"]["x"], np.arange(BLOCKS, dtype=float)),
            (patches["extent"]["x"], np.ones(BLOCKS)),
        ):
            component.reset_dataset(api.Dataset(values.dtype, [BLOCKS]))
            for patch, value in enumerate(values):
                component.store(patch, value)
        iteration.close()
    series.close()


if __name__ == "__main__":
    main(sys.argv[1])
