"""Figures, and the Markdown tables that show them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from statistics import geometric_mean

# A ratio of None is void: its picture was wrong.
Ratio = float | None


def code(name: str) -> str:
    return f"`{name}`"


def ms(value: float) -> str:
    return f"{value:.{3 if value < 1 else 2 if value < 10 else 1 if value < 100 else 0}f}"


def times(ratio: Ratio) -> str:
    return "**void**" if ratio is None else f"{ratio:.{2 if ratio < 2 else 1}f}x"


def mean(ratios: Iterable[Ratio]) -> Ratio:
    """One void score voids the mean."""
    scores = list(ratios)
    sound = [score for score in scores if score is not None]
    return geometric_mean(sound) if sound and len(sound) == len(scores) else None


@dataclass
class Table:
    heading: Sequence[str]
    text_columns: int = 1
    rows: list[Sequence[str]] = field(default_factory=list)

    def add(self, *cells: str) -> None:
        self.rows.append(cells)

    def __str__(self) -> str:
        numbers = len(self.heading) - self.text_columns
        lines = ["| " + " | ".join(cells) + " |" for cells in (self.heading, *self.rows)]
        lines.insert(1, "|---" * self.text_columns + "|--:" * numbers + "|")
        return "\n".join(lines)
