"""The cabling check through the run engine, on simulated servers."""

import re
import shutil
from collections import Counter
from pathlib import Path

import pytest

from plugins.plugin_utils._report.formats import write_report
from plugins.plugin_utils._report.work_list import work_by_action
from plugins.plugin_utils._run.plan import read_variables
from plugins.plugin_utils._run.report import report_on
from plugins.plugin_utils._run.transport import HostError
from plugins.plugin_utils._settings.values import SettingsError
from tests.harness import everywhere
from tests.in_process import Run
from tests.simulator.cabling_parts import lldp_entry, lldp_text
from tests.simulator.switches import topology_of, topology_text
from tests.stored import prefixed

pytestmark = pytest.mark.slow

CROSSED = {"swap": ["mlx5_0", "mlx5_1"]}
BOTH = ["fail cable-wrong-rail on mlx5_0:1", "fail cable-wrong-rail on mlx5_1:1"]


def rack(server, hosts="abcd", common=None, gpus=2, **own):
    return {name: server(name, gpus=gpus, cabling=(common or {}) | own.get(name, {})) for name in hosts}


def report(folder, *, ends=False, **variables):
    asked, hosts = read_variables(dict.fromkeys(folder.read_run().hosts, prefixed(variables)))
    return report_on(folder, asked, hosts, lambda patterns: (), ends_the_run=ends)


@pytest.fixture
def check(tmp_path):
    def checked(servers, **variables):
        given = {} if variables.get("is_recheck") else {"checks": ["cabling"]}
        run = Run(tmp_path / "reports", servers, **given | variables).run()
        return run.folder, report(run.folder, ends=True)

    return checked


def alarms(report):
    return {where: lines for where, lines in everywhere(report).items() if lines}


def calls(servers):
    return Counter(tool for each in servers.values() for tool in (each.folder / "cabling/calls").read_text().split())


def reasons(host):
    return " ".join(gap.reason for gap in host.checks["cabling"].not_checked)


def test_each_subnet_is_walked_once_and_each_port_asks_only_its_own_switch(server, check):
    other = {"subnet": 1, "pod": "b", "uplinks": {"leaf-b1": ["4xNDR"]}}
    servers = rack(server, c=other, d=other)

    folder, judged = check(servers)

    assert calls(servers) == {"ibnetdiscover": 2, "smpquery": 2 * 8}
    assert len(list(folder.path.glob("cabling/topology-*"))) == 2
    assert alarms(judged) == {"fleet": ["warn leaf-uplinks-few on leaf-b1"]}


def test_a_swap_is_one_row_of_work_since_doing_it_twice_would_undo_it(server, check):
    _, judged = check(rack(server, "abcde", e=CROSSED))

    ((row,),) = work_by_action(judged).values()

    assert [work.finding.component.name for work in row] == ["mlx5_0:1", "mlx5_1:1"]


def test_a_swap_between_two_hosts_is_one_row_too_and_another_swap_has_its_own(server, check):
    crossed = {"e": {"to": {"mlx5_0": ["leaf-a1", 6]}}, "f": {"to": {"mlx5_1": ["leaf-a0", 5]}}, "g": CROSSED}
    folder, judged = check(rack(server, "abcdefghijkl", **crossed))

    (rows,) = work_by_action(judged).values()
    write_report(folder, judged)

    assert [[work.hosts for work in row] for row in rows] == [[("e",), ("f",)], [("g",), ("g",)]]
    assert re.search(r'<tr data-hosts="e f">.*\n.*>e mlx5_0:1.*>f mlx5_1:1', (folder.path / "report.html").read_text())


def test_a_fabric_that_refuses_discovery_is_tried_three_times_and_the_vote_still_works(server, check):
    servers = rack(server, "abcde", {"refuses": ["ibnetdiscover"]}, e=CROSSED)

    _, judged = check(servers)

    assert (calls(servers)["ibnetdiscover"], alarms(judged)) == (3, {"e": BOTH})
    assert "ibnetdiscover was refused" in reasons(judged.hosts["a"])


def test_cabling_that_cannot_be_read_is_listed_and_changes_no_verdict(server, tmp_path):
    servers = rack(server, a={"tools": []}, b={"refuses": ["smpquery"]}, c={"tools": []})
    (servers["d"].folder / "tools/bin/smpquery").write_text("#!/bin/sh\nexec sleep 20\n")
    run = Run(tmp_path / "reports", servers, {"d": {"probe_timeout_s": 2}}, checks=["cabling"])

    def fail(module, arguments):
        if module == "_cabling_info":
            raise HostError("the module failed")

    run.transports["c"].before_call = fail
    hosts = report(run.run().folder).hosts

    assert {(host.verdict.value, host.checks["cabling"].status.value) for host in hosts.values()} == {
        ("pass", "not_applicable")
    }
    for host, why in zip(hosts.values(), ("not installed", "-b", "the module failed", "no answer"), strict=True):
        assert why in reasons(host)


def test_a_stored_run_is_judged_again_by_a_saved_topology_unless_that_is_unfit(server, check, tmp_path):
    folder, before = check(rack(server, common={"tools": []}, d=CROSSED))
    whole, saved = topology_of(tmp_path), tmp_path / "fabric.txt"

    for text, said in ((whole[:-200], "cut short"), (topology_text({"1" * 16: ("far", 1)}, ()), "another fabric")):
        saved.write_text(text)
        judged = report(folder, cabling_topology=str(saved))
        assert alarms(judged) == {"fleet": ["warn cabling-input-unusable on host"]}
        assert said in reasons(judged.hosts["d"])
    saved.write_text(whole)
    assert (alarms(before), alarms(report(folder, cabling_topology=str(saved)))) == ({}, {"d": BOTH})
    saved.unlink()
    assert alarms(report(folder)) == {"d": BOTH}


@pytest.mark.parametrize("variable", ["cabling_plan", "cabling_topology"])
def test_a_missing_file_stops_the_run_before_it_has_a_folder(variable, server, check, tmp_path):
    with pytest.raises(SettingsError, match="cannot be read"):
        check(rack(server, "a"), **{variable: str(tmp_path / "absent")})

    assert not (tmp_path / "reports").exists()


def test_the_ticket_of_a_dead_port_has_its_switch_from_the_plan_or_the_topology(server, check, tmp_path):
    servers = rack(server, "a")
    shutil.copy(check(servers)[0].path / "cabling.csv", tmp_path)
    (tmp_path / "fabric.txt").write_text(topology_of(tmp_path))
    servers["a"].change(port={"mlx5_1": {"state": "DOWN", "physical_state": "Polling"}})

    for name, variable, path, how in (
        ("health", "cabling_topology", "fabric.txt", "by the saved topology"),
        ("cabling", "cabling_topology", "fabric.txt", "when it last had a link"),
        ("cabling", "cabling_plan", "cabling.csv", "by the plan"),
    ):
        folder, judged = check(servers, checks=[name], expected_rdma_ports=2, **{variable: str(tmp_path / path)})
        assert alarms(judged) == {"a": ["fail port-down on mlx5_1:1"]}
        assert f"switch: leaf-a1 port 1 ({how})" in (folder.path / "tickets/a.md").read_text().replace("\\", "")


def test_a_rail_that_is_crossed_with_a_storage_port_is_named(server, check):
    crossed = {"d": {"swap": ["mlx5_1", "mlx5_8"]}}
    shape = {"gpus": 2, "storage_ports": 1, "port": {"mlx5_8": {"link_layer": "InfiniBand"}}}
    servers = {name: server(name, cabling=crossed.get(name, {}), **shape) for name in "abcd"}

    _, judged = check(servers)

    assert alarms(judged) == {"d": ["fail cable-wrong-rail on mlx5_1:1"]}
    assert judged.hosts["d"].problems[0].next_steps[0].startswith("Swap the cables of mlx5_1:1 and mlx5_8:1")


def test_a_sweep_names_a_bonds_switches_by_the_plan_and_calls_no_further_module(server, tmp_path):
    bond = {"link_layer": "Ethernet", "bond": {"p0x": ["up", 1], "p0y": ["up", 1]}, "state": "DOWN"}
    servers = {"a.site": server("a", gpus=2, port={"mlx5_0": bond})}
    (tmp_path / "plan.csv").write_text("Host;Port;Switch;Switch port\nA;p0x;tor-x;swp1\nA;p0y;tor-y;swp1\n")
    (tmp_path / "fabric.txt").write_text(topology_text({"1" * 16: ("far", 1)}, ()))
    files = {"cabling_plan": str(tmp_path / "plan.csv"), "cabling_topology": str(tmp_path / "fabric.txt")}

    run = Run(tmp_path / "reports", servers, profile="sweep", expected_rdma_ports=2, **files).run()

    judged = report(run.folder, ends=True)
    assert run.transports["a.site"].modules == ["gpu_health_info"]
    assert alarms(judged) == {
        "a.site": ["fail port-down on mlx5_0:1"],
        "fleet": ["warn cabling-input-unusable on host"],
    }
    named = judged.hosts["a.site"].problems[0].component.switch
    assert named == "tor-x port swp1 (by the plan) and tor-y port swp1 (by the plan)"


def test_a_recheck_closes_a_crossing_only_once_the_cables_are_on_their_leaves(server, check):
    servers = rack(server, "abcdef", gpus=3, e=CROSSED, f=CROSSED)
    check(servers)

    _, agreeing = check(servers, is_recheck=True)
    servers["f"].change(cabling={"tools": []})
    servers["e"].change(cabling={"refuses": ["ibnetdiscover"]})
    _, repaired = check(servers, is_recheck=True)

    assert alarms(agreeing) == {"e": BOTH, "f": BOTH}
    assert alarms(repaired) == {"f": BOTH}
    assert "does not know where" in repaired.hosts["f"].problems[0].still_open
    assert [change.host for change in repaired.fleet.history.closed] == ["e", "e"]


def test_only_a_run_with_the_plan_closes_a_cable_that_was_off_it(server, check, tmp_path):
    servers = rack(server, "a")
    check(servers)
    servers["a"].change(cabling=CROSSED)
    check(servers, cabling_plan=str(tmp_path / "reports/latest/cabling.csv"))
    servers["a"].change(cabling={})

    assert check(servers)[1].hosts["a"].verdict.value == "fail"
    assert check(servers, is_recheck=True)[1].hosts["a"].verdict.value == "pass"


def test_each_member_of_a_bond_has_its_own_leaf(server, check):
    ports = {f"mlx5_{n}": {"link_layer": "Ethernet", "bond": {f"p{n}{x}": ["up", 1] for x in "xy"}} for n in (0, 1)}
    servers = {name: server(name, gpus=2, port=ports, cabling={}) for name in "abcd"}
    for slot, (name, each) in enumerate(servers.items()):
        leaves = {"p0x": "0x", "p0y": "0y", "p1x": "1x", "p1y": "1y"} | (
            {"p0y": "1y", "p1y": "0y"} if name == "d" else {}
        )
        heard = [{member: lldp_entry(f"tor-{leaf}", f"swp{slot}")} for member, leaf in leaves.items()]
        (each.folder / "cabling/lldp.json").write_text(lldp_text(heard))

    _, judged = check(servers)

    assert alarms(judged) == {"d": BOTH}
    assert judged.hosts["d"].problems[0].next_steps[0].startswith("Swap the cables of p0y and p1y")
    assert judged.hosts["d"].problems[0].component.switch == "tor-1y port swp3"


def test_a_burnin_reads_the_cabling_once(server, check):
    servers = {"a": server("a", gpus=1, tools=["nvbandwidth"], cabling={})}
    plan = Path(__file__).parents[3] / "scorecard/cabling_plan.csv"
    burnin = {"profile": "burnin", "burnin_duration_s": 20, "burnin_cycle_s": 10}

    _, judged = check(servers, checks=["cabling", "memory"], cabling_plan=str(plan), **burnin)

    assert (judged.hosts["a"].checks["cabling"].status.value, calls(servers)["smpquery"]) == ("warn", 2)
    assert alarms(judged) == {"a": ["warn cable-off-plan on host"] * 3}
