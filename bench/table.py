"""Prints figures as a Markdown table, a row as soon as it is measured."""
import statistics
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from measure import Failure

NAME_WIDTH = 20


@dataclass(frozen=True)
class Column:
    heading: str
    decimals: int
    has_mean: bool = False


def report(title: str, columns: Sequence[Column], names: Sequence[str],
           measure_row: Callable[[str], Sequence[float]]) -> bool:
    """Returns whether every row could be measured. Only then are there means."""
    def show(name: str, cells: Sequence[str]) -> None:
        padded = [cell.rjust(len(column.heading)) for cell, column in zip(cells, columns)]
        print(f"| {name:{NAME_WIDTH}} | {' | '.join(padded)} |", flush=True)

    if not names:
        return True
    print(f"\n{title}\n")
    show("", [column.heading for column in columns])
    show("-" * NAME_WIDTH, [":".rjust(len(column.heading), "-") for column in columns])
    rows = []
    for name in names:
        try:
            rows.append(measure_row(name))
            show(name, [f"{figure:.{column.decimals}f}" for figure, column in zip(rows[-1], columns)])
        except Failure as failure:
            show(name, [f"FAILED: {failure}"])
    if len(rows) < len(names):
        return False
    if any(column.has_mean for column in columns):
        show("geometric mean",
             [f"{statistics.geometric_mean(figures):.{column.decimals}f}" if column.has_mean else ""
              for figures, column in zip(zip(*rows), columns)])
    return True
