"""The facts at the top of the report, which report.html and report.md share."""

import getpass
import json
import re
from dataclasses import replace
from unittest import mock

import pytest
import yaml

from plugins.plugin_utils._report.overview import headline
from plugins.plugin_utils._report.pages import html_report, markdown_report
from plugins.plugin_utils._report.sign_off import sheet, sign_off_rows
from plugins.plugin_utils._store import version
from tests.harness import CHECKOUT
from tests.stored import report_of, store_burnin
from tests.unit.plugin_utils.fleet.test_outliers import narrow_link
from tests.unit.plugin_utils.report.fleets import good_and_bad, grown, long_name


def rows(report):
    return {row.title: list(row.items) for row in sign_off_rows(report)}


def test_a_run_with_an_id_of_its_own_has_its_date_version_and_operator(clones, judged, monkeypatch):
    monkeypatch.delenv("SUDO_USER", raising=False)
    report = judged(clones("a"), run_id="rack-7")
    released = yaml.safe_load((CHECKOUT / "galaxy.yml").read_text())["version"]

    for page in (html_report, markdown_report):
        text = "".join(page(report))
        for fact in (report.run.started_at[:10], f"gpufleet {released}", f"operator {getpass.getuser()}@"):
            assert fact in text


def test_a_user_without_a_name_can_start_a_run(judged, monkeypatch):
    monkeypatch.delenv("SUDO_USER", raising=False)
    with mock.patch("getpass.getuser", side_effect=KeyError):
        assert "operator not recorded" in "".join(markdown_report(judged({"a": None})))


def test_a_collection_from_galaxy_knows_its_version(tmp_path):
    (tmp_path / "MANIFEST.json").write_text(json.dumps({"collection_info": {"version": "9.8.7"}}))
    with mock.patch.object(version, "_COLLECTION", tmp_path):
        assert version.own_version.__wrapped__() == "9.8.7"


def test_a_short_stress_does_not_pass_for_an_acceptance(clones, judged):
    report = judged(clones("a"), profile="acceptance", fail_on="never", dcgm_level=1)

    left_out, *settings = rows(report)["Not as in the profile"]

    assert "profile acceptance, with changes" in "".join(markdown_report(report))
    assert {"checks left out:", "dcgm", "fabric"} <= set(re.findall(r"checks left out:|\w+", left_out))
    assert settings == ["stress_duration_s: 4 (usually 600)", "stress_engine: gpu_burn (usually auto)"]


def test_the_settings_of_a_check_that_did_not_run_change_no_profile(judged):
    assert judged({"a": None}, profile="sweep", checks=["facts", "health"]).run.departures == ()


def test_expectations_name_their_hosts_where_they_differ(judged):
    hosts = dict.fromkeys(["n1", "n2", "n3"])
    report = judged(hosts, own={"n3": {"expected_gpus": 4}}, expected_gpus=8, expected_driver="580.*")

    assert rows(report)["Expected"] == ["driver: 580.*", "gpus: 8 on n[1:2]", "gpus: 4 on n3"]
    assert rows(report)["Use"] == ["none"]
    assert rows(report)["Check again (3)"] == ["n[1:3]"]
    assert "stress on no host" in rows(report)["Checks"]


def test_a_checks_time_is_its_time_under_load(clones, judged):
    hosts = clones("abc") | {"d": None}
    for name, seconds in zip("abc", (4, 600, None), strict=True):
        hosts[name].data["stress"]["loaded_s"] = seconds

    assert "stress 4 s to 10 min on 3 hosts" in rows(judged(hosts))["Checks"]


def test_a_burn_ins_times_add_up(clones, tmp_path):
    hosts = clones("a")
    hosts["a"].data["stress"]["loaded_s"] = 900

    assert "stress 30 min" in rows(report_of(store_burnin(tmp_path, [hosts, hosts], 2)))["Checks"]


def test_a_rehearsal_and_a_waiver_are_no_plain_pass(clones, judged, tmp_path):
    hosts = clones(["plain", "waived", "rehearsed"])
    narrow_link(hosts["waived"])
    waivers = tmp_path / "waivers.yml"
    waivers.write_text("- {id: pcie-width-degraded, hosts: all, reason: riser on order, expires: 2999-01-01}")

    report = judged(hosts, own={"rehearsed": {"device": "cpu"}}, waivers=str(waivers))

    assert report.standings == {"rehearsal": 1, "waived": 1, "pass": 1}
    assert headline(report)[1].startswith("Use 2 of 3 hosts (1 under a waiver)")
    assert rows(report)["Use (2)"] == ["plain", "waived"]
    assert rows(report)["Only rehearsed (1)"] == ["rehearsed"]
    assert rows(report)["Waived"] == ["pcie-width-degraded on waived, until 2999-01-01 (riser on order)"]
    html = "".join(html_report(report))
    assert re.findall(r'<a class="(\w+)" href="#\w+" data-hosts', html) == ["pass", "waived", "rehearsal"]
    assert re.search(r'<td class="waived mark">[\d.]+ waived', html)
    assert "▲ waived" in html
    assert "▲ fail" not in html


def test_a_carried_failure_is_named(site, clones):
    hosts = clones("a")
    hosts["a"].scale("compute", "gemms", "tflops", 0.5, gpu=2)
    first = site.store(hosts)

    report = site.store(clones("a"), checks=["health"])

    assert rows(report)["Carried"] == [f"gemm-slow on a, open since {first.run.started_at[:10]}"]
    work_table = "".join(html_report(report)).partition('<table class="work">')[2].partition("</table>")[0]
    assert f"carried</span> from run {first.run.id}" in work_table


def test_a_recheck_says_how_long_the_loads_took_that_it_did_not_repeat(site, clones, server):
    hosts = clones("a")
    hosts["a"].data["stress"]["loaded_s"] = 4
    site.store(hosts, checks="stress")

    (carried,) = rows(site.recheck({"a": server()}))["Carried"]

    assert "stress 4 s" in carried


@pytest.mark.parametrize("one_bad_in", [2, 50])
def test_no_host_is_lost_to_the_sheets_edge(records, tmp_path, one_bad_in):
    report = grown(good_and_bad(records, tmp_path), map(long_name, range(1024)), lambda at: at % one_bad_in == 0)

    fitted = sheet(replace(report, fleet=replace(report.fleet, notices=("a notice",))))

    assert {row.title: [*row.items, *row.overflow] for row in fitted.rows} == rows(report)
    assert any(row.overflow for row in fitted.rows) == (one_bad_in == 2)
    assert all(row.items for row in fitted.rows)
