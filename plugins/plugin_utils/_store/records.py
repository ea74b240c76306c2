"""What a run folder holds. Later releases must keep reading these, so fields are added and never changed."""

from dataclasses import dataclass, field
from typing import Any

FORMAT_VERSION = 1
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
