"""The rows of the comparison, and their targets."""

import itertools
import json
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import checks
from rows import Check, Group, Row
from runs import Run
from sides import (
    BUILT,
    JDK,
    JHDF,
    OURS,
    REFERENCE,
    RELEASED,
    RELEASED_JAR,
    TENSORSTORE,
    TWO_RANKS,
    ZARR_JAVA,
    ZARR_PYTHON,
    Sides,
)
from values import EVEN_TILES

UNCHUNKED = '{"hdf5": {"dataset": {"chunks": "none"}}}'
TILE_CHUNKS = '{"hdf5": {"dataset": {"chunks": [32, 32, 32]}}}'
ZSTD = '{"dataset": {"compression": "zstd:1:noshuffle"}}'
DEFLATED = json.dumps(
    {
        "hdf5": {
            "dataset": {
                "chunks": "auto",
                "permanent_filters": [{"id": 2, "flags": "mandatory"}, {"type": "zlib", "aggression": 1}],
            }
        }
    }
)
BINARY = ("s.h5", "s.bp5", "s.zarr")
BEST = "reference's best"
ITS_BP5 = "reference's BP5"

Groups = Iterator[Group]


def rows(name: str, ours: Run, *rivals: tuple[str, Run | dict[str, Run] | None, float | None]) -> Group:
    """Each rival is its name, its run or its runs by setting, and the target. One without a run is left out."""
    return [
        Row(name, ours, against, theirs if isinstance(theirs, dict) else {"": theirs}, target)
        for against, theirs, target in rivals
        if theirs
    ]


def released(run: Run) -> tuple[str, Run | None, float]:
    return "last release", run if RELEASED_JAR.exists() else None, 1


def bare(run: Run | None) -> tuple[str, Run | None, None]:
    return "bare JDK", run, None


class Targets:
    """Each public method is a section of the table."""

    def __init__(self, sides: Sides, uneven_tiles: str) -> None:
        self.sides = sides
        self.write = sides.write
        self.read = sides.read
        self.warm = partial(sides.read, WARMUP="1")
        self.uneven_tiles = uneven_tiles

    def tiles(self) -> Groups:
        for label, tiles in (("even", EVEN_TILES), ("uneven", self.uneven_tiles)):
            write = partial(self.write, TILES=tiles)
            hdf5, bp5 = (write(REFERENCE, "write-tiles", name) for name in ("s.h5", "s.bp5"))
            tuned = {"defaults": hdf5, "32³ chunks": write(REFERENCE, "write-tiles", "s.h5", TILE_CHUNKS)}
            even = label == "even"
            jdk = write(JDK, "write-tiles", "s.raw")
            rivals = {
                "s.h5": [("reference", hdf5, None if even else 10), (BEST, tuned, 1.5 if even else None)],
                "s.bp5": [("reference", bp5, None if even else 2.5)],
                "s.zarr": [(ITS_BP5, bp5, None if even else 1)],
            }
            for name, read_target in zip(BINARY, (2.5, 1.2, 1), strict=True):
                bulk = ("our `write-bulk`", self.write(OURS, "write-bulk", name), 1 / 2.5)
                mine = {how: write(OURS, "write-tiles", name, STORE=how) for how in ("store", "storeDeferred")}
                yield [
                    row
                    for how, run in mine.items()
                    for row in rows(f"`write-tiles {name}`, {label}, `{how}`", run, bulk, *rivals[name], bare(jdk))
                ]
                against, writer, _ = rivals[name][0]
                theirs = self.read(REFERENCE, "read-tiles", writer)
                best = {"defaults": theirs, "32³ chunks": self.read(REFERENCE, "read-tiles", tuned["32³ chunks"])}
                yield rows(
                    f"`read-tiles {name}`, {label}",
                    self.read(OURS, "read-tiles", mine["storeDeferred"]),
                    (against, theirs, read_target),
                    (BEST, best if name == "s.h5" else None, None),
                    bare(self.read(JDK, "read-tiles", jdk)),
                )

    def species(self) -> Groups:
        theirs = self.write(REFERENCE, "write-species", "s.bp5")
        mine = {name: self.write(OURS, "write-species", name) for name in BINARY}
        flat, tree = (self.write(JDK, "write-species", name) for name in ("s.raw", "s.tree"))
        jdk = dict(zip(BINARY, (flat, flat, tree), strict=True))
        yield [
            row
            for name, run in mine.items()
            for row in rows(f"`write-species {name}`", run, (ITS_BP5, theirs, 1.5), bare(jdk[name]))
        ]
        read = partial(self.read, work="read-species")
        rival = (ITS_BP5, read(REFERENCE, writer=theirs), 2)
        yield [
            row
            for name, run in mine.items()
            for row in rows(f"`read-species {name}`", read(OURS, writer=run), rival, bare(read(JDK, writer=jdk[name])))
        ]

    def bulk(self) -> Groups:
        for name in ("s_%T.h5", "s.h5", "s_%T.bp5", "s.bp5"):
            hdf5 = name.endswith(".h5")
            mine, theirs, old = (self.write(side, "write-bulk", name) for side in (OURS, REFERENCE, RELEASED))
            jdk = self.write(JDK, "write-bulk", "s.raw")
            jhdf = self.write(JHDF, "write-bulk", name) if name == "s.h5" else None
            yield rows(
                f"`write-bulk {name}`",
                mine,
                ("reference", theirs, 3.5 if hdf5 else 1.7),
                ("`dd`", self.sides.dd(), 0.8),
                ("jhdf", jhdf, 2),
                released(old),
                bare(jdk),
            )
            layouts = {"defaults": theirs}
            if hdf5:
                layouts["unchunked"] = self.write(REFERENCE, "write-bulk", name, UNCHUNKED)
            for work, target in (("read-bulk", 2.5 if hdf5 else 3), ("read-slice", 2 if hdf5 else 4)):
                whole = work == "read-bulk"
                reader = self.warm(OURS, work, mine)
                yield [
                    *rows(
                        f"`{work} {name}`",
                        reader,
                        (BEST, {layout: self.read(REFERENCE, work, writer) for layout, writer in layouts.items()}, target),
                        ("jhdf", self.warm(JHDF, work, jhdf) if jhdf and whole else None, 2),
                        released(self.warm(RELEASED, work, old)),
                        bare(self.warm(JDK, work, jdk)),
                    ),
                    checks.first_pass(f"`{work} {name}`", self.read(OURS, work, mine), reader),
                ]
                cold = {layout: self.read(REFERENCE, work, writer, cold=True) for layout, writer in layouts.items()}
                yield rows(
                    f"`{work} {name}`, uncached",
                    self.read(OURS, work, mine, cold=True),
                    ("reference", cold["defaults"], 1),
                    (BEST, cold if hdf5 else None, None),
                    bare(self.read(JDK, work, jdk, cold=True)),
                )

    def ranks(self) -> Groups:
        for name in ("s", "s_%T"):
            hdf5, bp5 = (self.write(TWO_RANKS, "write-bulk", name + suffix) for suffix in (".h5", ".bp5"))
            yield rows(f"`write-bulk {name}.h5`, two ranks", hdf5, ("our BP5, two ranks", bp5, 1 / 1.3))

    def deflate(self) -> Groups:
        mine, theirs, old = (self.write(side, "write-bulk", "s.h5", DEFLATED) for side in (OURS, REFERENCE, RELEASED))
        yield rows("`write-bulk s.h5`, deflate", mine, ("reference", theirs, 1.8), released(old))
        yield rows(
            "`read-bulk s.h5`, deflate",
            self.warm(OURS, "read-bulk", mine),
            ("reference", self.read(REFERENCE, "read-bulk", theirs), 1.8),
            released(self.warm(RELEASED, "read-bulk", old)),
        )
        yield [checks.size("Size with deflate, over the reference's", mine, theirs)]

    def many(self) -> Groups:
        targets = {"s_%T.h5": (10, 10, 2), "s.h5": (10, 10, 10), "s_%T.bp5": (10, 10, None), "s.bp5": (2, 5, 5)}
        for name, (write, read, open_one) in targets.items():
            mine, theirs, old = (self.write(side, "write-many", name) for side in (OURS, REFERENCE, RELEASED))
            jdk = self.write(JDK, "write-many", name.split(".")[0] + ".raw")
            yield rows(f"`write-many {name}`", mine, ("reference", theirs, write), released(old), bare(jdk))
            for work, target, reader in (("read-many", read, self.read), ("open-one", open_one, self.warm)):
                ours = reader(OURS, work, mine)
                rival = ("reference", self.read(REFERENCE, work, theirs), target)
                limit = bare(reader(JDK, work, jdk) if work == "read-many" else None)
                group = rows(f"`{work} {name}`", ours, rival, released(reader(RELEASED, work, old)), limit)
                if work == "open-one":
                    group.append(checks.first_pass(f"`{work} {name}`", self.read(OURS, work, mine), ours))
                yield group

    def zarr(self) -> Groups:
        for label, options in (("raw", "{}"), ("zstd", ZSTD)):
            raw = label == "raw"
            mine, model = (self.write(OURS, "write-bulk", "s.zarr", options) for _ in range(2))
            tensorstore, python, java = (
                self.write(side, "write-bulk", "s.zarr", model) for side in (TENSORSTORE, ZARR_PYTHON, ZARR_JAVA)
            )
            jdk = self.write(JDK, "write-bulk", "s.raw")
            yield rows(
                f"`write-bulk s.zarr`, {label}",
                mine,
                ("tensorstore", tensorstore, 1),
                ("Zarr-Java", java, 2),
                ("`dd`", self.sides.dd() if raw else None, 0.8),
                ("zarr-python", python, None),
                bare(jdk if raw else None),
            )
            yield rows(
                f"`read-bulk s.zarr`, {label}",
                self.warm(OURS, "read-bulk", model),
                ("tensorstore", self.read(TENSORSTORE, "read-bulk", tensorstore), 2 if raw else 1),
                ("Zarr-Java", self.warm(ZARR_JAVA, "read-bulk", java), 2),
                ("zarr-python", self.read(ZARR_PYTHON, "read-bulk", python), None),
                bare(self.warm(JDK, "read-bulk", jdk) if raw else None),
            )

    def checksums(self) -> Groups:
        """The default checksums may cost 5%. The peers here lack some of these codecs, so the reads vouch for the writes."""
        for name, codec in itertools.product(BINARY, ("zstd", "lz4", "deflate")):
            writers = [
                replace(self.write(OURS, "write-bulk", name, f"dataset = {{compression = '{codec}'{more}}}"), proof=None)
                for more in ("", ", checksums = false")
            ]
            readers = [self.warm(OURS, "read-bulk", writer) for writer in writers]
            for work, (checked, unchecked) in (("write-bulk", writers), ("read-bulk", readers)):
                yield [
                    checks.surcharge(
                        f"`{work} {name}`, {codec}, checksums", checked, unchecked, 2 if codec == "deflate" else 6
                    )
                ]

    def convert(self) -> Groups:
        source = self.write(REFERENCE, "write-bulk", "s_%T.h5")
        yield rows("`convert` HDF5 to BP5", self.sides.convert(source), ("`openpmd-pipe`", self.sides.pipe(source), 2.5))

    def stats(self) -> Groups:
        beam = self.sides.beam()
        viewer = {backend: self.sides.viewer(beam, backend) for backend in ("openpmd-api", "h5py")}
        yield rows("`stats` of 20 million particles", self.sides.stats(beam), ("openPMD-viewer's emittance", viewer, 4))

    def background(self) -> Groups:
        for name, durability, target in (("s.h5", "process", None), ("s.bp5", "process", None), ("s.h5", "sync", 1.5)):
            options = f"durability = '{durability}'"
            writing = self.write(OURS, "write-computing", name, options)
            waiting, behind, old = (
                replace(self.write(side, "write-computing", name, options + more), computes_for=writing)
                for side, more in ((OURS, ""), (OURS, "\nbackground = true"), (RELEASED, "\nbackground = true"))
            )
            label = f"`write-computing {name}`, {'synced, ' if durability == 'sync' else ''}background"
            yield rows(label, behind, ("ours, waiting", waiting, target), *([released(old)] if target else []))

    def batches(self) -> Groups:
        write = partial(self.write, LD_PRELOAD=str(BUILT / "slow_sync.so"), ITERATIONS="100")
        for name in ("s.h5", "s.bp5"):
            mine, old = (
                write(side, "write-many", name, '{"durability": "sync", "batch": 100}') for side in (OURS, RELEASED)
            )
            single = ("ours, singly", write(OURS, "write-many", name, '{"durability": "sync"}'), 10)
            yield rows(f"100 commits to `{name}`, 50 ms a sync, batched", mine, single, released(old))

    def streams(self) -> Groups:
        settings = {"defaults": {}, "no preload": {"SpeculativePreloadMode": "OFF"}}
        # With its defaults the reference may wait for a delayed acknowledgement in each small step, so that run is short.
        for name, against, labels, target, *size in (
            ("100 steps of 64 MiB over SST", BEST, settings, 1.5, 101, 8 << 20, "overlapping"),
            ("Latency over SST, 500 steps of 64 bytes", "reference", ["defaults"], 2, 500, 8, "singly"),
            ("Latency over SST, 20,000 steps of 64 bytes", BEST, ["no preload"], 2, 20_000, 8, "singly"),
        ):
            theirs = {label: self.sides.stream(settings[label], *size) for label in labels}
            yield rows(name, self.sides.stream(None, *size), (against, theirs, target))

    def growth(self) -> Groups:
        for name in BINARY:
            yield checks.growth(self.sides, name)

    def memory(self) -> Groups:
        bounds: list[Check] = [checks.small_heap(self.sides, name) for name in BINARY]
        yield from ([check] for check in (*bounds, checks.few_files(self.sides), checks.resident_size(self.sides)))
