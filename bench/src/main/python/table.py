"""The results of a comparison, as Markdown tables."""

from dataclasses import dataclass
from statistics import median

RACE_COLUMNS = ["Workload", "Run as", "Ours, s", "Against", "Theirs, s", "Speed-up (range)", "Target", "Met"]
BOUND_COLUMNS = ["Check", "Found", "Target", "Met"]


@dataclass(frozen=True)
class Race:
    """The seconds of both sides, run in turns."""

    name: str
    timing: str
    ours: list[float]
    against: str
    theirs: list[float]
    target: float | None

    @property
    def ratio(self) -> float:
        return median(self.theirs) / median(self.ours)

    @property
    def met(self) -> bool:
        return self.target is None or self.ratio >= self.target

    @property
    def ratios(self) -> list[float]:
        """The speed-up of each turn."""
        return [self.theirs[min(turn, len(self.theirs) - 1)] / seconds for turn, seconds in enumerate(self.ours)]

    def __str__(self) -> str:
        once = " (one run)" if len(self.theirs) == 1 else ""
        cells = [
            self.name,
            self.timing,
            f"{median(self.ours):.3g}",
            self.against,
            f"{median(self.theirs):.3g}{once}",
            f"**{self.ratio:.3g}** ({min(self.ratios):.3g} to {max(self.ratios):.3g})",
            f"{self.target:g}" if self.target else "",
            verdict(self.met) if self.target else "",
        ]
        return f"| {' | '.join(cells)} |"


@dataclass(frozen=True)
class Bound:
    """A target that is no speed-up."""

    name: str
    found: str
    target: str
    met: bool

    def __str__(self) -> str:
        return f"| {self.name} | {self.found} | {self.target} | {verdict(self.met)} |"


def verdict(met: bool) -> str:
    return "yes" if met else "**no**"


def markdown(results: list[Race | Bound]) -> str:
    tables = []
    for kind, columns in ((Race, RACE_COLUMNS), (Bound, BOUND_COLUMNS)):
        if lines := [str(result) for result in results if isinstance(result, kind)]:
            tables.append("\n".join([f"| {' | '.join(columns)} |", "|---" * len(columns) + "|", *lines]))
    return "\n\n".join(tables)
