"""Writes random virtual datasets in each encoding that libhdf5 has for them, with listings of what h5py reads.

usage: virtual_cases.py DIRECTORY COUNT SEED
"""

import math
import os
import random
import sys
from pathlib import Path

import h5py
import numpy as np
from h5py import h5d, h5p, h5s, h5t
from listing import write_listing

SHAPES = [(700,), (20, 30), (9, 8, 11), (3, 7, 1, 25), (600, 1300)]
TYPES = ["<f8", ">f4", "<i2"]


def select_counts(chance: random.Random, shape: tuple[int, ...], counts: list[int]) -> h5s.SpaceID:
    """Selects so many indices on each axis, in evenly spaced blocks."""
    axes = []
    for extent, count in zip(shape, counts, strict=True):
        block = chance.choice([size for size in range(1, count + 1) if count % size == 0])
        blocks = count // block
        stride = block + chance.randint(0, (extent - count) // max(1, blocks - 1))
        axes.append((chance.randint(0, extent - (blocks - 1) * stride - block), blocks, stride, block))
    space = h5s.create_simple(shape)
    space.select_hyperslab(*zip(*axes, strict=True))
    return space


def select_union(chance: random.Random, shape: tuple[int, ...]) -> h5s.SpaceID:
    space = h5s.create_simple(shape)
    space.select_none()
    for _ in range(chance.randint(2, 4)):
        start = tuple(chance.randrange(extent) for extent in shape)
        size = tuple(chance.randint(1, min(6, extent - first)) for extent, first in zip(shape, start, strict=True))
        space.select_hyperslab(start, (1,) * len(shape), block=size, op=h5s.SELECT_OR)
    return space


def mapping(chance: random.Random, shape: tuple[int, ...]) -> tuple[h5s.SpaceID, int, h5s.SpaceID] | None:
    """Returns a place, the number of a source's shape, and a selection of equal size in that; None if they do not fit."""
    number = chance.randrange(len(SHAPES))
    origin = SHAPES[number]
    kind = chance.choice(["alike", "reshaped", "union"])
    if kind == "union":
        place = select_union(chance, shape)
        count = place.get_select_npoints()
        return (place, 0, select_counts(chance, SHAPES[0], [count])) if count <= SHAPES[0][0] else None
    counts = [chance.randint(1, min(extent, 40)) for extent in shape]
    wanted = [count for count in counts if count > 1]
    if kind == "reshaped":
        wanted = [math.prod(wanted[:2]), *wanted[2:]] if chance.random() < 0.5 else wanted[::-1]
    while len(wanted) < len(origin):
        wanted.insert(chance.randint(0, len(wanted)), 1)
    if len(wanted) > len(origin) or any(count > extent for count, extent in zip(wanted, origin, strict=True)):
        return None
    return select_counts(chance, shape, counts), number, select_counts(chance, origin, wanted)


def add_random(chance: random.Random, file: h5py.File, name: str) -> None:
    shape = tuple(chance.randint(1, 14) for _ in range(chance.randint(1, 4)))
    options = h5p.create(h5p.DATASET_CREATE)
    options.set_layout(h5d.VIRTUAL)
    options.set_fill_value(np.array(chance.choice([0, -1.0])))
    covered = np.zeros(shape, bool)
    for _ in range(12):
        found = mapping(chance, shape)
        if found:
            place, number, selection = found
            # libhdf5 takes overlaps for full coverage if the counts add up, and then leaves the rest unset.
            first, last = place.get_select_bounds()
            bounds = tuple(slice(low, high + 1) for low, high in zip(first, last, strict=True))
            if not covered[bounds].any():
                covered[bounds] = True
                options.set_virtual(place, f"source{chance.randrange(len(TYPES))}.h5".encode(), b"%d" % number, selection)
    h5d.create(file.id, name.encode(), chance.choice([h5t.IEEE_F64LE, h5t.IEEE_F32BE]), h5s.create_simple(shape), options)


def add_large(file: h5py.File) -> None:
    """Larger than the reader's windows: strided on both sides, and reshaped."""
    shape = SHAPES[-1]
    source = h5py.VirtualSource("source0.h5", str(len(SHAPES) - 1), shape)
    flat = h5py.VirtualLayout((math.prod(shape) + 5,), "f8")
    flat[2:-3] = source
    file.create_virtual_dataset("flat", flat)
    strided = h5py.VirtualLayout(shape, "f8")
    strided[::2] = source[1::2]
    strided[1::2] = source[::2]
    file.create_virtual_dataset("strided", strided)


def main(directory: Path, count: int, seed: int) -> None:
    directory.mkdir(parents=True, exist_ok=True)
    os.chdir(directory)
    chance = random.Random(seed)
    for index, dtype in enumerate(TYPES):
        with h5py.File(f"source{index}.h5", "w") as file:
            for number, shape in enumerate(SHAPES):
                values = (np.arange(math.prod(shape)) % 30011 + index + 1).astype(dtype).reshape(shape)
                file.create_dataset(str(number), data=values, compression="gzip" if index == 1 else None)
    for version in ["earliest", "v110", "latest"]:
        with h5py.File(f"{version}.h5", "w", libver=version) as file:
            for case in range(count):
                add_random(chance, file, f"case{case}")
            assert sum(dataset.id.get_create_plist().get_virtual_count() for dataset in file.values()) >= count
            add_large(file)
        write_listing(Path(f"{version}.h5"))


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3]))
