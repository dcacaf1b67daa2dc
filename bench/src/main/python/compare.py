"""Measures the workloads of bench/README.md against their targets, and prints them as Markdown tables.

Exits with 1 if a target is missed, and with 3 if a program fails or its values are wrong. BENCH_CLASSPATH names the
classes to measure, in place of a build.
"""

import argparse
import os
import re
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from chart import chart
from rows import SLOW_SECONDS, Check, Group, Row, Turns
from runs import Failure, Runner, WrongValues
from sides import Sides
from table import Bound, Race, markdown
from targets import Targets

SECTIONS = [name for name in vars(Targets) if not name.startswith("_")]
QUICK_DIVISOR = 20
MISSED, FAILED = 1, 3


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def pattern(text: str) -> re.Pattern[str]:
    try:
        return re.compile(text)
    except re.error as error:
        raise argparse.ArgumentTypeError(str(error)) from error


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="compare", description=__doc__)
    add = parser.add_argument
    add("sections", nargs="*", choices=SECTIONS, help="default: all")
    add("--rows", type=pattern, default="", metavar="REGEX", help="only the rows whose name has a match")
    add("--list", action="store_true", help="print the rows' names and targets, and run nothing")
    add("--runs", type=positive, help="runs of each side (default: 5)")
    add("--slow-runs", type=positive, help=f"runs of a side that takes over {SLOW_SECONDS} s (default: as many)")
    add("--quick", action="store_true", help="try the rows: one run, few iterations, and no miss counts")
    add("--uneven", default="16 48 7", metavar="'SMALLEST LARGEST SEED'", help="the uneven tiles (default: %(default)s)")
    add("--timeout", type=positive, default=1800, metavar="SECONDS", help="for each process (default: %(default)s)")
    add("--directory", help="where to write, about 12 GiB (default: the temporary directory)")
    add("--chart", type=Path, help="an SVG file to draw the rows of docs/performance.md in")
    return parser


def measure(group: Group, turns: Turns) -> Iterator[Race | Bound]:
    turns.take([run for row in group if isinstance(row, Row) for run in row.runs])
    for row in group:
        if isinstance(row, Check):
            found, met = row.measure(turns)
            yield Bound(row.name, found, row.target, met)
        else:
            setting, best = min(row.settings.items(), key=lambda entry: turns.median(entry[1]))
            against = f"{row.against} ({setting})" if setting else row.against
            yield Race(row.name, row.ours.timing, turns.seconds[row.ours], against, turns.seconds[best], row.target)


def compare(groups: list[Group], arguments: argparse.Namespace) -> int:
    runner = Runner(arguments.timeout, touches_memory=not arguments.quick)
    runs = arguments.runs or (1 if arguments.quick else 5)
    results: list[Race | Bound] = []
    failed = False
    for position, group in enumerate(groups):
        waiting = list(group)
        try:
            for result in measure(group, Turns(runner, runs, arguments.slow_runs or runs)):
                print(result, file=sys.stderr, flush=True)
                results.append(result)
                waiting.pop(0)
        except (Failure, WrongValues) as error:
            print(f"error: {error}", file=sys.stderr, flush=True)
            found = "wrong values" if isinstance(error, WrongValues) else "a program failed"
            results += [Bound(row.key, found, "runs", False) for row in waiting]
            failed = True
        later = [run for rest in groups[position + 1 :] for row in rest for run in row.runs]
        runner.release_all_but({*later, *(needed for run in later for needed in run.inputs())})

    if arguments.quick:
        print("A trial, not a measurement: the last release ran at full scale, and all other sides at a small one.\n")
    for name in ("JAVA_OPTS", "JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS"):
        if os.environ.get(name):
            print(f"This was no plain `java`: `{name}` was `{os.environ[name]}`.\n")
    print(markdown(results))
    if arguments.chart:
        arguments.chart.write_text(chart([result for result in results if isinstance(result, Race)]))
    if failed:
        return FAILED
    return 0 if arguments.quick or all(result.met for result in results) else MISSED


def main() -> int:
    parser = make_parser()
    arguments = parser.parse_args()
    # Left over in a shell, these would change the work behind a row's name.
    for name in ("ITERATIONS", "WARMUP", "DIGEST", "COMPUTE", "LIVE_HEAP", "ACKNOWLEDGE"):
        os.environ.pop(name, None)
    with tempfile.TemporaryDirectory(prefix="openpmd4j-compare-", dir=arguments.directory) as directory:
        targets = Targets(Sides(Path(directory), QUICK_DIVISOR if arguments.quick else 1), arguments.uneven)
        groups = [
            chosen
            for section in arguments.sections or SECTIONS
            for group in getattr(targets, section)()
            if (chosen := [row for row in group if arguments.rows.search(row.key)])
        ]
        if not groups:
            parser.error("no row matches; --list shows their names")
        if arguments.list:
            print("\n".join(f"{row.key}\t{row.target or 'none'}" for group in groups for row in group))
            return 0
        return compare(groups, arguments)


if __name__ == "__main__":
    sys.exit(main())
