"""Writes a random series with openPMD-api, or lists every attribute and value of one. The name may be that of a stream."""

import argparse
import json
import os
import signal
import time
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import isolation
import numpy as np
import openpmd_api as io

TYPES = ["u1", "i2", "u2", "i4", "u4", "i8", "u8", "f4", "f8", "c8", "c16"]
LAYOUT = {"iterationEncoding", "iterationFormat", "basePath", "snapshot", "closed", "date"}
SCALAR = io.Record_Component.SCALAR


def values(random: np.random.Generator, kind: str, shape: tuple[int, ...]) -> np.ndarray:
    if kind[0] in "iu":
        return random.integers(np.iinfo(kind).min, np.iinfo(kind).max, shape, kind, endpoint=True)
    real = random.normal(size=shape)
    return (real + 1j * random.normal(size=shape) if kind[0] == "c" else real).astype(kind)


def store(random: np.random.Generator, component: Any, kind: str, shape: tuple[int, ...]) -> None:
    """Stores up to three blocks, cut along any axis."""
    data = values(random, kind, shape)
    component.reset_dataset(io.Dataset(data.dtype, shape))
    axis = random.integers(len(shape))
    offset = [0] * len(shape)
    for block in np.array_split(data, min(shape[axis], random.integers(1, 4)), axis):
        component.store_chunk(np.ascontiguousarray(block), list(offset), block.shape)
        offset[axis] += block.shape[axis]


def fill(random: np.random.Generator, iteration: Any, edge: int) -> None:
    iteration.time = random.normal()
    iteration.set_attribute("note", f"text {random.integers(1000)}")
    iteration.set_attribute("numbers", random.normal(size=random.integers(2, 6)))
    for number in sorted(random.choice(len(TYPES), 4, replace=False)):
        kind, rank = TYPES[number], 1 + number % 3
        mesh = iteration.meshes[f"mesh_{kind}"]
        mesh.axis_labels = ["z", "y", "x"][-rank:]
        mesh.grid_spacing = list(random.uniform(1, 2, rank))
        mesh.grid_global_offset = list(random.normal(size=rank))
        if kind[0] != "c":
            mesh.set_attribute("some", values(random, kind, (3,)))
        shape = tuple(int(extent) for extent in random.integers(1, edge, rank))
        for name in ("x", "y") if number % 2 else (SCALAR,):
            mesh[name].position = list(random.uniform(size=rank))
            store(random, mesh[name], kind, shape)
    species = iteration.particles[f"species{random.integers(2)}"]
    count = int(random.integers(1, edge**2))
    store(random, species["position"]["x"], "f8", (count,))
    store(random, species["id"][SCALAR], "u8", (count,))
    offset = species["positionOffset"]["x"]
    offset.reset_dataset(io.Dataset(np.dtype("f8"), [count]))
    offset.make_constant(random.normal())


def pause(file: Path) -> None:
    file.touch()
    while file.exists():
        time.sleep(0.01)


def write(series: Any, arguments: argparse.Namespace) -> None:
    random = np.random.default_rng(arguments.seed)
    series.author = "a peer"
    for step in range(arguments.steps):
        iteration = series.write_iterations()[10 * step + 5]
        fill(random, iteration, arguments.edge)
        if step == arguments.pause_in:
            series.flush()
            pause(arguments.pause_file)
        iteration.close()
        if step + 1 == arguments.die_after:
            os.kill(os.getpid(), signal.SIGKILL)


def components(iteration: Any) -> Iterator[tuple[str, Any, bool]]:
    records = [(f"meshes/{name}", mesh) for name, mesh in iteration.meshes.items()]
    for kind, species in iteration.particles.items():
        records += [(f"particles/{kind}/{name}", record) for name, record in species.items()]
    for path, record in records:
        if not record.scalar:
            yield path, record, False
        for name, component in record.items():
            yield (path if record.scalar else f"{path}/{name}"), component, True


def print_attributes(place: str, node: Any) -> None:
    for name in sorted(set(node.attributes) - LAYOUT):
        print(f"{place} @{name} {np.ravel(node.get_attribute(name)).tolist()}")


def list_all(series: Any, arguments: argparse.Namespace) -> None:
    for count, iteration in enumerate(series.read_iterations(), 1):
        index = iteration.iteration_index
        print(f"{index} author {series.author}")
        print_attributes(str(index), iteration)
        for path, node, is_component in sorted(components(iteration), key=lambda entry: entry[0]):
            print_attributes(f"{index} {path}", node)
            if is_component:
                whole = node.load_chunk()
                corner = node.load_chunk(
                    [extent // 2 for extent in node.shape], [(extent + 1) // 2 for extent in node.shape]
                )
                series.flush()
                print(f"{index} {path} {whole.dtype}{whole.shape} {zlib.crc32(whole):08x} {zlib.crc32(corner):08x}")
        time.sleep(arguments.delay)
        if count - 1 == arguments.pause_in:
            pause(arguments.pause_file)
        if count == arguments.die_after:
            os.kill(os.getpid(), signal.SIGKILL)
        iteration.close()
        if count == arguments.steps:
            break


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("action", choices=["write", "list"])
    parser.add_argument("name")
    parser.add_argument("parameters", nargs="*", metavar="KEY=VALUE", help="of the SST engine")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--steps", type=int, default=12)
    parser.add_argument("--edge", type=int, default=20, help="bounds the extents")
    parser.add_argument("--encoding", choices=["variable_based", "group_based"])
    parser.add_argument("--delay", type=float, default=0, help="seconds for which each step is held")
    parser.add_argument("--die-after", type=int, metavar="STEPS")
    parser.add_argument("--pause-in", type=int, metavar="STEP", help="keeps this step open for as long as a file exists")
    parser.add_argument("--pause-file", type=Path, help="is created when the pause begins")
    arguments = parser.parse_args()
    isolation.require()
    options: dict[str, object] = {"iteration_encoding": arguments.encoding} if arguments.encoding else {}
    if arguments.name.endswith(".sst"):
        parameters = {"DataTransport": "WAN"} | dict(pair.split("=", 1) for pair in arguments.parameters)
        options["adios2"] = {"engine": {"parameters": parameters}}
    writes = arguments.action == "write"
    series = io.Series(arguments.name, io.Access.create if writes else io.Access.read_linear, json.dumps(options))
    (write if writes else list_all)(series, arguments)
    series.close()


if __name__ == "__main__":
    main()
