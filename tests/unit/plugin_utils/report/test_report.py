import os
from dataclasses import replace
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from plugins.plugin_utils._model.component import Component
from plugins.plugin_utils._model.finding import Carried
from plugins.plugin_utils._model.metric import Metric
from plugins.plugin_utils._report.build import build_report
from plugins.plugin_utils._report.metric_tables import metric_tables
from plugins.plugin_utils._report.overview import headline
from plugins.plugin_utils._report.terminal import summary
from plugins.plugin_utils._report.text import html_with_code
from plugins.plugin_utils._report.work_list import work_by_action
from plugins.plugin_utils._run.plan import Invocation, make_plan
from plugins.plugin_utils._run.start import start_run
from plugins.plugin_utils._store.files import StoreError
from plugins.plugin_utils._store.folder import RunFolder
from plugins.plugin_utils._store.host_folder import host_folder
from tests.harness import measure
from tests.stored import report_of, store


@pytest.fixture
def stored(tmp_path):
    """A run folder with a health record for each server, and none for a host given as None."""

    def store(servers, **variables):
        shared = {"gpufleet_output_dir": str(tmp_path / "reports"), "gpufleet_profile": "sweep", **variables}
        folder = start_run(make_plan(dict.fromkeys(servers, shared), Invocation())).folder
        for name, server in servers.items():
            if server:
                folder.write_record(name, measure(server)[0])
        return folder

    return store


def test_the_same_fault_on_eight_gpus_or_two_hosts_is_one_line_of_work(stored, server):
    braked = server("braked", gpu={"all": {"clock_events": 0x88}})
    folder = stored({"one": braked, "two": braked})
    report = build_report(folder)

    (((work,),),) = work_by_action(report).values()

    assert (work.hosts, work.parts) == (("one", "two"), "GPUs 0, 1, 2, 3, 4, 5, 6 and 7")
    assert sum("power brake" in line for line, _ in summary(report, folder.path)) == 1


def test_a_fault_that_one_run_found_on_two_hosts_at_different_moments_is_one_line_of_work(stored, server):
    braked = server("braked", gpus=1, gpu={0: {"clock_events": 0x88}})
    report = build_report(stored({"one": braked, "two": braked}))
    hosts = {}
    for second, (name, host) in enumerate(report.hosts.items()):
        carried = Carried("earlier", f"2026-01-01T00:00:0{second}Z")
        hosts[name] = replace(host, findings=tuple(replace(found, carried=carried) for found in host.findings))

    (((work,),),) = work_by_action(replace(report, hosts=hosts)).values()

    assert work.hosts == ("one", "two")


@pytest.mark.parametrize(
    "damage",
    [
        "",
        "{",
        "[]",
        pytest.param("[" * 10**6, id="deep"),
        '{"check": "health"}',
        '{"check": "health", "measurement": {"now": 1}}',
    ],
)
def test_a_damaged_result_costs_only_its_host(stored, server, damage):
    host = server(gpus=1)
    folder = stored({"damaged": host, "whole": host})
    (folder.path / "hosts/damaged/health.json").write_text(damage)

    verdicts = {name: each.verdict.value for name, each in build_report(folder).hosts.items()}

    assert verdicts == {"damaged": "incomplete", "whole": "pass"}


def test_the_environment_is_not_stored(stored):
    folder = stored({"host": None}, gpufleet_environment={"HF_TOKEN": "hunter2"})
    assert "hunter2" not in (folder.path / "run.json").read_text()


def test_a_run_from_a_newer_release_is_refused(stored):
    folder = stored({"host": None})
    folder.write("run.json", '{"format_version": 3}')
    with pytest.raises(StoreError, match="newer gpufleet"):
        build_report(folder)


def test_two_runs_in_one_second_get_two_folders(tmp_path):
    now = datetime(2026, 12, 25, 8, tzinfo=UTC)
    names = [RunFolder.create(tmp_path, None, now).path.name for _ in range(2)]
    assert names == ["20261225T080000Z", "20261225T080000Z-2"]


@given(st.lists(st.text(min_size=1) | st.sampled_from([".", "..", "%2E", "a/b", "a%2Fb", "x" * 300]), unique=True))
def test_any_inventory_name_gets_one_folder_of_its_own(names):
    folders = [host_folder(name).removeprefix("hosts/") for name in names]

    assert len(set(folders)) == len(names)
    assert not any("/" in name or name.startswith(".") or len(name) > 255 for name in folders)


def test_commands_in_advice_become_code_and_the_rest_stays_text():
    assert html_with_code("Run `a <b>` & go") == "Run <code>a &lt;b&gt;</code> &amp; go"


def test_a_missing_metric_leaves_its_column_empty_and_links_form_a_matrix():
    two, ten = Component("gpu", 2, pci="0000:19:00.0"), Component("gpu", 10)
    there, back = (Metric("p2p", Component("link", ends=ends), 3, "GB/s") for ends in ((ten, two), (two, ten)))

    (table,) = metric_tables([there, back])

    assert table.columns == ["GPU 2", "GPU 10"]
    assert [(row.name, row.cells) for row in table.rows] == [
        ("p2p from GPU 10", [there, None]),
        ("p2p from GPU 2", [None, back]),
    ]


def test_a_result_over_the_limit_is_refused_unread(stored, server):
    folder = stored({"host": server(gpus=1)})
    os.truncate(folder.path / "hosts/host/health.json", 1 << 40)  # sparse, and more than could ever be read

    assert "is damaged (it is over 256 MiB)" in build_report(folder).hosts["host"].checks["health"].reason


def test_a_rehearsed_host_is_not_among_those_to_use(clones, tmp_path):
    report = report_of(store(tmp_path, clones("ab"), own={"b": {"device": "cpu"}}))

    assert headline(report)[1] == "Use 1 of 2 hosts and test the GPUs of 1 that only rehearsed."
