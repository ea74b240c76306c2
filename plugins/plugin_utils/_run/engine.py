"""Take one host through its checks. The playbooks and the tests both drive this, one phase at a time."""

import enum
import math
import time
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from .._checks.redfish.readings import BMC
from .._checks.registry import LOADS, PASSIVE
from .._model.judgement import Status
from .._report.news import Done, Running
from .._store.records import CLOSING, Record
from .bmc import has_news_for_bmc
from .host_run import ActiveRun, HostRun
from .jobs import await_job, collect_job, start_job
from .passive import measure, read_changes
from .schedulers.loads import read_allocatable
from .steps import (
    MOST_ATTEMPTS,
    Collect,
    Measure,
    Skip,
    Start,
    Step,
    has_job_to_collect,
    needs_attempt,
    next_step,
    start_or_skip,
)
from .transport import Transport

_SHORTEST_TURN_S, _GLANCE_S = 30, 4


class Phase(enum.Enum):
    """All hosts of a batch end one phase before any begins the next. Within a phase, none waits for another."""

    PASSIVE = "passive"
    EARLY_LOADS = "early_loads"  # those before the one that starts together
    JOINT_START = "joint_start"  # it is started, and not waited for
    OTHER_LOADS = "other_loads"
    CLOSING = "closing"


def advance(host: HostRun, phase: Phase, transport: Transport, *, takes_turns: bool = False) -> bool:
    """Do the host's steps of this phase, and return whether they are all done.

    With `takes_turns`, as when there are more hosts than forks, it returns while a job runs, and must be called again.
    """
    if phase is Phase.CLOSING:
        _take_closing_reading(host, transport)
        _ask_bmc_again(host, transport)
        host.tell(Done(host.name, host.checks))
        return True
    if phase is Phase.PASSIVE and host.run and host.run.is_resumed and host.run.has_hooks:
        _see_if_reachable(host, transport)
    checks = _checks_in(host, phase)
    is_joint = phase is Phase.JOINT_START
    while step := next_step(host, checks):
        if is_joint and isinstance(step, Collect):
            return True
        if not isinstance(step, Collect):
            host.tell(Done(host.name, checks[: checks.index(step.record.check)]))
        record = take_step(host, step, transport, takes_turns=takes_turns or is_joint)
        if record.is_unfinished and (takes_turns or is_joint):
            return is_joint
    if phase is Phase.PASSIVE:
        _ask_bmc_again(host, transport)
        read_allocatable(host)
    host.tell(Done(host.name, checks))
    return True


def take_step(host: HostRun, step: Step, transport: Transport, *, takes_turns: bool = False) -> Record:
    match step:
        case Measure(record):
            host.tell(Running(host.name, record.check))
            return host.begin(measure(host, record, transport))
        case Skip(record):
            return host.begin(record)
        case Start():
            return start_job(host, step, transport, may_wait=not takes_turns)
        case Collect(record):
            return collect_job(host, record, transport, within_s=_GLANCE_S if takes_turns else math.inf)


def wait_for_all(host: HostRun, transport: Transport) -> None:
    """Wait for this host's job on behalf of the hosts that take turns, whose jobs end at about the same time.

    Ansible spins while every fork is held and a host is queued, so only one waits for long. Its wait grows with the
    job's age, so that even a day's load takes few turns.
    """
    for record in host.records.values():
        if record.is_unfinished and record.job_id:
            await_job(host, record, transport, max(_SHORTEST_TURN_S, (time.time() - record.at_s) / 4))


def turns_in(run: ActiveRun, phase: Phase) -> int:
    """Return how many turns a phase usually takes: one for each load. All hosts get the same, to stay in step."""
    loads, early = _single_host_loads(run.checks)
    return max(len(early) if phase is Phase.EARLY_LOADS else len(loads) - len(early), 1)


def _single_host_loads(checks: Sequence[str]) -> tuple[list[str], list[str]]:
    """Return them all, and those before the one that starts together."""
    loads = [name for name in checks if name in LOADS and not LOADS[name].is_across_hosts]
    return loads, list(takewhile(lambda name: not LOADS[name].starts_together, loads))


def _checks_in(host: HostRun, phase: Phase) -> list[str]:
    if phase is Phase.PASSIVE:
        return [name for name in host.checks if name in PASSIVE]
    loads, early = _single_host_loads(host.checks)
    if phase is Phase.EARLY_LOADS and BMC in host.checks and BMC not in host.records:
        return [BMC, *early]  # a partner that a recheck has borrowed gets its first load after the passive phase
    return {Phase.EARLY_LOADS: early, Phase.JOINT_START: loads[: len(early) + 1], Phase.OTHER_LOADS: loads}[phase]


def _take_closing_reading(host: HostRun, transport: Transport) -> None:
    """Read the host once more, since a fault may have occurred while it waited for the others after its loads."""
    if _has_loads(host) and host.timeline() and not (host.is_unreachable or host.is_check_mode):
        read_changes(host, transport)


def _ask_bmc_again(host: HostRun, transport: Transport) -> None:
    """Read the BMC again if the host was lost, to learn why, or if it is back, since the reading is then stale."""
    if BMC in host.checks and has_news_for_bmc(host):
        take_step(host, Measure(Record(BMC)), transport)


def _see_if_reachable(host: HostRun, transport: Transport) -> None:
    """Contact the host, since the hooks must know if it is unreachable and a resumed run may measure nothing."""
    if jobs := [record for record in host.records.values() if has_job_to_collect(host, record)]:
        collect_job(host, jobs[0], transport, within_s=0)
    else:
        _take_closing_reading(host, transport)


def _has_loads(host: HostRun) -> bool:
    return any(name in LOADS for name in host.checks)


def give_up(host: HostRun, reason: str) -> None:
    """Note why one of the host's tasks failed, in each check that is left without an attempt."""
    for name in host.checks:
        record = host.records.get(name)
        is_covered = name in PASSIVE and PASSIVE[name].covered_by in host.checks
        if not is_covered and needs_attempt(host, record) and not (record and (record.job_id or record.plan)):
            host.begin(Record(name).blocked(Status.ERROR, reason))
    if _has_loads(host):
        host.begin(Record(CLOSING).blocked(Status.ERROR, reason))
    host.tell(Done(host.name, host.checks))


def measure_now(host: HostRun, wanted: Record, transport: Transport) -> Record:
    """Measure for a task of the operator's own. The result is stored if it is one that the run asks for."""
    if kept := _kept_by_resume(host, wanted):
        return kept
    record = measure(host, wanted, transport)
    is_asked_for = wanted.check in host.checks and PASSIVE[wanted.check].covered_by not in host.checks
    return host.begin(record) if is_asked_for else record


def start_now(host: HostRun, wanted: Record, transport: Transport) -> Record:
    """Start a load for a task of the operator's own.

    That task may not wait for the job, so the gate gets a fresh reading first, and there is no second attempt.
    """
    if kept := _kept_by_resume(host, wanted):
        return kept
    if host.run is None and not host.is_check_mode:
        health = Record("health", arguments={**wanted.arguments, "health_window_s": 0})
        take_step(host, Measure(health), transport)
    else:
        _take_closing_reading(host, transport)
    step = start_or_skip(host, wanted)
    if isinstance(step, Start):
        return start_job(host, Start(replace(wanted, attempt=MOST_ATTEMPTS), step.order), transport, may_wait=False)
    # A result that the check already has may be the very reason, and must not be lost.
    return host.begin(step.record) if needs_attempt(host, host.records.get(wanted.check)) else step.record


def _kept_by_resume(host: HostRun, wanted: Record) -> Record | None:
    record = host.records.get(wanted.check)
    if host.run and host.run.is_resumed and record and (record.job_id or not needs_attempt(host, record)):
        return record
    return None
