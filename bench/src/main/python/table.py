"""The results of a comparison, as a Markdown table and as a chart."""

import math
from dataclasses import dataclass
from html import escape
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

    def __str__(self) -> str:
        ratios = [self.theirs[min(turn, len(self.theirs) - 1)] / seconds for turn, seconds in enumerate(self.ours)]
        once = " (one run)" if len(self.theirs) == 1 else ""
        cells = [
            self.name,
            self.timing,
            f"{median(self.ours):.3g}",
            self.against,
            f"{median(self.theirs):.3g}{once}",
            f"**{self.ratio:.3g}** ({min(ratios):.3g} to {max(ratios):.3g})",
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


def chart(races: list[Race]) -> str:
    """Returns an SVG with a bar for each speed-up, on a logarithmic axis, and a mark at its target."""
    width, row, top = 900, 16, 44
    height = top + row * len(races) + 10

    def x(ratio: float) -> float:
        return round(460 + 130 * math.log10(min(max(ratio, 0.3), 1000)), 1)

    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="11">',
        f'<rect width="{width}" height="{height}" fill="white"/>',
        f'<text x="{x(1)}" y="16">Speed-up; the black mark is the target, and orange misses it</text>',
    ]
    for tick in (0.5, 1, 2, 5, 10, 100, 1000):
        parts.append(f'<path d="M{x(tick)} {top - 4}V{height - 8}" stroke="#ccc"/>')
        parts.append(f'<text x="{x(tick)}" y="{top - 8}" text-anchor="middle">{tick:g}×</text>')
    for position, race in enumerate(races):
        y = top + row * position
        left, right = sorted((x(1), x(race.ratio)))
        label = escape(f"{race.name}, against {race.against}".replace("`", ""))
        colour = "#0072b2" if race.met else "#e69f00"
        parts.append(f'<text x="{x(0.3) - 6}" y="{y + 10}" text-anchor="end">{label}</text>')
        parts.append(f'<rect x="{left}" y="{y + 1}" width="{right - left:.1f}" height="11" fill="{colour}"/>')
        parts.append(f'<path d="M{x(race.target)} {y}v13" stroke="black" stroke-width="2"/>')
        parts.append(f'<text x="{max(right, x(race.target)) + 5}" y="{y + 10}">{race.ratio:.3g}</text>')
    return "\n".join([*parts, "</svg>", ""])
