"""What the controller asks of a detached job, and where the job stands."""

import enum
import hashlib
import re
import secrets
from dataclasses import dataclass, field
from typing import Any, Optional

from .._measurements.cursor import Cursor
from .._measurements.site_lines import SiteLines
from .network import Order

JOB_ID = re.compile(r"(?P<check>[a-z][a-z0-9_]*)-(?P<boot>[0-9a-f]{8})-[0-9a-f]{8}")


def boot_tag(boot_id: Optional[str]) -> str:
    """Return the part of a job's id that names one boot of one host."""
    return hashlib.sha256(f"{boot_id}".encode()).hexdigest()[:8]


def new_job_id(check: str, boot_id: Optional[str]) -> str:
    return f"{check}-{boot_tag(boot_id)}-{secrets.token_hex(4)}"


@dataclass(frozen=True)
class JobRequest:
    job_id: str  # the controller stores it before the start, so that an interrupted run can find its job
    check: str
    started_by: str = ""  # names the run, to another that finds the host taken
    has_more: bool = False  # the run has more loads for this host, and so keeps the right of way
    order: Order = field(default_factory=Order)
    cursor: Optional[Cursor] = None
    site_lines: Optional[SiteLines] = None
    run_age_s: Optional[float] = None  # how long ago the ansible-playbook call began. A cancel since then ends it
    # The Xids that stop the load, by the grade that their line gives, or under "" if it gives none.
    fatal_xids: dict[str, tuple[int, ...]] = field(default_factory=dict)


class JobState(enum.Enum):
    RUNNING = "running"
    DONE = "done"
    DIED = "died"
    FOREIGN = "foreign"
    UNKNOWN = "unknown"


@dataclass(frozen=True)
class JobStatus:
    """A `Load` passes through as JSON, so that collecting it needs none of the code that measured it."""

    state: JobState
    job_id: Optional[str] = None
    check: Optional[str] = None
    options: dict[str, Any] = field(default_factory=dict)
    left_s: Optional[float] = None
    detail: str = ""
    load: Optional[dict[str, Any]] = None
    was_found: bool = True  # false when the job has no folder on the host
    so_far: Optional[dict[str, Any]] = None  # while it runs, once it has met trouble
    news_age_s: float = field(default=0, compare=False)  # how long ago it met its latest trouble, or else ended
