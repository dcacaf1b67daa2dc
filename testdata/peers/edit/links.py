"""Make an HDF5 file with what only libhdf5 writes, or check with h5py what EditPeerTest's edit has left of it.

usage: links.py write|check PATH...      a name with "latest" gets the newest structures
"""

import sys

import h5py
import numpy as np

TABLE = np.array([(1, 2.5)], dtype=[("n", "i4"), ("x", "f8")])
VALUES = np.arange(4096, dtype=">f8").reshape(64, 64)
LARGE = np.arange(2100 * 1001.0).reshape(2100, 1001)


def write(path: str) -> None:
    with h5py.File(path, "w", libver="latest" if "latest" in path else "earliest") as file:
        file.attrs.update(openPMD=np.bytes_("1.1.0"), basePath=np.bytes_("/data/%T/"))
        top = file.create_group("data/0007", track_order=True)
        top.attrs["table"] = TABLE
        top["table"] = TABLE
        top.create_dataset("packed", data=VALUES, chunks=(8, 64), compression="gzip", shuffle=True)
        top.create_dataset("grown", data=VALUES.astype("<f8"), chunks=(8, 64), maxshape=(None, 64), compression="gzip")
        top["large"] = LARGE
        top.create_dataset("filled", (4,), "f8", chunks=(1,), fillvalue=7)
        top["packed"].attrs.update({f"a{i}": i for i in range(20)}, text="of any length")
        for i in range(40):
            top[f"many/d{i}"] = i
        top["soft"] = h5py.SoftLink("/data/0007/many")
        top["nowhere"] = h5py.SoftLink("/absent")
        top["one"] = [1.0]
        top["same"] = top["one"]


def check(path: str) -> None:
    with h5py.File(path, "r+") as file:
        top = file["data/0007"]
        assert sorted(top) == ["filled", "grown", "large", "many", "one", "packed", "soft", "table"], sorted(top)
        assert top["table"][()] == TABLE
        assert top.attrs["table"] == TABLE
        expected = VALUES.copy()
        expected[9, 3] = -1
        for name in ("packed", "grown"):
            assert np.array_equal(top[name], expected)
            assert (top[name].chunks, top[name].compression) == ((8, 64), "gzip")
        assert np.argwhere(top["large"][()] != LARGE).tolist() == [[700, 3]]
        assert top["large"].chunks
        attributes = {f"a{i}": i for i in range(1, 20)} | {"text": "of any length", "a1": 100}
        assert dict(top["packed"].attrs) == attributes
        assert list(top["filled"]) == [7, 1, 7, 7]
        assert len(top["soft"]) == 39
        assert top["soft/d5"].attrs["seen"]
        # libhdf5 goes on with the edited objects.
        del top["many/d6"], top["grown"], top["large"]
        top["packed"][0, 0] = 5
        top["packed"].attrs["more"] = 1
    with h5py.File(path, "r") as file:
        assert file["data/0007/packed"][0, 0] == 5
        assert len(file["data/0007/many"]) == 38


if __name__ == "__main__":
    for name in sys.argv[2:]:
        {"write": write, "check": check}[sys.argv[1]](name)
