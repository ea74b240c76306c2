"""How the workers ended, and what the load did to the host."""

from collections.abc import Iterator

from ....module_utils._measurements.kernel_log import EventKind
from ....module_utils._measurements.load import Ending
from ..._catalog.findings import Severity
from ..._catalog.remedies import remedy_for
from ..health import passive_findings
from ..results import HOST, Gap, finding
from ..xids import operators_class, usual_class
from .loaded import Loaded, Observation, Obstacle

_LAST_LINES = 6
# Just after a load, utilisation still reads high while clocks and power have dropped. Telemetry judges these.
_NEED_A_STEADY_STATE = ("clock-stuck-low", "gpu-hang")


def workers_that_did_not_finish(loaded: Loaded) -> Iterator[Observation]:
    for worker in loaded.load.workers:
        part = loaded.part(*worker.gpus) if len(worker.gpus) == 1 else HOST
        if worker.ending is Ending.TOO_HOT:
            yield Obstacle(f"{worker.name} {worker.detail}")
        elif worker.ending is Ending.CRASHED and (remedy := remedy_for(worker.last_words)):
            yield Obstacle(remedy)
        elif worker.ending in (Ending.CRASHED, Ending.HUNG) and loaded.load.hold is None:
            lines = [line[:300] for line in worker.last_words.splitlines() if line.strip()][-_LAST_LINES:]
            log = f"its log is {loaded.check}-{worker.name}.log, {'which ends:' if lines else 'and is empty'}"
            yield finding("stress-crash", part, log, *lines, ended=worker.detail)


def what_changed(loaded: Loaded) -> Iterator[Observation]:
    """Every passive rule again, for what is new: the later snapshot's log and counters start at the earlier one."""
    known = {(each.id, each.component.pci, each.severity) for each in passive_findings(loaded.before)}
    for each in passive_findings(loaded.after):
        is_new = (each.id, each.component.pci, each.severity) not in known
        if is_new and each.severity is not Severity.INFO and each.id not in _NEED_A_STEADY_STATE:
            yield each
    if reason := loaded.after.now.unread.get("kernel_log"):
        yield Gap("Xids during the load", reason)


def xids_under_load(loaded: Loaded) -> Iterator[Observation]:
    """An Xid that would be a program's own fault is the GPU's when the program is known to be sound."""
    undisturbed = [each for each in loaded.load.workers if each.ending in (Ending.FINISHED, Ending.CRASHED)]
    by_address = {loaded.gpu(index).pci: index for each in undisturbed for index in each.gpus}
    # DCGM watches for Xids itself, and its tests are not ours to vouch for.
    for event in loaded.after.events(EventKind.XID) if loaded.speed_counts and loaded.check != "dcgm" else ():
        is_mild = usual_class(event) in ("app", "warn") and not operators_class(loaded.after, event.code)
        if is_mild and event.device in by_address:
            part = loaded.part(by_address[event.device])
            yield finding("stress-crash", part, loaded.after.quote(event), case="xid", code=event.code)


RULES = (workers_that_did_not_finish, what_changed, xids_under_load)
