"""Judge every check of a stored run, before any host is compared with another."""

import math
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from operator import itemgetter
from typing import Any

from ...module_utils._measurements.codec import from_json
from ...module_utils._options.checks import TriageSettings
from ...module_utils._results.ranks import Triage
from .._catalog.profiles import BURNIN
from .._checks.fabric.judge import judge_fabric
from .._checks.fabric.state import FABRIC, FabricState
from .._checks.health.between_runs import Totals, growth_since, totals_of
from .._checks.host import Host
from .._checks.judge import DAMAGE, host_in, judge, named_for, settings_in
from .._checks.kernel_logs import with_later_kernel_logs
from .._checks.redfish.judge import with_parts_from
from .._checks.redfish.readings import BMC
from .._checks.registry import PASSIVE, checks_of
from .._checks.timeline import last_known, timeline_of, with_changes
from .._checks.triage import JobJudgement, judge_job
from .._grouping import group_by
from .._model.judgement import Judgement, Status, with_more
from .._model.rules import run_rule
from .._settings.variables import Variables
from .._store.cycles import cycles_of
from .._store.folder import RunFolder
from .._store.records import ALLOCATABLE, CLOSING, Record, Run, State
from .burnin.merged import READ_ONCE, merged
from .cabling import with_cabling
from .judged import HEALTH, JudgedHost, JudgedRun, VariablesByHost, judged_host
from .kubernetes import with_allocatable

_HOSTS_AT_ONCE = 64  # whose records are in memory, at under 1 MB each


def judge_run(folder: RunFolder, changed: VariablesByHost, recent_totals: Mapping[str, Sequence[Totals]]) -> JudgedRun:
    """Judge every host. Its files are read once, and only what the checks across hosts need of them is kept.

    `changed` overrides the stored variables, and `recent_totals` has the error counters of each host's earlier runs.
    """
    run = folder.read_run()
    if run.profile != BURNIN:
        return with_cabling(folder, _judge_hosts(folder, run.hosts, changed, recent_totals), changed)
    taking_part = group_by(
        ((number, name) for name in run.hosts for number in cycles_of(folder.host(name))), itemgetter(0)
    )
    cycles = (
        (number, _judge_hosts(replace(folder, cycle=number), [name for _, name in own], changed, recent_totals))
        for number, own in sorted(taking_part.items())
    )
    return with_cabling(folder, merged(folder, cycles), changed)


def judge_cycle(folder: RunFolder, number: int, names: Collection[str]) -> JudgedRun:
    """Judge one cycle of a burn-in, on the hosts that took part in it. The BMC and the cabling are read once."""
    judged = _judge_hosts(replace(folder, cycle=number), names, {}, {})
    hosts = {
        name: replace(host, judgements={check: own for check, own in host.judgements.items() if check not in READ_ONCE})
        for name, host in judged.hosts.items()
    }
    return replace(judged, hosts=hosts)


def _judge_hosts(
    folder: RunFolder, names: Collection[str], changed: VariablesByHost, recent_totals: Mapping[str, Sequence[Totals]]
) -> JudgedRun:
    run = folder.read_run()
    stored = folder.variables_of(run)
    variables = {name: {**stored[name], **changed.get(name, {})} for name in names}
    alone, fabric_state, triage = {}, FabricState(folder, variables), dict[str, Record]()
    unread = iter(variables)
    while batch := {name: _records_of(folder, name, changed.get(name)) for name in islice(unread, _HOSTS_AT_ONCE)}:
        judged = _judge_records(batch, variables)
        for name, records in batch.items():
            alone[name] = judge_host(run, name, records, judged[name], variables[name], recent_totals.get(name))
        for name, records in batch.items():
            fabric_state.add_host(name, records, judged[name])
        triage |= {name: records["triage"] for name, records in batch.items() if "triage" in records}
        batch.clear()  # before the next is read
    job = _judge_triage(triage, variables) if "triage" in run.checks else None
    fabric = judge_fabric(fabric_state) if FABRIC in run.checks else None
    together = {"triage": job.hosts if job else {}, FABRIC: fabric.hosts if fabric else {}}
    return JudgedRun(run, {name: _with_results_of(together, host) for name, host in alone.items()}, job, fabric)


def _records_of(folder: RunFolder, name: str, overrides: Variables | None) -> dict[str, Record]:
    records = folder.host(name).read_all()
    if not overrides:
        return records
    return {key: replace(each, variables={**each.variables, **overrides}) for key, each in records.items()}


def _judge_records(
    records: Mapping[str, Mapping[str, Record]], variables: VariablesByHost
) -> dict[str, dict[str, Judgement]]:
    """Judge several hosts' results check by check. That is a fifth faster, as the rules stay in the CPU's caches."""
    results = [(key, name) for name, own in records.items() for key, record in own.items() if record.is_result]
    judged: dict[str, dict[str, Judgement]] = {name: {} for name in records}
    for key, name in sorted(results):
        judged[name][key] = judge(records[name][key], variables[name])
    return judged


def _with_results_of(together: Mapping[str, Mapping[str, Judgement]], host: JudgedHost) -> JudgedHost:
    own = {
        check: hosts[host.name] for check, hosts in together.items() if host.name in hosts and check in host.judgements
    }
    added = judged_host(host.name, host.variables, own, None)
    judgements = {**host.judgements, **added.judgements}
    findings = tuple(found for judgement in judgements.values() for found in judgement.findings)
    return replace(host, judgements=judgements, findings=findings, errors=(*host.errors, *added.errors))


def judge_host(
    run: Run,
    name: str,
    records: Mapping[str, Record],
    judged: Mapping[str, Judgement],
    variables: Variables,
    recent_totals: Sequence[Totals] | None,
) -> JudgedHost:
    """Put one host's results together. Those in `judged` are not judged again.

    With no history there are no `recent_totals`, and none are taken for a later run.
    """
    checks = checks_of(variables, run.profile, run.checks)
    own = {check: records.get(check) or Record(check, state=State.PENDING) for check in checks}
    judgements: dict[str, Judgement] = {}
    for check, record in sorted(own.items(), key=lambda item: item[0] != "health"):
        if check in PASSIVE and (covering := own.get(PASSIVE[check].covered_by or "")):
            judgements[check] = _covered(check, covering, judgements[covering.check], variables)
        else:
            judgements[check] = judged.get(check) or judge(record, variables)
    if "health" in own:
        judgements["health"] = with_changes(judgements["health"], records, variables)
    passive = own.get("health") or own.get("facts") or Record("facts")  # none on a host that only holds logs
    is_legible = passive.measurement is not None and judgements[passive.check].is_legible
    is_unreachable = any(each.unreachable for each in (*own.values(), records.get(CLOSING)) if each)
    readings = with_later_kernel_logs(host_in(passive, variables), records.values()) if is_legible else None
    ended_s = {check: max(record.at_s, run.started_s) for check, record in own.items()}
    totals = None
    if readings and passive.check == HEALTH and recent_totals is not None:
        if recent_totals and (grown := run_rule(growth_since, readings, recent_totals, ended_s[HEALTH])):
            judgements[HEALTH] = with_more(judgements[HEALTH], grown)
        totals = _last_totals(run, readings, records)
    in_order = {check: judgements[check] for check in checks}
    host = _with_parts_of(own.get(BMC), judged_host(name, variables, in_order, readings, is_unreachable=is_unreachable))
    return replace(
        with_allocatable(host, records.get(ALLOCATABLE), readings),
        run_id=run.id,
        ended_s=ended_s,
        seen_s=_seen_s(own, records, ended_s) if run.profile == BURNIN else {},
        overrides={check: seen for check, record in own.items() if (seen := _overrides(record, variables))},
        totals=totals,
        durations_s=_durations_s(records),
    )


def _durations_s(records: Mapping[str, Record]) -> dict[str, float]:
    """Add up each check's time. The fabric check has a record for each round."""
    durations: dict[str, float] = {}
    for record in records.values():
        if (seconds := record.duration_s) is not None and math.isfinite(seconds):
            durations[record.check] = round(durations.get(record.check, 0) + seconds, 1)
    return durations


def _with_parts_of(bmc: Record | None, host: JudgedHost) -> JudgedHost:
    if bmc and bmc.measurement and host.inventory:
        with suppress(*DAMAGE):  # the bmc check says so
            return replace(host, inventory=with_parts_from(bmc.measurement, host.inventory))
    return host


def _seen_s(own: Mapping[str, Record], records: Mapping[str, Record], ended_s: Mapping[str, float]) -> dict[str, float]:
    """Return when each check saw its faults: a load when its job says, and a passive check at the cycle's end."""
    last_s = max(record.at_s for record in (*own.values(), *records.values()))
    return {check: last_s if check in PASSIVE else record.news_s or ended_s[check] for check, record in own.items()}


def _last_totals(run: Run, readings: Host, records: Mapping[str, Record]) -> Totals | None:
    """Take the counters of the last reading, so that the next run does not judge again what grew under load."""
    timeline = timeline_of(records.values()) if len(records) > 1 else []
    at_s = max(run.started_s, *(record.at_s for record in records.values()))
    with suppress(*DAMAGE):  # the health check reports a value of the wrong type
        return totals_of([readings.now, *last_known(timeline)][-1], run.id, at_s)
    return None


def _overrides(record: Record, variables: Variables) -> dict[str, Any]:
    seen = {**record.variables, **record.arguments}
    return {name: value for name, value in seen.items() if value != variables.get(name)}


def _covered(check: str, covering: Record, its_judgement: Judgement, variables: Variables) -> Judgement:
    """Return the status of a check whose rules are among another's. Its findings stand under that one."""
    if its_judgement.status is Status.PASS:
        return Judgement(Status.PASS)
    return replace(judge(replace(covering, check=check), variables), findings=(), metrics=(), not_checked=())


def _judge_triage(records: Mapping[str, Record], variables: VariablesByHost) -> JobJudgement:
    """Judge the evidence of all hosts together. A damaged record is left out here, and reported under its host."""
    evidence = {}
    for name, record in records.items():
        with suppress(*DAMAGE):
            if (triage := from_json(Triage, record.measurement)).now or variables[name].get("triage_logs_only"):
                evidence[name] = triage
    job = judge_job(evidence, {name: settings_in(records[name], TriageSettings, variables[name]) for name in evidence})
    named = {name: named_for("triage", each) for name, each in job.hosts.items()}
    return replace(
        job,
        hosts=named,
        findings_without_host=tuple(replace(each, check="triage") for each in job.findings_without_host),
    )
