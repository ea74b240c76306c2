"""A figure against its reference and its like. The datasheet's peak only shows a measurement to be wrong."""

import statistics
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from ..._catalog.references import REFERENCES
from ..results import Component, Finding, Metric, finding
from .loaded import Loaded, Obstacle

# The shares of a reference under which a figure warns and fails.
SAME_METHOD, OTHER_METHOD = (0.90, 0.80), (0.75, 0.60)
_FEWEST_ALIKE = 4
_LEAST_SPREAD = 0.015  # healthy parts can agree so closely that any difference would look vast
_WELL_ABOVE_PEAK = 1.2  # a GPU may boost past the clock that its peak assumes


@dataclass(frozen=True)
class Yardstick:
    expected: float
    source: str
    shares: tuple[float, float]

    def shortfall(self, value: float) -> int:
        """0 for a pass, 1 for a warning and 2 for a failure."""
        warn, fail = self.shares
        return 2 if value < self.expected * fail else int(value < self.expected * warn)


def by_reference(loaded: Loaded, figure: str, own: Mapping[str, float] | None, *keys: str | None) -> list[Yardstick]:
    """The operator's own reference, else the catalogue's under the first of the keys that has one."""
    if not loaded.speed_counts:
        return []
    if expected := (own or {}).get(figure.partition("@")[0]):
        return [Yardstick(expected, "the operator's own reference", SAME_METHOD)]
    found = [REFERENCES[key][figure] for key in keys if figure in REFERENCES.get(key, ())]
    return [
        Yardstick(each.value, each.source, SAME_METHOD if each.engine == loaded.load.engine else OTHER_METHOD)
        for each in found[:1]
    ]


def by_its_like(loaded: Loaded, values: Sequence[float]) -> list[Yardstick]:
    """Warn at 5 % and 4.5 spreads under the median, and fail at 10 % and 3 spreads."""
    if not loaded.speed_counts or len(values) < _FEWEST_ALIKE:
        return []
    median = statistics.median(values)
    spread = max(1.4826 * statistics.median(abs(each - median) for each in values) / median, _LEAST_SPREAD)
    shares = (1 - max(0.05, 4.5 * spread), 1 - max(0.10, 3 * spread))
    return [Yardstick(round(median, 2), "the median of its like in this host", shares)]


@dataclass(frozen=True)
class Figure:
    name: str
    what: str  # in words
    part: Component
    value: float
    unit: str
    yardsticks: Sequence[Yardstick]

    @cached_property
    def yardstick(self) -> Yardstick | None:
        """The one that it does worst against."""
        return max(self.yardsticks, key=lambda each: each.shortfall(self.value), default=None)

    @property
    def metric(self) -> Metric:
        expected, source = (self.yardstick.expected, self.yardstick.source) if self.yardstick else (None, None)
        return Metric(self.name, self.part, self.value, self.unit, expected, source)

    @property
    def is_slow(self) -> bool:
        return self.yardstick is not None and self.yardstick.shortfall(self.value) > 0

    @property
    def only_warns(self) -> bool:
        return self.yardstick is not None and self.yardstick.shortfall(self.value) == 1

    @property
    def evidence(self) -> str:
        assert self.yardstick is not None
        warn, fail = self.yardstick.shares
        return f"held against {self.yardstick.source}: under {warn:.0%} of it warns, and under {fail:.0%} fails"

    @property
    def wording(self) -> dict[str, Any]:
        assert self.yardstick is not None
        expected = self.yardstick.expected
        return {
            "what": self.what,
            "found": self.value,
            "unit": self.unit,
            "expected": expected,
            "share": self.value / expected,
        }

    def if_slow(self, id_: str, *evidence: str) -> Iterator[Finding]:
        if self.is_slow:
            case = "warn" if self.only_warns else None
            yield finding(id_, self.part, self.evidence, *evidence, case=case, **self.wording)

    def impossible(self, peak: float | None) -> Iterator[Obstacle]:
        if peak and self.value > peak * _WELL_ABOVE_PEAK:
            yield Obstacle(
                f"{self.what} of {self.part.label} measured {self.value:g} {self.unit}, well above the model's peak "
                f"of {peak:g}, so the measurement is wrong"
            )
