"""Measures the targets of docs/performance.md, and exits with 1 if one is missed."""

import argparse
import json
import math
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median

from runs import PEERS, ROOT, Outcome, Run, ours, process, reference, size_of, zarr_peer
from table import Bound, Race, chart, markdown

UNCHUNKED = '{"hdf5": {"dataset": {"chunks": "none"}}}'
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
SMALL_JVM = "-Xmx64m -XX:MaxDirectMemorySize=64m"
SLOW_SECONDS = 10
MIB = 2**20

Results = Iterator[Race | Bound]


class Comparison:
    """Each public method is a section of the table."""

    def __init__(self, directory: Path, runs: int, slow_runs: int) -> None:
        self.directory = directory
        self.runs = runs
        self.slow_runs = slow_runs

    def bulk(self) -> Results:
        for name, target in (("s_%T.h5", 2), ("s.h5", 2), ("s_%T.bp5", 1.2), ("s.bp5", 1.2)):
            mine, theirs = self._series("ours", name), self._series("theirs", name)
            rivals = {"reference": reference("write-bulk", theirs), "`dd`": self._dd()}
            times = self._turns(ours("write-bulk", mine), rivals)
            yield Race(f"`write-bulk {name}`", times["ours"], "reference", times["reference"], target)
            yield Race(f"`write-bulk {name}`", times["ours"], "`dd`", times["`dd`"], 0.8)
            self._check_values("bulk", mine, theirs)
            settings = {"reference": theirs}
            if name.endswith(".h5"):
                settings["reference, unchunked"] = self._series("tuned", name)
                reference("write-bulk", settings["reference, unchunked"], UNCHUNKED)()
            for read in ("read-bulk", "read-slice"):
                readers = {label: reference(read, series) for label, series in settings.items()}
                yield from self._short_read(read, mine, readers, 1.3)

    def deflate(self) -> Results:
        mine, theirs = self._series("ours", "s.h5"), self._series("theirs", "s.h5")
        writer = ours("write-bulk", mine, DEFLATED)
        yield self._race("`write-bulk s.h5`, deflate", writer, {"reference": reference("write-bulk", theirs, DEFLATED)}, 1.8)
        self._check_values("bulk", mine, theirs)
        reader = ours("read-bulk", mine, WARMUP="1")
        yield self._race("`read-bulk s.h5`, deflate", reader, {"reference": reference("read-bulk", theirs)}, 1.8)
        ratio = size_of(mine) / size_of(theirs)
        yield Bound("Size with deflate, over the reference's", f"{ratio:.3f}", "1.05", ratio <= 1.05)

    def many(self) -> Results:
        targets = {"s_%T.h5": (10, 10, 2), "s.h5": (10, 10, 10), "s_%T.bp5": (10, 10, 2), "s.bp5": (2, 5, 5)}
        for name, (write, read, open_one) in targets.items():
            mine, theirs = self._series("ours", name), self._series("theirs", name)
            for work, target in (("write-many", write), ("read-many", read)):
                yield self._race(f"`{work} {name}`", ours(work, mine), {"reference": reference(work, theirs)}, target)
            self._check_values("many", mine, theirs)
            yield from self._short_read("open-one", mine, {"reference": reference("open-one", theirs)}, open_one)

    def zarr(self) -> Results:
        for label, options in (("raw", "{}"), ("zstd", '{"dataset": {"compression": "zstd:1:noshuffle"}}')):
            mine = self._series("ours", "s.zarr")
            stores = {"tensorstore": self._series("theirs", "s.zarr"), "zarr": self._series("tuned", "s.zarr")}
            writers = {library: zarr_peer(library, "write-bulk", store, mine) for library, store in stores.items()}
            extra = {} if label == "zstd" else {"`dd`": self._dd()}
            times = self._turns(ours("write-bulk", mine, options), writers | extra)
            best = min(stores, key=lambda library: median(times[library]))
            for rival, target in [(best, 1.2)] + [(dd, 0.8) for dd in extra]:
                yield Race(f"`write-bulk s.zarr`, {label}", times["ours"], rival, times[rival], target)
            self._check_values("bulk", mine, *stores.values())
            readers = {library: zarr_peer(library, "read-bulk", store, mine) for library, store in stores.items()}
            yield self._race(f"`read-bulk s.zarr`, {label}", ours("read-bulk", mine, WARMUP="1"), readers, 1.2)

    def convert(self) -> Results:
        source = self._series("tuned", "s_%T.h5")
        reference("write-bulk", source)()
        mine, theirs = self._series("ours", "s_%T.bp5"), self._series("theirs", "s_%T.bp5")
        converter = process(ROOT / "openpmd", "convert", source, mine, output=mine)
        pipe = process(sys.executable, PEERS / "openpmd-pipe", "--infile", source, "--outfile", theirs, output=theirs)
        yield self._race("`convert` HDF5 to BP5", converter, {"`openpmd-pipe`": pipe}, 2)
        self._check_values("bulk", mine, theirs)

    def background(self) -> Results:
        for name, durability in (("s.h5", "process"), ("s.bp5", "process"), ("s.h5", "sync")):
            series = self._series("ours", name)
            options = f"durability = '{durability}'"
            compute = str(median(ours("write-computing", series, options)().seconds for _ in range(3)))
            behind = ours("write-computing", series, f"{options}\nbackground = true", COMPUTE=compute)
            waiting = ours("write-computing", series, options, COMPUTE=compute)
            label = f"`write-computing {name}`, {'synced, ' if durability == 'sync' else ''}background"
            yield self._race(label, behind, {"ours, waiting": waiting}, 1.5)

    def batches(self) -> Results:
        slow = {"LD_PRELOAD": str(PEERS.parent / "lib/slow_sync.so"), "ITERATIONS": "100"}
        for name in ("s.h5", "s.bp5"):
            series = self._series("ours", name)
            batched = ours("write-many", series, '{"durability": "sync", "batch": 100}', **slow)
            single = ours("write-many", series, '{"durability": "sync"}', **slow)
            yield self._race(f"100 commits to `{name}`, 50 ms a sync, batched", batched, {"ours, singly": single}, 10)

    def growth(self) -> Results:
        for name in ("s.h5", "s.bp5", "s.zarr"):
            series = self._series("ours", name)
            few, many = (
                {
                    work: ours(work, series, ITERATIONS=count, LIVE_HEAP="1", JAVA_OPTS=SMALL_JVM)()
                    for work in ("write-many", "read-many")
                }
                for count in ("4000", "40000")
            )
            for work in few:
                slower = many[work].seconds / few[work].seconds
                heap = (int(many[work].notes) - int(few[work].notes)) / MIB
                found = f"{slower:.1f} times the {few[work].seconds:.2f} s; live heap {heap:+.1f} MiB"
                yield Bound(f"`{work} {name}`, 40,000 against 4,000", found, "11 times; 8 MiB", slower <= 11 and heap <= 8)

    def memory(self) -> Results:
        works = ["write-bulk", "read-bulk", "read-slice", "write-many", "read-many", "open-one", "write-huge", "read-huge"]
        for name in ("s.h5", "s.bp5", "s.zarr"):
            series = self._series("ours", name)
            yield completes(f"All workloads on `{name}` in 64 MiB", [ours(w, series, JAVA_OPTS=SMALL_JVM) for w in works])
        files = self._series("ours", "s_%T.h5")
        limited = process("prlimit", "--nofile=128", *ours("read-many", files).command)
        yield completes("`read-many s_%T.h5` with 128 open files", [ours("write-many", files), limited])

        records = self._series("records", "")
        options = json.dumps({"statistics_directory": str(records)})
        timed = process("/usr/bin/time", "-f", "%M", *ours("write-bulk", files, options).command, output=files)
        measured = int(timed().notes) * 1024
        (record,) = records.iterdir()
        error = abs(json.loads(record.read_text())["peak_resident_bytes"] / measured - 1)
        yield Bound(
            f"Recorded peak resident size, against GNU time's {measured / MIB:.0f} MiB", f"{error:.1%}", "2%", error <= 0.02
        )

    def _series(self, side: str, name: str) -> Path:
        return self.directory / side / name

    def _dd(self) -> Run:
        file = self._series("dd", "zeros")
        return process("dd", "if=/dev/zero", f"of={file}", "bs=1M", "count=960", output=file)

    def _turns(self, mine: Run, rivals: dict[str, Run]) -> dict[str, list[float]]:
        outcomes: dict[str, list[Outcome]] = {}
        for turn in range(self.runs):
            for side, run in ({"ours": mine} | rivals).items():
                earlier = outcomes.setdefault(side, [])
                if turn < self.slow_runs or earlier[0].seconds < SLOW_SECONDS:
                    earlier.append(run())
        expected = outcomes["ours"][0].checksum
        for side, results in outcomes.items():
            if not all(math.isclose(result.checksum, expected, rel_tol=1e-8) for result in results):
                sys.exit(f"{side} read other values than {' '.join(mine.command)}")
        return {side: [result.seconds for result in results] for side, results in outcomes.items()}

    def _race(self, name: str, mine: Run, rivals: dict[str, Run], target: float) -> Race:
        times = self._turns(mine, rivals)
        best = min(rivals, key=lambda rival: median(times[rival]))
        return Race(name, times["ours"], best, times[best], target)

    def _short_read(self, work: str, series: Path, rivals: dict[str, Run], target: float) -> Results:
        race = self._race(f"`{work} {series.name}`", ours(work, series, WARMUP="1"), rivals, target)
        yield race
        cold = median(ours(work, series)().seconds for _ in range(self.runs))
        extra = cold - median(race.ours)
        yield Bound(f"{race.name}, cold", f"{cold:.2f} s, {extra:+.2f} s", "+0.3 s", extra <= 0.3)

    def _check_values(self, size: str, *all_series: Path) -> None:
        for series in all_series:
            process(sys.executable, Path(__file__).with_name("values.py"), size, series)()


def completes(name: str, runs: list[Run]) -> Bound:
    try:
        for run in runs:
            run()
    except RuntimeError as failure:
        print(failure, file=sys.stderr)
        return Bound(name, "fails", "completes", False)
    return Bound(name, "completes", "completes", True)


def main() -> int:
    sections: dict[str, Callable[[Comparison], Results]] = {
        name: method for name, method in vars(Comparison).items() if not name.startswith("_")
    }
    parser = argparse.ArgumentParser(prog="compare", description=__doc__)
    parser.add_argument("sections", nargs="*", choices=sections, help="default: all")
    parser.add_argument("--runs", type=int, default=5, help="runs of each side (default: 5)")
    parser.add_argument("--slow-runs", type=int, help=f"runs of a side that takes over {SLOW_SECONDS} s (default: as many)")
    parser.add_argument("--directory", help="where to write, about 10 GiB (default: the temporary directory)")
    parser.add_argument("--chart", type=Path, help="an SVG file to draw the speed-ups in")
    arguments = parser.parse_args()

    results: list[Race | Bound] = []
    for name in arguments.sections or sections:
        directory = Path(tempfile.mkdtemp(prefix="openpmd4j-compare-", dir=arguments.directory))
        try:
            comparison = Comparison(directory, max(1, arguments.runs), max(1, arguments.slow_runs or arguments.runs))
            for result in sections[name](comparison):
                print(result, file=sys.stderr, flush=True)
                results.append(result)
        finally:
            shutil.rmtree(directory)
    print(markdown(results))
    if arguments.chart:
        arguments.chart.write_text(chart([result for result in results if isinstance(result, Race)]))
    return 0 if all(result.met for result in results) else 1


if __name__ == "__main__":
    sys.exit(main())
