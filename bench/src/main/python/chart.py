"""Draws the rows of docs/performance.md as an SVG."""

import math
from html import escape

from table import Race

# By the row's name and its other side.
HEADLINES = {
    ("`write-bulk s_%T.h5`", "reference"): "Write large arrays, HDF5",
    ("`write-bulk s_%T.bp5`", "reference"): "Write large arrays, BP5",
    ("`write-bulk s.zarr`, raw", "tensorstore"): "Write large arrays, Zarr (tensorstore)",
    ("`read-bulk s.h5`, uncached", "reference"): "Read large arrays, uncached, HDF5",
    ("`write-tiles s.h5`, even, `store`", "reference"): "Write tiles, HDF5",
    ("`read-tiles s.bp5`, even", "reference"): "Read tiled fields, BP5",
    ("`write-species s.bp5`", "reference's BP5"): "Write small species, BP5",
    ("`write-many s.h5`", "reference"): "Write 4,000 iterations, HDF5",
    ("`write-many s.bp5`", "reference"): "Write 4,000 iterations, BP5",
    ("`read-many s.bp5`", "reference"): "Read 4,000 iterations, BP5",
}
TICKS = (0.2, 0.5, 1, 2, 5, 10)
WIDTH, ROW, TOP = 760, 26, 52


def x(ratio: float) -> float:
    return round(430 + 250 * math.log10(min(max(ratio, TICKS[0]), 1.2 * TICKS[-1])), 1)


def chart(races: list[Race]) -> str:
    """Returns a bar for each headline that was measured, on a logarithmic axis, with a line for the range of its runs."""
    measured = {(race.name, race.against): race for race in races}
    bars = [(label, measured[key]) for key, label in HEADLINES.items() if key in measured]
    height = TOP + ROW * len(bars) + 8
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}" font-family="sans-serif" font-size="13">',
        f'<rect width="{WIDTH}" height="{height}" fill="white"/>',
        f'<text x="{x(1) - 8}" y="18" text-anchor="end">← slower</text>',
        f'<text x="{x(1) + 8}" y="18">faster than openPMD-api →</text>',
    ]
    for tick in TICKS:
        parts.append(f'<path d="M{x(tick)} {TOP - 6}V{height - 6}" stroke="{"black" if tick == 1 else "#ddd"}"/>')
        parts.append(f'<text x="{x(tick)}" y="{TOP - 12}" text-anchor="middle">{tick:g}×</text>')
    for position, (label, race) in enumerate(bars):
        y = TOP + ROW * position
        left, right = sorted((x(1), x(race.ratio)))
        low, high = x(min(race.ratios)), x(max(race.ratios))
        colour = "#56b4e9" if race.ratio >= 1 else "#e69f00"
        parts.append(f'<text x="10" y="{y + 14}">{escape(label)}</text>')
        parts.append(f'<rect x="{left}" y="{y}" width="{right - left:.1f}" height="18" fill="{colour}"/>')
        parts.append(f'<path d="M{low} {y + 9}H{high}" stroke="black"/>')
        parts.append(f'<text x="{max(right, high) + 6:.1f}" y="{y + 14}">{race.ratio:.2g}</text>')
    return "\n".join([*parts, "</svg>", ""])
