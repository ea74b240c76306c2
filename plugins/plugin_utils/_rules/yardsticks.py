"""A figure, and what it is held against."""

import statistics
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from .results import Component, Finding, Metric, finding

# The shares of a reference under which a figure warns and fails.
SAME_METHOD, OTHER_METHOD = (0.90, 0.80), (0.75, 0.60)
HARD_LIMIT = (1.0, 1.0)
FEWEST_ALIKE = 4
_LEAST_SPREAD = 0.015  # healthy parts can agree so closely that any difference would look vast


@dataclass(frozen=True)
class Yardstick:
    expected: float
    source: str
    shares: tuple[float, float]
    is_ceiling: bool = False  # less is better, as with latency

    @property
    def limits(self) -> tuple[float, float]:
        """The shares of the expected value beyond which a figure warns and fails."""
        warn, fail = self.shares
        return (2 - warn, 2 - fail) if self.is_ceiling else (warn, fail)

    def shortfall(self, value: float) -> int:
        """0 for a pass, 1 for a warning and 2 for a failure."""
        sign = -1 if self.is_ceiling else 1
        warns, fails = (sign * value < sign * self.expected * limit for limit in self.limits)
        return 2 if fails else int(warns)

    @property
    def evidence(self) -> str:
        (warn, fail), beyond = self.limits, "over" if self.is_ceiling else "under"
        warning = f"{beyond} {warn:.0%} of it warns, and " if abs(warn - 1) < abs(fail - 1) else ""
        return f"held against {self.source}: {warning}{beyond} {fail:.0%} {'' if warning else 'of it '}fails"


def median_of(values: Sequence[float], source: str, *, is_ceiling: bool = False) -> list[Yardstick]:
    """Of four or more like parts. Warn at 5 % and 4.5 spreads worse, and fail at 10 % and 3 spreads."""
    if len(values) < FEWEST_ALIKE or not (median := statistics.median(values)):
        return []
    spread = max(1.4826 * statistics.median(abs(each - median) for each in values) / median, _LEAST_SPREAD)
    shares = (1 - max(0.05, 4.5 * spread), 1 - max(0.10, 3 * spread))
    return [Yardstick(round(median, 2), source, shares, is_ceiling)]


@dataclass(frozen=True)
class Figure:
    name: str
    what: str  # in words
    part: Component
    value: float
    unit: str
    yardsticks: Sequence[Yardstick]

    @property
    def yardstick(self) -> Yardstick | None:
        """The one that it does worst against."""
        return max(self.yardsticks, key=lambda each: each.shortfall(self.value), default=None)

    @property
    def shortfall(self) -> int:
        return max((each.shortfall(self.value) for each in self.yardsticks), default=0)

    @property
    def metric(self) -> Metric:
        expected, source = (against.expected, against.source) if (against := self.yardstick) else (None, None)
        return Metric(self.name, self.part, self.value, self.unit, expected, source)

    @property
    def evidence(self) -> str:
        assert self.yardstick is not None
        return self.yardstick.evidence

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

    def if_slow(self, id_: str, *evidence: str, case: str | None = None) -> Iterator[Finding]:
        """The catalogue words a warning under the case `warn`, or `<case>_warn`."""
        if self.shortfall:
            case = case if self.shortfall == 2 else f"{case}_warn" if case else "warn"
            yield finding(id_, self.part, self.evidence, *evidence, case=case, **self.wording)
