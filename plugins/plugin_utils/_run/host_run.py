"""One host's part of a run: its variables, and its records with their judgements."""

import hashlib
import time
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from ...module_utils._measurements.codec import dump_json
from ...module_utils._measurements.site_lines import SiteLines
from ...module_utils._options.shared import LimitSettings
from .._catalog.profiles import BURNIN
from .._checks.host import Host
from .._checks.judge import judge
from .._checks.registry import checks_of
from .._checks.timeline import Reading, timeline_of, with_changes
from .._model.judgement import Judgement, Status
from .._model.verdict import Verdict
from .._report.news import Alarm, News, alarms_in
from .._settings.bmc_url import with_login_apart
from .._settings.catalog_file import catalog_at
from .._settings.variables import S, Variables, settings_of, storable
from .._store.cycles import Cycle
from .._store.folder import RunFolder
from .._store.records import CYCLE, Record


@dataclass(frozen=True)
class ActiveRun:
    """What every task of a run needs to know of its plan. It is plain JSON, since Ansible carries it between tasks."""

    path: str
    profile: str
    checks: tuple[str, ...]
    host_count: int
    invocation: str  # names this call of ansible-playbook
    invoked_s: float
    is_resumed: bool = False
    has_hooks: bool = False
    has_nodes_to_settle: bool = False  # in a scheduler, after the report
    is_recheck: bool = False
    more_cycles: int = 0  # the most that a burn-in may begin in this call, after the one that it is in

    @property
    def folder(self) -> RunFolder:
        return RunFolder(Path(self.path))


class HostRun:
    """With no run, as for a module in an operator's own play, the records are kept in memory alone."""

    def __init__(
        self,
        name: str,
        variables: Variables,
        run: ActiveRun | None,
        *,
        is_check_mode: bool = False,
        tell: Callable[[News], None] = lambda news: None,
        tells_every_alarm: bool = False,
    ) -> None:
        """Without `tells_every_alarm`, only the findings of a burn-in or of a running job are told at once."""
        self.name, self.run, self.is_check_mode, self.tell = name, run, is_check_mode, tell
        self._tells_every_alarm = tells_every_alarm
        variables = with_login_apart(variables)
        recheck = run.folder.read_run().recheck if run and run.is_recheck else None
        if recheck:  # a host that it leaves alone has no check
            variables = {**variables, **recheck.overrides.get(name, {"checks": []})}
        self.variables = {**variables, "profile": run.profile, "catalog": run.folder.catalog} if run else variables
        self.checks = checks_of(variables, run.profile, run.checks) if run else ()
        self.invocation = run.invocation if run else ""
        self._folder = run.folder.host(name) if run else None
        self._judged: dict[str, tuple[Record, Judgement]] = {}

    @cached_property
    def records(self) -> dict[str, Record]:
        return self._folder.read_all() if self._folder else {}

    def settings(self, kind: type[S], arguments: Variables | None = None) -> S:
        return settings_of(kind, {**self.variables, **(arguments or {})})

    @property
    def site_lines(self) -> SiteLines:
        return catalog_at(self.variables.get("catalog")).site_lines

    @property
    def is_burnin(self) -> bool:
        return self.run is not None and self.run.profile == BURNIN

    @property
    def is_left_behind(self) -> bool:
        """Return whether the other hosts of a burn-in have gone on to a later cycle."""
        return (cycle := Cycle.of(self.records.get(CYCLE))) is not None and cycle.is_left_behind

    def is_current(self, record: Record) -> bool:
        """Return whether this call of ansible-playbook wrote the record, and not one that it resumes."""
        return record.invocation == self.invocation

    @property
    def is_unreachable(self) -> bool:
        return any(record.unreachable for record in self.records.values() if self.is_current(record))

    def judgement(self, record: Record) -> Judgement:
        if self._judged.get(record.name, (None,))[0] is not record:
            self._judged[record.name] = record, judge(record, self.variables)
        return self._judged[record.name][1]

    def judgements(self) -> Mapping[str, Judgement]:
        """Judge each check and round as the report will, by the name of its record."""
        return self._judged_by(self.judgement)

    def judgements_for_the_gate(self) -> Mapping[str, Judgement]:
        """Like `judgements`, but a record that was cleared as it was stored is a plain pass.

        Each task has a new process, which would otherwise judge all the host's earlier results again.
        """
        return self._judged_by(
            lambda record: Judgement(Status.PASS) if record.cleared_for == self._terms else self.judgement(record)
        )

    @cached_property
    def _terms(self) -> str:
        """A digest of all that a record's judgement depends on, besides the record."""
        terms = dump_json([self.invocation, sorted(storable(self.variables).items())])
        return hashlib.sha256(terms.encode()).hexdigest()[:16]

    def _judged_by(self, judge_one: Callable[[Record], Judgement]) -> Mapping[str, Judgement]:
        judged = {name: judge_one(each) for name, each in self.records.items() if each.is_result}
        if "health" in judged:
            judged["health"] = with_changes(judged["health"], self.records, self.variables)
        return judged

    def timeline(self) -> list[Reading]:
        return timeline_of(self.records.values())

    def as_last_seen(self, arguments: Variables | None = None) -> Host:
        return Host(self.timeline()[-1].snapshot, self.settings(LimitSettings, arguments))

    def begin(self, record: Record) -> Record:
        """Store a new attempt at a check. The snapshots of the one before are kept, and still judged."""
        earlier = self.records.get(record.name)
        if earlier and self._folder and timeline_of([earlier]):
            superseded = self._folder.supersede(earlier)
            self.records[superseded.name] = superseded
        own = replace(record, variables=storable(self.variables), arguments=storable(record.arguments))
        return self.store(replace(own, invocation=self.invocation))

    def store(self, record: Record) -> Record:
        """Outside a run nothing is written, so the workers' logs stay in the record."""
        judgement = judge(record, self.variables) if record.is_result and record.measurement else None
        is_clear = judgement is not None and judgement.status in (Status.PASS, Status.WARN)
        record = replace(record, at_s=time.time(), cleared_for=self._terms if is_clear else "")
        if self._folder and (record.check in self.checks or not record.is_result):
            record = self._folder.write(record)
        known = self._alarms_with(record)
        self.records[record.name] = record
        if judgement:
            self._judged[record.name] = record, judgement
        for key, alarm in self._alarms_with(record, is_stored=True).items():
            if key not in known:
                self.tell(alarm)
        return record

    def _alarms_with(self, record: Record, *, is_stored: bool = False) -> dict[Hashable, Alarm]:
        """Return the alarms to tell. A fabric round blames no host by itself, so its findings wait for the report."""
        if self.is_burnin or record.so_far:
            return alarms_in(self.name, self.judgements())
        if not (self._tells_every_alarm and is_stored and record.is_result) or record.is_unfinished or record.round:
            return {}
        if record.unreachable and record.reason:
            what = f"{self.name}: {record.reason}"
            return {"unreachable": Alarm.of(self.name, "unreachable", Verdict.UNREACHABLE, what)}
        return alarms_in(self.name, {record.name: self.judgement(record)})
