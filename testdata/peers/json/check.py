#!/usr/bin/env python
"""Check with openPMD-api, and with strict parsers, the series that AgainstOpenPmdApiTest writes. Then continue one.

usage: check.py SERIES...        prints how many it checked
"""

import json
import sys
from pathlib import Path

import numpy as np
import openpmd_api as io
import tomllib

INTEGERS = ["int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64"]
ARRAYS = {name: np.array([np.iinfo(name).min, np.iinfo(name).max], name) for name in INTEGERS} | {
    "float32": np.array([0.1, -0.0, np.inf, -np.inf], np.float32),
    "float64": np.arange(24).reshape(2, 3, 4) / 7,
    "long_double": np.array([1 / 3, 0.1], np.longdouble),
    "complex64": np.array([1 + 2j, 3 + 4j], np.complex64),
    "complex128": np.array([[1 + 2j], [3 + 4j]]),
    "partial": np.array([0.0, 5.0, 0.0]),
    "data": np.array([1.5]),
}


def refuse(constant: str) -> None:
    raise ValueError(f"{constant} is not JSON")


def load(series: io.Series, component: io.Record_Component, *box: list[int]) -> np.ndarray:
    data = component.load_chunk(*box)
    series.flush()
    return data


def check_attributes(iteration: io.Iteration, toml: bool) -> None:
    value = iteration.get_attribute
    assert iteration.time == 0.5
    assert value('odd.name "x"') == 'λ "quoted"\n\\\t\x7f'
    assert value("largest") == 2**64 - 1
    assert value("phase") == 1 + 2j
    assert list(value("none")) == []
    assert list(value("flags")) == [1, 0]
    assert np.isnan(value("nan")) if toml else value("nan") == "nan"
    assert np.float32(value("single")) == np.float32(0.1)


def check(path: Path) -> None:
    toml, template = path.suffix == ".toml", "template" in path.name
    text = Path(str(path).replace("%T", "7")).read_text(encoding="utf-8")
    tree = tomllib.loads(text) if toml else json.loads(text, parse_constant=refuse)
    assert template or tree["data"]["7"]["meshes"]["float64"]["data"] == ARRAYS["float64"].tolist()
    # openPMD-api rewrites the files of a file-based series as it opens them, even to read, and gives TOML 16 digits.
    rounds = toml and "%T" in path.name
    series = io.Series(str(path), io.Access.read_only)
    iteration = series.iterations[7]
    check_attributes(iteration, toml)
    for name, expected in ARRAYS.items():
        mesh = iteration.meshes[name]
        assert (mesh.dtype, tuple(mesh.shape)) == (expected.dtype, expected.shape), name
        if not template:
            data = load(series, mesh)
            if rounds and name == "float64":
                expected = np.vectorize(lambda number: float(f"{number:.16g}"))(expected)
            assert np.array_equal(data, expected), (name, data)
            assert name != "float32" or np.signbit(data[1])
    assert iteration.meshes["empty"].shape == [0, 3]
    assert iteration.meshes["E"]["x"].shape == [2, 3]
    assert iteration.particles["e"]["positionOffset"]["x"].constant
    if not template:
        special = iteration.meshes["special"]
        assert load(series, special, [0], [1])[0] == 1.5
        assert not toml or np.array_equal(load(series, special), [1.5, np.nan, -np.inf], equal_nan=True)
    series.close()


def add_iteration(path: Path) -> None:
    series = io.Series(str(path), io.Access.append_linear)
    mesh = series.iterations[9].meshes["rho"]
    mesh.reset_dataset(io.Dataset(np.dtype("f8"), [2]))
    mesh.store_chunk(np.array([8.0, 9.0]))
    series.close()


if __name__ == "__main__":
    paths = [Path(argument) for argument in sys.argv[1:]]
    for each in paths:
        print("checking", each, file=sys.stderr)
        check(each)
        if each.stem == "long":
            add_iteration(each)
    print(len(paths))
