"""What a run folder holds. Later releases must keep reading these, so fields are added and never changed."""

import enum
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any, Self

from ...module_utils._measurements.codec import UNPUBLISHED
from .._model.judgement import Status

FORMAT_VERSION = 2
# Two records belong to no check: why the scheduler allows no load, and the reading that ends a run with loads.
SCHEDULER, CLOSING = "hold", "closing"
# A burn-in has two more: where the host stands, and the reading that closed the cycle before.
CYCLE, OPENING = "cycle", "opening"
ALLOCATABLE = "allocatable"  # what Kubernetes says of the GPUs, which is judged under health
_OF_NO_CHECK = (SCHEDULER, CLOSING, CYCLE, OPENING, ALLOCATABLE)


@dataclass(frozen=True)
class Recheck:
    """What a recheck found to do in the history."""

    hosts: tuple[str, ...]  # all that it reports on. The run's own hosts are those that it touches
    overrides: dict[str, dict[str, Any]]  # for each of those, the variables that take the place of the inventory's
    origins: tuple[str, ...]  # the history's keys of the runs whose checks it repeats
    candidates: tuple[str, ...] = ()  # good hosts, from which it borrows partners for the fabric check


@dataclass(frozen=True)
class Run:
    """run.json says what was asked for."""

    id: str
    profile: str
    label: str
    started_at: str
    checks: tuple[str, ...]
    hosts: dict[str, dict[str, Any]]  # each host's variables, without their prefix
    format_version: int = FORMAT_VERSION
    baseline: str | None = None  # its folder, from the one that holds this run, or `latest`
    has_history: bool = True
    recheck: Recheck | None = None
    exact_start_s: float | None = None  # which orders runs that start within a second
    is_limited: bool = False  # by --limit, so the inventory may have other hosts
    version: str | None = None  # of the gpufleet that started it
    operator: str | None = None

    @property
    def started_s(self) -> float:
        return self.exact_start_s or datetime.fromisoformat(self.started_at).timestamp()

    @property
    def reported_hosts(self) -> tuple[str, ...]:
        return self.recheck.hosts if self.recheck else tuple(self.hosts)


class State(enum.Enum):
    PENDING = "pending"  # planned, and not known to have started
    RUNNING = "running"
    MEASURED = "measured"
    BLOCKED = "blocked"  # there is no measurement, and the status and the reason say why


@dataclass(frozen=True)
class Record:
    """hosts/<host>/<check>.json has a check's raw measurement, or says why there is none."""

    check: str
    measurement: dict[str, Any] | None = None
    state: State = State.MEASURED
    status: Status | None = None
    reason: str | None = None
    unreachable: bool = False
    at_s: float = 0  # when it reached this state, by the controller's clock
    invocation: str = ""  # the call of ansible-playbook that wrote it. A resumed run has several
    job_id: str | None = None  # of a load whose result may still be on the host
    due_s: float | None = None  # when that job is expected to end, once it is known to have started
    so_far: dict[str, Any] | None = None  # what that job has measured, once it has met trouble
    news_s: float | None = None  # when it met its latest trouble, or else ended
    attempt: int = 1  # a load starts again if the host has changed since its last reading
    superseded: int = 0  # counts from 1 the records that a later one replaced. Their snapshots are still judged
    variables: dict[str, Any] = field(default_factory=dict)  # the host's, as the task saw them
    arguments: dict[str, Any] = field(default_factory=dict)  # the task's own, which override any variable
    round: int | None = None  # of the fabric check, which has a file for each
    plan: dict[str, Any] | None = None  # the host's fabric `Participant`, its `Assignment` in a round, or its `Cycle`
    between_s: tuple[float, ...] = ()  # when the controller asked and had its answer, by its own clock
    cleared_for: str = ""  # the invocation and the variables under which it was found to stop no load
    is_damaged: bool = field(default=False, metadata=UNPUBLISHED)  # its file cannot be read

    @property
    def name(self) -> str:
        return record_name(self.check, self.round) + (f".{self.superseded}" if self.superseded else "")

    @property
    def is_result(self) -> bool:
        """Return whether this is the present record of a check, or of one of its rounds."""
        is_participant = self.plan is not None and self.round is None
        return not (self.superseded or is_participant) and self.check not in _OF_NO_CHECK

    @property
    def is_unfinished(self) -> bool:
        return self.state in (State.PENDING, State.RUNNING)

    @property
    def duration_s(self) -> float | None:
        """How long its load ran, or how long the host took to be read."""
        if not (self.is_result and isinstance(self.measurement, dict)):
            return None
        with suppress(KeyError, TypeError, ValueError):
            if "loaded_s" in self.measurement:
                return float(self.measurement["loaded_s"])
            asked_s, answered_s = self.between_s
            return answered_s - asked_s
        return None

    def measured(self, measurement: dict[str, Any] | None) -> Self:
        return replace(self, measurement=measurement, state=State.MEASURED, status=None, reason=None, unreachable=False)

    def blocked(self, status: Status, reason: str | None, *, unreachable: bool = False) -> Self:
        return replace(
            self, measurement=None, state=State.BLOCKED, status=status, reason=reason, unreachable=unreachable
        )


def record_name(check: str, number: int | None) -> str:
    return f"{check}-{number}" if number else check
