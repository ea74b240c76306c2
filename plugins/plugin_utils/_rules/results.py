"""What judging yields."""

import enum
from dataclasses import dataclass
from typing import Any

from .._catalog.findings import FINDINGS, Action, Severity


class Status(enum.Enum):
    PASS = "pass"
    WARN = "warn"
    FAIL = "fail"
    ERROR = "error"
    SKIPPED = "skipped"
    NOT_APPLICABLE = "not_applicable"


@dataclass(frozen=True)
class Component:
    kind: str
    index: int | None = None
    name: str | None = None
    pci: str | None = None
    uuid: str | None = None
    serial: str | None = None
    module_slot: int | None = None
    guid: str | None = None
    netdev: str | None = None
    lid: int | None = None
    nearest_gpu: int | None = None
    rank: int | None = None
    host: str | None = None  # where it is not plain, as at the ends of a link between hosts
    ends: "tuple[Component, ...] | None" = None

    @property
    def label(self) -> str:
        """As an operator would say it: "GPU 3 (0000:5d:00.0)"."""
        if self.ends:
            return " to ".join(end.label for end in self.ends)
        gpu = "GPU" if self.index is None else f"GPU {self.index}"
        rank = f"rank {self.rank}{'' if self.index is None else f' on {gpu}'}"
        noun = self.name or {"gpu": gpu, "rank": rank}.get(self.kind, self.kind)
        if self.host:
            return self.host if self.kind == "host" else f"{self.host} {noun}"
        return f"{noun} ({self.pci})" if self.pci else noun


HOST = Component("host")


@dataclass(frozen=True)
class Finding:
    id: str
    severity: Severity
    component: Component
    summary: str
    evidence: tuple[str, ...]
    action: Action
    next_steps: tuple[str, ...]
    check: str = ""

    @property
    def stops_load(self) -> bool:
        return self.severity is Severity.FAIL and FINDINGS[self.id].stops_load


def finding(id_: str, component: Component, /, *evidence: str, case: str | None = None, **fields: Any) -> Finding:
    """A finding in the catalogue's words."""
    wording = FINDINGS[id_].wordings[case]
    steps = tuple(step.format(**fields) for step in wording.next_steps)
    return Finding(id_, wording.severity, component, wording.summary.format(**fields), evidence, wording.action, steps)


@dataclass(frozen=True)
class Metric:
    name: str
    component: Component
    value: float
    unit: str
    expected: float | None = None
    source: str | None = None


@dataclass(frozen=True)
class Gap:
    what: str
    reason: str


@dataclass(frozen=True)
class Judgement:
    status: Status
    reason: str | None = None
    findings: tuple[Finding, ...] = ()
    metrics: tuple[Metric, ...] = ()
    not_checked: tuple[Gap, ...] = ()
    engine: str | None = None


def status_of(findings: tuple[Finding, ...], *, could_not_measure: bool) -> Status:
    severities = {each.severity for each in findings}
    if Severity.FAIL in severities:
        return Status.FAIL
    if could_not_measure:
        return Status.ERROR
    return Status.WARN if Severity.WARN in severities else Status.PASS
