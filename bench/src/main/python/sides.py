"""The programs that take part in a comparison, each as a run that knows its inputs and its right values."""

import itertools
import json
import os
import sys
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

import values
from runs import Run

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[3]
PEERS = Path(sys.prefix).parent
BUILT = PEERS / "bench"
RELEASED_JAR = BUILT / "released.jar"
CLASS_PATH = os.environ.get("BENCH_CLASSPATH")
JAVA = Path(os.environ["JAVA_HOME"], "bin/java") if os.environ.get("JAVA_HOME") else "java"

NUMBERS = itertools.count()


@dataclass(frozen=True)
class Program:
    """Takes WORKLOAD SERIES [ARGUMENT], and prints the workload, its seconds and its checksum."""

    command: tuple[object, ...]
    variables: dict[str, str] = field(default_factory=dict)
    knows_digest: bool = False
    knows_divisor: bool = True


OURS = Program((ROOT / "bench/workload",), knows_digest=True)
TWO_RANKS = Program((ROOT / "bench/on-ranks", 2))
RELEASED = Program((ROOT / "bench/workload",), {"BENCH_CLASSPATH": str(RELEASED_JAR)}, knows_divisor=False)
REFERENCE = Program((BUILT / "reference_bench",))
JDK, JHDF, ZARR_JAVA = (Program((ROOT / "bench/rival", name), knows_digest=True) for name in ("jdk", "jhdf", "zarr-java"))
TENSORSTORE, ZARR_PYTHON = (
    Program((sys.executable, HERE / "zarr_bench.py"), {"LIBRARY": name}) for name in ("tensorstore", "zarr")
)


class Sides:
    """Makes runs whose outputs lie below one directory. Nothing is started here."""

    def __init__(self, directory: Path, divisor: int) -> None:
        self.directory = directory
        self.divisor = divisor
        # The launcher builds and records its archive on first use, which must not be timed.
        self.launcher = (JAVA, "-cp", CLASS_PATH, "io.openpmd4j.cli.Main") if CLASS_PATH else (ROOT / "openpmd",)
        self.first_launch = Run((*self.launcher, "--version"))

    def place(self, name: str) -> Path:
        return self.directory / str(next(NUMBERS)) / name

    def write(self, program: Program, work: str, name: str, options: str | Run | None = None, **variables: str) -> Run:
        """The options of another Zarr library are a run of ours, whose chunks and codec it takes."""
        series = self.place(name)
        run = self._workload(program, work, series, options, variables)
        run = replace(run, output=series)
        if program is not JDK:
            return replace(run, proof=self._stored(work, series, run.variables))
        # Its files have no format for others to read, so its own reader must find NumPy's checksum of every value.
        return replace(run, proof=replace(self.read(JDK, work.replace("write", "read"), run).proof, needs=()))

    def read(self, program: Program, work: str, writer: Run, *, cold: bool = False, **variables: str) -> Run:
        """Reads what the writer wrote, at the writer's scale."""
        inherited = {name: value for name, value in writer.variables.items() if name in ("ITERATIONS", "TILES")}
        model = writer.needs[0] if writer.needs else None
        run = self._workload(program, work, writer.output, model, inherited | variables)
        timing = run.timing + (", second pass" if "WARMUP" in variables else "")
        run = replace(run, timing=timing, needs=(*run.needs, writer), expected=partial(values.checksum, work, run.variables))
        if program.knows_digest:
            thorough = run.variables | {"DIGEST": "1", "WARMUP": "0"}
            digest = replace(run, variables=thorough, expected=partial(values.checksum, work, thorough), tolerance=0)
            run = replace(run, proof=digest)
        return replace(run, cold=cold)

    def stream(self, parameters: dict[str, str] | None, steps: int, elements: int, pace: str) -> Run:
        """Both ends are ours, or with engine parameters those of the reference."""
        steps = max(3, steps // self.divisor)
        program = ROOT / "bench/stream-end" if parameters is None else BUILT / "stream_bench"
        options = {} if parameters is None else {"adios2": {"engine": {"parameters": {"DataTransport": "WAN"} | parameters}}}
        name = self.place("s.sst")
        command = (sys.executable, HERE / "stream.py", program, name, steps, elements, pace, json.dumps(options))
        # The build may need the network, so it comes before the namespace.
        built = self._workload(OURS, "write-many", self.place("s.h5"), None, {"ITERATIONS": "2"})
        return Run(
            (ROOT / "testdata/peers/sst/isolated", *command),
            timing="plain `java`",
            is_workload=True,
            needs=(built,),
            output=name,
            expected=lambda: steps * sum(range(0, elements, 4099)) + sum(range(steps)),
            tolerance=0,
        )

    def dd(self) -> Run:
        file = self.place("zeros")
        mebibytes = 96 * values.scaled(10, {"DIVISOR": str(self.divisor)})
        return Run(("dd", "if=/dev/zero", f"of={file}", "bs=1M", f"count={mebibytes}"), output=file)

    def convert(self, source: Run) -> Run:
        target = self.place("s_%T.bp5")
        proof = self._stored("write-bulk", target, source.variables)
        return replace(self._openpmd(source, "convert", source.output, target), output=target, proof=proof)

    def pipe(self, source: Run) -> Run:
        target = self.place("s_%T.bp5")
        command = (sys.executable, PEERS / "current/bin/openpmd-pipe", "--infile", source.output, "--outfile", target)
        return Run(command, needs=(source,), output=target, proof=self._stored("write-bulk", target, source.variables))

    def beam(self) -> Run:
        file = self.place("beam_0.h5")
        return Run((PEERS / "analysis/bin/python", HERE / "beam.py", "write", file, 20_000_000 // self.divisor), output=file)

    def stats(self, beam: Run) -> Run:
        def emittance(printed: str) -> float:
            figures = json.loads(printed)["figures"]["particles/electrons"]
            return figures["emittance.x"] + figures["emittance.y"]

        run = self._openpmd(beam, "stats", beam.output, "particles/electrons", "--json")
        return replace(self._expect_emittance(run, beam), checksum_in=emittance)

    def viewer(self, beam: Run, backend: str) -> Run:
        run = Run((PEERS / "analysis/bin/python", HERE / "beam.py", "view", beam.output, backend), needs=(beam,))
        return replace(self._expect_emittance(run, beam), checksum_in=lambda printed: float(printed.splitlines()[-1]))

    @staticmethod
    def _expect_emittance(run: Run, beam: Run) -> Run:
        # The tolerance covers the tools' different corrections for the size of a sample.
        return replace(run, expected=lambda: float(beam.output.with_name("emittance.txt").read_text()), tolerance=1e-5)

    def _openpmd(self, source: Run, *arguments: object) -> Run:
        timing = "plain `java`, whole process" if CLASS_PATH else "`openpmd`, whole process"
        return Run((*self.launcher, *arguments), timing=timing, needs=(self.first_launch, source))

    def _workload(
        self, program: Program, work: str, series: Path | None, options: str | Run | None, variables: dict[str, str]
    ) -> Run:
        needs = (options,) if isinstance(options, Run) else ()
        arguments = [options.output] if isinstance(options, Run) else [options] if options else []
        scale = {"DIVISOR": str(self.divisor if program.knows_divisor else 1)}
        command = (*program.command, work, series, *arguments)
        return Run(command, program.variables | scale | variables, "plain `java`", is_workload=True, needs=needs)

    @staticmethod
    def _stored(work: str, series: Path, variables: dict[str, str]) -> Run:
        sizes = {name: value for name, value in variables.items() if name in values.VARIABLES}
        return Run((sys.executable, HERE / "stored.py", work, series), sizes)
