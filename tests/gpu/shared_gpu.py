"""Run all of a load's workers on the first GPU: `python -m tests.gpu.shared_gpu`, in a folder with request.json.

NCCL refuses two ranks on one GPU only if their host hashes agree (initTransportsRank in its src/init.cc). With an
NCCL_HOSTID each, they take each other for two hosts and meet over sockets. The engine, the pool and the launcher are
the product's. This file stands in for the supervisor, and leaves load.json.
"""

import json
import os
from dataclasses import replace
from pathlib import Path

import pynvml

from plugins.module_utils._jobs.guard import admit, targets_of
from plugins.module_utils._linux.children import Children
from plugins.module_utils._loads.registry import LOADS
from plugins.module_utils._measurements.codec import to_json
from plugins.module_utils._measurements.cursor import Cursor
from plugins.module_utils._options.option import from_arguments
from plugins.module_utils._results.load import Load
from plugins.module_utils._results.network import Order
from plugins.module_utils._sources.cursor import moved_past
from plugins.module_utils._sources.measure import snapshot_around
from plugins.module_utils._workers.folder import JobFolder
from plugins.module_utils._workers.pool import WorkerPool
from plugins.module_utils._workers.process_tree import become_supervisor, end_orphans
from plugins.module_utils._workers.telemetry import Telemetry
from plugins.module_utils._workers.tenancy import Tenancy


def run(name, settings, workers, forks):
    class Pool(WorkerPool):
        def run(self, tasks, watch=None):
            tasks = [replace(task, environment={**task.environment, "NCCL_HOSTID": task.name}) for task in tasks]
            return super().run([task if forks else replace(task, launcher=()) for task in tasks], watch)

    check = LOADS[name]
    settings = from_arguments(check.settings, settings)
    before = snapshot_around(name, pynvml, settings)
    gpus = admit(before, settings, needs_a_gpu=True)[:1]
    (target,) = targets_of(gpus, before)
    targets = [replace(target, index=index) for index in range(workers)]
    engine, program = check.choose_engine(settings, workers)
    with Children({}) as children:
        telemetry, tenancy = Telemetry(children, pynvml, gpus, settings), Tenancy(by_pid=False, ours_per_gpu=None)
        job, deadline_s = JobFolder(Path.cwd()), check.worker_deadline_s(settings)
        pool = Pool(job, settings, targets, deadline_s, telemetry, tenancy, Order())
        results = engine.run(pool, program)
    after = snapshot_around(name, pynvml, settings, moved_past(Cursor(), before))
    return Load(
        engine=engine.name,
        gpus=tuple(range(workers)),
        before=before,
        after=after,
        workers=tuple(pool.workers),
        results=results,
    )


if __name__ == "__main__":
    request = json.loads(Path("request.json").read_text())
    os.environ.update(request["settings"]["environment"])
    become_supervisor()
    try:
        Path("load.json").write_text(json.dumps(to_json(run(**request))))
    finally:
        end_orphans()
