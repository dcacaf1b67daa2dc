"""Runs one program of a comparison in a fresh process, and says what it took."""

import os
import shutil
import subprocess
import sys
import time
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parents[4]
PEERS = Path(sys.executable).parent
TIMEOUT_SECONDS = 1800


@dataclass(frozen=True)
class Outcome:
    seconds: float
    checksum: float
    notes: str


@dataclass(frozen=True)
class Run:
    """A command. A workload prints its own time; any other is timed as a whole process."""

    command: tuple[str, ...]
    output: Path | None = None
    is_workload: bool = True
    variables: dict[str, str] = field(default_factory=dict)

    def __call__(self) -> Outcome:
        if self.output:
            clear(self.output.parent)
            touch_memory(self.output.parent)
        start = time.perf_counter()
        done = subprocess.run(
            self.command,
            env=os.environ | self.variables,
            capture_output=True,
            text=True,
            timeout=TIMEOUT_SECONDS,
            check=False,
        )
        seconds = time.perf_counter() - start
        if done.returncode:
            raise RuntimeError(f"{' '.join(self.command)} failed:\n{done.stderr[-2000:]}")
        if not self.is_workload:
            return Outcome(seconds, 0, done.stderr)
        _, printed, checksum = done.stdout.splitlines()[-1].split("\t")
        return Outcome(float(printed), float(checksum), done.stderr)


def workload(program: list[Path], name: str, series: Path, options: str, variables: dict[str, str]) -> Run:
    command = (*map(str, program), name, str(series), options)
    return Run(command, series if name.startswith("write") else None, variables=variables)


def ours(name: str, series: Path, options: str = "{}", **variables: str) -> Run:
    return workload([ROOT / "bench/workload"], name, series, options, variables)


def reference(name: str, series: Path, options: str = "{}") -> Run:
    return workload([PEERS / "reference_bench"], name, series, options, {})


def zarr_peer(library: str, name: str, series: Path, model: Path) -> Run:
    program = [PEERS / "python", Path(__file__).with_name("zarr_bench.py")]
    return workload(program, name, series, str(model), {"LIBRARY": library})


def process(*command: object, output: Path | None = None, **variables: str) -> Run:
    return Run(tuple(map(str, command)), output, False, variables)


def clear(directory: Path) -> None:
    shutil.rmtree(directory, ignore_errors=True)
    directory.mkdir(parents=True)


def touch_memory(directory: Path) -> None:
    """A virtual machine's first touch of fresh memory makes the same writer vary threefold."""
    filler = directory / "filler"
    subprocess.run(["dd", "if=/dev/zero", f"of={filler}", "bs=1M", "count=1536", "status=none"], check=True)
    filler.unlink()


def size_of(series: Path) -> int:
    return sum(file.stat().st_size for file in series.parent.rglob("*") if file.is_file())
