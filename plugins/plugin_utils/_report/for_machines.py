"""The formats that CI servers, spreadsheets, Prometheus and AWX read."""

import csv
import io
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from .._fleet.verdicts import Verdict
from .._rules.results import Finding, Status
from .model import BAD, CheckReport, HostReport, Report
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
        for key, value in (("verdict", host.verdict.value), ("rehearsal", str(host.rehearsal).lower())):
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


def metrics_csv(report: Report) -> str:
    """A host with no figure has one row all the same."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(_COLUMNS)
    for name, host in report.hosts.items():
        lead = [
            cell(each) for each in (report.run.id, name, host.rack, host.verdict.value, str(host.rehearsal).lower())
        ]
        writer.writerows(
            [
                *lead,
                each.name,
                cell(each.component.label),
                cell(each.component.uuid),
                each.value,
                each.unit,
                each.expected,
                each.status,
                cell(each.source),
            ]
            for each in host.metrics
        )
        writer.writerows([] if host.metrics else [lead + [""] * (len(_COLUMNS) - len(lead))])
    return text.getvalue()


def metrics_prom(report: Report) -> str:
    """For node_exporter's textfile collector, which refuses a file with one series twice."""
    families: dict[str, dict[str, float]] = {name: {} for name in _HELP}
    findings = Counter(_labels(host="", **_finding_labels(each)) for each in report.fleet.findings)
    for name, host in report.hosts.items():
        rehearsal = str(host.rehearsal).lower()
        families["host_verdict"][
            _labels(host=name, rack=host.rack or "", verdict=host.verdict.value, rehearsal=rehearsal)
        ] = 1
        for check, result in host.checks.items():
            families["check_status"][_labels(host=name, check=check, status=result.status.value)] = 1
        findings.update(_labels(host=name, **_finding_labels(each)) for each in host.findings)
        for each in host.metrics:
            labels = _labels(host=name, name=each.name, part=each.component.label, unit=each.unit, rehearsal=rehearsal)
            families["metric"][labels] = each.value
            if each.expected is not None:
                families["metric_expected"][labels] = each.expected
    families["findings"].update(findings)
    return "".join(
        f"# HELP gpufleet_{name} {_HELP[name]}\n# TYPE gpufleet_{name} gauge\n"
        + "".join(f"gpufleet_{name}{{{labels}}} {value}\n" for labels, value in series.items())
        for name, series in families.items()
    )


def _finding_labels(found: Finding) -> dict[str, str]:
    return {
        "id": found.id,
        "severity": found.severity.value,
        "part": found.component.label,
        "waived": str(found.waived).lower(),
    }


def _labels(**labels: str) -> str:
    escaped = (one_line(value).replace("\\", "\\\\").replace('"', '\\"') for value in labels.values())
    return ",".join(f'{name}="{value}"' for name, value in zip(labels, escaped, strict=True))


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
