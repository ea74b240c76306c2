import json

import pytest

from plugins.module_utils._jobs.attend import attend
from plugins.module_utils._measurements.codec import to_json
from plugins.module_utils._results.load import Load
from plugins.plugin_utils._checks.health import judge as health
from plugins.plugin_utils._checks.loads import judge as loads
from plugins.plugin_utils._checks.registry import LOADS
from plugins.plugin_utils._report.build import build_report
from plugins.plugin_utils._run.engine import Phase, advance, start_now
from plugins.plugin_utils._run.gate import blocker_to_load
from plugins.plugin_utils._run.host_run import HostRun
from plugins.plugin_utils._run.transport import HostError
from plugins.plugin_utils._store.records import Record, State
from tests.harness import alarms
from tests.in_process import LOAD_PHASES, Run

pytestmark = pytest.mark.slow

TOOLS = ["nvbandwidth", "cuda_python", "gpu_burn"]
STRESS = {"stress_engine": "gpu_burn", "stress_duration_s": 1}
XID_48 = "NVRM: Xid ({gpu1.xid}): 48, An uncorrectable double bit error (DBE) has been detected"
XID_31 = "NVRM: Xid ({gpu1.xid}): 31, pid=4711, name=python3, Ch 00000008, MMU Fault: ENGINE GRAPHICS"


@pytest.fixture
def host(server):
    return server(gpus=2, tools=TOOLS)


@pytest.fixture
def plan(host, tmp_path):
    return lambda checks, **variables: Run(tmp_path / "reports", {"host": host}, checks=checks, **STRESS | variables)


def result(run, name="host"):
    return build_report(run.folder).hosts[name]


def statuses(run, name="host"):
    return {check: each.status.value for check, each in result(run, name).checks.items()}


def loaded(run, name="host"):
    """The checks whose workers really ran, by the host's own job folders."""
    results = run.servers[name].folder.glob("work/*/*/result.json")
    return sorted(each.parent.name.split("-")[0] for each in results if json.loads(each.read_text())["workers"])


def before_start(run, check, action):
    """Do something once, between the gate's decision on a load and the call that starts it."""

    def hook(module, arguments):
        if module == "_load" and arguments["request"]["check"] == check:
            run.transports["host"].before_call = lambda *_: None
            action()

    run.transports["host"].before_call = hook


def cancel(host):
    attend({"root": str(host.root), "work_dir": str(host.folder / "work"), "state": "cancelled"})


def interrupt(*_):
    raise KeyboardInterrupt


def reboot_without(role):
    def change(host):
        host.reboot()
        host.change(removed=[role])

    return change


FAULTS = {
    "a failed remap": (lambda host: host.change(gpu={1: {"remap_failed": 1}}), "fail row-remap-failed on gpu1"),
    "an Xid": (lambda host: host.log(XID_48), "fail ecc-uncorrectable on gpu1"),
    "a slowdown": (lambda host: host.change(gpu={0: {"clock_events": 0x48}}), "fail hw-thermal-slowdown on gpu0"),
    "critical heat": (lambda host: host.change(gpu={1: {"field.82": 99}}), "fail hbm-hot on gpu1"),
    "a GPU that a reboot lost": (reboot_without("gpu1"), "fail gpu-missing on gpu1"),
}


@pytest.mark.parametrize(("fault", "alarm"), FAULTS.values(), ids=FAULTS)
def test_a_fault_between_two_loads_is_reported_and_stops_the_next(plan, host, fault, alarm):
    run = plan("memory,compute,stress")
    before_start(run, "compute", lambda: fault(host))

    run.run()

    assert alarms(result(run)) == [alarm]
    assert result(run).problems[0].evidence[-1] == "first seen before the compute check"
    assert statuses(run) == {"health": "fail", "memory": "pass", "compute": "skipped", "stress": "skipped"}
    assert loaded(run) == ["memory"]


@pytest.mark.parametrize(("fault", "alarm"), FAULTS.values(), ids=FAULTS)
def test_a_fault_before_a_resume_is_reported_and_stops_the_loads(plan, host, fault, alarm):
    host.change(gpu={0: {"process": 1}})
    run = plan("memory").run()
    assert statuses(run) == {"health": "pass", "memory": "skipped"}
    host.change(gpu={0: {"process": None}})
    fault(host)

    run.resume().run()

    assert (alarms(result(run)), loaded(run)) == ([alarm], [])


@pytest.mark.parametrize(
    ("fault", "expected"),
    [
        *((fault, [alarm]) for fault, alarm in FAULTS.values()),
        (reboot_without("nic1"), ["fail hca-missing on mlx5_1:1"]),
        (
            lambda host: host.change(port={"all": {"state": "DOWN", "physical_state": "Polling"}}),
            ["fail port-down on mlx5_0:1", "fail port-down on mlx5_1:1"],
        ),
        (lambda host: host.reboot(), []),
        (lambda host: host.log(XID_31), []),
    ],
)
def test_the_closing_reading_sees_what_happened_while_the_host_waited(plan, host, fault, expected):
    run = plan("rdma", device="cpu").advance(Phase.PASSIVE)
    fault(host)

    run.advance(Phase.CLOSING)

    assert alarms(result(run)) == expected


def test_a_gpu_that_was_replaced_does_not_inherit_the_results_of_the_old_one(plan, host):
    run = plan("memory").run()
    host.reboot()
    host.change(gpu={1: {"uuid": "GPU-00000000-0000-0000-0000-000000000002"}})

    run.resume().run()

    assert result(run).verdict.value == "incomplete"
    assert "GPU 1 (0000:3b:00.0) was replaced during the run" in result(run).checks["health"].reason


def test_a_harmless_kernel_line_costs_one_more_start_and_is_stored_once(plan, host):
    run = plan("memory,compute")
    before_start(run, "compute", lambda: host.log(XID_31))

    run.run()

    assert (result(run).verdict.value, loaded(run)) == ("pass", ["compute", "memory"])
    logs = [each.snapshot.kernel_log for each in run.host("host").timeline()]
    assert [event.code for log in logs for event in log.events] == [31]


def test_a_host_that_keeps_changing_harmlessly_is_loaded_in_the_end(plan, host):
    run = plan("memory")
    run.transports["host"].before_call = lambda module, _: module == "_load" and host.log("ib0: lost carrier")

    assert statuses(run.run()) == {"health": "pass", "memory": "pass"}


def test_a_host_that_is_gone_at_the_end_does_not_pass(plan):
    run = plan("memory").advance(Phase.PASSIVE, *LOAD_PHASES)
    run.transports["host"].before_call = unreachable

    assert result(run.advance(Phase.CLOSING)).verdict.value == "unreachable"


def broken_rule(*_):
    raise RuntimeError("a bug")


@pytest.mark.parametrize("rules", ["_RULES", "_GPU_RULES", "_RAIL_RULES"])
@pytest.mark.parametrize(
    ("readings", "expected", "status"),
    [({}, [], "error"), ({"clock_events": 0x48}, ["fail hw-thermal-slowdown on gpu0"], "fail")],
)
def test_a_broken_rule_loses_no_finding_and_keeps_load_off(plan, host, monkeypatch, rules, readings, expected, status):
    monkeypatch.setattr(health, rules, (broken_rule, *getattr(health, rules)))
    host.change(gpu={0: readings})

    run = plan("stress").run()

    assert (alarms(result(run)), statuses(run)["health"]) == (expected, status)
    assert not (host.folder / "work").exists()
    assert expected or "the rule broken_rule failed (RuntimeError: a bug)" in result(run).checks["health"].reason


def test_a_result_that_has_passed_is_judged_again_under_other_variables(plan):
    run = plan("memory").advance(Phase.PASSIVE)
    host = run.host("host")
    stricter = HostRun("host", {**host.variables, "health_temp_critical_c": 30}, run.active)

    assert blocker_to_load(host, LOADS["memory"]) is None
    assert "gpu-hot" in blocker_to_load(stricter, LOADS["memory"]).reason


def test_a_result_that_has_passed_is_judged_again_in_a_resumed_run(plan, monkeypatch):
    run = plan("memory").advance(Phase.PASSIVE)
    monkeypatch.setattr(health, "_RULES", [lambda host: 1 / 0])

    assert blocker_to_load(run.host("host"), LOADS["memory"]) is None
    assert "could not be judged" in blocker_to_load(run.resume().host("host"), LOADS["memory"]).reason


def test_a_load_that_was_lost_to_a_reboot_has_every_key_of_a_measurement(plan, host):
    run = plan("stress", stress_duration_s=300).advance(Phase.PASSIVE, Phase.JOINT_START)
    host.wait_for_load()
    host.reboot()

    assert run.advance(Phase.OTHER_LOADS).host("host").records["stress"].measurement == to_json(Load(lost="rebooted"))


def test_a_load_that_broke_a_rule_stops_the_next_and_is_judged_again_once_that_is_repaired(plan, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(loads, "_EVERY_LOAD", (broken_rule,))
        run = plan("memory,compute").run().resume().run()
        assert (statuses(run), loaded(run)) == ({"health": "pass", "memory": "error", "compute": "error"}, ["memory"])

    run.resume().run()

    assert (result(run).verdict.value, loaded(run)) == ("pass", ["compute", "memory"])


def test_a_cancel_between_two_loads_ends_the_run_and_a_resume_finishes_it(plan, host):
    run = plan("memory,compute,stress")
    before_start(run, "compute", lambda: cancel(host))

    run.run()

    assert statuses(run) == {"health": "pass", "memory": "pass", "compute": "skipped", "stress": "skipped"}
    assert len(list(host.folder.glob("work/*/stress-*"))) == 0
    assert result(run.resume().run()).verdict.value == "pass"


def test_a_load_that_was_cancelled_while_no_controller_ran_is_run_again(plan, host):
    run = plan("stress", stress_duration_s=4).advance(Phase.PASSIVE, Phase.JOINT_START)
    host.wait_for_load()
    cancel(host)

    assert (result(run.resume().run()).verdict.value, loaded(run)) == ("pass", ["stress", "stress"])


@pytest.mark.parametrize("has_started", [False, True])
def test_a_run_that_is_killed_as_a_job_starts_runs_that_load_once(plan, has_started):
    run = plan("memory,compute").advance(Phase.PASSIVE)
    transport = run.transports["host"]

    def killed(*call):
        interrupt(has_started and type(transport).call(transport, *call))

    transport.call = killed
    with pytest.raises(KeyboardInterrupt):
        run.advance(Phase.EARLY_LOADS)
    del transport.call
    assert run.folder.read_record("host", "memory").state is State.PENDING

    assert (result(run.resume().run()).verdict.value, loaded(run)) == ("pass", ["compute", "memory"])


def unreachable(*_):
    raise HostError("Connection refused", unreachable=True)


@pytest.mark.parametrize(("has_rebooted", "expected"), [(False, []), (True, ["fail host-lost-under-load on host"])])
def test_a_resume_collects_the_result_that_an_outage_kept_away(plan, host, has_rebooted, expected):
    run = plan("stress,training", reconnect_s=0, stress_duration_s=3).advance(Phase.PASSIVE, Phase.JOINT_START)
    run.transports["host"].before_call = unreachable
    assert alarms(result(run.advance(Phase.OTHER_LOADS, Phase.CLOSING))) == ["fail host-lost-under-load on host"]
    run.transports["host"].before_call = lambda *_: None
    if has_rebooted:
        host.reboot()

    run.resume().advance(Phase.PASSIVE, *LOAD_PHASES, Phase.CLOSING)

    assert (alarms(result(run)), result(run).verdict.value) == (expected, "fail" if has_rebooted else "pass")
    assert len(list(host.folder.glob("work/*/stress-*"))) == 1


def test_a_resumed_load_is_kept_off_by_the_finding_of_a_later_one(plan, host):
    host.change(gpu={1: {"sim.gpu_burn": "faulty"}})
    run = plan("memory,stress", memory_engine="torch", python="/nonexistent").run()
    assert statuses(run) == {"health": "pass", "memory": "error", "stress": "fail"}

    assert "after silent-corruption" in result(run.resume().run()).checks["memory"].reason


def test_a_phase_stops_before_the_stress_and_the_joint_start_does_not_wait(plan):
    run = plan("memory,stress,training", stress_duration_s=3).advance(Phase.PASSIVE, Phase.EARLY_LOADS)
    assert run.folder.read_record("host", "stress") is None

    run.advance(Phase.JOINT_START)

    assert run.folder.read_record("host", "stress").state is State.RUNNING
    assert result(run.advance(Phase.OTHER_LOADS)).verdict.value == "pass"


def test_a_host_that_takes_turns_gives_up_its_fork_as_soon_as_its_next_load_runs(plan):
    run = plan("memory,compute").advance(Phase.PASSIVE)

    def turn():
        is_done = advance(run.host("host"), Phase.EARLY_LOADS, run.transports["host"], takes_turns=True)
        return is_done, [name for name, each in run.host("host").records.items() if each.is_unfinished]

    assert [turn(), turn(), turn()] == [(False, ["memory"]), (False, ["compute"]), (True, [])]


def test_a_load_after_a_load_takes_one_call(plan):
    run = plan("memory,compute").advance(Phase.PASSIVE, Phase.EARLY_LOADS)

    assert run.transports["host"].modules == ["gpu_health_info", "_load", "gpu_job", "_load"]


def test_rails_that_go_down_under_load_fail_the_host(plan, host):
    run = plan("stress", stress_duration_s=3).advance(Phase.PASSIVE, Phase.JOINT_START)
    host.change(port={"all": {"state": "DOWN", "physical_state": "Polling"}})

    run.advance(Phase.OTHER_LOADS, Phase.CLOSING)

    assert alarms(result(run)) == ["fail port-down on mlx5_0:1", "fail port-down on mlx5_1:1"]


def test_a_kernel_log_that_cannot_be_read_at_the_end_is_an_error_until_a_resume_has_read_it(plan, host):
    run, log = plan("memory").advance(Phase.PASSIVE, *LOAD_PHASES), host.root / "dev/kmsg"
    away = log.rename(log.with_name("away"))
    assert statuses(run.advance(Phase.CLOSING))["health"] == "error"
    away.rename(log)

    assert result(run.resume().run()).verdict.value == "pass"


def test_a_start_that_does_not_wait_still_hears_of_a_change_and_starts_again(plan, host):
    run = plan("stress", stress_duration_s=3).advance(Phase.PASSIVE)
    host.log(XID_31)

    record = run.advance(Phase.JOINT_START).folder.read_record("host", "stress")

    assert (record.state, record.attempt) == (State.RUNNING, 2)
    assert result(run.advance(Phase.OTHER_LOADS)).verdict.value == "pass"


def test_a_load_outside_a_run_says_that_its_host_is_unreachable(plan):
    transport = plan("stress").transports["host"]
    transport.before_call = unreachable

    assert start_now(HostRun("host", {}, None), Record("stress"), transport).unreachable


def test_a_resumed_run_with_hooks_finds_out_first_whether_the_host_is_away(plan):
    run = plan("memory", slurm=True).advance(Phase.PASSIVE).resume()
    run.transports["host"].before_call = unreachable

    assert run.advance(Phase.PASSIVE).host("host").is_unreachable


def test_a_job_that_the_last_release_left_running_is_collected_and_translated(plan):
    run = plan("memory").advance(Phase.PASSIVE)
    started = {"check": "memory", "status": "error", "reason": "died", "job_id": "memory-00000000-00000000"}
    (run.folder.path / "hosts/host/memory.json").write_text(json.dumps(started))
    copy = {"path": "p2p", "gpu": 0, "peer": 1, "unavailable": "no peer access", "unavailable_code": None}
    now = run.folder.read_record("host", "health").measurement["now"]
    load = {"gpus": [0, 1], "before": now, "after": now, "results": {"copies": [copy]}}
    run.resume().transports["host"].call = lambda *_: {"state": "done", "load": load}

    run.advance(Phase.EARLY_LOADS)

    assert [each.id for each in result(run).problems] == ["nvlink-slow"]
