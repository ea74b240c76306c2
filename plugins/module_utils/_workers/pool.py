"""The pool in which an engine runs its workers. It stops them at the deadline, or when load becomes unsafe."""

from __future__ import annotations

import contextlib
import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Callable, Generic, Protocol, TypeVar

from .._options.shared import LoadSettings
from .._results.load import BlockedError, BlockerKind, Ending, Worker, cancelled
from .._results.network import Order
from .disk import cut_floods, disk_problem, log_flood_in
from .folder import JobFolder
from .launcher import adopt, launcher_of
from .logs import log_tail
from .order import Target
from .process import Running, Task, spawn
from .telemetry import Telemetry
from .tenancy import Tenancy

_POLL_S, _PAUSE_S = 0.1, 0.02
_MOST_OUTPUT_BYTES = 16 << 20
S = TypeVar("S", bound=LoadSettings)


class Watch(Protocol):
    """Watches workers that depend on each other. It is called before the deadline stops them."""

    def __call__(self, running: Sequence[Running], *, has_crashed: bool, is_late: bool) -> None: ...


@dataclass
class WorkerPool(Generic[S]):
    job: JobFolder
    settings: S
    targets: Sequence[Target]
    deadline_s: float
    telemetry: Telemetry
    tenancy: Tenancy
    order: Order
    on_watch: Callable[[], None] = lambda: None
    workers: list[Worker] = field(default_factory=list)
    interruption: BlockedError | None = None
    launching_s: float = 0

    def amend(self, worker: Worker, ending: Ending, detail: str) -> None:
        """Correct how a worker ended, for a tool whose exit code does not tell."""
        tail = "" if ending is Ending.FINISHED else log_tail(self.job.log(worker.name))
        self.workers[self.workers.index(worker)] = replace(worker, ending=ending, detail=detail, last_words=tail)

    def output_of(self, worker: Worker) -> str:
        with self.job.log(worker.name).open(errors="replace") as log:
            return log.read(_MOST_OUTPUT_BYTES)

    def run(self, tasks: Sequence[Task], watch: Watch | None = None) -> list[Worker]:
        """Run the tasks at once, until each has ended by itself, by the deadline or for safety."""
        if self.interruption:
            return []
        give_up_s = time.monotonic() + self.deadline_s
        running = self._launch(tasks) if tasks[0].launcher else [self.start(task) for task in tasks]
        ended: dict[str, Worker] = {}
        while running:
            self.telemetry.listen(_POLL_S)
            is_late = time.monotonic() > give_up_s
            if watch and not self.interruption:
                has_crashed = any(worker.ending is not Ending.FINISHED for worker in ended.values())
                watch(running, has_crashed=has_crashed, is_late=is_late)
            self._watch(running, self.deadline_s if is_late else None)
            for process in list(running):
                if worker := process.poll():
                    running.remove(process)
                    ended[worker.name] = self._unless_disk_is_to_blame(worker)
                    with contextlib.suppress(OSError):  # the watch ends a load that cannot write
                        (self.job.path / f"{worker.name}.ended").touch()  # so that its peers stop waiting for it
        cut_floods(self.job.path)
        self.workers += [ended[task.name] for task in tasks]
        return [ended[task.name] for task in tasks]

    def start(self, task: Task) -> Running:
        return spawn(task, self.job.log(task.name))

    def finish(self, running: Running, timeout_s: float) -> Worker:
        """Wait for one worker, without listing it in `workers`. This is for a tool that is run many times over."""
        give_up_s = time.monotonic() + timeout_s
        while not (worker := running.poll()):
            self.telemetry.listen(_PAUSE_S)
            self._watch([running], timeout_s if time.monotonic() > give_up_s else None)
        return worker

    def pause(self) -> None:
        """Wait a moment for something other than a worker. Raises if the load must end."""
        self.telemetry.listen(_PAUSE_S)
        self._watch([], None)
        if self.interruption:
            raise self.interruption

    def _launch(self, tasks: Sequence[Task]) -> list[Running]:
        launcher = self.finish(self.start(launcher_of(self.job, tasks)), self.deadline_s)
        self.launching_s += launcher.seconds
        if self.interruption:
            raise self.interruption
        return adopt(self.job, tasks, launcher)

    def _unless_disk_is_to_blame(self, worker: Worker) -> Worker:
        """Turn a crash into an interruption if the disk is full, since the worker could not even log that."""
        if worker.ending is Ending.CRASHED and (problem := disk_problem(self.job.path.parent)):
            self.interruption = BlockedError(BlockerKind.UNFIT, problem)
            return replace(worker, ending=Ending.INTERRUPTED)
        return worker

    def _reason_to_stop(self) -> BlockedError | None:
        if self.job.cancel.exists():
            return cancelled()
        if fault := self.telemetry.fatal_fault():
            return BlockedError(BlockerKind.FAULT, f"the load was stopped when {fault}")
        if foreign := self.telemetry.foreign_process(self.tenancy):
            return BlockedError(BlockerKind.BUSY, foreign)
        problem = disk_problem(self.job.path.parent) or log_flood_in(self.job.path)
        return BlockedError(BlockerKind.UNFIT, problem) if problem else None

    def _watch(self, running: Sequence[Running], overran_s: float | None) -> None:
        self.interruption = self.interruption or self._reason_to_stop()
        self.on_watch()
        too_hot = dict(self.telemetry.too_hot())
        for process in running:
            for target in process.task.targets:
                if target.index in too_hot:
                    process.stop(Ending.TOO_HOT, too_hot[target.index])
            if self.interruption:
                process.stop(Ending.INTERRUPTED, "was stopped")
            elif overran_s:
                process.stop(Ending.HUNG, f"was still running after {overran_s:.0f} s")
