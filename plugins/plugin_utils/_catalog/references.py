"""What healthy GPUs achieve."""

from dataclasses import dataclass

from .files import load
from .models import SOURCES


@dataclass(frozen=True)
class Reference:
    value: float
    source: str
    engine: str | None = None  # the one of ours that measures by the same method


REFERENCES = {
    model: {figure: Reference(value, SOURCES[source], *engine) for figure, (value, source, *engine) in figures.items()}
    for model, figures in load("references").items()
}
