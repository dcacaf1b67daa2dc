"""Writes an openPMD file for each feature that h5py, hdf5plugin and h5repack can put into one, and a plain twin of each.

usage: features.py DIRECTORY

The twin, in DIRECTORY/plain, has what h5py reads in the file, stored without any feature. Prints the names.
"""

import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import h5py
import hdf5plugin
import numpy as np

DENSITY = np.sin(np.arange(3500.0) / 40).reshape(50, 70)
Fill = Callable[[h5py.Group], object]


def write_series(name: str, fill: Fill, **options: object) -> None:
    with h5py.File(name, "w", **options) as file:
        file.attrs["openPMD"], file.attrs["openPMDextension"] = "1.1.0", np.uint32(0)
        file.attrs["basePath"] = file.attrs["iterationFormat"] = "/data/%T/"
        file.attrs["iterationEncoding"], file.attrs["meshesPath"] = "groupBased", "fields/"
        fields = file.create_group("data/5/fields")
        fields.parent.attrs.update({"time": 1.0, "dt": 0.2, "timeUnitSI": 1e-15})
        fill(fields)
        for field in fields.values():
            field.attrs.update({"geometry": "cartesian", "dataOrder": "C", "axisLabels": ["z", "x"], "timeOffset": 0.0})
            field.attrs.update({"gridSpacing": [0.5, 0.5], "gridGlobalOffset": [0.0, 0.0], "gridUnitSI": 1e-6})
            field.attrs.update({"unitSI": 1.0, "position": [0.5, 0.5], "unitDimension": [-3.0] + [0.0] * 6})


def stored(fields: h5py.Group, dtype: str = "f8", **options: object) -> h5py.Dataset:
    return fields.create_dataset("n", data=DENSITY.astype(dtype), **options)


def sparse(fields: h5py.Group, maxshape: tuple[int | None, ...]) -> None:
    for name, level in [("raw", None), ("deflated", 1)]:
        options = {"chunks": (2, 3), "maxshape": maxshape, "fillvalue": -1, "compression": level}
        fields.create_dataset(name, DENSITY.shape, "f8", **options)[5:44, :61] = DENSITY[5:44, :61]


def virtual(fields: h5py.Group) -> None:
    layout = h5py.VirtualLayout(DENSITY.shape, "f8")
    for rows, name in [(np.s_[:20], "contiguous.h5"), (np.s_[20:], "lzf.h5")]:
        layout[rows] = h5py.VirtualSource(name, "/data/5/fields/n", DENSITY.shape)[rows]
    fields.create_virtual_dataset("n", layout)


def linked(fields: h5py.Group) -> None:
    stored(fields)
    fields.file["data/6"] = h5py.ExternalLink("virtual.h5", "/data/5")


def strings(fields: h5py.Group) -> None:
    stored(fields)
    fields.parent["deck"] = "steps = 5\nname = 'Zoë'\n"
    fields.file["species"] = np.array([[b"electrons", b"ions"], [b"", b"photons"]])


def scales(fields: h5py.Group) -> None:
    density = stored(fields)
    for axis, label in enumerate("zx"):
        scale = fields.parent.create_dataset(label, data=np.arange(DENSITY.shape[axis]) / 2)
        scale.make_scale(label)
        density.dims[axis].attach_scale(scale)
        density.dims[axis].label = label


def features() -> Iterator[tuple[str, Fill, dict]]:
    yield "contiguous", stored, {}
    filters = {
        "lzf": {"compression": "lzf", "shuffle": True},
        "szip": {"compression": "szip"},
        "scale-offset": {"scaleoffset": 4},
        "zstd": {"fletcher32": True, "shuffle": True, **hdf5plugin.Zstd()},
        "lz4": hdf5plugin.LZ4(nbytes=512),
        "bzip2": hdf5plugin.BZip2(),
        "bitshuffle": hdf5plugin.Bitshuffle(cname="zstd"),
        "blosc2": hdf5plugin.Blosc2(),
        "zfp": hdf5plugin.Zfp(reversible=True),
    }
    for compressor in ["blosclz", "lz4", "lz4hc", "snappy", "zlib", "zstd"]:
        filters |= {f"blosc-{compressor}-{shuffle}": hdf5plugin.Blosc(compressor, shuffle=shuffle) for shuffle in (0, 1, 2)}
    for name, options in filters.items():
        yield name, partial(stored, chunks=(16, 33), **options), {}
    big_endian = partial(stored, dtype=">f4")
    yield "user-block", big_endian, {"userblock_size": 2048}
    yield "paged", big_endian, {"libver": "latest", "fs_strategy": "page", "fs_persist": True}
    yield "creation-order", big_endian, {"track_order": True}
    yield "aligned", big_endian, {"alignment_interval": 1024, "alignment_threshold": 1}
    for number, maxshape in enumerate([(None, 70), (50, None), (None, None), (80, 90), (None, 90), (80, None)]):
        yield f"index-{number}", partial(sparse, maxshape=maxshape), {"libver": "latest"}
    for fill in (virtual, linked, strings, scales):
        yield fill.__name__, fill, {}


def copy_plain(source: h5py.HLObject, target: h5py.HLObject) -> None:
    target.attrs.update({name: source.attrs[name] for name in source.attrs if not name.endswith("_LIST")})
    for name, child in source.items() if isinstance(source, h5py.Group) else ():
        is_group = isinstance(child, h5py.Group)
        copy_plain(child, target.create_group(name) if is_group else target.create_dataset(name, data=child[()]))


def main(directory: Path) -> None:
    (directory / "plain").mkdir(parents=True)
    os.chdir(directory)
    for name, fill, options in features():
        write_series(f"{name}.h5", fill, **options)
    subprocess.run([Path(sys.executable).with_name("h5repack"), "--filter=NBIT", "contiguous.h5", "n-bit.h5"], check=True)
    for path in sorted(Path().glob("*.h5")):
        with h5py.File(path) as source, h5py.File("plain" / path, "w") as target:
            copy_plain(source, target)
        print(path)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
