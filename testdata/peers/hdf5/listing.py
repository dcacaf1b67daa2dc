"""Lists all that h5py reads in HDF5 files, in the form of the Java tests' Listing.

usage: listing.py FILE...      writes FILE.txt beside each
"""

import sys
import zlib
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path

import h5py
import numpy as np

if find_spec("hdf5plugin"):
    import hdf5plugin  # noqa: F401 (registers its filters)

TYPE_NAMES = {"float128": "long_double", "complex256": "complex_long_double"}


def summary(data: bytes) -> str:
    return f"={data.hex()}" if len(data) <= 32 else f"crc={zlib.crc32(data):x}"


def text_bytes(text: str | bytes) -> bytes:
    return text.encode("utf-8", "surrogateescape") if isinstance(text, str) else bytes(text)


def name_of(name: str | bytes) -> str:
    try:
        return text_bytes(name).decode()
    except UnicodeDecodeError:
        return text_bytes(name).decode("latin-1")


def describe(value: object, dtype: np.dtype) -> str:
    array = np.empty(0, dtype) if isinstance(value, h5py.Empty) else np.asarray(value, dtype.base)
    shape = list(array.shape)
    if h5py.check_string_dtype(dtype.base):
        return f"string {shape} {summary(b''.join(text_bytes(text) + bytes(1) for text in array.flat))}"
    data = np.frombuffer(array.astype(array.dtype.newbyteorder("<")).tobytes(), np.uint8).copy()
    if array.dtype.name in TYPE_NAMES:
        data.reshape(-1, 16)[:, 10:] = 0  # the padding of a long double
    return f"{TYPE_NAMES.get(array.dtype.name, array.dtype.name)} {shape} {summary(data.tobytes())}"


def lines(node: h5py.HLObject, path: str, ancestors: list[h5py.HLObject]) -> Iterator[str]:
    if isinstance(node, h5py.Datatype):
        yield f"{path} unsupported"
        return
    if node in ancestors:
        yield f"{path} ancestor"
        return
    for name in node.attrs:
        yield f"{path} @{name_of(name)} {describe(node.attrs[name], node.attrs.get_id(name).dtype)}"
    if isinstance(node, h5py.Dataset):
        known = node.dtype.kind in "biufc" or h5py.check_string_dtype(node.dtype)
        yield f"{path} {describe(node[()], node.dtype) if known else 'unsupported'}"
        return
    yield f"{path} group"
    for name in node:
        yield from lines(node[name], f"{path.rstrip('/')}/{name_of(name)}", [*ancestors, node])


def write_listing(path: Path) -> None:
    with h5py.File(path) as file:
        text = "".join(f"{line}\n" for line in sorted(lines(file["/"], "/", [])))
    Path(f"{path}.txt").write_text(text, encoding="utf-8")


if __name__ == "__main__":
    for argument in sys.argv[1:]:
        write_listing(Path(argument))
