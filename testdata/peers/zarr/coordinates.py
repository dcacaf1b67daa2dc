"""Print the coordinates that xarray finds for the meshes of iteration 7; any warning is an error.

usage: coordinates.py STORE...
"""

import sys
import warnings

import xarray
import zarr

warnings.simplefilter("error")
for store in sys.argv[1:]:
    consolidated = zarr.open_group(store, mode="r").metadata.consolidated_metadata is not None
    tree = xarray.open_datatree(store, engine="zarr", consolidated=consolidated)
    for path in ["E/x", "E/z", "rho", "z3"]:
        group, _, name = f"data/7/meshes/{path}".rpartition("/")
        array = xarray.open_zarr(store, group=group, consolidated=consolidated)[name]
        assert array.equals(tree[group][name]), f"the tree has another {path}"
        axes = [
            f"{dim}={array[dim].values.tolist()} {array[dim].units}" if dim in array.coords else dim for dim in array.dims
        ]
        print(path, *axes)
