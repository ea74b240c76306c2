"""A figure against its reference. The datasheet's peak is no yardstick, and only shows a measurement to be wrong."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from ..._catalog.references import REFERENCES
from ..results import Component, Metric
from .loaded import Loaded, Obstacle

# The shares of a reference under which a figure warns and fails.
SAME_METHOD, OTHER_METHOD = (0.90, 0.80), (0.75, 0.60)
_WELL_ABOVE_PEAK = 1.2  # a GPU may boost past the clock that its peak assumes


@dataclass(frozen=True)
class Yardstick:
    expected: float
    source: str
    shares: tuple[float, float]


def yardstick(
    loaded: Loaded, gpu: int, figure: str, own: Mapping[str, float] | None, *, applies: bool
) -> Yardstick | None:
    """The operator's own reference, else the catalogue's, if the GPU is set up as the reference's was."""
    if not loaded.speed_counts:
        return None
    if expected := (own or {}).get(figure.partition("@")[0]):
        return Yardstick(expected, "the operator's own reference", SAME_METHOD)
    reference = REFERENCES.get(loaded.before.model(loaded.gpu(gpu)).key, {}).get(figure)
    if reference is None or not applies:
        return None
    return Yardstick(
        reference.value, reference.source, SAME_METHOD if reference.engine == loaded.load.engine else OTHER_METHOD
    )


@dataclass(frozen=True)
class Figure:
    name: str
    what: str  # in words
    part: Component
    value: float
    unit: str
    yardstick: Yardstick | None

    @property
    def metric(self) -> Metric:
        expected, source = (self.yardstick.expected, self.yardstick.source) if self.yardstick else (None, None)
        return Metric(self.name, self.part, self.value, self.unit, expected, source)

    @property
    def is_slow(self) -> bool:
        return self.yardstick is not None and self.value < self.yardstick.expected * self.yardstick.shares[0]

    @property
    def only_warns(self) -> bool:
        return self.yardstick is not None and self.value >= self.yardstick.expected * self.yardstick.shares[1]

    @property
    def evidence(self) -> str:
        assert self.yardstick is not None
        warn, fail = self.yardstick.shares
        return (
            f"the reference is from {self.yardstick.source}; under {warn:.0%} of it warns, and under {fail:.0%} fails"
        )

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

    def impossible(self, peak: float | None) -> Iterator[Obstacle]:
        if peak and self.value > peak * _WELL_ABOVE_PEAK:
            yield Obstacle(
                f"{self.what} of {self.part.label} measured {self.value:g} {self.unit}, well above the model's peak "
                f"of {peak:g}, so the measurement is wrong"
            )
