import getpass
import json
import os
import socket
import threading

import pytest
import yaml

from tests.harness import EVERY_TASK, needs, needs_sshd, play, sabotage, wait_until
from tests.simulator.rack import build_rack, write_inventory
from tests.simulator.sshd import Sshd

pytestmark = pytest.mark.usefixtures("simulator")
EQUIPPED = {"gpus": 2, "tools": ["nvbandwidth", "cuda_python", "nccl_tests", "gpu_burn", "dcgmi", "perftest"]}
BRIEF = {"gpufleet_stress_duration_s": 2, "gpufleet_stress_engine": "gpu_burn"}


def statuses(run, host):
    return {name: check["status"] for name, check in run.report["hosts"][host]["checks"].items()}


def own_playbook(folder, *tasks):
    path = folder / "own.yml"
    path.write_text(yaml.safe_dump([{"hosts": "all", "gather_facts": False, "tasks": list(tasks)}], sort_keys=False))
    return path


@pytest.mark.slow
def test_acceptance_run_loads_only_the_hosts_that_it_may(tmp_path):
    hosts = {
        "good": EQUIPPED,
        "busy": EQUIPPED | {"gpu": {1: {"process": 1}}},
        "unsafe": EQUIPPED | {"gpu": {0: {"clock_events": 0x48}}},
        "narrow": EQUIPPED | {"pci": {"nic0": {"width": 8}}, "vars": {"gpufleet_checks": "stress"}},
        "corrupts": EQUIPPED | {"gpu": {1: {"sim.gpu_burn": "faulty"}}},
        "bare": {
            "gpus": 1,
            "model": "a100",
            "rails": 0,
            "vars": {"gpufleet_python": "/nonexistent", "gpufleet_stress_engine": "auto"},
        },
    }

    run = play(
        "validate.yml",
        build_rack(tmp_path, hosts, BRIEF),
        "-e",
        "gpufleet_profile=acceptance",
        "--skip-tags",
        "fabric,cabling",
    )

    loads = ("memory", "compute", "stress", "dcgm")
    assert set(statuses(run, "good").values()) == {"pass"}
    assert [run.check("good", name)["engine"] for name in loads] == ["nvbandwidth", "torch", "gpu_burn", "dcgm"]
    assert "GPU 0: OK" in (run.folder / "hosts/good/stress-gpu1.log").read_text()
    assert [statuses(run, host)[name] for host in ("busy", "unsafe") for name in loads] == ["skipped"] * 8
    assert "hw-thermal-slowdown on GPU 0" in run.check("unsafe", "stress")["reason"]
    assert not (tmp_path / "unsafe/work").exists()
    assert statuses(run, "narrow") == {"health": "fail", "stress": "pass"}
    assert (statuses(run, "corrupts")["stress"], statuses(run, "corrupts")["dcgm"]) == ("fail", "skipped")
    assert [statuses(run, "bare")[name] for name in loads] == ["error", "error", "error", "not_applicable"]
    assert run.output.count("Correct gpufleet_python") == 1
    assert (run.verdicts["busy"], run.verdicts["bare"]) == ("incomplete", "incomplete")
    assert "RETRYING" not in run.output


@pytest.mark.slow
def test_the_newest_ansible_core_validates_two_hosts(tmp_path):
    newest = needs(os.environ.get("GPUFLEET_NEWEST_ANSIBLE"), "another environment's bin/ in $GPUFLEET_NEWEST_ANSIBLE")
    small = {"gpus": 1, "rails": 1, "tools": EQUIPPED["tools"]}
    inventory = build_rack(tmp_path, {"one": small, "two": small}, {"gpufleet_checks": "memory,fabric"})

    run = play("validate.yml", inventory, PATH=f"{newest}:{os.environ['PATH']}")

    assert (run.code, run.verdicts) == (0, {"one": "pass", "two": "pass"})
    assert "[WARNING]" not in run.output


def test_check_mode_runs_the_passive_checks_alone_of_at_most_20_tasks(tmp_path):
    run = play("validate.yml", build_rack(tmp_path, {"host": EQUIPPED}), "--check", **EVERY_TASK)

    assert 10 < run.output.count("\nTASK [") <= 20
    assert statuses(run, "host")["health"] == "pass"
    assert "--check" in run.check("host", "stress")["reason"]
    assert not (tmp_path / "host/work").exists()


@pytest.mark.slow
def test_a_crash_leaves_its_native_output_and_stack_in_that_gpus_log(tmp_path, server):
    host = server(gpus=2).local_host | {"gpufleet_device": "cpu", "gpufleet_checks": "stress"}
    host["gpufleet_environment"] |= sabotage("segfault", "gpu1")

    run = play("validate.yml", write_inventory(tmp_path, {"host": host}, BRIEF))

    (crash,) = run.problems("host")
    assert (crash["summary"], crash["component"]["index"]) == ("its worker died of SIGSEGV", 1)
    crashed, sound = ((run.folder / f"hosts/host/stress-gpu{n}.log").read_text() for n in (1, 0))
    assert "last words from native code" in crashed
    assert "stress.py" in crashed
    assert "last words" not in sound
    metrics = run.report["hosts"]["host"]["metrics"]
    assert [each["component"]["index"] for each in metrics if each["name"] == "stress.tflops"] == [0]
    assert run.report["run"]["rehearsal"]
    assert "REHEARSAL" in run.output
    assert all("Rehearsal" in (run.folder / name).read_text() for name in ("report.md", "report.html"))


@pytest.mark.slow
def test_modules_in_an_operators_own_play(tmp_path):
    result = tmp_path / "result.json"
    playbook = own_playbook(
        tmp_path,
        {"gpufleet.validation.gpu_benchmark": {"kind": "memory", "expected_gb_s": {"hbm": 3400}}, "register": "memory"},
        {"gpufleet.validation.gpu_stress": {"wait": False, "duration_s": 45}, "register": "started"},
        {"gpufleet.validation.dcgm_diag": {"level": 1}, "register": "second"},
        {"gpufleet.validation.gpu_job": {"job_id": "{{ started.job_id }}"}, "register": "stress"},
        {"gpufleet.validation.gpu_job": {"job_id": "../../etc"}, "register": "unknown"},
        {"copy": {"content": "{{ [memory, second, stress, unknown] | to_json }}", "dest": str(result)}},
    )

    run = play(playbook, build_rack(tmp_path, {"host": EQUIPPED}, BRIEF))

    memory, second, stress, unknown = json.loads(result.read_text())
    assert (memory["status"], memory["findings"][0]["id"]) == ("warn", "hbm-slow")
    assert "SUM device_local_copy" in memory["measurement"]["logs"]["nvbandwidth"]
    holder = f"gpufleet's job {stress['job_id']} (a task of {getpass.getuser()} on {socket.gethostname()})"
    assert (second["status"], second["reason"]) == ("skipped", f"{holder} is loading this host")
    assert (stress["status"], unknown["status"]) == ("pass", "error")
    assert "stress on host: about" in run.output
    assert not run.folder.parent.exists()


@pytest.mark.slow
def test_cancel_ends_a_load_and_resume_runs_it_again(tmp_path, server):
    host = server(**EQUIPPED)
    variables = BRIEF | {"gpufleet_checks": "memory,stress", "gpufleet_stress_duration_s": 300}
    inventory = write_inventory(tmp_path, {"host": host.local_host}, variables)
    assert "changed=0" in play("cancel.yml", inventory).output
    cancelled = []

    def cancel():
        host.wait_for_load("stress")
        cancelled.append(play("cancel.yml", inventory))

    canceller = threading.Thread(target=cancel)
    canceller.start()
    run = play("validate.yml", inventory)
    canceller.join()

    assert "changed=1" in cancelled[0].output
    assert (run.check("host", "stress")["status"], run.problems("host")) == ("skipped", [])
    assert "cancelled" in run.check("host", "stress")["reason"]
    assert host.has_no_job_left()

    host.change(gpu={"all": {"sim.gpu_burn": "segfault", "sim.hbm": 1}})
    resumed = play("validate.yml", inventory, "-e", "gpufleet_resume=true")
    assert statuses(resumed, "host") == {"health": "pass", "memory": "pass", "stress": "fail"}


@pytest.mark.slow
def test_a_dropped_connection_loses_nothing_and_a_host_that_stays_away_fails(tmp_path, server):
    needs_sshd()
    returns, vanishes = (Sshd(tmp_path / f"sshd-{name}") for name in ("returns", "vanishes"))
    servers = {"returns": server("returns", **EQUIPPED), "vanishes": server("vanishes", **EQUIPPED)}
    hosts = {}
    for (name, each), sshd in zip(servers.items(), (returns, vanishes), strict=True):
        sshd.start(["127.0.0.1"])
        hosts[name] = sshd.host("127.0.0.1") | each.variables
    hosts["vanishes"]["gpufleet_reconnect_s"] = 5

    def drop():
        for each in servers.values():
            each.wait_for_load("stress")
        returns.stop()
        vanishes.stop()
        while not list(servers["returns"].folder.glob("work/*/*/result.json")):
            threading.Event().wait(0.2)
        returns.listen()

    dropper = threading.Thread(target=drop, daemon=True)
    dropper.start()
    try:
        variables = BRIEF | {"gpufleet_checks": "stress", "gpufleet_stress_duration_s": 25}
        run = play("validate.yml", write_inventory(tmp_path, hosts, variables))
    finally:
        returns.stop()
        vanishes.stop()

    assert run.verdicts == {"returns": "pass", "vanishes": "fail"}
    assert [each["id"] for each in run.problems("vanishes")] == ["host-lost-under-load"]
    assert servers["vanishes"].has_no_job_left()


@pytest.mark.parametrize("forks", [3, 2])
@pytest.mark.slow
def test_no_host_waits_for_a_slow_one_until_the_stress_which_all_start_together(tmp_path, server, forks):
    servers = {name: server(name, gpus=1, tools=EQUIPPED["tools"]) for name in ("slow", "fast", "also-fast")}
    tool, go = servers["slow"].folder / "tools/bin/nvbandwidth", tmp_path / "go"
    tool.write_text(tool.read_text().replace("exec", f"until [ -e {go} ]; do sleep 0.1; done\nexec"))
    variables = BRIEF | {"gpufleet_checks": "memory,compute,stress"}
    inventory = write_inventory(tmp_path, {name: each.local_host for name, each in servers.items()}, variables)
    stresses_meanwhile = []

    def hold_the_slow_one_back(_):
        wait_until(lambda: len(list(tmp_path.glob("*fast/work/*/compute-*/result.json"))) == 2)
        stresses_meanwhile.extend(tmp_path.glob("*/work/*/stress-*"))
        go.touch()

    run = play("validate.yml", inventory, "--forks", forks, during=hold_the_slow_one_back)

    assert (run.verdicts, stresses_meanwhile) == (dict.fromkeys(servers, "pass"), [])
    starts = [each.stat().st_mtime for each in tmp_path.glob("*/work/*/stress-*/job.json")]
    assert min(starts) > next(tmp_path.glob("slow/work/*/compute-*/result.json")).stat().st_mtime


@pytest.mark.slow
def test_hosts_that_take_turns_get_all_their_loads_when_the_first_needs_fewer_turns(tmp_path):
    one_gpu = EQUIPPED | {"gpus": 1}
    hosts = {
        "corrupts": one_gpu | {"gpu": {0: {"sim.gpu_burn": "faulty"}}, "vars": {"gpufleet_checks": "memory,stress"}},
        "good": one_gpu,
    }
    variables = BRIEF | {"gpufleet_checks": "memory,compute,stress,dcgm"}

    run = play("validate.yml", build_rack(tmp_path, hosts, variables), "--forks", 1)

    assert run.verdicts == {"corrupts": "fail", "good": "pass"}
    assert {statuses(run, "good")[check] for check in ("memory", "compute", "stress", "dcgm")} == {"pass"}
    assert "[WARNING]" not in run.output
