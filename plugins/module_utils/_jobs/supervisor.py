"""One load from start to end, in a detached process whose working directory is the job's folder.

It needs no controller: it keeps its own deadlines, and leaves result.json for whoever comes to collect it.
"""

from __future__ import annotations

import contextlib
import resource
import signal
import time
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from .._linux.children import Children
from .._loads.load_check import Engine
from .._loads.registry import LOADS
from .._loads.runners.torch_workers import gather
from .._measurements.codec import to_json
from .._measurements.cursor import Cursor
from .._measurements.gpu import Gpu
from .._options.option import from_arguments
from .._options.shared import LoadSettings
from .._results.job import JobRequest, boot_tag
from .._results.load import BlockedError, BlockerKind, Load, Results, cancelled
from .._sources.cursor import is_outdated, moved_past
from .._sources.measure import snapshot_around
from .._sources.nvml import load_pynvml
from .._sources.snapshot import Snapshot
from .._workers.fatal_lines import watch_kernel_log
from .._workers.folder import JobFolder
from .._workers.logs import capped_log
from .._workers.pool import WorkerPool
from .._workers.process_tree import become_supervisor, end_orphans
from .._workers.telemetry import Telemetry
from .._workers.tenancy import Tenancy, can_compare_pids
from .guard import admit, chosen_gpus, settled, targets_of
from .lock import keep_right_of_way, lock_host
from .so_far import SoFar
from .spec import SPEC_FILE, JobSpec, read_spec
from .work_folder import WorkFolder

# After these, the run has no next load to come back for.
_ENDS_THE_RUN = (BlockerKind.BUSY, BlockerKind.MIG, BlockerKind.UNFIT, BlockerKind.CANCELLED, BlockerKind.FAULT)


def main() -> None:
    job = JobFolder(Path.cwd())
    spec = read_spec(job)
    request = spec.request
    settings = from_arguments(LOADS[spec.check].settings, spec.options)  # `environment` is this process's own by now
    signal.signal(signal.SIGTERM, lambda *_: job.cancel.touch())
    become_supervisor()
    _tell_times(job, spec, settings)
    for kind in (resource.RLIMIT_MEMLOCK, resource.RLIMIT_NOFILE):
        _raise_limit(kind)
    work = WorkFolder.open(settings.work_dir, settings.root)
    if request.run_age_s is not None and work.was_cancelled_after(spec.at_s - request.run_age_s):
        job.cancel.touch()
    try:
        with lock_host(work, job, request.started_by):
            load = _guarded_load(job, work, spec, settings)
            is_coming_back = load.hold is BlockerKind.CHANGED or (request.has_more and load.hold not in _ENDS_THE_RUN)
            if is_coming_back and not job.cancel.exists():
                keep_right_of_way(work, request.started_by)
    except BlockedError as blocker:
        load = Load(hold=blocker.kind, hold_detail=str(blocker))
    logs = [log for log in sorted(job.path.glob("*.log")) if log != job.log("supervisor")]
    load = replace(load, logs={log.stem: capped_log(log) for log in logs})
    for log in (*logs, *job.path.glob("*.debug")):
        log.unlink()  # first, since they may be what has filled the disk
    job.write(job.result.name, to_json(load))


def _tell_times(job: JobFolder, spec: JobSpec, settings: LoadSettings) -> None:
    check = LOADS[spec.check]
    expected_s, longest_s = check.expected_s(settings), check.longest_s(settings, spec.request.order)
    job.write(SPEC_FILE, to_json(replace(spec, expected_s=expected_s, longest_s=longest_s)))
    job.begun.touch()


def _guarded_load(job: JobFolder, work: WorkFolder, spec: JobSpec, settings: LoadSettings) -> Load:
    """Take the `before` snapshot, and run the load if nothing blocks it. The snapshot is returned either way."""
    nvml, cursor, site_lines = load_pynvml(spec.pynvml), spec.request.cursor, spec.request.site_lines
    before = settled(lambda: snapshot_around(spec.check, nvml, settings, cursor, site_lines), settings, work.last_load)
    try:
        gpus = _admit_unchanged(before, spec.request, settings)
        if job.cancel.exists():
            raise cancelled()
        job.admitted.touch()
        return _load(job, work, spec.request, settings, nvml, before, gpus)
    except BlockedError as blocker:
        return Load(hold=blocker.kind, hold_detail=str(blocker), before=before)
    except OSError as error:
        return Load(hold=BlockerKind.UNFIT, hold_detail=f"the load could not run: {error}", before=before)
    finally:
        end_orphans()


def _admit_unchanged(before: Snapshot, request: JobRequest, settings: LoadSettings) -> list[Gpu]:
    """Return the GPUs to load. A host that is busy or has MIG on is reported as that, even if it has also changed."""
    has_rebooted = f"-{boot_tag(before.system.boot_id)}-" not in request.job_id
    has_changed = has_rebooted or _needs_judging(before, request.cursor or Cursor(), settings)
    try:
        gpus = admit(before, settings, needs_a_gpu=LOADS[request.check].needs_a_gpu and not settings.is_rehearsal)
    except BlockedError as blocker:
        if not has_changed or blocker.kind in (BlockerKind.BUSY, BlockerKind.MIG):
            raise
    if has_changed:
        what = "has rebooted" if has_rebooted else "has changed"
        raise BlockedError(BlockerKind.CHANGED, f"the host {what} since it was last judged")
    return gpus


def _needs_judging(before: Snapshot, cursor: Cursor, settings: LoadSettings) -> bool:
    """Return whether the controller must judge the host again before a load.

    Temperatures are left out of the fingerprint, so a critical one is looked for here.
    """
    gpus = chosen_gpus(before, settings)
    is_hot = any(
        gpu.critical_heat(gpu.temperature_c, gpu.memory_temperature_c, settings.temp_critical_c) for gpu in gpus
    )
    return is_outdated(cursor, before) or (is_hot and cursor.fingerprint is not None)


def _load(
    job: JobFolder,
    work: WorkFolder,
    request: JobRequest,
    settings: LoadSettings,
    nvml: Any,
    before: Snapshot,
    gpus: Sequence[Gpu],
) -> Load:
    check = LOADS[request.check]
    engine, program = check.choose_engine(settings, len(gpus))
    contexts = 0 if settings.is_rehearsal else engine.processes_per_gpu
    tenancy = Tenancy(by_pid=can_compare_pids(), ours_per_gpu=contexts, daemon=engine.daemon)
    targets, cursor = targets_of(gpus, before), moved_past(request.cursor or Cursor(), before)
    begun = Load(engine.name, tuple(target.index for target in targets), before=before)
    with Children({}) as children:
        telemetry = Telemetry(children, nvml, gpus, settings)
        if before.kernel_log:
            root, site = Path(settings.root), request.site_lines
            telemetry.watch_log(partial(watch_kernel_log, root, cursor.log_s, site, request.fatal_xids))
        deadline_s, so_far = check.worker_deadline_s(settings), SoFar(job, begun, telemetry)
        pool = WorkerPool(job, settings, targets, deadline_s, telemetry, tenancy, request.order, so_far)
        started_s = time.monotonic()
        results = _run(engine, pool, program)
        loaded_s = round(time.monotonic() - started_s - pool.launching_s, 1)
        end_orphans(spared=children.pids)
        work.last_load.touch()
        # While telemetry still holds the driver open, or without persistence mode its ECC counts would be reset.
        after = snapshot_around(request.check, nvml, settings, cursor, request.site_lines)
    return replace(
        begun,
        engine=results.engine or engine.name,
        hold=pool.interruption.kind if pool.interruption else None,
        hold_detail=str(pool.interruption or ""),
        after=after,
        workers=tuple(pool.workers),
        traces=telemetry.traces(),
        results=results,
        loaded_s=loaded_s,
    )


def _run(engine: Engine[Any], pool: WorkerPool[Any], program: str) -> Results:
    """Run the engine. A load that is given up half way keeps what its workers found, and the snapshot after it."""
    try:
        return engine.run(pool, program)
    except BlockedError as blocker:
        pool.interruption = blocker
    except OSError as error:
        pool.interruption = BlockedError(BlockerKind.UNFIT, f"the load could not run: {error}")
    return gather(pool)


def _raise_limit(kind: int) -> None:
    """Remove a resource limit, or else raise it as far as this user may."""
    for limit in (resource.getrlimit(kind)[1], resource.RLIM_INFINITY):
        with contextlib.suppress(ValueError, OSError):
            resource.setrlimit(kind, (limit, limit))


if __name__ == "__main__":
    main()
