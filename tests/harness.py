"""Run the product on simulated servers: in this process for speed, or through ansible-playbook."""

import json
import os
import re
import shutil
import subprocess
import sys
import time
from dataclasses import dataclass, replace
from pathlib import Path

import jsonschema
import pynvml
import pytest

from plugins.module_utils._jobs.attend import attend
from plugins.module_utils._jobs.start import start
from plugins.module_utils._measurements.codec import from_json, to_json
from plugins.module_utils._options.checks import CHECK_SETTINGS
from plugins.module_utils._options.option import to_arguments
from plugins.module_utils._results.job import JobRequest, new_job_id
from plugins.module_utils._results.load import Load
from plugins.module_utils._sources.measure import take_snapshot
from plugins.module_utils._sources.nvml import pack_pynvml
from plugins.module_utils._sources.snapshot import SOURCES, Health
from plugins.module_utils._sources.system import read_boot_id
from plugins.plugin_utils._checks.judge import host_in, judge
from plugins.plugin_utils._settings.variables import parse_variables, settings_of
from plugins.plugin_utils._store.records import Record

CHECKOUT = Path(__file__).parent.parent
BIN = Path(sys.executable).parent
PYNVML = pack_pynvml(Path(pynvml.__file__).read_bytes())
SCHEMA = json.loads((CHECKOUT / "plugins/plugin_utils/_report/report.schema.json").read_text())
_OUR_DEPRECATION = re.compile(r"DEPRECATION WARNING]: (?!oneline|tree)")  # molecule loads those two callbacks
EVERY_TASK = {"ANSIBLE_STDOUT_CALLBACK": "default", "ANSIBLE_DISPLAY_SKIPPED_HOSTS": "1"}  # is printed


def variables_of(server, **variables):
    return parse_variables(server.variables | {f"gpufleet_{name}": value for name, value in variables.items()})


def measure(server, later=None, **variables):
    """Probe a server as gpu_health_info does. With `later`, it changes during a window that takes no real time."""
    given = variables_of(server, **variables)
    settings = settings_of(CHECK_SETTINGS["health"], given)
    health = Health(take_snapshot(pynvml, settings, [name for name in SOURCES if getattr(settings, name, True)]))
    if later is not None:
        server.change(**later)
        second = replace(take_snapshot(pynvml, settings), taken_s=settings.window_s or 60)
        health = Health(second, earlier=replace(health.now, taken_s=0))  # so that the window is exact
    return Record("health", json.loads(json.dumps(to_json(health)))), given


def health_of(server, later=None, **variables):
    return judge(*measure(server, later, **variables))


def host_of(server, **variables):
    return host_in(*measure(server, **variables))


def judge_load(check, load, variables):
    """Judge a load as the controller does, once it has travelled as JSON."""
    return judge(Record(check, json.loads(json.dumps(to_json(load)))), variables)


def start_load(server, check, request=None, **variables):
    """Start a real job as _load does, with these fields in its request. Returns what collects or cancels it."""
    given = variables_of(server, **variables)
    settings = to_arguments(settings_of(CHECK_SETTINGS[check], given))
    job = replace(JobRequest(new_job_id(check, read_boot_id(server.root)), check), **request or {})
    start({"settings": settings, "request": to_json(job), "_pynvml": PYNVML})

    def collect(state="collected"):
        status = attend(settings | {"job_id": job.job_id, "state": state, "_wait_s": 300})
        assert status.load, status
        return judge(Record(check, status.load), given), from_json(Load, status.load)

    return collect


def run_load(server, check, during=None, **variables):
    collect = start_load(server, check, **variables)
    if during is not None:
        server.wait_for_load()
        server.reboot() if during == "reboot" else server.change(**during)
    return collect()


def sabotage(fault, worker):
    """The environment in which one real torch worker suffers a fault."""
    return {"PYTHONPATH": str(CHECKOUT / "tests/simulator/sabotage"), "SABOTAGE": fault, "SABOTAGE_WORKER": worker}


def sabotaged(server, fault, worker):
    return {"device": "cpu", "environment": server.variables["gpufleet_environment"] | sabotage(fault, worker)}


def alarms(judgement):
    """What would reach an operator, as "severity id on part"."""
    return sorted(describe(each) for each in judgement.findings if each.severity.value != "info")


def everywhere(report):
    """The alarms of each host, and of the fleet, that has any."""
    return {name: found for name, each in {**report.hosts, "fleet": report.fleet}.items() if (found := alarms(each))}


def describe(finding):
    return f"{finding.severity.value} {finding.id} on {_part(finding.component)}"


def _part(part):
    if part.host:
        return part.host
    if part.ends:
        return "-".join(map(_part, part.ends))
    if part.rank is not None:
        return f"rank{part.rank}"
    if part.index is not None:
        return f"gpu{part.index}"
    return (part.name if part.kind not in ("host", "gpu") and part.name != "adapter" else part.pci) or part.kind


@dataclass
class Outcome:
    code: int
    output: str
    folder: Path

    @property
    def report(self):
        report = json.loads((self.folder / "report.json").read_text())
        jsonschema.validate(report, SCHEMA)
        return report

    @property
    def verdicts(self):
        return {name: host["verdict"] for name, host in self.report["hosts"].items()}

    def problems(self, host):
        return [each for each in self.report["hosts"][host]["findings"] if each["severity"] != "info"]

    def check(self, host, name):
        return self.report["hosts"][host]["checks"][name]


def _start_ansible(program, *arguments, cwd=CHECKOUT, **environment):
    """From the checkout, whose ansible.cfg applies, unless another folder is given. It leads a process group."""
    clean = {name: value for name, value in os.environ.items() if not name.startswith("ANSIBLE_")}
    clean |= {"PATH": f"{BIN}:{os.environ['PATH']}", "LC_ALL": "C.UTF-8", "ANSIBLE_NOCOLOR": "1"}
    return subprocess.Popen(
        [program, *map(str, arguments)],
        cwd=cwd,
        env=clean | environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        process_group=0,
    )


def ansible(program, *arguments, during=lambda process: None, **environment):
    with _start_ansible(program, *arguments, **environment) as process:
        try:
            during(process)
            output, _ = process.communicate(timeout=900)
        finally:
            process.kill()
    assert not _OUR_DEPRECATION.search(output), output
    return subprocess.CompletedProcess(process.args, process.returncode, output)


def play(playbook, inventory, *arguments, **environment):
    reports = inventory.parent / "reports"
    output_dir = f"gpufleet_output_dir={reports}"
    done = ansible("ansible-playbook", "-i", inventory, playbook, "-e", output_dir, *arguments, **environment)
    return Outcome(done.returncode, done.stdout, reports / "latest")


def wait_until(condition):
    deadline = time.monotonic() + 200
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def needs(found, what):
    """Skip without something that the system must provide. CI provides everything, so there it is a failure."""
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")
    return found


def program(name):
    return needs(shutil.which(name, path=f"{os.environ['PATH']}:/usr/sbin:/usr/lib/systemd"), name)


def needs_sshd():
    program("sshd")
    needs(os.geteuid() != 0 or os.path.isdir("/run/sshd"), "/run/sshd, to run sshd as root")


def old_python():
    """The oldest Python that hosts may have."""
    path = os.environ.get("GPUFLEET_PYTHON39") or shutil.which("python3.9")
    works = path and subprocess.run([path, "-V"], capture_output=True, text=True, check=False).stdout
    return needs(works and works.startswith("Python 3.9") and path, "Python 3.9, on PATH or as $GPUFLEET_PYTHON39")
