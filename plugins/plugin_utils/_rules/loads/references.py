"""The yardsticks of one host's load. The datasheet's peak only shows a measurement to be wrong."""

from collections.abc import Iterator, Mapping, Sequence

from ..._catalog.references import REFERENCES
from ..yardsticks import Figure, Norm, Yardstick, shares_for
from .loaded import Loaded, Obstacle

_WELL_ABOVE_PEAK = 1.2  # a GPU may boost past the clock that its peak assumes


def by_reference(loaded: Loaded, figure: str, own: Mapping[str, float] | None, *keys: str | None) -> list[Yardstick]:
    """The operator's own reference, else the catalogue's under the first of the keys that has one."""
    if not loaded.speed_counts:
        return []
    if expected := (own or {}).get(figure.partition("@")[0]):
        return [Yardstick(expected, "the operator's own reference", shares_for(loaded.settings))]
    found = [REFERENCES[key][figure] for key in keys if figure in REFERENCES.get(key, ())]
    return [
        Yardstick(
            each.value, each.source, shares_for(loaded.settings, is_same_method=each.engine == loaded.load.engine)
        )
        for each in found[:1]
    ]


def by_its_like(loaded: Loaded, values: Sequence[float]) -> list[Yardstick]:
    norm = Norm.of(values) if loaded.speed_counts else None
    return [norm.yardstick("the median of its like in this host", loaded.settings)] if norm else []


def impossible(figure: Figure) -> Iterator[Obstacle]:
    if (peak := figure.peak) and figure.value > peak * _WELL_ABOVE_PEAK:
        yield Obstacle(
            f"{figure.what} of {figure.part.label} measured {figure.value:g} {figure.unit}, well above the model's "
            f"peak of {peak:g}, so the measurement is wrong"
        )
