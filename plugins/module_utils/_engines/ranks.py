"""The engines whose workers are the ranks of one job: collectives, and training."""

from __future__ import annotations

import os
import signal
import socket
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain

from .._jobs.bench import Bench
from .._jobs.guard import HeldError
from .._jobs.workers import Running, Task
from .._measurements.collectives import NcclSetup, Sweep
from .._measurements.load import Ending, Hold, Results
from .._measurements.ranks import Dump, RasReport, Triage
from .._probes.children import Children
from .._probes.programs import find_program
from .._tools import nccl_debug, nccl_tests
from .._triage import rank_logs
from .._triage.files import read_file
from .._triage.live import ras_reports
from .torch_workers import gather, python_with_torch, torch_task

_EVIDENCE_S, _RAS_S = 3, 15
_SMALLEST_BYTES = 1024


def run_torch_collectives(bench: Bench) -> Results:
    return _run_ranks(bench, "sweeps")


def run_training(bench: Bench) -> Results:
    return _run_ranks(bench, "train")


def _run_ranks(bench: Bench, workload: str) -> Results:
    watch = _Watch(bench)
    environment = {
        **_nccl_environment(bench),
        "NCCL_RAS_ADDR": f"127.0.0.1:{watch.ras_port}",
        "GLOO_SOCKET_IFNAME": "lo",
        "TORCH_FR_BUFFER_SIZE": "2000",
        "TORCH_NCCL_TRACE_BUFFER_SIZE": "2000",  # its name in older releases
    }
    tasks = [replace(torch_task(bench, each.name, workload, [each]), environment=environment) for each in bench.targets]
    bench.run(tasks, watch)
    return replace(gather(bench), nccl=_setup(bench), trouble=watch.trouble, evidence=watch.evidence())


class _Watch:
    """When one rank dies or all stand still, gather every rank's evidence before any is killed."""

    def __init__(self, bench: Bench) -> None:
        self._bench, self._ras = bench, list[RasReport]()
        self.trouble: str | None = None
        with socket.create_server(("127.0.0.1", 0)) as unused:
            self.ras_port = unused.getsockname()[1]
        self._beats, self._moved_s = 0, time.monotonic()

    def __call__(self, running: Sequence[Running], *, has_crashed: bool, is_late: bool) -> None:
        # Until the first beat the ranks are importing torch, and only the job's deadline applies.
        beats = sum(path.stat().st_size for path in self._bench.job.path.glob("*.beats"))
        if beats != self._beats or not beats:
            self._beats, self._moved_s = beats, time.monotonic()
        still_s = time.monotonic() - self._moved_s
        if self.trouble is None and (has_crashed or is_late or still_s > self._bench.options["stall_s"]):
            self.trouble = "a rank died" if has_crashed else "the ranks stood still"
            self._gather(running)
            for each in running:
                each.stop(Ending.INTERRUPTED, "was stopped")

    def _gather(self, running: Sequence[Running]) -> None:
        (self._bench.job.path / "give-evidence").touch()
        for each in running:
            if (self._bench.job.path / f"{each.task.name}.ready").exists():  # or the signal would kill it
                each.signal_leader(signal.SIGUSR1)
        until_s = time.monotonic() + _EVIDENCE_S
        with Children({}) as children:
            asked = children.start(lambda: ras_reports(self.ras_port))
            children.wait(time.monotonic() + _RAS_S)
        self._ras = asked.messages
        time.sleep(max(until_s - time.monotonic(), 0))

    def evidence(self) -> Triage | None:
        workers = self._bench.workers
        if self.trouble is None and all(each.ending is not Ending.CRASHED for each in workers):
            return None
        logs = []
        for rank, worker in enumerate(workers):
            with self._bench.job.log(worker.name).open(errors="replace") as lines:
                (log,) = rank_logs.parse(lines, f"rank{rank}")
            died = [worker.detail] if worker.ending is Ending.CRASHED and not log.errors else []
            logs.append(replace(log, file=worker.name, errors=(*log.errors, *died)))
        return Triage(dumps=tuple(self._dumps()), logs=tuple(logs), ras=tuple(self._ras))

    def _dumps(self) -> Iterator[Dump]:
        for path in sorted(self._bench.job.path.glob("dump_*")):
            try:
                yield from (each for each in read_file(str(path)) if isinstance(each, Dump))
            except (OSError, ValueError):
                continue


def run_nccl_tests(bench: Bench) -> Results:
    """Directly; under mpirun if it cannot start alone; and only if it cannot start at all, torch in its place."""
    mpirun = find_program("mpirun", bench.options["tools_dir"], os.environ)
    first, *rest = bench.options["collectives"]
    for launcher in (None, mpirun) if mpirun else (None,):
        run = _nccl_test(bench, first, launcher)
        if run.ranks or bench.workers[-1].ending is not Ending.CRASHED:
            runs = {first: run}
            for name in rest:  # after a crash or a hang, the rest would only repeat it
                if not bench.interruption and bench.workers[-1].ending is Ending.FINISHED:
                    runs[name] = _nccl_test(bench, name, launcher)
            return Results(sweeps=tuple(_sweep(name, each) for name, each in runs.items()), nccl=_setup(bench))
        could_not_start = bench.workers.pop()
    if bench.options["engine"] != "auto":
        said = could_not_start.last_words.rpartition("\n")[2]
        raise HeldError(Hold.UNFIT, f"nccl-tests cannot start ({said}). Mend it, or set gpufleet_nccl_engine=torch")
    bench.program = python_with_torch(bench.options)
    return replace(run_torch_collectives(bench), engine="torch")


def _nccl_test(bench: Bench, collective: str, mpirun: str | None) -> nccl_tests.Run:
    options, gpus = bench.options, len(bench.targets)
    program = os.path.join(os.path.dirname(bench.program), f"{collective}_perf")
    command = nccl_tests.command(
        program, 1 if mpirun else gpus, _SMALLEST_BYTES, options["max_mib"] << 20, options["iterations"]
    )
    command = nccl_tests.under_mpirun(mpirun, gpus, command) if mpirun else command
    name = f"{collective}-mpirun" if mpirun else collective
    (worker,) = bench.run([Task(name, command, bench.targets, environment=_nccl_environment(bench))])
    with bench.job.log(name).open(errors="replace") as lines:
        run = (nccl_tests.parse(lines) or [nccl_tests.Run()])[0]
    if run.out_of_bounds and worker.ending is Ending.CRASHED:  # its exit code for wrong values
        bench.amend(worker, Ending.FINISHED, worker.detail)
    return run


def _sweep(collective: str, run: nccl_tests.Run) -> Sweep:
    is_whole = run.out_of_bounds is not None and not run.failures
    return Sweep(collective, len(run.ranks), tuple(run.out_of_place), is_whole, out_of_bounds=run.out_of_bounds or 0)


def _nccl_environment(bench: Bench) -> dict[str, str]:
    """Into files of their own, since NCCL's lines would otherwise split the table's rows."""
    return {"NCCL_DEBUG": "INFO", "NCCL_DEBUG_FILE": f"{bench.job.path}/nccl-%p.debug"}


def _setup(bench: Bench) -> NcclSetup:
    texts = [path.read_text(errors="replace") for path in sorted(bench.job.path.glob("nccl-*.debug"))]
    if texts:
        bench.job.log("debug").write_text("".join(texts))
    return nccl_debug.parse(chain.from_iterable(text.splitlines() for text in texts))
