from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from plugins.plugin_utils._checks.health import heat_and_power
from plugins.plugin_utils._checks.health.changes import GAUGES, needs_a_steady_state, only_gauges_differ
from plugins.plugin_utils._checks.health.judge import passive_findings, run_gpu_rules
from plugins.plugin_utils._checks.host import Host
from plugins.plugin_utils._checks.judge import host_in


@pytest.fixture(scope="module")
def healthy(records):
    return host_in(records["health"], {})


def with_gpu(snapshot, **readings):
    return replace(
        snapshot, taken_s=snapshot.taken_s + 100, gpus=(replace(snapshot.gpus[0], **readings), *snapshot.gpus[1:])
    )


@pytest.mark.slow
@given(st.dictionaries(st.sampled_from(GAUGES), st.integers(0, 130) | st.integers(0, 100_000), min_size=1))
def test_no_rule_that_is_skipped_for_gauges_warns_of_one(healthy, gauges):
    later = Host(with_gpu(healthy.now, **gauges), healthy.settings, healthy.now)

    assert only_gauges_differ(healthy.now, later.now)
    run_anyway = run_gpu_rules(later, heat_and_power.GAUGE_RULES)
    warnings = [each for each in passive_findings(later) if each.severity.value != "info"]
    assert [each for each in warnings if each not in run_anyway and not needs_a_steady_state(each)] == []


@pytest.mark.parametrize(
    "readings", [{"temperature_c": None}, {"ecc_corrected": 50}, {"pcie_width": 8}, {"nvlinks": ()}]
)
def test_any_other_change_runs_all_rules(healthy, readings):
    assert not only_gauges_differ(healthy.now, with_gpu(healthy.now, **readings))
