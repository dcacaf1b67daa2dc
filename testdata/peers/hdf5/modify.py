"""Changes, with libhdf5, every structure of a file that openpmd4j wrote, and checks what is there afterwards."""

import sys

import h5py
import numpy as np


def attributes_of(node: h5py.Group | h5py.Dataset) -> dict[str, object]:
    return {name: np.asarray(value).tolist() for name, value in node.attrs.items()}


def change_attributes(node: h5py.Group | h5py.Dataset) -> dict[str, object]:
    for name in list(node.attrs)[::2]:
        del node.attrs[name]
    expected = attributes_of(node)
    takes_large_values = h5py.h5o.get_info(node.id).hdr.version > 1
    for number in range(40):
        value = np.arange(20_000 if takes_large_values and number % 10 == 9 else 3) + number
        node.attrs[f"added{number}"] = value
        expected[f"added{number}"] = value.tolist()
    return expected


def change_links(group: h5py.Group) -> set[str]:
    names = sorted(group)
    # A long run of deletions empties whole nodes, and only then does libhdf5 follow the pointers between them.
    for name in names[len(names) // 4 : len(names) // 2] + names[len(names) // 2 :: 7]:
        del group[name]
        names.remove(name)
    for number in range(0, 3000, 7):
        group.create_group(f"{number}a")
        names.append(f"{number}a")
    return set(names)


def change_values(dataset: h5py.Dataset) -> np.ndarray:
    expected = dataset[()]
    if dataset.maxshape[0] is None:
        expected = np.pad(expected, [(0, 5)] * expected.ndim)
        dataset.resize(expected.shape)
    expected[::3] = 1
    dataset[::3] = expected[::3]
    return expected


def modify(path: str) -> None:
    attributes, links, values = {}, {}, {}
    with h5py.File(path, "r+", libver=("v108", "latest")) as file:
        names: list[str] = ["/"]
        file.visit(names.append)
        datasets = [name for name in names if isinstance(file[name], h5py.Dataset)]
        for name in datasets[:100]:
            if file[name].ndim > 0 and file[name].size > 0:
                values[name] = change_values(file[name])
        for name in names[:20]:
            attributes[name] = change_attributes(file[name])
        for name in reversed(names):
            if name == "data" or (name not in datasets and len(file[name]) > 32):
                links[name] = change_links(file[name])
    with h5py.File(path, "r") as file:
        for name, expected in links.items():
            assert name not in file or set(file[name]) == expected, name
            assert name not in file or all(child in file[name] for child in expected), name
        for name, expected in values.items():
            assert name not in file or np.array_equal(file[name][()], expected, equal_nan=True), name
        for name, expected in attributes.items():
            assert name not in file or attributes_of(file[name]) == expected, name


if __name__ == "__main__":
    for argument in sys.argv[1:]:
        modify(argument)
