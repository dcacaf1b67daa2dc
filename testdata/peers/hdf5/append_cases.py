"""Writes into a directory files to be continued, in each form that libhdf5 gives to the root and to /data."""

import sys
from pathlib import Path

import h5py
import numpy as np


def fill(file: h5py.File, iterations: int, ordered: bool = False) -> None:
    file.attrs["author"] = "variable length"
    for number in range(20):
        file.attrs[f"root{number}"] = np.arange(number + 1)
    file.create_group("custom").attrs["kept"] = 1.5
    file["custom"].create_dataset("table", data=np.arange(50), chunks=(7,)).attrs["kept"] = 2.5
    data = file.create_group("data", track_order=ordered)
    for number in range(12):
        data.attrs[f"note{number}"] = np.float32(number)
    for index in range(iterations):
        data.create_group(f"{2 * index:04}")["x"] = np.arange(3.0) + index
    data["latest"] = h5py.SoftLink("/data/0000")


def main() -> None:
    directory = Path(sys.argv[1])
    for version in ("earliest", "v108", "latest"):
        for iterations in (2, 300):
            with h5py.File(directory / f"{version}-{iterations}.h5", "w", libver=(version, "latest")) as file:
                fill(file, iterations)
    with h5py.File(directory / "ordered.h5", "w", track_order=True) as file:
        fill(file, 40, ordered=True)
    with h5py.File(directory / "linked.dat", "w") as file:
        fill(file, 1)
    with h5py.File(directory / "external.h5", "w") as file:
        fill(file, 40)
        file["data/elsewhere"] = h5py.ExternalLink("linked.dat", "/custom/table")

    with h5py.File(directory / "refused-user block.h5", "w", userblock_size=512) as file:
        fill(file, 1)
    with h5py.File(directory / "refused-paged.h5", "w", fs_strategy="page") as file:
        fill(file, 1)
    with h5py.File(directory / "refused-persistent.h5", "w", fs_strategy="fsm", fs_persist=True) as file:
        fill(file, 1)
    with h5py.File(directory / "refused-hard links.h5", "w") as file:
        fill(file, 1)
        file["alias"] = file["data"]
    with h5py.File(directory / "open.tmp", "w", libver="latest") as file:
        fill(file, 1)
        file.flush()
        (directory / "refused-open for writing.h5").write_bytes((directory / "open.tmp").read_bytes())


if __name__ == "__main__":
    main()
