"""The safety gate: whether what is known of a host allows a load on it."""

from collections.abc import Iterator, Mapping
from itertools import chain
from typing import Any

from ...module_utils._results.load import BlockerKind
from .._checks.check import LoadCheck
from .._checks.health.coverage import has_no_gpu
from .._model.judgement import Blocker, Judgement, Status
from .._store.records import SCHEDULER, Record, State
from .host_run import HostRun

# Between two of its loads another run looks idle, and taking the host then would spoil both runs.
_END_ALL_LOADS = (BlockerKind.TAKEN, BlockerKind.CANCELLED)


def blocker_to_load(host: HostRun, check: LoadCheck[Any]) -> Blocker | None:
    """Return the first reason to keep this load off the host, if there is one.

    The gate fails closed: a host that could not be judged gets no load. Whether its GPUs are busy is for the host
    itself to see, at the last moment.
    """
    judgements = host.judgements_for_the_gate()
    blockers = chain(
        _unsafe_findings(judgements, is_burnin=host.is_burnin),
        _events_of_this_invocation(host),
        _unjudged_checks(host, judgements),
        _no_gpu(host, check, judgements),
    )
    return next(blockers, None)


def _unsafe_findings(judgements: Mapping[str, Judgement], *, is_burnin: bool) -> Iterator[Blocker]:
    for judgement in judgements.values():
        for each in judgement.findings:
            if each.stops_burnin if is_burnin else each.stops_load:
                yield Blocker(f"load is unsafe or pointless after {each.id} on {each.component.label}", Status.SKIPPED)


def _events_of_this_invocation(host: HostRun) -> Iterator[Blocker]:
    """Yield the blockers that a resumed run ignores. They repeat the record's reason, so the summary has it once."""
    for record in filter(host.is_current, host.records.values()):
        if record.unreachable:
            yield Blocker(host.judgement(record).reason)
        elif (record.check == SCHEDULER and record.state is State.BLOCKED) or blocker_in(record) in _END_ALL_LOADS:
            yield Blocker(host.judgement(record).reason, Status.SKIPPED)


def _unjudged_checks(host: HostRun, judgements: Mapping[str, Judgement]) -> Iterator[Blocker]:
    if "health" not in judgements:
        yield Blocker("its health has not been checked")
    elif host.records["health"].measurement is None:
        yield Blocker(judgements["health"].reason)
    for name, judgement in judgements.items():
        is_illegible = not judgement.is_legible and (name == "health" or host.is_current(host.records[name]))
        if judgement.has_rule_failure or is_illegible:
            yield Blocker(f"load may be unsafe, since the {name} check could not be judged")


def _no_gpu(host: HostRun, check: LoadCheck[Any], judgements: Mapping[str, Judgement]) -> Iterator[Blocker]:
    seen = host.as_last_seen()
    if check.needs_gpu and not seen.settings.is_rehearsal and has_no_gpu(seen):
        yield Blocker(judgements["health"].reason)


def keep_load_off(host: HostRun, reason: str) -> None:
    """Note that the scheduler allows no load. A resumed run asks it again."""
    host.begin(Record(SCHEDULER).blocked(Status.SKIPPED, reason))


def blocker_in(record: Record) -> BlockerKind | None:
    """Return why the host itself did not start or finish this load, if so."""
    stored = (record.measurement or {}).get("hold")
    return next((kind for kind in BlockerKind if kind.value == stored), None)
