"""What judging yields."""

import enum
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field, replace
from typing import Any

from .._catalog.findings import FINDINGS, Action, Severity

UNPUBLISHED = {"is_published": False}  # of a field that only the fleet's rules read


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

    @property
    def short_label(self) -> str:
        return " to ".join(end.short_label for end in self.ends) if self.ends else self.label.partition(" (")[0]

    @property
    def details(self) -> list[tuple[str, object]]:
        """What a technician finds the part by."""
        if self.ends:
            return [(f"{end.short_label} {name}", value) for end in self.ends for name, value in end.details]
        known = (
            *(("serial", self.serial), ("slot", self.module_slot), ("UUID", self.uuid), ("GUID", self.guid)),
            *(("LID", self.lid), ("netdev", self.netdev), ("PCI", self.pci), ("nearest GPU", self.nearest_gpu)),
        )
        return [(name, value) for name, value in known if value is not None]


HOST = Component("host")


@dataclass(frozen=True)
class Symptom:
    """A finding of another check that has become evidence."""

    id: str
    check: str
    severity: Severity


@dataclass(frozen=True)
class Waiver:
    reason: str
    expires: str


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
    symptoms: tuple[Symptom, ...] = ()
    waived: bool = False
    waiver: Waiver | None = None  # one that has expired too
    log: str | None = None  # the failing worker's, in the host's folder
    topic: str | None = field(default=None, metadata=UNPUBLISHED)  # tells apart those with one id on one part
    slowness: str | None = field(default=None, metadata=UNPUBLISHED)  # of a regression: what its figure's own would be
    is_by_vote: bool = field(default=False, metadata=UNPUBLISHED)  # only a majority of its like shows it

    @property
    def waiver_line(self) -> str:
        assert self.waiver is not None
        state = "Waived until" if self.waived else "Its waiver no longer applies: it expired on"
        return f"{state} {self.waiver.expires} ({self.waiver.reason})"

    @property
    def stops_load(self) -> bool:
        return self.severity is Severity.FAIL and FINDINGS[self.id].stops_load


def finding(id_: str, component: Component, /, *evidence: str, case: str | None = None, **fields: Any) -> Finding:
    """A finding in the catalogue's words."""
    wording = FINDINGS[id_].wordings[case]
    steps = tuple(step.format(**fields) for step in wording.next_steps)
    return Finding(id_, wording.severity, component, wording.summary.format(**fields), evidence, wording.action, steps)


def by_vote(found: Finding, topic: str | None = None) -> Finding:
    return replace(found, is_by_vote=True, topic=topic)


@dataclass(frozen=True, slots=True)
class Like:
    """What a figure may be compared with, and what it is called when it falls short."""

    finding: str
    what: str
    method: Hashable  # the engine and its settings, which a baseline must share
    kind: Hashable = None  # of its part, which the fleet must share too. None where the check itself compares hosts
    case: str | None = None
    restless: float = 0  # of a latency or a temperature: the least spread. Less is better, and it only ever warns


@dataclass(frozen=True, slots=True)
class Metric:
    name: str
    component: Component
    value: float
    unit: str
    expected: float | None = None
    source: str | None = None
    status: str | None = None  # pass, warn or fail, where it has a yardstick
    peak: float | None = None  # the datasheet's, which is shown and never judged
    like: Like | None = field(default=None, metadata=UNPUBLISHED)


@dataclass(frozen=True)
class Curve:
    name: str
    unit: str
    x_unit: str
    x: tuple[float, ...]
    series: dict[str, tuple[float | None, ...]]


@dataclass(frozen=True)
class Vote:
    """A GPU's checksum of the seeded product."""

    part: Component
    checksum: str
    among: Hashable  # those that must get the same


@dataclass(frozen=True)
class Gap:
    what: str
    reason: str


@dataclass(frozen=True)
class Hindrance:
    status: Status
    reason: str | None


@dataclass(frozen=True)
class Judgement:
    status: Status
    reason: str | None = None
    findings: tuple[Finding, ...] = ()
    metrics: tuple[Metric, ...] = ()
    not_checked: tuple[Gap, ...] = ()
    engine: str | None = None
    curves: tuple[Curve, ...] = ()
    votes: tuple[Vote, ...] = field(default=(), metadata=UNPUBLISHED)
    outranked: Hindrance | None = field(default=None, metadata=UNPUBLISHED)  # by a failure, which may yet be waived
    is_legible: bool = field(default=True, metadata=UNPUBLISHED)

    @property
    def hindrance(self) -> Hindrance | None:
        """Why it did not measure all that it should have."""
        return Hindrance(self.status, self.reason) if self.status in (Status.ERROR, Status.SKIPPED) else self.outranked


def concluded(findings: tuple[Finding, ...], hindrance: Hindrance | None, **rest: Any) -> Judgement:
    severities = {each.severity for each in findings}
    if Severity.FAIL in severities:
        return Judgement(Status.FAIL, None, findings, outranked=hindrance, **rest)
    if hindrance:
        return Judgement(hindrance.status, hindrance.reason, findings, **rest)
    return Judgement(Status.WARN if Severity.WARN in severities else Status.PASS, None, findings, **rest)


def error_for(reasons: Iterable[str]) -> Hindrance | None:
    reason = "; ".join(dict.fromkeys(reasons))
    return Hindrance(Status.ERROR, reason) if reason else None
