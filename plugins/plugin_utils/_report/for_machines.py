"""The formats that CI servers, spreadsheets, Prometheus and AWX read."""

import csv
import io
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from .._fleet.verdicts import Verdict
from .._rules.results import Finding, Metric, Status
from .model import BAD, CheckReport, HostReport, Report
from .plain import dump_json
from .text import cell, one_line

_JUNIT_TAGS = {Status.FAIL: "failure", Status.ERROR: "error", Status.SKIPPED: "error", Status.NOT_APPLICABLE: "skipped"}
_JUNIT_COUNTS = {"tests": "testcase", "failures": "failure", "errors": "error", "skipped": "skipped"}
_COLUMNS = (
    "run",
    "host",
    "rack",
    "verdict",
    "rehearsal",
    "metric",
    "part",
    "uuid",
    "value",
    "unit",
    "expected",
    "status",
    "source",
)
_HELP = {
    "host_verdict": "1 for the host's verdict.",
    "check_status": "1 for the check's status.",
    "findings": "Findings, by id and part. Those of the fleet have no host.",
    "metric": "A measured figure.",
    "metric_expected": "What that figure was held against.",
}


def report_json(report: Report) -> Iterator[str]:
    """Host by host, like the other large formats: whole, its text would take more memory than the judging."""
    yield f'{{"schema_version": {report.schema_version}, "run": {dump_json(report.run)}, "hosts": {{'
    for at, (name, host) in enumerate(report.hosts.items()):
        yield f"{', ' if at else ''}{dump_json(name)}: {dump_json(host)}"
    yield f'}}, "fleet": {dump_json(report.fleet)}}}'


def failed_txt(report: Report) -> str:
    """To --limit, an empty file means every host, and each line of a name with several would be a pattern."""
    names = [name for name in report.with_verdict(BAD) if name == one_line(name)]
    return "".join(f"{name}\n" for name in names or ["!all"])


def junit_xml(report: Report) -> str:
    """A suite for each host and a case for each check. One that was held off is an error, or CI would show green."""
    root = ElementTree.Element("testsuites", name=one_line(report.run.label or f"gpufleet {report.run.id}"))
    for name, host in report.hosts.items():
        suite = ElementTree.SubElement(root, "testsuite", name=one_line(name), timestamp=report.run.started_at[:19])
        properties = ElementTree.SubElement(suite, "properties")
        for key, value in (("verdict", host.verdict.value), ("rehearsal", _flag(host.rehearsal))):
            ElementTree.SubElement(properties, "property", name=key, value=value)
        for check, result in host.checks.items():
            _testcase(
                ElementTree.SubElement(suite, "testcase", classname=one_line(name), name=check), check, result, host
            )
    for element in (root, *root):
        element.attrib.update({key: str(len(element.findall(f".//{tag}"))) for key, tag in _JUNIT_COUNTS.items()})
    ElementTree.indent(root)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{ElementTree.tostring(root, encoding="unicode")}\n'


def _testcase(case: ElementTree.Element, check: str, result: CheckReport, host: HostReport) -> None:
    own = [each for each in host.findings if each.check == check]
    if tag := _JUNIT_TAGS.get(result.status):
        causes = [
            each for each in host.problems if check in (each.check, *(symptom.check for symptom in each.symptoms))
        ]
        message = result.reason or "; ".join(
            f"{each.component.label}: {each.summary}" for each in causes or host.problems
        )
        ElementTree.SubElement(case, tag, type=result.status.value, message=one_line(message))
    if own:
        ElementTree.SubElement(case, "system-out").text = "\n".join(
            one_line(line) for each in own for line in _told(each)
        )


def _told(found: Finding) -> Iterator[str]:
    severity = found.severity.value.upper() + " (waived)" * found.waived
    yield f"{severity} [{found.id}] {found.component.label}: {found.summary}"
    yield from (f"  {line}" for line in found.evidence)
    yield from (f"  -> {step}" for step in found.next_steps)


def metrics_csv(report: Report) -> Iterator[str]:
    """A host with no figure has one row all the same."""
    yield _csv([_COLUMNS])
    for name, host in report.hosts.items():
        lead = [cell(each) for each in (report.run.id, name, host.rack, host.verdict.value, _flag(host.rehearsal))]
        rows = [[*lead, *_metric_cells(each)] for each in host.metrics]
        yield _csv(rows or [lead + [""] * (len(_COLUMNS) - len(lead))])


def _metric_cells(metric: Metric) -> tuple[object, ...]:
    part = (cell(metric.component.label), cell(metric.component.uuid))
    return (metric.name, *part, metric.value, metric.unit, metric.expected, metric.status, cell(metric.source))


def _csv(rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue()


def metrics_prom(report: Report) -> Iterator[str]:
    """For node_exporter's textfile collector, which wants each family in one piece and refuses a series twice."""
    for family, meaning in _HELP.items():
        yield f"# HELP gpufleet_{family} {meaning}\n# TYPE gpufleet_{family} gauge\n"
        of_the_fleet = _counted("", report.fleet.findings) if family == "findings" else {}
        for series in chain([of_the_fleet], (_series(family, name, host) for name, host in report.hosts.items())):
            yield "".join(f"gpufleet_{family}{{{labels}}} {value}\n" for labels, value in series.items())


def _series(family: str, name: str, host: HostReport) -> Mapping[str, float]:
    rehearsal = _flag(host.rehearsal)
    if family == "host_verdict":
        return {_labels(host=name, rack=host.rack or "", verdict=host.verdict.value, rehearsal=rehearsal): 1}
    if family == "check_status":
        return {_labels(host=name, check=check, status=each.status.value): 1 for check, each in host.checks.items()}
    if family == "findings":
        return _counted(name, host.findings)
    return {
        _labels(host=name, name=each.name, part=each.component.label, unit=each.unit, rehearsal=rehearsal): value
        for each in host.metrics
        if (value := each.value if family == "metric" else each.expected) is not None
    }


def _counted(host: str, findings: Iterable[Finding]) -> Counter[str]:
    return Counter(
        _labels(
            host=host, id=each.id, severity=each.severity.value, part=each.component.label, waived=_flag(each.waived)
        )
        for each in findings
    )


def _flag(value: bool) -> str:
    return str(value).lower()


def _labels(**labels: str) -> str:
    return ",".join([f'{name}="{_escaped(value)}"' for name, value in labels.items()])


@lru_cache(maxsize=4096)
def _escaped(value: str) -> str:
    return one_line(value).replace("\\", "\\\\").replace('"', '\\"')


def stats(report: Report, folder: Path) -> Mapping[str, Any]:
    """For set_stats. AWX hands these to the next job of a workflow."""
    return {
        "run_id": report.run.id,
        "folder": str(folder),
        "rehearsal": report.run.rehearsal,
        "counts": {verdict.value: report.counts.get(verdict, 0) for verdict in Verdict},
        "verdicts": {name: host.verdict.value for name, host in report.hosts.items()},
        "bad_hosts": list(report.with_verdict(BAD)),
        "findings": {name: [each.id for each in host.problems] for name, host in report.hosts.items() if host.problems},
    }


def for_slurm(report: Report) -> Mapping[str, Any]:
    """Why each failed host failed, and the checks that each host has passed."""
    worst = {name: host.problems[0] for name, host in report.with_verdict([Verdict.FAIL]).items()}
    return {
        "failures": {
            name: one_line(f"{each.check}: [{each.id}] {each.component.label}: {each.summary}")
            for name, each in worst.items()
        },
        "passed": {
            name: [check for check, result in host.checks.items() if result.status in (Status.PASS, Status.WARN)]
            for name, host in report.hosts.items()
        },
    }
