"""Writes random arrays through other programs' codecs. Each group has one as `coded`, and what they read back as `plain`.

usage: foreign.py hdf5|bp|zarr PATH CASES      The cases are counted for each codec.
"""

import sys
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

RANDOM = np.random.default_rng(16)
INTEGERS = ["u1", "i1", "<i2", ">u2", "<i4", ">i4", "<u4", "<i8", ">u8"]
FLOATS = ["<f4", "<f8", ">f4", ">f8"]
Case = tuple[np.ndarray, dict[str, Any]]


def pick(*choices: Any) -> Any:
    return choices[RANDOM.integers(len(choices))]


def sample(dtype: str, rank: int | None = None, least: int = 1) -> np.ndarray:
    """A smooth wave with more or less noise, and perhaps a stretch of zeros."""
    rank = rank or int(RANDOM.integers(1, 5))
    shape = RANDOM.integers(least, least + round(3000 ** (1 / rank)) + 2, rank)
    count = int(shape.prod())
    values = np.sin(np.arange(count) / pick(7, 300)) + RANDOM.normal(0, pick(0, 1e-4, 0.02, 1), count)
    values[count // 3 : count // 3 + pick(0, 0, 40, count // 2)] = 0
    if np.dtype(dtype).kind in "fc":
        values = values * pick(1, 1, 1e-30, 1e12) * (1 + 2j if np.dtype(dtype).kind == "c" else 1)
    else:
        values = (values * pick(2, 30, 2.0 ** (8 * np.dtype(dtype).itemsize - 5))).astype("i8")
    return (values * pick(*[1] * 15, 0)).astype(dtype).reshape(shape)


def zfp_mode() -> dict[str, float]:
    return pick({"rate": pick(0.7, 3, 8.5, 40)}, {"precision": pick(3, 17, 40)}, {"accuracy": pick(1e-33, 1e-4, 0.3, 1e9)})


def hdf5_cases() -> dict[str, Callable[[], Case]]:
    import hdf5plugin as plugins

    def zfp() -> Case:
        values = sample(pick("<f4", "<f8", "<i4", "<i8"), least=3)
        expert = {"minbits": pick(1, 70), "maxbits": pick(90, 900), "maxprec": pick(9, 30), "minexp": pick(-1074, -20)}
        mode = pick(zfp_mode(), zfp_mode(), zfp_mode(), expert, {"reversible": True}, {"reversible": True})
        if "reversible" in mode and values.dtype.kind == "f":
            values.flat[::97] = pick(1, np.nan, -0.0, np.inf, 1e-42)
        return values, {**plugins.Zfp(**mode), "chunks": tuple(max(2, extent - pick(0, 2)) for extent in values.shape)}

    def thin_zfp() -> Case:
        # Padding makes the chunk several times as large.
        values = RANDOM.normal(size=(2, 2, 2, pick(*[5] * 19, 1200)))
        return values, {**plugins.Zfp(**pick({"reversible": True}, {"rate": 64})), "chunks": values.shape}

    def blosc2() -> Case:
        # Only a chunk of this size has several blocks.
        large = np.cumsum(RANDOM.integers(0, 2, (37, 61, 53)), axis=2).astype(pick("<f8", "<i4"))
        values = pick(large, large.ravel(), *[sample(pick(*INTEGERS, *FLOATS))] * 4)
        return values, {
            **plugins.Blosc2(pick("blosclz", "lz4", "zlib", "zstd"), pick(1, 5), pick(0, 1, 2, 3)),
            "chunks": values.shape,
        }

    def szip() -> Case:
        values = sample(pick(*INTEGERS, *FLOATS), pick(1, 2), least=32)
        return values, {
            "compression": "szip",
            "compression_opts": (pick("ec", "nn"), pick(8, 10, 16, 32)),
            "chunks": values.shape,
        }

    def scale_offset() -> Case:
        values = sample(pick(*INTEGERS, *FLOATS))
        digits = pick(0, 2, 5) if values.dtype.kind == "f" else pick(0, 0, 7, 8 * values.itemsize)
        return values, {"scaleoffset": digits, "fillvalue": pick(None, values.flat[0])}

    def snappy() -> Case:
        return sample(pick(*INTEGERS, *FLOATS)), {**plugins.Blosc("snappy", shuffle=pick(0, 1, 2))}

    return {"zfp": zfp, "thin-zfp": thin_zfp, "blosc2": blosc2, "szip": szip, "scale-offset": scale_offset, "snappy": snappy}


def write_n_bit(group: Any) -> None:
    from h5py import h5d, h5p, h5s, h5t, h5z

    values = sample(pick(*INTEGERS, *FLOATS))
    stored = h5t.py_create(values.dtype).copy()
    if values.dtype.kind != "f":
        used = int(RANDOM.integers(2, 8 * values.itemsize + 1))
        stored.set_precision(used)
        # HDF5 refuses a type whose upper half is all padding.
        stored.set_offset(int(RANDOM.integers(max(0, 4 * values.itemsize - used + 1), 8 * values.itemsize - used + 1)))
    elif values.itemsize == 4:
        stored.set_fields(26, 20, 6, 7, 13)
        stored.set_offset(7)
        stored.set_precision(20)
        stored.set_size(4)
        stored.set_ebias(31)
    settings = h5p.create(h5p.DATASET_CREATE)
    layout = pick("contiguous", "chunked", *["filtered"] * 3)
    if layout != "contiguous":
        settings.set_chunk(tuple(max(1, extent - 2) for extent in values.shape))
    if layout == "filtered":
        settings.set_filter(h5z.FILTER_NBIT)
    dataset = h5d.create(group.id, b"coded", stored, h5s.create_simple(values.shape), dcpl=settings)
    dataset.write(h5s.ALL, h5s.ALL, values)
    group.attrs["type"] = values.dtype.str


def write_hdf5(path: str, count: int) -> None:
    import h5py

    with h5py.File(path, "w") as file:
        for number in range(count):
            write_n_bit(file.create_group(f"n-bit-{number}"))
            for name, make in hdf5_cases().items():
                values, options = make()
                group = file.create_group(f"{name}-{number}")
                group.create_dataset("coded", data=values, **options)
                group.attrs.update(type=values.dtype.str, options=str(options))
    # Once the file is closed, no chunk comes from the cache.
    with h5py.File(path, "a") as file:
        for name, group in list(file.items()):
            plain = np.empty(group["coded"].shape, group.attrs["type"])
            try:
                group["coded"].id.read(h5py.h5s.ALL, h5py.h5s.ALL, plain)
                group["plain"] = plain
            except OSError:
                # HDF5 cannot read back some of the chunks that its scale-offset filter writes.
                if not name.startswith("scale-offset"):
                    raise
                del file[name]


def write_bp(path: str, count: int) -> None:
    """The plain arrays go into a second file, whose name starts with `plain-`."""
    from pathlib import Path

    import adios2

    arrays = {}
    with opened(adios2, path) as stream:
        for name in (f"zfp-{number}/coded" for number in range(count)):
            values = sample(pick("f4", "f8", "f4", "f8", "i4", "i8", "c8", "c16"), pick(1, 2, 3, 3, 4, 5), pick(1, 3))
            arrays[name] = values = values if values.size > 1 else np.repeat(values, 5)
            mode = {key: str(value) for key, value in zfp_mode().items()}
            stream.write(name, values, values.shape, [0] * values.ndim, values.shape, [("zfp", mode)])
    with adios2.FileReader(path) as reader, opened(adios2, str(Path(path).with_name("plain-" + Path(path).name))) as stream:
        for name, values in arrays.items():
            # The high-level call knows no complex numbers.
            reader.engine.get(reader.inquire_variable(name), values)
            stream.write(name.replace("coded", "plain"), values, values.shape, [0] * values.ndim, values.shape)


def opened(adios2: Any, path: str) -> Any:
    library = adios2.Adios()
    io = library.declare_io("io")
    io.set_engine(path[-3:].upper())
    # BP4 writes past its buffer when zfp makes a block larger.
    io.set_parameter("InitialBufferSize", "256Mb")
    stream = adios2.Stream(io, path, "w")
    stream.library = library
    return stream


def zarr_cases(version: int) -> Iterator[tuple[str, np.ndarray, dict[str, Any]]]:
    import numcodecs
    from zarr.codecs import numcodecs as wrapped

    codecs = wrapped if version == 3 else numcodecs
    yield "bz2", sample(pick("<f8", "<i2")), {"compressors": codecs.BZ2(level=pick(1, 9))}
    pairs = [("<i8", "<i2"), ("<f8", "<f4"), ("<f8", "<i4"), ("<f4", "<i2")]
    narrowed = [{"dtype": wide, "astype": narrow} for wide, narrow in pairs]
    types = pick(*[{"dtype": name} for name in ("<f4", "<f8", "<i4", "|u1", "<u8")], *narrowed)
    values = sample(types.get("astype", types["dtype"])).astype(types["dtype"])
    yield "delta", values, {"filters": [codecs.Delta(**types)]}


def write_zarr(path: str, count: int) -> None:
    import zarr

    version = 2 if path.endswith("2.zarr") else 3
    root = zarr.create_group(path, zarr_format=version)
    for number in range(count):
        for name, values, options in zarr_cases(version):
            group = root.create_group(f"{name}-{number}")
            chunks = tuple(max(1, extent - 2) for extent in values.shape)
            coded = group.create_array("coded", data=values, chunks=chunks, **options)
            group.create_array("plain", data=coded[...], compressors=None)


if __name__ == "__main__":
    {"hdf5": write_hdf5, "bp": write_bp, "zarr": write_zarr}[sys.argv[1]](sys.argv[2], int(sys.argv[3]))
