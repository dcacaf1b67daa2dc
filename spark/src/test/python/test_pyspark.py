"""Uses the bundle from PySpark, on loopback. It needs the jars of `mvn package`."""

import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import h5py
import numpy as np
from pyspark.sql import SparkSession
from pyspark.sql import functions as F

ROOT = Path(__file__).resolve().parents[4]
MANUAL = (ROOT / "docs/spark.md").read_text()
spark = None


def setUpModule():
    global spark
    os.chdir(unittest.enterModuleContext(tempfile.TemporaryDirectory()))
    os.environ["SPARK_LOCAL_IP"] = os.environ["SPARK_LOCAL_HOSTNAME"] = "127.0.0.1"
    os.environ["PYSPARK_PYTHON"] = sys.executable
    # The session starts with the arguments of the manual's command, which the program `pyspark` hands on in this way.
    flag, jar = re.search(r"^pyspark (.*)", MANUAL, re.M)[1].split()
    os.environ["PYSPARK_SUBMIT_ARGS"] = shlex.join([flag, os.environ.get("BUNDLE", str(ROOT / jar)), "pyspark-shell"])
    settings = {
        "spark.driver.host": "127.0.0.1",
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.driver.extraJavaOptions": "-XX:+UseSerialGC -XX:TieredStopAtLevel=1",
        "spark.serializer": "org.apache.spark.serializer.KryoSerializer",
        "spark.ui.enabled": False,
        "spark.ui.showConsoleProgress": False,
        "spark.log.level": "OFF",
        "spark.sql.shuffle.partitions": 3,
        "spark.sql.adaptive.coalescePartitions.enabled": False,
    }
    spark = SparkSession.builder.master("local[2]").config(map=settings).getOrCreate()
    unittest.addModuleCleanup(spark.stop)
    write_source("source.h5")


def openpmd(*arguments):
    program = os.environ.get("OPENPMD", ROOT / "openpmd")
    subprocess.run([program, *arguments], check=True, timeout=300, stdout=subprocess.DEVNULL)


def write_source(path):
    """Two iterations of a moving window, with staggered, complex and thetaMode meshes, and units that change."""
    random = np.random.default_rng(1)

    def record(node, **more):
        node.attrs.update({"unitDimension": [1.0, 1, -3, -1, 0, 0, 0], "timeOffset": 0.5, **more})

    with h5py.File(path, "w") as file:
        texts = {"openPMD": "1.1.0", "basePath": "/data/%T/", "meshesPath": "fields/", "particlesPath": "particles/"}
        file.attrs.update(texts, iterationEncoding="groupBased", iterationFormat="/data/%T/", openPMDextension=np.uint32(0))
        for index in (10, 20):
            iteration = file.create_group(f"data/{index}")
            iteration.attrs.update(time=index * 0.3, dt=0.3, timeUnitSI=1e-15)
            grid = {"dataOrder": "C", "gridUnitSI": 1e-6, "geometry": "cartesian", "axisLabels": ["z", "y", "x"]}
            grid |= {"gridSpacing": [0.1, 0.7, 3], "gridGlobalOffset": [index / 7, -1, 0]}
            record(iteration.create_group("fields/E"), **grid, fieldSmoothing="none")
            for name, position in (("x", [0, 0, 0.5]), ("z", [0.5, 0, 0])):
                values = iteration.create_dataset(f"fields/E/{name}", data=random.random((9, 5, 7), "f4"))
                values.attrs.update(unitSI=1e9 * index, position=position)
            grid |= {"axisLabels": ["r", "z"], "gridSpacing": [1.0, 2], "gridGlobalOffset": [0.0, index]}
            grid |= {"geometry": "thetaMode", "geometryParameters": "m=2;imag=+"}
            values = iteration.create_dataset("fields/a", data=random.random((3, 4, 6)) * (1 + 2j))
            record(values, **grid, unitSI=1.0, position=[0.5, 0.5])
            for name, count in (("e", 50 + index), ("ions", 7)):
                species = iteration.create_group(f"particles/{name}")
                species.attrs["particleShape"] = float(index)
                for path in ("position/x", "positionOffset/x", "momentum/x", "weighting", "mass")[: 5 if name == "e" else 2]:
                    species.create_dataset(path, data=random.random(count) + 1).attrs["unitSI"] = 1 / count
                for each, node in species.items():
                    powers = {"momentum": [1.0, 1, -1], "mass": [0.0, 1, 0], "weighting": [0.0, 0, 0]}.get(each, [1.0, 0, 0])
                    record(node, unitDimension=[*powers, 0, 0, 0, 0])


def read(path="source.h5", **options):
    return spark.read.format("openpmd").options(**options).load(path)


def write(rows, path, mode="error", **options):
    rows.write.format("openpmd").mode(mode).options(**options).save(path)


def particles(count, iteration=0):
    return spark.range(count).selectExpr("double(id) as x", f"{iteration} as iteration")


def cells():
    return spark.range(12).selectExpr("int(id div 4) as y_index", "id % 4 - 1 as x_index", "double(id) as rho")


class PySparkTest(unittest.TestCase):
    def assert_same(self, found, expected):
        # Cells come block by block, and particles in their own order.
        ordered = sorted if any(name.endswith("_index") for name in expected.columns) else list
        rows = ordered(expected.collect())
        self.assertTrue(rows)
        self.assertEqual(ordered(found.select(expected.columns).collect()), rows)

    def test_the_manual_runs_and_lists_the_columns(self):
        openpmd("demo")
        names = {"spark": spark}
        for example in re.findall(r"```python\n(.*?)```", MANUAL, re.S):
            exec(example.replace(".show()", ".collect()"), names)
        self.assert_same(read("fast.h5", species="fast"), names["fast"])
        self.assert_same(read("fast.h5", mesh="E"), names["field"])
        with h5py.File("fast.h5") as file:
            compressions = {
                each["particles/fast/position/x"].compression for each in file["data"].values() if "particles" in each
            }
            self.assertEqual(compressions, {"gzip"})
        self.assertEqual(
            sum(read("beams_%T.bp5", species=name).count() for name in ("forward", "backward")), names["fast"].count()
        )
        total = read("density.zarr", mesh="density").agg(F.sum("density")).first()[0]
        self.assertAlmostEqual(total / names["electrons"].agg(F.sum("w")).first()[0], 1, 10)

        every = [f"double(id + 1) as {name}" for name in ("x", "y", "z", "px", "py", "pz", "w", "mass", "charge")]
        write(spark.range(3).selectExpr("id", *every), "every.h5", species="e")
        self.assertEqual([name for name in read("every.h5", species="e").columns if f"`{name}`" not in MANUAL], [])

    def test_a_raw_series_is_read_back_equal(self):
        for path in ("raw.h5", "raw_%T.bp5", "raw.zarr", "raw.json"):
            with self.subTest(path):
                records = ({"species": "e"}, {"mesh": "E"}, {"mesh": "a"}, {"species": "ions"})
                for record in records:
                    write(read(units="raw", partitions=3, **record), path, "append", **record)
                for record in records:
                    self.assert_same(read(path, **record), read(**record))
        with h5py.File("raw.h5") as copy, h5py.File("source.h5") as source:
            for path in ("", "fields/E", "fields/E/z", "fields/a", "particles/e", "particles/e/momentum/x"):
                found, expected = copy[f"data/10/{path.replace('fields', 'meshes')}"], source[f"data/10/{path}"]
                for name, value in expected.attrs.items():
                    stored = np.array(found.attrs[name])
                    np.testing.assert_array_equal(stored.astype(str) if stored.dtype.kind == "S" else stored, value, name)
                if isinstance(expected, h5py.Dataset):
                    np.testing.assert_array_equal(found[...], expected[...], strict=True)
        self.assertEqual(list(Path().glob(".openpmd-spark-*")), [])

    def test_cells_in_si_units_keep_their_places(self):
        field = read(mesh="E")
        write(field.repartition(4), "si.h5")
        self.assert_same(read("si.h5", mesh="E"), field)

        cut = field.where("z_index % 2 = 1 and x_index between 2 and 4 and y_index = 3").drop("y_index", "y")
        write(cut.withColumn("z_index", F.expr("z_index div 2")).withColumn("E_z", F.col("E_z") * 2), "cut.h5", mesh="F")
        with h5py.File("cut.h5") as file, h5py.File("source.h5") as source:
            mesh = file["data/10/meshes/F"]
            np.testing.assert_allclose(mesh["z"][...], source["data/10/fields/E/z"][1::2, 3, 2:5] * 2e10, 1e-6)
            spacing, offset = mesh.attrs["gridSpacing"], mesh.attrs["gridGlobalOffset"]
            for name, first in (("x", [10 / 7 + 0.1, 7.5]), ("z", [10 / 7 + 0.15, 6])):
                place = (offset + mesh[name].attrs["position"] * spacing) * mesh.attrs["gridUnitSI"]
                np.testing.assert_allclose(place, np.array(first) * 1e-6, 1e-12)
            np.testing.assert_allclose(
                [*spacing * mesh.attrs["gridUnitSI"], mesh.attrs["timeOffset"]], [2e-7, 3e-6, 5e-16], 1e-6
            )

    def test_a_table_of_cells_becomes_a_mesh(self):
        write(cells().withColumn("x", F.col("x_index") * -0.25), "table.h5", time=2)
        write(cells().where("rho != 5"), "gaps.bp5", gaps="allow")
        with h5py.File("table.h5") as file:
            mesh = file["data/0/meshes/rho"]
            np.testing.assert_array_equal(mesh, np.arange(12).reshape(3, 4))
            self.assertEqual([*mesh.attrs["gridSpacing"], *mesh.attrs["gridGlobalOffset"]], [1, -0.25, 0, 0.25])
            self.assertEqual(file["data/0"].attrs["time"], 2)
        found = [row.rho for row in sorted(read("gaps.bp5", mesh="rho").collect())]
        self.assertEqual(found, [None if value == 5 else value for value in range(12)])

    def test_species_with_other_records_come_from_one_frame(self):
        e, ions = (read(species=name).drop("index") for name in ("e", "ions"))
        both = e.withColumn("species", F.lit("e")).unionByName(ions.withColumn("species", F.lit("ions")), True)
        both.write.format("openpmd").partitionBy("iteration", "species").save("both.zarr")
        self.assert_same(read("both.zarr", species="e"), e)
        self.assert_same(read("both.zarr", species="ions"), ions)
        self.assertNotIn("mass", read("both.zarr", species="ions").columns)

    def test_many_iterations_in_any_order_keep_the_order_of_their_rows(self):
        rows = spark.range(0, 700, numPartitions=2).selectExpr("double(id) as x", "id % 70 as iteration")
        write(rows.select("x", "Iteration"), "many.bp5", species="e")
        self.assert_same(read("many.bp5", species="e"), rows.sort("iteration", "x"))

    def test_the_save_modes(self):
        def counts():
            return {tuple(row) for row in read("modes.h5", species="e").groupBy("iteration").count().collect()}

        write(particles(1), "modes.h5", "ignore", species="e")
        write(particles(2), "modes.h5", "ignore", species="e")
        self.assertRaisesRegex(Exception, "use the mode append or overwrite", write, particles(2), "modes.h5", species="e")
        write(particles(3, 1), "modes.h5", "append", species="e")
        self.assertRaisesRegex(Exception, "has e already", write, particles(2), "modes.h5", "append", species="e")
        self.assertEqual(counts(), {(0, 1), (1, 3)})

        own = read("modes.h5", species="e").where("iteration = 1 and x > 0")
        write(own, "modes.h5", "overwrite", species="e", partitionOverwriteMode="dynamic")
        self.assertEqual(counts(), {(0, 1), (1, 2)})
        os.symlink("modes.h5", "link.h5")
        write(read("link.h5", species="e").where("iteration = 1"), "modes.h5", "overwrite", species="e")
        self.assertEqual(counts(), {(1, 2)})

        write(particles(0), "empty.zarr", species="e", iteration=0)
        self.assertEqual(read("empty.zarr", species="e").select("x").count(), 0)

    def test_bad_rows_are_named_and_delete_nothing(self):
        write(particles(3), "kept.zarr", species="e")
        raw_e, raw_ions = (read(species=name, units="raw").select("position_x") for name in ("e", "ions"))
        for rows, options, message in (
            (particles(3).withColumn("w", F.expr("nullif(x, 1)")), {"species": "e"}, "column w is null for some"),
            (particles(3, -1), {"species": "e"}, "null or negative"),
            (particles(3, 5), {"species": "e", "iteration": 4}, "a row is of iteration 5"),
            (particles(3).withColumn("species", F.lit("H+")), {}, "'H\\+' needs a name"),
            (particles(3), {}, "need the option species"),
            (cells().where("rho != 5"), {}, "values for 11 of the 12 cells"),
            (cells().union(cells().where("rho = 5")), {}, "two rows are the cell .y_index = 1, x_index = 0"),
            (cells().withColumn("x", F.expr("pow(2, x_index)")), {}, "x is not evenly spaced"),
            (cells().join(cells(), ["y_index", "x_index"]), {}, "two columns are named rho"),
            (read("sourc?.h5", mesh="E").drop("z"), {}, "may have different grids; keep the column z"),
            (read(mesh="E", units="raw").join(raw_e.limit(1)), {}, "not those of the newest iteration"),
            (raw_e.union(raw_ions), {"species": "e"}, "a union has raw rows"),
            (raw_e, {"species": "e"}, "not those of the newest iteration"),
            (read(mesh="E").where("iteration = 10").drop("iteration", "z"), {}, "not those of the newest iteration"),
        ):
            with self.subTest(message):
                self.assertRaisesRegex(Exception, message, write, rows, "kept.zarr", "overwrite", **options)
        self.assertEqual(read("kept.zarr", species="e").count(), 3)

        self.assertRaisesRegex(Exception, "two rows are", write, cells().union(cells()), "failed.h5")
        self.assertEqual(list(Path().glob("*failed*")), [])

    def test_raw_rows_keep_their_time_and_names_without_one_series_behind_them(self):
        shutil.copy("source.h5", "other.h5")
        with h5py.File("other.h5", "r+") as file:
            for iteration in file["data"].values():
                iteration.move("fields/a", "fields/r")
                iteration["fields/r"].attrs["fieldSmoothing"] = "Binomial"
        a, r = (read(path, mesh=name, units="raw") for path, name in (("source.h5", "a"), ("other.h5", "r")))
        write(a.join(r, a.columns[:-2]), "joined.h5")
        write(a, "dropped.h5", attributes="drop")
        with h5py.File("joined.h5") as joined, h5py.File("dropped.h5") as dropped:
            for iteration in (joined["data/10"], dropped["data/10"]):
                self.assertEqual([iteration.attrs["time"], iteration.attrs["timeUnitSI"]], [3, 1e-15])
            smoothing = {name: mesh.attrs.get("fieldSmoothing") for name, mesh in joined["data/10/meshes"].items()}
            self.assertEqual(smoothing, {"a": None, "r": b"Binomial"})

    def test_lists_and_globs_name_each_series(self):
        write(particles(1, 5), "scan/a0=1/run_1_%T.h5", species="e")
        write(particles(2, 5).withColumn("w", F.lit(2.0)), "scan/a0=2/run_22_%T.h5", species="e")
        write(particles(3, 5), "scan/a0=3/run_3_%T.h5", species="ions")
        Path("scan/notes.txt").touch()
        paths = [str(Path(name).resolve()) for name in ("scan/a0=1/run_1_%T.h5", "scan/a0=2/run_22_%T.h5")]
        for given in ("scan/*/run_*_%T.h5", "scan/a0={1,2}/*%T.h5", paths):
            rows = read(given, species="e").select("series", "x", "w")
            self.assertEqual([tuple(row) for row in rows.collect()], [(paths[0], 0, 1), (paths[1], 0, 2), (paths[1], 1, 2)])
        self.assertRaisesRegex(Exception, "no series matches", read, "scan/*/other_%T.h5", species="e")
        self.assertRaisesRegex(Exception, "rows of both", write, rows, "mixed.h5", species="e")


if __name__ == "__main__":
    unittest.main(warnings="ignore")
