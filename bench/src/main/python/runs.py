"""Runs one program of a comparison in a fresh process, checks its values, and says what it took."""

import math
import os
import shutil
import signal
import subprocess
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median


class Failure(Exception):
    """A program failed, or ran out of time."""


class WrongValues(Exception):
    """A program wrote or read other values than its workload has."""


@dataclass(frozen=True)
class Outcome:
    seconds: float
    printed: str
    notes: str


def workload_checksum(printed: str) -> float:
    return float(printed.splitlines()[-1].split("\t")[2])


@dataclass(frozen=True, eq=False)
class Run:
    """A command, with what it reads and writes."""

    command: tuple[object, ...]
    variables: dict[str, str] = field(default_factory=dict)
    # How it is timed, in the table's words.
    timing: str = ""
    # A workload prints its own time; anything else is timed as a whole process.
    is_workload: bool = False
    # The runs that must have happened before, and whose outputs it reads.
    needs: tuple["Run", ...] = ()
    # Alone in its directory, which is emptied before each run.
    output: Path | None = None
    # Whether the inputs leave the page cache before each run.
    cold: bool = False
    # A run whose median time this one spends on computing.
    computes_for: "Run | None" = None
    # The checksum that it must print.
    expected: Callable[[], float] | None = None
    checksum_in: Callable[[str], float] = workload_checksum
    tolerance: float = 1e-8
    # A slower check of all the values, made after the first run.
    proof: "Run | None" = None

    def __str__(self) -> str:
        return " ".join([*(f"{name}={value!r}" for name, value in self.variables.items()), *map(str, self.command)])

    def inputs(self) -> Iterator["Run"]:
        for run in self.needs:
            yield run
            yield from run.inputs()


class Runner:
    """Makes each input when it is first needed, and keeps it until it is released."""

    def __init__(self, timeout: float, touches_memory: bool) -> None:
        self.timeout = timeout
        self.touches_memory = touches_memory
        self.kept: dict[Run, Outcome] = {}
        self.proven: set[Run] = set()
        self.computing: dict[Run, float] = {}

    def time(self, run: Run, touches_memory: bool = True) -> Outcome:
        """Deletes the output afterwards, so that the kernel does not write it back during another side's turn."""
        try:
            return self._perform(run, touches_memory and self.touches_memory)
        finally:
            self._delete(run)

    def keep(self, run: Run) -> Outcome:
        if run not in self.kept:
            self.kept[run] = self._perform(run, touches_memory=False)
            if run.output:
                subprocess.run(["sync", "--file-system", run.output.parent], check=True)
        return self.kept[run]

    def release_all_but(self, needed: set[Run]) -> None:
        for run in set(self.kept) - needed:
            self._delete(run)

    def _delete(self, run: Run) -> None:
        self.kept.pop(run, None)
        if run.output and run.output.parent.exists():
            shutil.rmtree(run.output.parent)

    def _perform(self, run: Run, touches_memory: bool) -> Outcome:
        for needed in run.needs:
            self.keep(needed)
        if run.computes_for and run.computes_for not in self.computing:
            self.computing[run.computes_for] = median(self.time(run.computes_for).seconds for _ in range(3))
        if run.output:
            self._delete(run)
            run.output.parent.mkdir(parents=True)
            if touches_memory:
                touch_memory(run.output.parent)
        for needed in run.needs:
            if needed.output and run.cold:
                evict(needed.output.parent)
        outcome = self._execute(run)
        if run.cold:
            # Another row may read the same files next, and must find all of them in memory again.
            for needed in run.needs:
                if needed.output:
                    cache(needed.output.parent)
        if run.expected:
            found, expected = run.checksum_in(outcome.printed), run.expected()
            if not math.isclose(found, expected, rel_tol=run.tolerance):
                raise WrongValues(f"{run} gave the checksum {found:.9g}, not {expected:.9g}")
        if run.proof and run not in self.proven:
            try:
                self._perform(run.proof, touches_memory=False)
            except Failure as failure:
                raise WrongValues(f"the values of {run} fail their check: {failure}") from failure
            self.proven.add(run)
        return outcome

    def _execute(self, run: Run) -> Outcome:
        computing = {"COMPUTE": str(self.computing[run.computes_for])} if run.computes_for else {}
        start = time.perf_counter()
        with subprocess.Popen(
            [str(word) for word in run.command],
            env=os.environ | run.variables | computing,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            process_group=0,
        ) as child:
            try:
                printed, notes = child.communicate(timeout=self.timeout)
            except subprocess.TimeoutExpired:
                raise Failure(f"{run} took over {self.timeout:g} s") from None
            finally:
                if child.poll() is None:
                    os.killpg(child.pid, signal.SIGKILL)
        seconds = time.perf_counter() - start
        if child.returncode:
            raise Failure(f"{run} failed:\n{notes[-2000:]}")
        return Outcome(float(printed.splitlines()[-1].split("\t")[1]) if run.is_workload else seconds, printed, notes)


PAGE_REPORTING = Path("/sys/module/page_reporting")


def touch_memory(directory: Path) -> None:
    """A virtual machine's first touch of fresh memory makes the same writer vary threefold."""
    filler = directory / "filler"
    subprocess.run(["dd", "if=/dev/zero", f"of={filler}", "bs=1M", "count=1536", "status=none"], check=True)
    if PAGE_REPORTING.exists():
        # The guest hands freed pages back to its host every two seconds. A round that is under way would take the filler's.
        time.sleep(2.2)
    filler.unlink()


def files_in(directory: Path) -> list[Path]:
    return [file for file in directory.rglob("*") if file.is_file()]


def evict(directory: Path) -> None:
    """Takes these files, and no others, out of the page cache."""
    for file in files_in(directory):
        with file.open("rb") as stream:
            os.fsync(stream.fileno())
            os.posix_fadvise(stream.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
    largest = max(files_in(directory), key=lambda file: file.stat().st_size)
    resident = subprocess.run(["fincore", "--noheadings", "--output=PAGES", largest], capture_output=True, check=True)
    if int(resident.stdout):
        raise Failure(f"{largest} stays in the page cache; give a --directory on a disk")


def cache(directory: Path) -> None:
    block = bytearray(2**20)
    for file in files_in(directory):
        with file.open("rb", buffering=0) as stream:
            while stream.readinto(block):
                pass
