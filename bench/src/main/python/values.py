"""The workloads' values, and a check that a series holds them, made with other implementations' readers."""

import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np

FIELD = [f"meshes/E/{axis}" for axis in "xyz"]
PARTICLES = [f"particles/electrons/{record}/{axis}" for record in ("position", "momentum") for axis in "xyz"]
MODULUS = 2**31 - 1


def signal(length: int) -> np.ndarray:
    noise = np.array([48271], dtype=np.int64)
    while len(noise) < length:
        # The generator's states are the powers of its multiplier.
        noise = np.concatenate([noise, noise * noise[-1] % MODULUS])
    scaled = (np.sin(np.arange(length) * 1e-3) + noise[:length] % 1024 * 1e-6) * 2**20
    return np.copysign(np.floor(np.abs(scaled) + 0.5), scaled) / 2**20


def arrays(series: Path, indices: list[int]) -> Iterator[np.ndarray]:
    """Yields every array of the iterations."""
    for index in indices:
        file = str(series).replace("%T", str(index))
        names = [f"/data/{index}/{name}" for name in FIELD + PARTICLES]
        if series.suffix == ".h5":
            import h5py

            with h5py.File(file) as root:
                yield from (root[name][()] for name in names)
        elif series.suffix == ".zarr":
            import zarr

            yield from (zarr.open_array(file + name, mode="r")[...] for name in names)
        else:
            import adios2

            with adios2.FileReader(file) as reader:
                if file != str(series):
                    yield from (reader.read(name) for name in names)
                else:
                    yield from (reader.read(f"/data/{name}", step_selection=[index, 1]) for name in FIELD + PARTICLES)


def check(series: Path, indices: list[int], cells: int, particles: int) -> None:
    expected = signal(cells)
    lengths = ([cells] * len(FIELD) + [particles] * len(PARTICLES)) * len(indices)
    for found, length in zip(arrays(series, indices), lengths, strict=True):
        if not np.array_equal(found.ravel(), expected[:length]):
            sys.exit(f"{series} does not hold the workload's values")


if __name__ == "__main__":
    if sys.argv[1] == "bulk":
        check(Path(sys.argv[2]), list(range(10)), 128**3, 2**20)
    else:
        check(Path(sys.argv[2]), [0, 1999, 3999], 4**3, 32)
