"""The result of judging one check on one host."""

import enum
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from ...module_utils._measurements.codec import UNPUBLISHED
from ...module_utils._measurements.read_only import read_only
from .._catalog.findings import Severity
from .finding import Carried, Finding
from .folding import fold
from .metric import Curve, Metric
from .vote import Vote


class Status(enum.Enum):
    PASS = "pass"
    WARN = "warn"
    FAIL = "fail"
    ERROR = "error"
    SKIPPED = "skipped"
    NOT_APPLICABLE = "not_applicable"


@dataclass(frozen=True)
class Gap:
    what: str
    reason: str


@dataclass(frozen=True)
class Blocker:
    """Why a check did not measure all that it should have. It blames no hardware."""

    reason: str | None
    status: Status = Status.ERROR
    is_rule_failure: bool = False  # a fault may then have gone unseen, so the host gets no load


@read_only()
class Judgement:
    status: Status
    reason: str | None = None
    findings: tuple[Finding, ...] = ()
    metrics: tuple[Metric, ...] = ()
    not_checked: tuple[Gap, ...] = ()
    engine: str | None = None
    curves: tuple[Curve, ...] = ()
    carried: Carried | None = field(default=None, metadata=UNPUBLISHED)  # set if a recheck did not repeat the check
    votes: tuple[Vote, ...] = field(default=(), metadata=UNPUBLISHED)
    masked_blocker: Blocker | None = field(default=None, metadata=UNPUBLISHED)  # by a failure, which may yet be waived
    is_legible: bool = field(default=True, metadata=UNPUBLISHED)  # its measurement could be decoded
    has_rule_failure: bool = field(default=False, metadata=UNPUBLISHED)
    cycles: int = field(default=1, metadata=UNPUBLISHED)  # how many a burn-in completed

    @property
    def blocker(self) -> Blocker | None:
        """Say why the check did not measure all that it should have."""
        if self.status in (Status.ERROR, Status.SKIPPED):
            return Blocker(self.reason, self.status, self.has_rule_failure)
        return self.masked_blocker


def concluded(findings: tuple[Finding, ...], blocker: Blocker | None, **rest: Any) -> Judgement:
    severities = {each.severity for each in findings}
    rest["has_rule_failure"] = blocker is not None and blocker.is_rule_failure
    if Severity.FAIL in severities:
        return Judgement(Status.FAIL, None, findings, masked_blocker=blocker, **rest)
    if blocker:
        return Judgement(blocker.status, blocker.reason, findings, **rest)
    return Judgement(Status.WARN if Severity.WARN in severities else Status.PASS, None, findings, **rest)


def with_more(own: Judgement, seen: Sequence[Finding | Blocker | Gap]) -> Judgement:
    """Add what other rules have seen to the judgement of a passive check, or of a load that has no result."""
    findings = fold((*own.findings, *(each for each in seen if isinstance(each, Finding))))
    blocker = joined((own.blocker, *(each for each in seen if isinstance(each, Blocker))))
    gaps = (*own.not_checked, *(each for each in seen if isinstance(each, Gap)))
    return concluded(findings, blocker, metrics=own.metrics, not_checked=gaps, is_legible=own.is_legible)


def joined(blockers: Iterable[Blocker | None]) -> Blocker | None:
    """Make one blocker of several. It has the first one's status, but is an error if a rule failed."""
    given = [each for each in blockers if each]
    if not given:
        return None
    is_rule_failure = any(each.is_rule_failure for each in given)
    reason = "; ".join(dict.fromkeys(each.reason for each in given if each.reason))
    return Blocker(reason, Status.ERROR if is_rule_failure else given[0].status, is_rule_failure)
