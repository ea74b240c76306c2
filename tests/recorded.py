"""Record a load without a job, for the tests of rules and of engines.

The real guard, engine and parser run, on the stand-in tools or on the real torch workloads. What costs a job its time
is left out: there is no supervisor, no simulated second takes a real one, and torch is imported once for all tests.
The telemetry is one reading under load, repeated for every second.
"""

import multiprocessing
import os
import tempfile
import time
from dataclasses import replace
from pathlib import Path
from unittest import mock

import pynvml

from plugins.module_utils._jobs.guard import admit, targets_of
from plugins.module_utils._linux.children import Children
from plugins.module_utils._loads.registry import LOADS
from plugins.module_utils._measurements.cursor import Cursor
from plugins.module_utils._results.load import BlockedError, Load, Trace
from plugins.module_utils._results.network import Order
from plugins.module_utils._sources.cursor import moved_past
from plugins.module_utils._sources.measure import snapshot_around
from plugins.module_utils._workers.folder import JobFolder
from plugins.module_utils._workers.logs import capped_log
from plugins.module_utils._workers.pool import WorkerPool
from plugins.module_utils._workers.process import Running
from plugins.module_utils._workers.telemetry import Telemetry
from plugins.module_utils._workers.tenancy import Tenancy
from plugins.module_utils._workers.trace import COLUMNS
from plugins.plugin_utils._checks.loads.rail_choice import rails_to_test
from plugins.plugin_utils._model.judgement import Blocker, Judgement
from plugins.plugin_utils._settings.variables import settings_of
from tests.harness import host_of, judge_load, variables_of
from tests.simulator.torch_worker import run_worker

_WITH_TORCH = multiprocessing.get_context("forkserver")
_WITH_TORCH.set_forkserver_preload(["torch", "torch._dynamo"])


def record_load(server, check, during=None, **variables):
    """Return the judgement and the load, as `run_load` does. `during` changes the server before the second snapshot."""
    given = variables_of(server, **variables)
    settings = settings_of(LOADS[check].settings, given)
    order = rails_to_test(host_of(server, **variables), settings) if check == "rdma" else Order()
    if isinstance(order, Blocker):
        return Judgement(order.status, order.reason), None
    with mock.patch.dict(os.environ, settings.environment | {"SIMULATED_SECOND_S": "0"}):
        before = snapshot_around(check, pynvml, settings)
        try:
            load = _load(server, LOADS[check], settings, order, before)
        except BlockedError as blocker:
            load = Load(hold=blocker.kind, hold_detail=str(blocker), before=before)
        else:
            server.change(**during or {})
            load = replace(load, after=snapshot_around(check, pynvml, settings, moved_past(Cursor(), before)))
    return judge_load(check, load, given), load


def _load(server, check, settings, order, before):
    gpus = admit(before, settings, needs_a_gpu=check.needs_a_gpu and not settings.is_rehearsal)
    engine, program = check.choose_engine(settings, len(gpus))
    job, targets = JobFolder(Path(tempfile.mkdtemp(dir=server.folder))), targets_of(gpus, before)
    tenancy = Tenancy(by_pid=True, ours_per_gpu=None)
    pool = _Pool(job, settings, targets, check.worker_deadline_s(settings), _NoTelemetry(), tenancy, order)
    results = engine.run(pool, program)
    return Load(
        engine=results.engine or engine.name,
        gpus=tuple(target.index for target in targets),
        before=before,
        workers=tuple(pool.workers),
        traces=_traces(server, gpus, settings),
        results=results,
        logs={log.stem: capped_log(log) for log in job.path.glob("*.log")},
    )


def _traces(server, gpus, settings):
    with server.under_load(() if settings.is_rehearsal else gpus), Children({}) as children:
        telemetry = Telemetry(children, pynvml, gpus, settings)
        while not all(trace.at_s for trace in telemetry.traces()):
            telemetry.listen(0.005)
    seconds = tuple(range(getattr(settings, "duration_s", 0) + 1))
    readings = [name for name in COLUMNS if name != "at_s"]
    return tuple(
        Trace(trace.gpu, seconds, **{name: getattr(trace, name)[:1] * len(seconds) for name in readings})
        for trace in telemetry.traces()
    )


class _NoTelemetry:
    def listen(self, seconds):
        time.sleep(0.003)

    def fatal_fault(self):
        return None

    def too_hot(self):
        return ()

    def foreign_process(self, tenancy):
        return None


class _Pool(WorkerPool):
    def run(self, tasks, watch=None):
        """gpu-burn prints a record for each of its seconds, which are added to the time that it really took."""
        workers = [
            replace(worker, seconds=worker.seconds + self.output_of(worker).count("proc'd"))
            for worker in super().run(tasks, watch)
        ]
        self.workers[-len(workers) :] = workers
        return workers

    def _launch(self, tasks):
        start = self._fork_with_torch if self.settings.is_rehearsal else self.start
        return [start(replace(task, folder=self.job.path)) for task in tasks]

    def _fork_with_torch(self, task):
        log = self.job.log(task.name)
        log.touch()
        process = _WITH_TORCH.Process(
            target=run_worker, args=(task.folder, log, {**os.environ, **task.variables}, task.command[-1])
        )
        process.start()
        process.poll = lambda: process.exitcode
        return Running(task, log, process)
