"""job.json: what `start` tells a job's supervisor, and what both tell whoever collects the job."""

import math
from dataclasses import dataclass, field
from typing import Any, Optional

from .._measurements.codec import from_json, read_json
from .._results.job import JobRequest
from .._workers.folder import JobFolder

SPEC_FILE = "job.json"


@dataclass(frozen=True)
class JobSpec:
    """A job's description. The defaults serve a job that an earlier release started, which is only collected."""

    check: str
    options: dict[str, Any]  # the check's settings, without the secret ones
    at_s: float  # when the job was started, on the host's monotonic clock
    request: JobRequest = field(default_factory=lambda: JobRequest("", ""))
    expected_s: float = 0
    longest_s: float = math.inf  # a supervisor that runs for longer is stuck
    pynvml: Optional[str] = None


def read_spec(job: JobFolder) -> JobSpec:
    return from_json(JobSpec, read_json(job.path / SPEC_FILE))
