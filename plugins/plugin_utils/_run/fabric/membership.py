"""One host's own part in the fabric check: whether it joins, runs a round, and stays for the next."""

from dataclasses import replace

from ....module_utils._jobs.guard import admit
from ....module_utils._measurements.codec import from_json, to_json
from ....module_utils._measurements.present import present
from ....module_utils._options.checks import RdmaSettings
from ....module_utils._results.load import BlockedError, BlockerKind
from ..._checks.fabric.participants import participant_of
from ..._checks.fabric.state import FABRIC, Assignment, is_taking_part
from ..._checks.loads.judge import status_when_blocked
from ..._checks.registry import LOADS
from ..._checks.timeline import timeline_of
from ..._model.judgement import Status
from ..._store.records import Record, State, record_name
from ..engine import take_step
from ..gate import blocker_in, blocker_to_load
from ..host_run import HostRun
from ..passive import read_changes
from ..steps import Collect, Skip, Start, is_to_start_again, next_step, start_or_skip
from ..transport import Transport


def join(host: HostRun, address: str, transport: Transport) -> None:
    """Store whether the host takes part. Only a busy or an unsafe host is left out, and not any that failed a check."""
    if host.run is None or FABRIC not in host.checks or host.is_left_behind:
        return
    earlier = host.records.get(FABRIC)
    entry = Record(FABRIC, plan=earlier.plan if earlier else None)  # the rounds that it has run need its rails
    if host.run.host_count < 2:
        is_known = host.timeline() and not blocker_to_load(host, LOADS[FABRIC])
        alone = _participant(host, entry, address) if is_known else entry  # so that the report says what goes untested
        host.begin(alone.blocked(Status.NOT_APPLICABLE, "it takes two hosts or more"))
        return
    while step := next_step(host, [FABRIC]):  # the jobs that an interrupted run left
        take_step(host, step, transport)
    if host.timeline() and not timeline_of(filter(host.is_current, host.records.values())):
        read_changes(host, transport)
    decision = start_or_skip(host, entry)
    if isinstance(decision, Skip):
        host.begin(decision.record)
    else:
        host.begin(_in_use(host, entry) or _participant(host, entry, address))


def _in_use(host: HostRun, entry: Record) -> Record | None:
    """Ask the host's own guard in advance, since a partner would wait in vain for a host that it blocks."""
    check = LOADS[FABRIC]
    latest = max((each for each in host.records.values() if timeline_of([each])), key=lambda each: each.at_s)
    if latest.check in LOADS:  # the reading after a load may still show that load's own use
        kind, detail = blocker_in(latest), host.judgement(latest).reason
    else:
        try:
            seen = host.as_last_seen()
            admit(seen.now, seen.settings, needs_a_gpu=False)
            return None
        except BlockedError as error:
            kind, detail = error.kind, str(error)
    if kind not in (BlockerKind.BUSY, BlockerKind.MIG):
        return None
    return entry.blocked(status_when_blocked(check, kind, host.settings(check.settings)), detail)


def _participant(host: HostRun, entry: Record, address: str) -> Record:
    has_failed = any(each.status is Status.FAIL for each in host.judgements_for_the_gate().values())
    participant = participant_of(host.as_last_seen(), host.settings(RdmaSettings), address, is_sound=not has_failed)
    return replace(entry, state=State.RUNNING, plan=to_json(participant))


def run_round(host: HostRun, number: int, transport: Transport, *, waits: bool = True) -> None:
    """Run the host's part of a round, if it has one. Without `waits` it is only started, and a second call collects."""
    record = host.records.get(record_name(FABRIC, number))
    if record is None or not record.is_unfinished:
        return
    while record.is_unfinished or is_to_start_again(host, record):
        step = Collect(record) if record.job_id else _start_or_skip(host, record)
        if isinstance(step, Collect) and not waits:
            return
        record = take_step(host, step, transport, takes_turns=not waits)
    _stay_or_drop_out(host, record)


def _start_or_skip(host: HostRun, record: Record) -> Start | Skip:
    """Skip the round if the host or its partner has dropped out meanwhile, or the other would wait in vain."""
    order = from_json(Assignment, record.plan).order
    fresh = Record(FABRIC, round=record.round, plan=record.plan)
    partners = [] if order.is_whole else [each.name for each in order.neighbours]
    for name in (host.name, *partners):
        if not is_taking_part(present(host.run).folder.read_record(name, FABRIC)):
            return Skip(fresh.blocked(Status.NOT_APPLICABLE, f"{name} had dropped out"))
    return start_or_skip(host, fresh, order)


def _stay_or_drop_out(host: HostRun, record: Record) -> None:
    entry, judgement = host.records[FABRIC], host.judgement(record)
    if not is_taking_part(entry) or record.status is Status.NOT_APPLICABLE:
        return
    if blocker := blocker_to_load(host, LOADS[FABRIC]):
        host.store(entry.blocked(blocker.status, blocker.reason, unreachable=record.unreachable))
    elif judgement.reason and (record.measurement is None or blocker_in(record)):
        host.store(entry.blocked(judgement.status, judgement.reason, unreachable=record.unreachable))
