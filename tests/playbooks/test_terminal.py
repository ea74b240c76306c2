import json
import os
import pty
import subprocess
from pathlib import Path

import pytest
import yaml

from tests.harness import BIN, CHECKOUT, EVERY_TASK, ansible, play
from tests.simulator.rack import build_rack

pytestmark = pytest.mark.usefixtures("simulator")
SMALL = {"gpus": 2}
BROKEN = {"gpus": 2, "gpu": {1: {"remap_failed": 1}}}
JSON_CALLBACK = """
from ansible.plugins.callback import CallbackBase

class CallbackModule(CallbackBase):
    CALLBACK_VERSION, CALLBACK_TYPE, CALLBACK_NAME = 2.0, "stdout", "json"

    def v2_playbook_on_stats(self, stats):
        self._display.display('{"hosts": %d}' % len(stats.processed))
"""


def start(tmp_path, inventory, **streams):
    command = [BIN / "ansible-playbook", "-i", inventory, "sweep.yml", "-e", f"gpufleet_output_dir={tmp_path}/reports"]
    return subprocess.Popen(command, cwd=CHECKOUT, stdin=subprocess.DEVNULL, **streams)


def test_findings_come_as_they_occur_other_tasks_as_usual_and_the_summary_last(tmp_path):
    check = {"gpufleet.validation.gpu_health_info": {}, "register": "got", "failed_when": "got.status != 'pass'"}
    roles = ["gpufleet.validation.sweep", "gpufleet.validation.report"]
    after = [{"name": "Mine", "debug": {"msg": "my own words"}}, check | {"ignore_errors": True}]
    after.append(check | {"ignore_errors": True, "changed_when": "misspelt", "when": "inventory_hostname == 'good'"})
    own = {"hosts": "all", "gather_facts": False, "roles": roles, "tasks": after, "vars": {"gpufleet_fail_on": "never"}}
    (tmp_path / "own.yml").write_text(yaml.safe_dump([own]))

    output = play(tmp_path / "own.yml", build_rack(tmp_path, {"bad": BROKEN, "good": SMALL})).output

    in_order = ["  FAIL  bad GPU 1", "  health: 2 hosts, done in", "TASK [Mine]", "my own words", "fatal: [bad]"]
    in_order += ["PLAY RECAP", "\nFAIL  bad\n", "Report: "]
    assert sorted(in_order, key=output.index) == in_order
    assert "Check health" not in output
    (failure,) = (line for line in output.splitlines() if line.startswith("fatal: [bad]"))
    assert "health fail: GPU 1 (0000:3b:00.0): a bad memory row could not be remapped [row-remap-failed]" in failure
    assert len(failure) < 300
    assert "'misspelt' is undefined" in output


@pytest.mark.slow
@pytest.mark.parametrize(("arguments", "environment"), [(["-v"], {}), ([], EVERY_TASK)], ids=["verbose", "default"])
def test_all_tasks_show_with_verbosity_or_ansibles_own_callback(tmp_path, arguments, environment):
    run = play("sweep.yml", build_rack(tmp_path, {"bad": BROKEN, "good": SMALL}), *arguments, **environment)

    for text in ("PLAY [Report]", "Check health]", "ok: [good]", "fatal: [bad]", "PLAY RECAP", "\nFAIL  bad\n"):
        assert text in run.output
    assert (run.code, "fatal: [good]" in run.output) == (2, False)


@pytest.mark.slow
def test_a_terminal_gets_its_progress_in_place(tmp_path):
    ours, theirs = pty.openpty()
    with start(tmp_path, build_rack(tmp_path, {"host": SMALL}), stdout=theirs) as sweep:
        assert sweep.wait(timeout=300) == 0
    written = os.read(ours, 1 << 16).decode()

    assert "\x1b[K  health: 0 of 1 host done\r" in written
    assert "\x1b[K\r  health: 1 host, done in" in written


def test_ansible_sleeps_longer_while_it_waits_and_its_workers_do_not(tmp_path):
    controller, worker = "lookup('file', '/proc/self/timerslack_ns')", "lookup('pipe', 'cat /proc/self/timerslack_ns')"
    task = {"name": f"Controller {{{{ {controller} }}}}.", "debug": {"msg": f"Worker {{{{ {worker} }}}}."}}
    (tmp_path / "own.yml").write_text(yaml.safe_dump([{"hosts": "localhost", "gather_facts": False, "tasks": [task]}]))

    output = ansible("ansible-playbook", "-i", "localhost,", tmp_path / "own.yml").stdout

    assert "Controller 25000000." in output
    assert f"Worker {Path('/proc/self/timerslack_ns').read_text().strip()}." in output


def test_a_json_callback_has_stdout_to_itself(tmp_path):
    (tmp_path / "json.py").write_text(JSON_CALLBACK)
    environment = os.environ | {"ANSIBLE_CALLBACK_PLUGINS": str(tmp_path), "ANSIBLE_STDOUT_CALLBACK": "json"}
    inventory = build_rack(tmp_path, {"bad": BROKEN})

    with start(tmp_path, inventory, stdout=subprocess.PIPE, stderr=subprocess.PIPE, env=environment) as sweep:
        output, errors = sweep.communicate(timeout=300)

    assert json.loads(output)["hosts"] >= 1
    assert b"Do not use: bad" in errors
