import json
from datetime import UTC, datetime
from html.parser import HTMLParser

import jsonschema
import pytest
from hypothesis import given
from hypothesis import strategies as st

from plugins.plugin_utils._plan.plan import Invocation, make_plan
from plugins.plugin_utils._plan.start import start_run
from plugins.plugin_utils._report.build import build_report
from plugins.plugin_utils._report.figures import figure_table
from plugins.plugin_utils._report.formats import write_report
from plugins.plugin_utils._report.terminal import summary
from plugins.plugin_utils._report.text import html_with_code
from plugins.plugin_utils._rules.results import Component, Metric
from plugins.plugin_utils._store.folder import RunFolder, StoreError, host_folder
from tests.harness import SCHEMA, measure

HOSTILE = "<script>alert(1)</script> | [x](http://x) {{ 7*7 }} \x1b[2J"


@pytest.fixture
def stored(tmp_path):
    """A run folder with a health record for each server, and none for a host given as None."""

    def store(servers, **variables):
        shared = {"gpufleet_output_dir": str(tmp_path / "reports"), "gpufleet_profile": "sweep", **variables}
        folder, _ = start_run(make_plan(dict.fromkeys(servers, shared), Invocation()))
        for name, server in servers.items():
            if server:
                folder.write_record(name, measure(server)[0])
        return folder

    return store


def tags_in(html):
    parser, tags = HTMLParser(), []
    parser.handle_starttag = lambda tag, attributes: tags.append((tag, dict(attributes)))
    parser.feed(html)
    return tags


def test_every_format_tells_the_same_story(stored, server):
    braked = server("braked", gpu={"all": {"clock_events": 0x88}}, pci={"switch0": {"width": 8}})
    folder = stored({"good": server("good", gpus=1), "braked": braked, "unfinished": None})
    report = build_report(folder)
    write_report(folder, report)

    data = json.loads((folder.path / "report.json").read_text())
    jsonschema.validate(data, SCHEMA)
    verdicts = {name: host["verdict"] for name, host in data["hosts"].items()}
    assert verdicts == {"good": "pass", "braked": "fail", "unfinished": "incomplete"}
    markdown, html = ((folder.path / name).read_text() for name in ("report.md", "report.html"))
    for name, host in data["hosts"].items():
        assert f"## {name}: {host['verdict']}" in markdown
        assert f"{host['verdict']}</span> <b>{name}</b>" in html
    assert markdown.count("(`power-brake`") == html.count("<code>power-brake</code>") == 8
    lines = [line for line, _ in summary(report, folder.path)]
    assert sum("power brake" in line for line in lines) == 1
    links = [value for _, attributes in tags_in(html) for name, value in attributes.items() if name in ("href", "src")]
    assert links
    assert all(link.startswith("#") for link in links)


def test_text_from_hosts_stays_text(stored, server):
    host = server(gpus=1, gpu={0: {"name": HOSTILE}})
    host.log("NVRM: Xid ({gpu0.xid}): 119, " + HOSTILE.replace("{", "{{").replace("}", "}}"))
    folder = stored({HOSTILE: host}, gpufleet_label=HOSTILE, gpufleet_expected_model="H100 NVL")
    report = build_report(folder)
    write_report(folder, report)

    assert "script" not in {tag for tag, _ in tags_in((folder.path / "report.html").read_text())}
    markdown = (folder.path / "report.md").read_text()
    assert r"\<script\>alert(1)\</script\> \| \[x\](http://x) {{ 7\*7 }}" in markdown
    assert "<script>" not in markdown
    assert not any("\x1b" in line for line, _ in summary(report, folder.path))


@pytest.mark.parametrize(
    "damage", ["", "{", "[]", '{"check": "health"}', '{"check": "health", "measurement": {"now": 1}}']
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
    folder.write("run.json", '{"format_version": 2}')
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


def test_a_missing_figure_leaves_its_column_empty_and_links_form_a_matrix():
    two, ten = Component("gpu", 2, pci="0000:19:00.0"), Component("gpu", 10)
    metrics = [Metric("hbm", ten, 7, "GB/s"), Metric("p2p", Component("link", ends=(ten, two)), 3, "GB/s")]

    columns, rows = figure_table(metrics)

    assert columns == ["GPU 2", "GPU 10"]
    assert [(row.name, row.values) for row in rows] == [("hbm", [None, 7]), ("p2p from GPU 10", [3, None])]
