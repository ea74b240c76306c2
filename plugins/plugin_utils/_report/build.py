"""Judge everything in a run folder."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from ...module_utils._measurements.codec import from_json
from ...module_utils._measurements.ranks import Triage
from .._fabric.judge import FabricJudgement, judge_fabric
from .._fabric.ledger import read_ledger
from .._plan.plan import checks_of
from .._rules.checks import DAMAGE, host_in, judge, judge_triage
from .._rules.folding import worst_first
from .._rules.host import Host
from .._rules.results import Judgement, Status
from .._rules.triage import JobJudgement
from .._store.folder import RunFolder
from .._store.records import UNFINISHED, Record, Run
from .model import CheckReport, Fleet, GpuSummary, Hardware, HostReport, RailSummary, Report, RunInfo, Verdict


def build_report(folder: RunFolder) -> Report:
    run = folder.read_run()
    variables = run.variables
    job = _triage(folder, variables) if "triage" in run.checks else None
    fabric = judge_fabric(read_ledger(folder, variables)) if "fabric" in run.checks else None
    hosts = {name: _host_report(folder, run, name, variables[name], job, fabric) for name in run.hosts}
    is_rehearsal = any(host.rehearsal for host in hosts.values())
    return Report(
        run=RunInfo(run.id, run.profile, run.label, is_rehearsal, run.started_at, run.checks),
        hosts=hosts,
        fleet=Fleet(
            (*(job.unplaced if job else ()), *(fabric.findings if fabric else ())),
            job.summary if job else None,
            fabric.summary if fabric and len(hosts) > 1 else None,
        ),
    )


def _triage(folder: RunFolder, variables: Mapping[str, Mapping[str, Any]]) -> JobJudgement:
    """A damaged record is left out here, and reported under its host."""
    sound = {}
    for name, own in variables.items():
        record = folder.read_record(name, "triage")
        with suppress(*DAMAGE):
            if record and from_json(Triage, record.measurement).now:
                sound[name] = (record, own)
    return judge_triage(sound)


def _host_report(
    folder: RunFolder,
    run: Run,
    name: str,
    variables: Mapping[str, Any],
    job: JobJudgement | None,
    fabric: FabricJudgement | None,
) -> HostReport:
    records = {
        check: folder.read_record(name, check) or Record(check, status="error", reason=UNFINISHED)
        for check in checks_of(variables, run.profile, run.checks)
    }
    facts_came_with_health = {"facts", "health"} <= records.keys()
    if facts_came_with_health:
        records["facts"] = replace(records["health"], check="facts")
    together = {"triage": job.hosts[name]} if job and name in job.hosts else {}
    together |= {"fabric": fabric.hosts[name]} if fabric and name in fabric.hosts else {}
    judgements = {check: together.get(check) or judge(record, variables) for check, record in records.items()}
    if facts_came_with_health:
        judgements["facts"] = Judgement(judgements["facts"].status, judgements["facts"].reason)
    return HostReport(
        verdict=_verdict(judgements.values(), is_unreachable=any(each.unreachable for each in records.values())),
        rehearsal=variables.get("device") == "cpu",
        rack=variables.get("rack"),
        hardware=_hardware(records.get("health") or records["facts"], variables),
        checks={
            check: CheckReport(each.status, each.reason, each.engine, each.not_checked)
            for check, each in judgements.items()
        },
        findings=tuple(sorted((found for each in judgements.values() for found in each.findings), key=worst_first)),
        metrics=tuple(metric for each in judgements.values() for metric in each.metrics),
        links=tuple(fabric.links.get(name, ())) if fabric else (),
    )


def _verdict(judgements: Iterable[Judgement], *, is_unreachable: bool) -> Verdict:
    statuses = {each.status for each in judgements}
    if Status.FAIL in statuses:
        return Verdict.FAIL
    if is_unreachable:
        return Verdict.UNREACHABLE
    if statuses & {Status.ERROR, Status.SKIPPED}:
        return Verdict.INCOMPLETE
    return Verdict.WARN if Status.WARN in statuses else Verdict.PASS


def _hardware(record: Record, variables: Mapping[str, Any]) -> Hardware | None:
    try:
        return _describe(host_in(record, variables)) if record.measurement else None
    except DAMAGE:
        return None


def _describe(host: Host) -> Hardware:
    driver, system = host.now.driver, host.now.system
    return Hardware(
        gpus=tuple(
            GpuSummary(g.index, g.model, g.memory_total_mib, g.pci, g.uuid, g.serial, g.module_slot, g.vbios)
            for g in host.gpus
        ),
        rails=tuple(RailSummary(p.name, p.state, p.rate_gbit_s, p.link_layer, p.firmware) for p in host.rails),
        driver=driver.version,
        cuda=driver.cuda_version,
        kernel=system.kernel,
        product=system.product,
        chassis_serial=system.chassis_serial,
    )
