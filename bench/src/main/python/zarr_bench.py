"""write-bulk and read-bulk on $LIBRARY, tensorstore or zarr, with the chunks and codecs of a store of ours.

usage: zarr_bench.py WORKLOAD STORE MODEL_STORE
"""

import json
import os
import sys
import time
from pathlib import Path
from typing import Any

import numpy as np
import tensorstore
import zarr
from values import FIELD, PARTICLES, scaled, signal

Metadata = dict[str, Any]


def spec(path: Path) -> Metadata:
    return {"driver": "zarr3", "kvstore": {"driver": "file", "path": str(path)}, "context": {"file_io_sync": False}}


def write_tensorstore(arrays: list[tuple[Path, Metadata, np.ndarray]]) -> None:
    opened = [tensorstore.open(spec(path) | {"metadata": model}, create=True) for path, model, _ in arrays]
    writes = [
        array.result().write(values, can_reference_source_data_indefinitely=True)
        for array, (_, _, values) in zip(opened, arrays, strict=True)
    ]
    for write in writes:
        write.result()


def write_zarr(arrays: list[tuple[Path, Metadata, np.ndarray]]) -> None:
    for path, model, values in arrays:
        chunks = model["chunk_grid"]["configuration"]["chunk_shape"]
        array = zarr.create_array(path, shape=values.shape, chunks=chunks, dtype="f8", compressors=model["codecs"][1:])
        array[...] = values


def read_tensorstore(path: Path) -> np.ndarray:
    return tensorstore.open(spec(path), read=True).result().read().result()


def read_zarr(path: Path) -> np.ndarray:
    return zarr.open_array(path, mode="r")[...]


def main(name: str, store: Path, model_store: Path) -> None:
    write, read = {"tensorstore": (write_tensorstore, read_tensorstore), "zarr": (write_zarr, read_zarr)}[
        os.environ["LIBRARY"]
    ]
    values = signal(128**3)
    models = {}
    for path in FIELD + PARTICLES:
        stored = json.loads((model_store / "data/0" / path / "zarr.json").read_text())
        models[path] = {key: stored[key] for key in ("shape", "data_type", "chunk_grid", "codecs", "fill_value")}
    shaped = {path: values[: np.prod(model["shape"])].reshape(model["shape"]) for path, model in models.items()}
    checksum = 0.0
    start = time.perf_counter()
    for index in range(scaled(10, os.environ)):
        iteration = store / "data" / str(index)
        if name == "write-bulk":
            write([(iteration / path, model, shaped[path]) for path, model in models.items()])
        else:
            checksum += sum(read(iteration / path).flat[1] for path in models)
    print(f"{name}\t{time.perf_counter() - start:.4f}\t{checksum:.9g}")


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3]))
