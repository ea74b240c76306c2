"""Measured values, and what they may be compared with."""

import json
import sys
from collections.abc import Hashable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, Literal

from ...module_utils._measurements.codec import UNPUBLISHED
from ...module_utils._measurements.read_only import read_only
from .component import Component

MetricStatus = Literal["pass", "warn", "fail"]
# Where an absolute limit comes from: a published result, the site, a share of the peak, or a share of a link's rate.
LimitKind = Literal["reference", "site", "datasheet", "link"]


@read_only(slots=True)
class Subject:
    """What a speed is a result of, in the terms of a site's catalogue."""

    benchmark: str  # such as `bf16@8192`
    model: str | None  # the catalogue's key, if it knows the GPU
    device_id: str | None
    name: str | None  # the driver's
    power_limit_w: float | None


@dataclass(frozen=True, slots=True)
class PeerKey:
    """Says which metrics are comparable, and which finding a slow one gets. Build it with `peer_key_of`.

    It holds only strings and numbers, so it can be stored as JSON and compared with the keys of another run.
    """

    finding: str
    what: str
    method: str  # the engine and its settings, which a baseline must share
    kind: str | None = None  # the hardware, which peers in the fleet must share too. None if the check compares hosts
    case: str | None = None
    noise_floor: float = 0  # the least deviation of a latency or a temperature. Lower is then better, and it only warns
    is_on_pcie: bool = False  # healthy results spread wider there
    subject: Subject | None = None  # set if the metric can serve as a reference


@lru_cache(maxsize=4096)
def peer_key_of(finding: str, what: str, method: Hashable, kind: Hashable = None, **rest: Any) -> PeerKey:
    """Return the key for a method and a kind, each made of scalars, tuples and frozensets. Peers share one object."""
    return PeerKey(finding, what, _as_text(method), None if kind is None else _as_text(kind), **rest)


def _as_text(value: Hashable) -> str:
    """Write a value so that equal values, such as 700 and 700.0, give the same text in every process."""
    if isinstance(value, tuple):
        return f"[{','.join(map(_as_text, value))}]"
    if isinstance(value, frozenset):
        return f"[{','.join(sorted(map(_as_text, value)))}]"
    return json.dumps(int(value) if isinstance(value, int | float) and value % 1 == 0 else value)


@read_only(slots=True)
class Metric:
    name: str
    component: Component
    value: float
    unit: str
    expected: float | None = None
    source: str | None = None
    status: MetricStatus | None = None  # only an absolute limit can give a pass
    peak: float | None = None  # the datasheet's
    peer_key: PeerKey | None = field(default=None, metadata=UNPUBLISHED)
    limit: LimitKind | None = None  # the kind of its absolute limit, if it has one
    is_by_peers: bool = field(default=False, metadata=UNPUBLISHED)  # they give the expected value

    def of_check(self, check: str) -> "Metric":
        """Return a copy with the check's name before its own. All hosts share that string."""
        name = sys.intern(f"{check}.{self.name}")
        return Metric(
            name,
            self.component,
            self.value,
            self.unit,
            self.expected,
            self.source,
            self.status,
            self.peak,
            self.peer_key,
            self.limit,
            self.is_by_peers,
        )

    def judged(self, expected: float, source: str, status: MetricStatus | None) -> "Metric":
        """Return a copy that was judged against its peers in the fleet."""
        return Metric(
            self.name,
            self.component,
            self.value,
            self.unit,
            expected,
            source,
            status,
            self.peak,
            self.peer_key,
            self.limit,
            is_by_peers=True,
        )


@dataclass(frozen=True, slots=True)
class Curve:
    name: str
    unit: str
    x_unit: str
    x: tuple[float, ...]
    series: dict[str, tuple[float | None, ...]]
