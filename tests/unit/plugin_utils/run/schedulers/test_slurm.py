import os
from unittest import mock

import pytest

from plugins.module_utils._tools.slurm import change_node, parse_node
from plugins.plugin_utils._run.schedulers.decisions import validating_run
from tests.simulator.slurm import Slurmctld


@pytest.fixture(autouse=True)
def own_environment():
    with mock.patch.dict(os.environ):
        yield


@pytest.mark.parametrize("exit_code", [0, 1])
def test_a_token_that_scontrol_repeats_stays_on_the_host(tmp_path, exit_code):
    scontrol = tmp_path / "bin/scontrol"
    scontrol.parent.mkdir()
    scontrol.write_text(f'#!/bin/sh\necho "invalid token $SLURM_JWT"\nexit {exit_code}\n')
    scontrol.chmod(0o755)
    step = {"node": "a", "step": "read", "tools_dir": str(tmp_path), "environment": {"SLURM_JWT": "eyJhbGciOi.made-up"}}

    with pytest.raises(OSError, match=r"invalid token \(the value of SLURM_JWT\)"):
        change_node(step)


def test_a_node_that_is_down_is_not_ours_for_an_old_reason():
    node = parse_node(
        "NodeName=a\n   State=DOWN* ThreadsPerCore=1\n   Reason=gpufleet: failed x [root@2026-01-01T00:00:00]\n"
    )
    assert node.out_for == "DOWN: gpufleet: failed x"


@pytest.mark.parametrize("notes", [" : Not responding", " : reboot issued : reboot timed out"])
def test_a_node_that_dies_under_its_load_is_still_that_runs(notes):
    shown = f"State=DOWN+DRAIN+NOT_RESPONDING\n   Reason=gpufleet: validating, run 7{notes} [slurm@2026-01-01T00:00:00]"
    assert validating_run(parse_node(shown)) == "7"


@pytest.mark.slow
def test_a_real_node_keeps_any_reason_and_is_changed_only_as_it_was_seen(tmp_path):
    reason = "gpufleet: failed health: [site-fan] State=DOWN, 'a' \"b\" at 85 °C [me@here] (run 1)"
    with Slurmctld(tmp_path / "slurm", ["a"]) as slurm:

        def change(seen, new):
            step = {"node": "a", "step": "change", "seen_out_for": seen, "reason": new}
            return change_node(step | {"environment": slurm.environment}).out_for

        assert change(None, reason) == reason
        slurm.drain("a", "a fan")
        assert change(reason, None) == "a fan"
        assert change("a fan", None) is None
