"""Writes HDF5 files whose structures are too large for fixtures, or whose form depends on the version of libhdf5.

usage: read_cases.py DIRECTORY

Each file in DIRECTORY/listed gets a listing of what h5py reads in it. The Java tests know the content of the others.
"""

import ctypes
import os
import sys
from importlib.util import find_spec
from pathlib import Path

import h5py
import numpy as np
from h5py import h5a, h5d, h5f, h5p, h5s, h5t
from listing import write_listing

# For the settings that h5py does not wrap.
LIBHDF5 = ctypes.CDLL(h5p.__file__)
RANDOM = np.random.default_rng(1)


def configure(function: str, properties: h5p.PropID, *values: int) -> None:
    assert getattr(LIBHDF5, function)(ctypes.c_int64(properties.id), *values) >= 0, function


def create(path: Path, creation: h5p.PropFCID, oldest: int) -> h5py.File:
    access = h5p.create(h5p.FILE_ACCESS)
    access.set_libver_bounds(oldest, h5f.LIBVER_LATEST)
    return h5py.File(h5f.create(bytes(path), fcpl=creation, fapl=access))


def numbered(*shape: int) -> np.ndarray:
    return np.arange(1, np.prod(shape) + 1, dtype="i4").reshape(shape)


def chunk_indexes(file: h5py.File) -> None:
    values = numbered(23, 50, 11)
    limits = [(23, 50, 11), (30, 64, 13), (None, 64, 13), (30, None, 13), (30, 64, None), (None, 64, None)]
    for number, maxshape in enumerate(limits):
        for packed in (False, True):
            options = {"compression": 1, "shuffle": True, "fletcher32": True, "fillvalue": -7} if packed else {}
            dataset = file.create_dataset(
                f"{number}_{packed}", values.shape, "i4", chunks=(2, 3, 2), maxshape=maxshape, **options
            )
            dataset[1:9] = values[1:9]
            dataset[20:, 40:, 5:] = values[20:, 40:, 5:]
    resized = file.create_dataset("resized", data=numbered(40, 40), chunks=(3, 7), maxshape=(None, None), compression="lzf")
    resized.resize((10, 25))
    resized.resize((50, 30))
    resized[45:] = 5
    file.create_dataset("missing_pages", (5000,), "i4", chunks=(1,))[2000:2100] = numbered(100)


def many_chunks(file: h5py.File) -> None:
    """Past 131,000 chunks an extensible array has pages; a version 2 B-tree has three levels long before."""
    rows = file.create_dataset("rows", (140_000,), "i4", chunks=(1,), maxshape=(None,))
    for start in range(0, 140_000, 1000):
        rows[start : start + 1000] = numbered(1000) + start
    sparse = file.create_dataset("sparse", (150_000,), "i4", chunks=(1,), maxshape=(None,))
    for start in (3, 5000, 132_500, 135_000, 149_900):
        sparse[start : start + 100] = numbered(100) + start
    file.create_dataset("both", data=numbered(150, 150), chunks=(1, 1), maxshape=(None, None))
    file.create_dataset("fixed", data=numbered(70, 70), chunks=(1, 1))


def attributes(file: h5py.File, huge: bool) -> None:
    for name, ordered in {"plain": False, "ordered": True}.items():
        group = file.create_group(name, track_order=ordered)
        for number in range(300):
            group.attrs[f"a{number}"] = f"text {number}" if number % 3 else numbered(number + 1)
        for number in range(0, 300, 7):
            del group.attrs[f"a{number}"]
        for count in (1100, 1200, 16_000, *((60_000,) if huge else ())):
            group.attrs[f"large{count}"] = numbered(count)
        group.attrs["texts"] = [f"line {number}" * (number % 40) for number in range(2000)]


def mixture(file: h5py.File) -> None:
    """Some of every structure that holds an address or a length."""
    for number in range(40):
        dataset = file.create_dataset(f"group/{number}", data=numbered(9, 9), chunks=(2, 2), compression=1, fillvalue=3)
        dataset.attrs["same"] = "text"
    for number in range(12):
        file.attrs[f"a{number}"] = numbered(1100 if number < 3 else 2)
    file.create_dataset("rows", data=numbered(300), chunks=(1,), maxshape=(None,))
    file.create_dataset("both", data=numbered(20, 20), chunks=(1, 1), maxshape=(None, None))
    file["contiguous"] = numbered(5)
    file["soft"] = h5py.SoftLink("group/7")


def rare_datasets(file: h5py.File) -> None:
    edges = h5p.create(h5p.DATASET_CREATE)
    edges.set_chunk((4, 4))
    edges.set_deflate(4)
    configure("H5Pset_chunk_opts", edges, 2)  # H5D_CHUNK_DONT_FILTER_PARTIAL_CHUNKS
    h5py.Dataset(h5d.create(file.id, b"raw_edges", h5t.STD_I32BE, h5s.create_simple((10, 8)), edges))[...] = numbered(10, 8)
    checked_first = h5p.create(h5p.DATASET_CREATE)
    checked_first.set_chunk((50,))
    checked_first.set_fletcher32()
    checked_first.set_shuffle()
    checked_first.set_deflate(1)
    h5py.Dataset(h5d.create(file.id, b"checked_first", h5t.IEEE_F64LE, h5s.create_simple((99,)), checked_first))[...] = 0.1
    file.create_dataset("checked_ones", data=np.full(3_000_001, 255, "u1"), chunks=(3_000_001,), fletcher32=True)
    for compression in ("gzip", "lzf"):
        file.create_dataset(f"{compression}_zeros", data=np.zeros(1 << 22, "u1"), chunks=(1 << 22,), compression=compression)
    file.create_dataset("lzf_noise", data=RANDOM.integers(0, 256, 5000, "u1"), chunks=(999,), compression="lzf")
    file.create_dataset("lzf_large", data=numbered(200_000) // 50, chunks=(150_000,), compression="lzf", shuffle=True)
    file.create_dataset("parallel", data=RANDOM.random((60, 70, 80)).astype(">f8"), chunks=(16, 32, 32), compression=1)
    if hasattr(h5t, "COMPLEX_IEEE_F64BE"):
        values = numbered(3, 4) * (1 - 0.5j)
        for name, kind in {b"complex64": h5t.COMPLEX_IEEE_F32LE, b"complex128": h5t.COMPLEX_IEEE_F64BE}.items():
            space = h5s.create_simple(values.shape)
            h5d.create(file.id, name, kind, space).write(h5s.ALL, h5s.ALL, values, h5t.COMPLEX_IEEE_F64LE)
            h5a.create(file.id, name, kind, space).write(values, h5t.COMPLEX_IEEE_F64LE)


def plugin_filters(file: h5py.File) -> None:
    import hdf5plugin as plugin

    cases = {"zstd": plugin.Zstd(), "lz4": plugin.LZ4(), "lz4_blocks": plugin.LZ4(nbytes=4096)}
    for name in ("blosclz", "lz4", "lz4hc", "zlib", "zstd"):
        cases |= {f"blosc_{name}_{shuffle}": plugin.Blosc(name, shuffle=shuffle) for shuffle in range(3)}
    for name in ("none", "lz4", "zstd"):
        cases |= {f"bitshuffle_{name}_{count}": plugin.Bitshuffle(count, name) for count in (0, 8, 1000)}
    for name, compression in cases.items():
        file.create_dataset(f"{name}_zeros", data=np.zeros(1 << 18, "u1"), chunks=(1 << 18,), **compression)
        file.create_dataset(f"{name}_smooth", data=numbered(50_003) // 7 * 0.25, chunks=(30_005,), **compression)
        file.create_dataset(f"{name}_noise", data=RANDOM.integers(0, 256, 9001, "u1"), chunks=(9001,), **compression)


def large_group(file: h5py.File) -> None:
    """/data/N, for N below 40,000, is the group whose attribute 'rest' is N % 7."""
    targets = [file.create_group(f"target{rest}") for rest in range(7)]
    for rest, target in enumerate(targets):
        target.attrs["rest"] = rest
    data = file.create_group("data")
    for number in range(40_000):
        data.id.links.create_hard(b"%d" % number, targets[number % 7].id, b".")


def far_elements(file: h5py.File) -> None:
    """Three elements beyond number 2^32, in a sparse file."""
    for name, chunks in {"contiguous": None, "chunked": (1, 100_000)}.items():
        file.create_dataset(name, (3, 2_500_000_000), "i2", chunks=chunks)[2, 2_400_000_000:2_400_000_003] = [1, 2, 3]


def quadruples(file: h5py.File) -> None:
    kind = h5t.IEEE_F64LE.copy()
    kind.set_size(16)
    kind.set_precision(128)
    kind.set_fields(127, 112, 15, 0, 112)
    kind.set_ebias(16383)
    h5a.create(file.id, b"position", kind, h5s.create_simple((4,))).write(np.array([0.1, -2.5e300, 0, np.inf]))


def main(directory: Path) -> None:
    listed = directory / "listed"
    listed.mkdir(parents=True)
    for version, oldest in {"earliest": h5f.LIBVER_EARLIEST, "v108": h5f.LIBVER_V18, "latest": h5f.LIBVER_LATEST}.items():
        with h5py.File(listed / f"large_{version}.h5", "w", libver=(version, "latest"), userblock_size=2048) as file:
            attributes(file, huge=version != "earliest")
            if version != "v108":
                chunk_indexes(file)
            if version != "v108" and h5py.version.hdf5_version_tuple >= (2,):
                many_chunks(file.create_group("many"))
        narrow = h5p.create(h5p.FILE_CREATE)
        # libhdf5 cannot read its own extensible arrays if lengths have 4 bytes.
        narrow.set_sizes(*{"earliest": (4, 4), "v108": (8, 4), "latest": (4, 8)}[version])
        configure("H5Pset_istore_k", narrow, 2)  # makes the earliest superblock one of version 1
        configure("H5Pset_sym_k", narrow, 2, 1)
        with create(listed / f"narrow_{version}.h5", narrow, oldest) as file:
            mixture(file)
    sharing = h5p.create(h5p.FILE_CREATE)
    configure("H5Pset_shared_mesg_nindexes", sharing, 1)
    configure("H5Pset_shared_mesg_index", sharing, 0, 0x182A, 1)  # H5O_SHMESG_ALL_FLAG
    with create(listed / "shared_messages.h5", sharing, h5f.LIBVER_LATEST) as file:
        mixture(file)
    with h5py.File(listed / "paged.h5", "w", libver="latest", fs_strategy="page", fs_persist=True) as file:
        mixture(file)
        rare_datasets(file)
    if find_spec("hdf5plugin"):
        with h5py.File(listed / "plugins.h5", "w") as file:
            plugin_filters(file)
    for path in sorted(listed.iterdir()):
        write_listing(path)

    for version in ("earliest", "latest"):
        with h5py.File(directory / f"group_{version}.h5", "w", libver=version) as file:
            large_group(file)
    with h5py.File(directory / "far.h5", "w", libver="latest") as file:
        far_elements(file)
    with h5py.File(directory / "quadruple.h5", "w") as file:
        quadruples(file)
    killed = h5py.File(directory / "killed.h5", "w", libver="latest")
    killed["flushed"] = numbered(3)
    killed.flush()
    os._exit(0)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
