"""Reads and writes series in a test's S3 server with zarr-python and h5py.

usage: s3_store.py ENDPOINT PREFIX      The prefix has ours.zarr and ours_1.h5, and gets v2.zarr and v3.zarr.
"""

import os
import sys

import h5py
import numpy
import s3fs
import zarr

os.environ["AWS_EC2_METADATA_DISABLED"] = "true"
endpoint, prefix = sys.argv[1:]
options = {
    "endpoint_url": endpoint,
    "key": "testkey",
    "secret": "testsecret",
    "client_kwargs": {"region_name": "us-east-1"},
    "config_kwargs": {"s3": {"addressing_style": "path"}},
}

ours = zarr.open_group(f"{prefix}/ours.zarr", mode="r", storage_options=options)
print("zarr", sorted(ours["data"].group_keys()), ours["data/1/meshes/E/x"][:].ravel().tolist())
with s3fs.S3FileSystem(**options).open(f"{prefix}/ours_1.h5") as remote, h5py.File(remote) as file:
    print("hdf5", file["data/1/meshes/E/x"][:].ravel().tolist())

for version in (2, 3):
    root = zarr.open_group(f"{prefix}/v{version}.zarr", mode="w", zarr_format=version, storage_options=options)
    root.attrs.update(openPMD="1.1.0", basePath="/data/%T/", meshesPath="meshes/", iterationEncoding="groupBased")
    for index in (5, 10):
        rho = root.create_array(f"data/{index}/meshes/rho", shape=(6, 4), chunks=(2, 2), dtype="f8", fill_value=0)
        rho[:4] = numpy.arange(16.0).reshape(4, 4) + index
    zarr.consolidate_metadata(root.store)
