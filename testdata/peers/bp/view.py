"""Print what openPMD-api finds in series: a line for each attribute and each array, in a form that tests compare.

usage: view.py (linear|random SERIES)...        a line "== MODE SERIES" starts each
"""

import struct
import sys
import zlib
from collections.abc import Iterator
from typing import Any

import numpy as np
import openpmd_api as io

LAYOUT = {"iterationEncoding", "iterationFormat", "basePath", "snapshot", "date", "software", "softwareVersion"}


def spell(value: Any) -> str:
    """Text as it is, and numbers as the bits of doubles."""
    if isinstance(value, str):
        return value
    if isinstance(value, list | np.ndarray):
        return ",".join(map(spell, value))
    if np.iscomplexobj(value):
        return spell([value.real, value.imag])
    return struct.pack(">d", float(value)).hex()


def attributes(path: str, item: Any, hidden: frozenset[str] = frozenset()) -> Iterator[str]:
    for name in set(item.attributes) - LAYOUT - hidden:
        yield f"{path}@{name} {spell(item.get_attribute(name))}"


def component(series: io.Series, path: str, item: Any) -> Iterator[str]:
    if item.constant or item.empty:
        yield from attributes(path, item)
        return
    # What was constant in an earlier step keeps these two.
    yield from attributes(path, item, frozenset({"value", "shape"}))
    data = np.zeros(item.shape, item.dtype)
    item.load_chunk(data, [0] * data.ndim, item.shape)
    series.flush()
    kind = "int8" if data.dtype.kind == "S" else data.dtype.name
    yield f"{path} {kind}{list(data.shape)} {zlib.crc32(data.tobytes()):x}"


def records(series: io.Series, parent: str, container: Any) -> Iterator[str]:
    for name, record in container.items():
        if record.scalar:
            yield from component(series, f"{parent}/{name}", record[io.Record_Component.SCALAR])
        else:
            yield from attributes(f"{parent}/{name}", record)
            for axis, item in record.items():
                yield from component(series, f"{parent}/{name}/{axis}", item)


def iterations(series: io.Series, mode: str) -> Iterator[tuple[int, Any]]:
    if mode == "linear":
        return ((iteration.iteration_index, iteration) for iteration in series.read_iterations())
    return iter(series.snapshots().items() if hasattr(series, "snapshots") else series.iterations.items())


def view(mode: str, path: str) -> list[str]:
    series = io.Series(path, io.Access.read_linear if mode == "linear" else io.Access.read_only)
    if mode == "linear" and hasattr(series, "parse_base"):
        series.parse_base()
    lines = []
    root = list(attributes("", series))
    for index, iteration in iterations(series, mode):
        iteration.open()
        top = f"/data/{index}"
        lines += attributes(top, iteration)
        lines += records(series, f"{top}/meshes", iteration.meshes)
        for name, species in iteration.particles.items():
            lines += attributes(f"{top}/particles/{name}", species)
            lines += records(series, f"{top}/particles/{name}", species)
        root = list(attributes("", series))
        iteration.close()
    series.close()
    return sorted(lines + root)


if __name__ == "__main__":
    for mode, path in zip(sys.argv[1::2], sys.argv[2::2], strict=True):
        print("==", mode, path, flush=True)
        print(*view(mode, path), sep="\n", flush=True)
