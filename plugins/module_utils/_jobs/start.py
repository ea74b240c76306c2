"""Start a load as a detached job. This is the _load module."""

from __future__ import annotations

import fcntl
import os
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from .._linux.redaction import operator_environment
from .._measurements.codec import from_json, to_json
from .._options.checks import CHECK_SETTINGS
from .._options.option import from_arguments, to_arguments
from .._options.shared import LoadSettings
from .._results.job import JOB_ID, JobRequest, JobStatus
from .._sources.driver_container import driver_folder, link_driver_libraries
from .._workers.disk import unwritable
from .._workers.folder import JobFolder
from .attend import wait_for
from .code import unpacked_code
from .spec import SPEC_FILE, JobSpec
from .work_folder import WorkFolder

if TYPE_CHECKING:  # Ansible sends a host the files that it sees imported, and a job runs this one
    from . import supervisor  # noqa: F401

PACKAGE = "gpufleet_host"
_DRIVER_LINKS = "driver"
_GUARD_S = 20
_LONGEST_START_S = 600  # until the supervisor gives the time of its own load
# All else is left behind, such as a CUDA_VISIBLE_DEVICES that would hide GPUs, and any secret.
_INHERITED = re.compile(r"PATH|HOME|USER|LOGNAME|LANG|LC_ALL|TMPDIR|LD_LIBRARY_PATH|CUDA_HOME|NCCL_\w+")
# An idle MPS daemon would start its server for our worker, and the guard would take that for another tenant.
# A program that cannot reach the daemon runs without it (nvidia-cuda-mps-control(1)).
_WITHOUT_MPS = {"CUDA_MPS_PIPE_DIRECTORY": "/nonexistent"}


def start(arguments: Mapping[str, Any]) -> JobStatus:
    """Start the job that `request` names, unless its folder exists, and wait up to `wait_s` for its end."""
    request = from_json(JobRequest, arguments["request"])
    if not JOB_ID.fullmatch(request.job_id):
        raise OSError(f"{request.job_id!r} is not a job id")
    settings = from_arguments(cast("type[LoadSettings]", CHECK_SETTINGS[request.check]), arguments["settings"])
    try:
        work = WorkFolder.open(settings.work_dir, settings.root)
        job = JobFolder(work.path / request.job_id)
        if not job.path.exists():
            _launch(job, work, _spec(request, settings, arguments.get("_pynvml")), settings)
    except OSError as error:
        if error.strerror is None:
            raise
        raise OSError(unwritable(settings.work_dir, error.strerror)) from error
    # If the host has changed, the caller must hear of it now, since other hosts may soon be waiting for this one.
    _wait_for_file(job, job.admitted if request.cursor and request.cursor.fingerprint else job.begun)
    return wait_for(job, work, arguments.get("wait_s") or 0)


def _wait_for_file(job: JobFolder, path: Path) -> None:
    deadline = time.monotonic() + _GUARD_S
    while not path.exists() and job.is_running() and time.monotonic() < deadline:
        time.sleep(0.05)


def _spec(request: JobRequest, settings: LoadSettings, pynvml: str | None) -> JobSpec:
    options = to_arguments(settings, with_secrets=False)
    return JobSpec(request.check, options, time.monotonic(), request, longest_s=_LONGEST_START_S, pynvml=pynvml)


def _launch(job: JobFolder, work: WorkFolder, spec: JobSpec, settings: LoadSettings) -> None:
    """Prepare the job's folder under another name, so that it appears whole and only once, and start its supervisor."""
    draft = work.new_draft(job.path.name)
    (draft.path / PACKAGE).symlink_to(Path("..", unpacked_code(work).name))
    link_driver_libraries(settings.root, draft.path / _DRIVER_LINKS)
    draft.write(SPEC_FILE, to_json(spec))
    with draft.alive.open("w") as alive, draft.log("supervisor").open("wb") as log:
        fcntl.flock(alive, fcntl.LOCK_EX)
        try:
            draft.path.rename(job.path)
        except OSError:
            shutil.rmtree(draft.path, ignore_errors=True)
            if job.path.exists():  # another call has just started it
                return
            raise
        title = f"gpufleet's job {job.path.name} {spec.request.started_by}".strip()
        subprocess.Popen(
            [sys.executable, "-m", f"{PACKAGE}._jobs.supervisor", title],
            cwd=job.path,
            env=_environment(job, settings),
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            pass_fds=[alive.fileno()],
            start_new_session=True,
        )


def _environment(job: JobFolder, settings: LoadSettings) -> dict[str, str]:
    inherited = {name: value for name, value in os.environ.items() if _INHERITED.fullmatch(name)}
    environment = {**inherited, **_WITHOUT_MPS, **operator_environment(settings.environment)}
    if driver_folder(settings.root):
        folders = (environment.get("LD_LIBRARY_PATH"), str(job.path / _DRIVER_LINKS))
        environment["LD_LIBRARY_PATH"] = ":".join(filter(None, folders))
    return environment
