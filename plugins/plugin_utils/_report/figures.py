"""A host's metrics as a table, with a column for each GPU."""

from collections.abc import Sequence
from dataclasses import dataclass

from .._rules.grouping import grouped
from .._rules.results import Component, Metric


@dataclass(frozen=True)
class Row:
    name: str
    first: Metric  # for the unit and the yardstick, which the row shares
    values: list[float | None]


def figure_table(metrics: Sequence[Metric]) -> tuple[list[str], list[Row]]:
    """A link's figure stands in the row of its first end and the column of its second, so links form a matrix."""
    columns = sorted({_column(each) for each in metrics}, key=lambda label: (len(label), label))
    rows = []
    for alike in grouped(metrics, lambda each: (_row(each), each.expected)):
        values = {_column(each): each.value for each in alike}
        rows.append(Row(_row(alike[0]), alike[0], [values.get(column) for column in columns]))
    return columns, rows


def _row(metric: Metric) -> str:
    return f"{metric.name} from {_short(metric.component.ends[0])}" if metric.component.ends else metric.name


def _column(metric: Metric) -> str:
    return _short(metric.component.ends[-1] if metric.component.ends else metric.component)


def _short(part: Component) -> str:
    return part.label.partition(" (")[0]
