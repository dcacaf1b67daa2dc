"""The bounds that are no speed-ups: on first passes, surcharges, sizes, growth, memory and open files."""

import json
import math
import sys
from dataclasses import replace
from functools import partial
from statistics import mean, quantiles

from rows import Check, Group, Turns
from runs import Failure, Run, files_in
from sides import OURS, Sides

SMALL_JVM = "-Xmx64m -XX:MaxDirectMemorySize=64m"
MIB = 2**20

Finding = tuple[str, bool]


def first_pass(name: str, first: Run, second: Run) -> Check:
    def measure(turns: Turns) -> Finding:
        turns.take([first, second])
        extra = turns.median(first) - turns.median(second)
        return f"{turns.median(first):.2f} s, {extra:+.2f} s", extra <= 0.3

    return Check(f"{name}, first pass", "+0.3 s", [first, second], measure)


def surcharge(name: str, checked: Run, unchecked: Run, pairs_per_turn: int) -> Check:
    """A few percent drown in the noise of five runs, so this compares many pairs that run back to back."""

    def measure(turns: Turns) -> Finding:
        extras = []
        for pair in range(pairs_per_turn * turns.count):
            order = (unchecked, checked) if pair % 2 else (checked, unchecked)
            seconds = {run: turns.runner.time(run, touches_memory=False).seconds for run in order}
            extras.append(seconds[checked] / seconds[unchecked] - 1)
        fifth = len(extras) // 5
        extra = mean(sorted(extras)[fifth : len(extras) - fifth])
        low, _, high = quantiles(extras)
        return f"{extra:+.1%} ± {(high - low) / math.sqrt(len(extras)):.1%}, in {len(extras)} pairs", extra < 0.05

    return Check(name, "+5%", [checked, unchecked], measure)


def size(name: str, mine: Run, theirs: Run) -> Check:
    def measure(turns: Turns) -> Finding:
        sizes = []
        for run in (mine, theirs):
            turns.runner.keep(run)
            sizes.append(sum(file.stat().st_size for file in files_in(run.output.parent)))
        return f"{sizes[0] / sizes[1]:.3f}", sizes[0] / sizes[1] <= 1.05

    return Check(name, "1.05", [mine, theirs], measure)


def growth(sides: Sides, name: str) -> Group:
    def measure(runs: list[Run], turns: Turns) -> Finding:
        few, many = (turns.runner.keep(run) for run in runs)
        slower = many.seconds / few.seconds
        heap = (int(many.notes.split()[-1]) - int(few.notes.split()[-1])) / MIB
        return f"{slower:.1f} times the {few.seconds:.2f} s; live heap {heap:+.1f} MiB", slower <= 11 and heap <= 8

    small = {"LIVE_HEAP": "1", "JAVA_OPTS": SMALL_JVM}
    writers = [sides.write(OURS, "write-many", name, ITERATIONS=str(n // sides.divisor), **small) for n in (4000, 40000)]
    readers = [sides.read(OURS, "read-many", writer, **small) for writer in writers]
    return [
        Check(f"`{work} {name}`, 40,000 against 4,000", "11 times; 8 MiB", runs, partial(measure, runs))
        for work, runs in (("write-many", writers), ("read-many", readers))
    ]


def completes(name: str, runs: list[Run]) -> Check:
    def measure(turns: Turns) -> Finding:
        try:
            for run in runs:
                turns.runner.release_all_but(set(run.inputs()))
                turns.runner.time(run)
        except Failure as failure:
            print(failure, file=sys.stderr)
            return "fails", False
        return "completes", True

    return Check(name, "completes", runs, measure)


def small_heap(sides: Sides, name: str) -> Check:
    """Leaves out the tiles, whose own array is as large as the heap."""
    readers = {
        "write-bulk": ("read-bulk", "read-slice"),
        "write-many": ("read-many", "open-one"),
        "write-species": ("read-species",),
        "write-huge": ("read-huge",),
    }
    runs = []
    for work, reads in readers.items():
        writer = sides.write(OURS, work, name, JAVA_OPTS=SMALL_JVM)
        runs += [sides.read(OURS, read, writer, JAVA_OPTS=SMALL_JVM) for read in reads]
    return completes(f"Bulk, many, species and huge on `{name}` in 64 MiB", runs)


def few_files(sides: Sides) -> Check:
    reader = sides.read(OURS, "read-many", sides.write(OURS, "write-many", "s_%T.h5"))
    limited = replace(reader, command=("prlimit", "--nofile=128", *reader.command))
    return completes("`read-many s_%T.h5` with 128 open files", [limited])


def resident_size(sides: Sides) -> Check:
    records = sides.place("records")
    writer = sides.write(OURS, "write-bulk", "s_%T.h5", json.dumps({"statistics_directory": str(records)}))
    timed = replace(writer, command=("/usr/bin/time", "-f", "%M", *writer.command))

    def measure(turns: Turns) -> Finding:
        measured = int(turns.runner.time(timed).notes.split()[-1]) * 1024
        (record,) = records.iterdir()
        error = abs(json.loads(record.read_text())["peak_resident_bytes"] / measured - 1)
        return f"{error:.1%} of {measured / MIB:.0f} MiB", error <= 0.02

    return Check("Recorded peak resident size, against GNU time's", "2%", [timed], measure)
