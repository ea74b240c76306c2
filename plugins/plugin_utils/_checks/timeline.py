"""All the snapshots that a run took of one host, in order. Each is judged once, against the one before it.

A load's check judges what changed during the load. What changed at any other time is reported under health.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate

from ...module_utils._measurements.codec import from_json
from ...module_utils._measurements.cursor import Cursor
from ...module_utils._options.shared import LimitSettings
from ...module_utils._sources.cursor import fingerprint_of
from ...module_utils._sources.snapshot import SOURCES, Snapshot
from .._grouping import grouped
from .._model.finding import Finding
from .._model.judgement import Blocker, Judgement, Status, with_more
from .._model.rules import run_rule
from .._settings.variables import Variables
from .._store.records import CLOSING, OPENING, Record
from .health.changes import lost_gpus, lost_rails, lost_readings, new_findings
from .health.judge import passive_findings
from .host import Host
from .judge import DAMAGE, settings_in
from .registry import LOADS

_SELDOM_READ = tuple(name for name, source in SOURCES.items() if source.around_loads is not True)


@dataclass(frozen=True)
class Reading:
    snapshot: Snapshot
    when: str  # such as "before the stress check"
    judged_by: str | None  # the check that took it, unless that judges only what follows it


def timeline_of(records: Iterable[Record]) -> list[Reading]:
    """Order the readings: boots by the controller's clock, and within a boot by the host's.

    A later cycle of a burn-in starts from the reading that closed the one before, up to which all has been judged.
    """
    records = list(records)
    if any(record.check == OPENING and record.measurement for record in records):
        records = [record for record in records if record.check != "health"]
    by_record = [readings for record in sorted(records, key=_when_stored) if (readings := _readings_in(record))]
    boots = grouped(by_record, lambda readings: readings[0].snapshot.system.boot_id)
    ordered = (sorted(boot, key=lambda readings: readings[0].snapshot.taken_s) for boot in boots)
    return [reading for boot in ordered for readings in boot for reading in readings]


def _when_stored(record: Record) -> tuple[float, bool]:
    """Records of format 1 have no time, and health came first."""
    return record.at_s, record.check in LOADS


def _readings_in(record: Record) -> list[Reading]:
    own = None if record.superseded else record.check
    if record.check in LOADS:
        name = f"round {record.round} of the {record.check} check" if record.round else f"the {record.check} check"
        moments = [("before", f"before {name}", None), ("after", f"after {name}", own)]
    elif record.check == CLOSING:
        moments = [("now", "after the last load", None)]
    elif record.check == OPENING:
        moments = [("now", "before this cycle", own)]
    elif record.check == "health":
        moments = [("now", "in another health check of this run", own)]
    else:
        return []
    taken = record.measurement or {}
    try:
        return [Reading(from_json(Snapshot, taken[key]), when, by) for key, when, by in moments if taken.get(key)]
    except DAMAGE:  # the record's own judgement says so
        return []


def cursor_after(timeline: Sequence[Reading]) -> Cursor:
    """Tell the host how far it has been judged, so that its next reading starts there."""
    latest = timeline[-1].snapshot
    boot_id = latest.system.boot_id
    logs = (each.snapshot.kernel_log for each in timeline if each.snapshot.system.boot_id == boot_id)
    log_s = max((log.last_s for log in logs if log and log.last_s is not None), default=None)
    return Cursor(boot_id, log_s, fingerprint_of(latest))


def with_changes(health: Judgement, records: Mapping[str, Record], variables: Variables) -> Judgement:
    """Add to the health check's judgement what the host's other readings show outside the loads."""
    if "health" not in records or health.status is Status.NOT_APPLICABLE:
        return health
    settings = settings_in(records["health"], LimitSettings, variables)
    seen = [*run_rule(changes_between_loads, timeline_of(records.values()), settings), *_missing_readings(records)]
    return with_more(health, seen) if seen else health


def _missing_readings(records: Mapping[str, Record]) -> Iterator[Blocker]:
    """Yield a blocker for each damaged record that is no check's result, since nothing else reports those."""
    for record in records.values():
        if record.is_damaged and not record.is_result:
            yield Blocker(record.reason)
        elif record.check == CLOSING and not timeline_of([record]):
            yield Blocker(record.reason or "the closing reading is damaged")


def changes_between_loads(timeline: Sequence[Reading], settings: LimitSettings) -> Iterator[Finding | Blocker]:
    if timeline and timeline[0].judged_by is None:
        yield from (_dated(each, timeline[0].when) for each in passive_findings(Host(timeline[0].snapshot, settings)))
    for previous, reading in zip(last_known(timeline), timeline[1:], strict=False):
        if reading.judged_by not in LOADS:
            for each in _changes(previous, reading.snapshot, settings):
                yield _dated(each, reading.when) if isinstance(each, Finding) else each
    # Only the last reading must be whole, since each reads the kernel log from where the last good one ended.
    if len(timeline) > 1 and timeline[-1].judged_by is None:
        yield from lost_readings(Host(timeline[0].snapshot, settings), Host(timeline[-1].snapshot, settings))


def last_known(timeline: Sequence[Reading]) -> Iterator[Snapshot]:
    """Yield each snapshot with the latest earlier reading of the sources that are not read around every load."""

    def filled(earlier: Snapshot, later: Snapshot) -> Snapshot:
        if earlier.system.boot_id != later.system.boot_id:
            return later
        known = {name: getattr(earlier, name) for name in _SELDOM_READ if getattr(later, name) is None}
        return replace(later, **known) if any(known.values()) else later

    return accumulate((reading.snapshot for reading in timeline), filled)


def _changes(earlier: Snapshot, later: Snapshot, settings: LimitSettings) -> Iterator[Finding | Blocker]:
    is_same_boot = earlier.system.boot_id == later.system.boot_id  # a reboot resets the counters
    before, after = Host(earlier, settings), Host(later, settings, earlier if is_same_boot else None)
    yield from run_rule(new_findings, before, after, [lost_gpus, lost_rails])


def _dated(found: Finding, when: str) -> Finding:
    return replace(found, check="health", evidence=(*found.evidence, f"first seen {when}"))
