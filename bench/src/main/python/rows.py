"""What a comparison consists of: rows of speed-ups, and checks of other bounds."""

from collections.abc import Callable
from dataclasses import dataclass
from statistics import median

from runs import Run, Runner

SLOW_SECONDS = 10


@dataclass(frozen=True)
class Row:
    """Our run against another side, at the fastest of that side's settings. A row without a target only informs."""

    name: str
    ours: Run
    against: str
    settings: dict[str, Run]
    target: float | None

    @property
    def key(self) -> str:
        return f"{self.name} vs {self.against}".replace("`", "")

    @property
    def runs(self) -> list[Run]:
        return [self.ours, *self.settings.values()]


@dataclass(frozen=True)
class Check:
    """A target that is no speed-up. Its measurement returns what it found, and whether that meets the target."""

    name: str
    target: str
    runs: list[Run]
    measure: Callable[["Turns"], tuple[str, bool]]

    @property
    def key(self) -> str:
        return self.name.replace("`", "")


# Rows whose sides take turns together. A run that several of them name is measured once.
Group = list[Row | Check]


class Turns:
    """Times runs in alternation, and remembers their seconds."""

    def __init__(self, runner: Runner, count: int, slow_count: int) -> None:
        self.runner = runner
        self.count = count
        self.slow_count = slow_count
        self.seconds: dict[Run, list[float]] = {}

    def take(self, runs: list[Run]) -> None:
        fresh: dict[Run, list[float]] = {run: [] for run in runs if run not in self.seconds}
        for run in fresh:
            for needed in run.needs:
                self.runner.keep(needed)
        for turn in range(self.count):
            for run, earlier in fresh.items():
                if turn < self.slow_count or earlier[0] < SLOW_SECONDS:
                    earlier.append(self.runner.time(run).seconds)
        self.seconds |= fresh

    def median(self, run: Run) -> float:
        return median(self.seconds[run])
