"""Start a load's job on its host, and collect it."""

import math
import os
import socket
import time
from contextlib import suppress
from dataclasses import replace
from typing import Any

from ...module_utils._measurements.codec import from_json, to_json
from ...module_utils._options.option import to_arguments
from ...module_utils._options.shared import JobSettings
from ...module_utils._results.job import JobRequest, JobState, JobStatus, new_job_id
from ...module_utils._results.load import Load
from .._checks.health.xids import fatal_xids
from .._checks.registry import LOADS
from .._checks.timeline import cursor_after
from .._model.judgement import Status
from .._phrases import duration
from .._report.news import Running
from .._settings.variables import parse_arguments
from .._store.format_1_measurements import upgrade_measurement
from .._store.records import Record, State
from .host_run import HostRun
from .steps import MOST_ATTEMPTS, Start
from .transport import HostError, Transport
from .user import login_name

_RETRY_S = 3
_JUST_LOADED_S = 30


class ForeignJobError(Exception):
    """The job belongs to another user."""


def start_job(host: HostRun, step: Start, transport: Transport, *, may_wait: bool) -> Record:
    """Start the job. With `may_wait`, the same call may also wait for its result, which saves one."""
    check, cursor = LOADS[step.record.check], cursor_after(host.timeline())
    if step.record.attempt == MOST_ATTEMPTS:  # the host keeps changing, and each change so far was harmless
        cursor = replace(cursor, fingerprint=None)
    settings = host.settings(check.settings, step.record.arguments)
    request = JobRequest(
        job_id=new_job_id(check.name, cursor.boot_id),
        check=check.name,
        started_by=_started_by(host),
        has_more=_has_loads_after(host, check.name),
        order=step.order,
        cursor=cursor,
        site_lines=host.site_lines,
        run_age_s=time.time() - host.run.invoked_s if host.run else None,
        fatal_xids=fatal_xids(settings.xid_classes or {}),
    )
    wait_s = _poll_s(settings) if may_wait and _was_just_loaded(host) else 0
    # The id is stored first, so that a run which is killed now can find its job.
    record = host.begin(replace(step.record, state=State.PENDING, job_id=request.job_id))
    _tell_running(host, record)
    try:
        answer = transport.call(
            "_load", {"settings": to_arguments(settings), "request": to_json(request), "wait_s": wait_s}, wait_s
        )
    except HostError as error:
        if wait_s and not error.is_refusal:
            return record  # the job probably runs, and collecting it will tell
        failed = record.blocked(Status.ERROR, str(error), unreachable=error.unreachable)
        return host.store(replace(failed, job_id=None) if error.is_refusal else failed)
    return _note_status(host, record, answer)


def _poll_s(settings: JobSettings) -> float:
    """Return how long one call waits on the host. Each new call also shows that the host can still be reached."""
    return min(max(settings.reconnect_s / 5, 10), 60)


def _was_just_loaded(host: HostRun) -> bool:
    """Return whether a load ended a moment ago. Only then may one call both start a job and wait for it.

    If that call is cut off, nobody knows whether the job began, but such a host was lost under load either way.
    """
    loads = (each for each in host.records.values() if each.check in LOADS and host.is_current(each))
    return any((each.measurement or {}).get("after") and time.time() - each.at_s < _JUST_LOADED_S for each in loads)


def _started_by(host: HostRun) -> str:
    """Name the run and its user, for the message of another run that finds the host taken."""
    user = login_name() or f"user {os.getuid()}"
    return f"({f'run {host.run.folder.path.name}' if host.run else 'a task'} of {user} on {socket.gethostname()})"


def _has_loads_after(host: HostRun, check: str) -> bool:
    if host.run is None:
        return False
    later = host.checks[host.checks.index(check) + 1 :]
    return any(host.run.host_count > 1 or not LOADS[name].is_across_hosts for name in later)


def collect_job(
    host: HostRun, record: Record, transport: Transport, *, within_s: float = math.inf, state: str = "collected"
) -> Record:
    """Wait for the job's end, or for `within_s`. The connection may drop meanwhile, as the job does not need it."""
    settings = host.settings(JobSettings, record.arguments)
    deadline, failing_since = time.monotonic() + within_s, math.inf
    while True:
        _tell_running(host, record)
        try:
            wait_s = min(max(deadline - time.monotonic(), 0), _poll_s(settings))
            answer = _ask_for_job(settings, record.job_id, state, wait_s, transport)
        except HostError as error:
            failing_since = min(failing_since, time.monotonic())
            if (
                error.is_refusal
                or record.state is State.BLOCKED
                or time.monotonic() - failing_since >= settings.reconnect_s
            ):
                return _give_up(host, record, error, settings)
            time.sleep(_RETRY_S)
            continue
        record, failing_since = _note_status(host, record, answer), math.inf
        if not record.is_unfinished or time.monotonic() >= deadline:
            return record


def await_job(host: HostRun, record: Record, transport: Transport, within_s: float) -> None:
    """Wait until the job has ended or has news, and store nothing. Collecting it will deal with any error."""
    settings, deadline = host.settings(JobSettings, record.arguments), time.monotonic() + within_s
    with suppress(HostError):
        while (left_s := deadline - time.monotonic()) > 0:
            _tell_running(host, record)
            answer = _ask_for_job(settings, record.job_id, "collected", min(left_s, _poll_s(settings)), transport)
            if answer["state"] != JobState.RUNNING.value or answer["so_far"] != record.so_far:
                return


def _tell_running(host: HostRun, record: Record) -> None:
    host.tell(Running(host.name, record.check, record.due_s, record.round))


def find_job(host: HostRun, job_id: str | None, state: str, transport: Transport) -> Record:
    """Return a record for any job of the host, which knows its check and its options. Cancel it if `state` says so."""
    try:
        answer = _ask_for_job(host.settings(JobSettings), job_id, state, 0, transport)
    except HostError as error:
        return Record("job").blocked(Status.ERROR, str(error), unreachable=error.unreachable)
    status = from_json(JobStatus, answer)
    if status.state is JobState.FOREIGN:
        raise ForeignJobError(status.detail)
    if status.check is None or status.state is JobState.UNKNOWN:
        is_idle = state == "cancelled" and job_id is None
        return Record("job").blocked(Status.NOT_APPLICABLE if is_idle else Status.ERROR, status.detail)
    known = next((each for each in host.records.values() if each.job_id == status.job_id), None)
    return known or Record(
        status.check,
        state=State.RUNNING,
        invocation=host.invocation,
        job_id=status.job_id,
        due_s=time.time() + status.left_s if status.left_s else None,
        arguments=parse_arguments(LOADS[status.check].settings, status.options),
    )


def _ask_for_job(
    settings: JobSettings, job_id: str | None, state: str, wait_s: float, transport: Transport
) -> dict[str, Any]:
    place = {"root": settings.root, "work_dir": settings.work_dir}
    return transport.call("gpu_job", {**place, "job_id": job_id, "state": state, "_wait_s": wait_s}, wait_s)


def _note_status(host: HostRun, record: Record, answer: dict[str, Any]) -> Record:
    """Store what the host says of the record's job."""
    status = from_json(JobStatus, answer)
    news_s = time.time() - status.news_age_s
    if status.state is JobState.RUNNING:
        if record.state is State.RUNNING and record.so_far == status.so_far:
            return record
        running = replace(record.measured(None), state=State.RUNNING, due_s=time.time() + (status.left_s or 0))
        return host.store(replace(running, so_far=status.so_far, news_s=news_s))
    has_result = bool((status.load or {}).get("after"))
    ended = replace(record, job_id=None, due_s=None, so_far=None if has_result else record.so_far, news_s=news_s)
    was_confirmed = record.state in (State.RUNNING, State.MEASURED) or record.due_s is not None
    if not (status.was_found or was_confirmed or host.is_current(record)):
        return host.store(ended.blocked(Status.ERROR, "the run ended before this load began"))
    if status.load is None:
        return host.store(ended.blocked(Status.ERROR, status.detail))
    is_of_format_1 = host.run is not None and not record.invocation  # so the release that wrote that ran the job
    load = to_json(Load()) | status.load  # a host that has rebooted says only that, and a task returns every key
    return host.store(ended.measured(upgrade_measurement(record.check, load) if is_of_format_1 else load))


def _give_up(host: HostRun, record: Record, error: HostError, settings: JobSettings) -> Record:
    """The record keeps its job's id, so that a resumed run can still collect the result."""
    record = replace(record, invocation=host.invocation)
    if not error.unreachable or record.state is State.BLOCKED:  # a start that failed is no load
        return host.store(record.blocked(Status.ERROR, str(error), unreachable=error.unreachable))
    lost = Load(lost=f"stayed unreachable for {duration(settings.reconnect_s)}")
    return host.store(replace(record.measured(to_json(lost)), unreachable=True))
