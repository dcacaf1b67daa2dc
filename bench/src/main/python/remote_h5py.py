"""What RemotePlane does, with h5py and fsspec. usage: remote_h5py.py URL INDEX list|known CACHE BLOCK_BYTES"""

import sys
import time

import fsspec
import h5py

url, index, mode, cache, block = sys.argv[1:]
system = fsspec.filesystem("http")
start = time.perf_counter()
with system.open(url, cache_type=cache, block_size=int(block)) as remote, h5py.File(remote) as file:
    listed = len(list(file["data"])) if mode == "list" else 0
    ex = file[f"data/{index}/meshes/E/x"]
    total = ex[ex.shape[0] // 2].sum(dtype="f8")
    print(time.perf_counter() - start, listed, total)
