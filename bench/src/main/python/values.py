"""The workloads' values and checksums, worked out apart from the programs that are measured."""

from collections.abc import Mapping
from functools import cache
from itertools import product

import numpy as np

FIELD = [f"meshes/E/{axis}" for axis in "xyz"]
PARTICLES = [f"particles/electrons/{record}/{axis}" for record in ("position", "momentum") for axis in "xyz"]
MODULUS = 2**31 - 1
EVEN_TILES = "32 32 0"

# Those that decide what a series holds.
VARIABLES = ("DIVISOR", "ITERATIONS", "TILES")
Variables = Mapping[str, str]


def scaled(count: int, variables: Variables) -> int:
    return max(2, count // int(variables.get("DIVISOR", "1")))


@cache
def signal(length: int) -> np.ndarray:
    noise = np.array([48271], dtype=np.int64)
    while len(noise) < length:
        # The generator's states are the powers of its multiplier.
        noise = np.concatenate([noise, noise * noise[-1] % MODULUS])
    steps = (np.sin(np.arange(length) * 1e-3) + noise[:length] % 1024 * 1e-6) * 2**20
    return np.copysign(np.floor(np.abs(steps) + 0.5), steps) / 2**20


@cache
def tiled_field(tiles: str) -> np.ndarray:
    """Every tile holds the start of one sequence. Their order does not matter, since none overlap."""
    smallest, largest, state = map(int, tiles.split())
    spans = []
    start = 0
    while start < 256:
        state = state * 48271 % MODULUS
        spans.append(slice(start, min(256, start + smallest + state % (largest - smallest + 1))))
        start = spans[-1].stop
    cells = np.empty((256, 256, 256), dtype=np.float32)
    for box in product(spans, repeat=3):
        cells[box] = (np.arange(cells[box].size) % 1021).reshape(cells[box].shape)
    return cells


def content(work: str, variables: Variables) -> tuple[int, dict[str, np.ndarray]]:
    """Returns the number of iterations and the arrays of each. For the huge series, it is the slabs and one of them."""

    def whole(edge: int, particles: int) -> dict[str, np.ndarray]:
        wave = signal(edge**3)
        return dict.fromkeys(FIELD, wave.reshape(edge, edge, edge)) | dict.fromkeys(PARTICLES, wave[:particles])

    match work.partition("-")[2]:
        case "bulk" | "slice":
            return scaled(10, variables), whole(128, 2**20)
        case "many" | "one":
            return int(variables.get("ITERATIONS", scaled(4000, variables))), whole(4, 32)
        case "computing":
            return scaled(200, variables), whole(64, 2**15)
        case "huge":
            return scaled(512, variables), {FIELD[0]: whole(128, 0)[FIELD[0]]}
        case "tiles":
            cells = tiled_field(variables.get("TILES", EVEN_TILES))
            return scaled(5, variables), {f"meshes/B/{axis}": cells for axis in "xyz"}
        case "species":
            names = product(range(8), ("position", "positionOffset", "momentum"), "xyz")
            return scaled(300, variables), {
                f"particles/s{n}/{record}/{axis}": np.arange(2000.0) for n, record, axis in names
            }
    raise ValueError(f"there is no workload {work}")


def checksum(work: str, variables: Variables) -> float:
    """What a reading workload must print; Checksum.java describes its two forms."""
    iterations, arrays = content(work, variables)
    loads = list(arrays.values())
    if work == "read-slice":
        loads = [loads[0].take(64, axis) for axis in range(3)]
    elif work in ("read-many", "open-one"):
        loads = loads[:1]
    sample = {"read-tiles": 1_234_567, "read-species": 7}.get(work, 1)
    each = sum(digest(array) if "DIGEST" in variables else float(array.flat[sample]) for array in loads)
    return each if work == "open-one" else each * iterations


def digest(array: np.ndarray) -> int:
    return int((array.ravel() * 2**20).astype(np.int64) @ (np.arange(array.size) % 251 + 1)) % 9973
