"""Wait for a job, collect its result, or cancel it. This is the gpu_job module, which ships none of the loads."""

from __future__ import annotations

import contextlib
import os
import time
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from .._linux.processes import process_table
from .._measurements.codec import read_json
from .._options.option import from_arguments
from .._options.shared import JobSettings
from .._results.job import JOB_ID, JobState, JobStatus
from .._workers.disk import disk_problem
from .._workers.folder import JobFolder
from .._workers.logs import log_tail
from .._workers.process_tree import SUPERVISOR_NAME
from .spec import SPEC_FILE, read_spec
from .work_folder import WorkFolder

_POLL_S = 0.05
_REBOOTED = {"lost": "rebooted"}


def attend(arguments: Mapping[str, Any]) -> JobStatus:
    """Wait up to `_wait_s` for a job's end, having cancelled it if asked.

    With no `job_id` it is the job that runs, else the latest. A cancel with no id also ends the runs in progress.
    """
    settings = from_arguments(JobSettings, arguments)
    work = WorkFolder.open(settings.work_dir, settings.root)
    is_cancelling = arguments.get("state") == "cancelled"
    job_id = arguments.get("job_id") or (_cancel_all(work) if is_cancelling else _latest(work))
    if is_cancelling and not job_id and (owners := _other_users_with_jobs()):
        detail = f"a gpufleet job of user id {owners[0]} is running. Cancel as that user"
        return JobStatus(JobState.FOREIGN, detail=detail, was_found=False)
    if not (named := JOB_ID.fullmatch(job_id)):
        return JobStatus(JobState.UNKNOWN, detail=f"there is no job {job_id}".strip(), was_found=False)
    job = JobFolder(work.path / job_id)
    if not (job.path / SPEC_FILE).exists():
        absent = JobStatus(JobState.UNKNOWN, job_id, named["check"], was_found=False)
        if named["boot"] != work.boot:  # and the reboot emptied the work folder
            return replace(absent, state=JobState.DONE, load=_REBOOTED)
        return replace(absent, detail=f"there is no job {job_id} in {work.path}")
    if is_cancelling:
        job.cancel.touch()
    return wait_for(job, work, arguments.get("_wait_s") or 0)


def wait_for(job: JobFolder, work: WorkFolder, wait_s: float) -> JobStatus:
    """Return the job's status as soon as it has ended or has news, or after `wait_s`."""
    deadline, known = time.monotonic() + wait_s, _news_mark(job)
    while job.is_running() and time.monotonic() < deadline and _news_mark(job) == known:
        time.sleep(_POLL_S)
    return _status(job, has_rebooted=f"-{work.boot}-" not in job.path.name)


def _news_mark(job: JobFolder) -> int | None:
    return job.so_far.stat().st_mtime_ns if job.so_far.exists() else None


def _latest(work: WorkFolder) -> str:
    jobs = work.jobs()
    running = [job for job in jobs if job.is_running()]
    return next((job.path.name for job in running or jobs[::-1]), "")


def _cancel_all(work: WorkFolder) -> str:
    """Cancel every running job, and return the id of the oldest."""
    work.record_cancel()  # first, so that a job which is starting now is either listed below or sees this
    running = [job for job in work.jobs() if job.is_running()]
    for job in running:
        job.cancel.touch()
    return running[0].path.name if running else ""


def _other_users_with_jobs() -> list[int]:
    """Return the ids of other users who run a job, such as root when only the run had `become`.

    Their folders are closed to us, so they are found by their processes.
    """
    owners = set()
    for process in process_table(Path("/")).values():
        with contextlib.suppress(OSError):
            if process.name == SUPERVISOR_NAME:
                owners.add(os.stat(f"/proc/{process.pid}").st_uid)
    return sorted(owners - {os.geteuid()})


def _status(job: JobFolder, *, has_rebooted: bool) -> JobStatus:
    spec, is_running = read_spec(job), job.is_running()
    status = JobStatus(JobState.RUNNING, job.path.name, spec.check, spec.options, news_age_s=_news_age_s(job))
    age_s = time.monotonic() - spec.at_s
    if job.result.exists():
        return _collected(job, status)
    if has_rebooted and not is_running:
        return replace(status, state=JobState.DONE, load=_REBOOTED)
    if not is_running:
        last_line = log_tail(job.log("supervisor")).rpartition("\n")[2] or "it was killed"
        detail = disk_problem(job.path.parent) or f"the job's supervisor died: {last_line}"
        return replace(status, state=JobState.DIED, detail=detail)
    if age_s > spec.longest_s:
        return replace(status, state=JobState.DIED, detail=f"the job's supervisor is stuck, in {job.path}")
    so_far = read_json(job.so_far) if job.so_far.exists() else None
    return replace(status, left_s=max(spec.expected_s - age_s, 0), so_far=so_far)


def _news_age_s(job: JobFolder) -> float:
    ages_s = (time.time() - path.stat().st_mtime for path in (job.so_far, job.result) if path.exists())
    return max(next(ages_s, 0), 0)


def _collected(job: JobFolder, status: JobStatus) -> JobStatus:
    try:
        return replace(status, state=JobState.DONE, load=dict(read_json(job.result)))
    except (ValueError, TypeError) as error:
        return replace(status, state=JobState.DIED, detail=f"{job.result} is damaged ({error}). Run the check again")
