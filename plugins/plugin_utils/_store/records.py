"""What a run folder holds. Later releases must keep reading these, so fields are added and never changed."""

from dataclasses import dataclass, field
from typing import Any

FORMAT_VERSION = 1
HOLD = "hold"  # no check, but the scheduler's objection to load
DAMAGED = ".json is damaged"
UNFINISHED = "no result came: its task failed, or the run ended first. Continue with -e gpufleet_resume=true"


@dataclass(frozen=True)
class Run:
    """run.json: what was asked for."""

    id: str
    profile: str
    label: str
    started_at: str
    checks: tuple[str, ...]
    hosts: dict[str, dict[str, Any]]  # each host's variables, without their prefix
    format_version: int = FORMAT_VERSION
    baseline: str | None = None  # its folder, from the one that holds this run

    @property
    def variables(self) -> dict[str, dict[str, Any]]:
        return {name: {**own, "profile": self.profile} for name, own in self.hosts.items()}


@dataclass(frozen=True)
class Record:
    """hosts/<host>/<check>.json: the raw measurement, or the reason why there is none."""

    check: str
    measurement: dict[str, Any] | None = None
    status: str | None = None
    reason: str | None = None
    unreachable: bool = False
    job_id: str | None = None  # of a load that has been started and not yet collected
    arguments: dict[str, Any] = field(default_factory=dict)  # the task's own, which override the host's variables
    round: int | None = None  # of the fabric check, which has a file for each
    plan: dict[str, Any] | None = None  # the host's seat in that check, or its assignment in the round
    between_s: tuple[float, ...] = ()  # when the controller asked and had its answer, by its own clock

    @property
    def is_damaged(self) -> bool:
        return DAMAGED in (self.reason or "")

    @property
    def name(self) -> str:
        return record_name(self.check, self.round)


def record_name(check: str, number: int | None) -> str:
    return f"{check}-{number}" if number else check
