"""Figures as Markdown."""

from collections.abc import Iterable, Sequence
from statistics import median


def figure(value: float) -> str:
    """Three significant digits."""
    rounded = float(f"{value:.3g}")
    return f"{rounded:,.0f}" if rounded >= 100 else f"{rounded:g}"


def median_ratio(tops: Iterable[float], bottoms: Iterable[float]) -> float:
    """Round by round, since the machine's speed drifts."""
    return median(top / bottom for top, bottom in zip(tops, bottoms, strict=True))


def against(value: float, unit: str, target: float, *, at_most: bool = False) -> str:
    missed = value > target if at_most else value < target
    return f"{figure(value)}{unit}" + (" **(missed)**" if missed else "")


def print_table(title: str, head: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    lines = [f"| {' | '.join(row)} |" for row in (head, ["---"] * len(head), *rows)]
    print(f"### {title}\n", *lines, "", sep="\n", flush=True)
