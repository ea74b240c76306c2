"""Turn findings into lines of work. The same fault on eight GPUs of a host, or on forty hosts, is one line."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, replace

from .._catalog.findings import Action
from .._fleet.changes import Change, Kind
from .._grouping import group_by, grouped
from .._model.component import HOST, Component
from .._model.finding import Finding
from .._model.verdict import Verdict
from .._phrases import counted, listed
from .model import HostReport, Report

_MISPLACED_CABLES = ("cable-wrong-rail", "cable-off-plan")  # their step names a switch's port, so it is one job


@dataclass(frozen=True)
class Work:
    hosts: tuple[str, ...]
    parts: str
    finding: Finding  # the first of those that this line stands for
    others: int = 0  # how many more of the host's results have fallen since the baseline

    @property
    def headline(self) -> str:
        summary = self.finding.summary + (f", and {counted(self.others, 'more result')} fell" if self.others else "")
        return f"{self.parts}: {summary}" if self.parts else summary


def work_on(name: str, host: HostReport) -> list[Work]:
    return [
        Work((name,), _parts(found.component for found in own), own[0], len(own) - 1 if own[0].slow_finding else 0)
        for own in grouped(host.problems, _fault)
    ]


def _fault(found: Finding) -> Hashable:
    """One cause slows many results, and each of them has a regression with numbers of its own."""
    summary = None if found.slow_finding else found.summary
    return found.id, found.severity, summary, found.component.kind, found.still_open


def work_by_action(report: Report) -> dict[Action, list[list[Work]]]:
    """Return the rows of "What to do". Lines that one step mends, as a swap does, share a row."""
    of_hosts = (work for name, host in report.with_verdict(Verdict).items() for work in work_on(name, host))
    same_work = grouped(of_hosts, lambda work: (work.headline, _step(work.finding)))
    merged = (replace(lines[0], hosts=tuple(work.hosts[0] for work in lines)) for lines in same_work)
    rows = grouped(merged, lambda work: (work.finding.id in _MISPLACED_CABLES or work.hosts, _step(work.finding)))
    by_action = group_by(rows, lambda row: row[0].finding.action)
    return {action: by_action[action] for action in Action if action in by_action}


def _step(found: Finding) -> Hashable:
    return found.id, found.severity, found.action, found.next_steps[:1], found.carried and found.carried.run


@dataclass(frozen=True)
class ChangeRow:
    """The changes of one kind on one host."""

    first: Change
    others: Sequence[Change]

    @property
    def the_rest(self) -> str:
        parts = _parts(change.component for change in self.others if not change.component.is_whole_host)
        return f"and {len(self.others)} more" + (f", on {parts}" if parts else "")


def change_rows(changes: Iterable[Change]) -> list[ChangeRow]:
    """Make one row of a host's slower results, one of its counters, and one of each finding that several parts have."""

    def row(change: Change) -> Hashable:
        is_one_of_many = change.finding or change.kind is Kind.COUNTER
        return (change.host, change.kind, change.finding) if is_one_of_many else change

    return [ChangeRow(first, others) for first, *others in grouped(changes, row)]


def _parts(components: Iterable[Component]) -> str:
    parts = list(dict.fromkeys(components))
    if len(parts) > 1 and all(part.kind == "gpu" and part.index is not None for part in parts):
        return f"GPUs {listed(part.index for part in parts)}"
    return "" if parts in ([], [HOST]) else listed(part.label for part in parts)
