"""From a load's measurement to its judgement."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from ....module_utils._measurements.load import Hold, Load
from ..._catalog.remedies import remedy_for
from ..folding import fold
from ..host import Host
from ..results import HOST, Finding, Gap, Hindrance, Judgement, Status, concluded, error_for, finding
from . import bandwidth, compute, dcgm, fabric, nccl, ranks, rdma, stress, telemetry, training, workers
from .loaded import Loaded, Obstacle, Rule, sorted_out

_EVERY_LOAD: tuple[Rule, ...] = (*workers.RULES, *telemetry.RULES)
_RULES: Mapping[str, tuple[Rule, ...]] = {
    "memory": (workers.workers_that_did_not_finish, *bandwidth.RULES),
    "compute": (workers.workers_that_did_not_finish, *compute.RULES),
    "nccl": (*ranks.RULES, *nccl.RULES),
    "stress": (workers.workers_that_did_not_finish, *stress.RULES, *telemetry.STRESS_RULES),
    "training": (*ranks.RULES, *training.RULES),
    "dcgm": (workers.workers_that_did_not_finish, *dcgm.RULES),
    "rdma": rdma.RULES,
    "fabric": fabric.RULES,
}


def judge_load(check: str, load: Load, settings: Mapping[str, Any]) -> Judgement:
    if load.lost:
        evidence = f"it was running the {check} check"
        return Judgement(Status.FAIL, findings=(finding("host-lost-under-load", HOST, evidence, how=load.lost),))
    if load.before is None or load.after is None:
        return Judgement(_status_of_hold(load, settings), load.hold_detail)
    # Nobody has reset a GPU during our load, so no Xid since its start is old.
    after = Host(load.after, {**settings, "xid_old_after_s": math.inf}, earlier=load.before)
    loaded = Loaded(check, load, Host(load.before, settings), after)
    seen = [each for rule in (*_EVERY_LOAD, *_RULES[check]) for each in rule(loaded)]
    findings = fold(each for each in seen if isinstance(each, Finding))
    obstacles = [each.reason for each in seen if isinstance(each, Obstacle)]
    if load.results.complaint and loaded.finished:
        obstacles = [
            remedy_for(load.results.complaint) or f"{load.engine} did not run as asked: {load.results.complaint}"
        ]
    hindrance = Hindrance(_status_of_hold(load, settings), load.hold_detail) if load.hold else error_for(obstacles)
    if not (findings or hindrance) and load.results.gemms and all(each.unavailable for each in load.results.gemms):
        hindrance = Hindrance(Status.NOT_APPLICABLE, "the GPUs have none of the precisions that were asked for")
    judgement = concluded(findings, hindrance, engine=load.engine, **sorted_out(seen))
    unfinished = (
        [Gap(f"part of the {check} check", hindrance.reason or "")] if hindrance and judgement.outranked else []
    )
    return replace(judgement, not_checked=(*judgement.not_checked, *unfinished))


def _status_of_hold(load: Load, settings: Mapping[str, Any]) -> Status:
    is_rehearsed_rdma = settings["device"] == "cpu" and "rdma_device" in settings
    is_by_design = {
        Hold.MIG: settings["expected_mig"],
        Hold.NOT_INSTALLED: not settings.get("required", True) or is_rehearsed_rdma,
        Hold.NOT_APPLICABLE: True,
    }
    if load.hold and is_by_design.get(load.hold):
        return Status.NOT_APPLICABLE
    return Status.ERROR if load.hold in (Hold.NOT_INSTALLED, Hold.UNFIT) else Status.SKIPPED
