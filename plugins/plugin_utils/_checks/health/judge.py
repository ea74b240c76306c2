"""Run every rule that needs no load."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from ....module_utils._measurements.codec import from_json
from ....module_utils._measurements.gpu import Gpu
from ....module_utils._options.shared import HostSettings, LimitSettings
from ....module_utils._sources.snapshot import Health
from ..._model.finding import Finding
from ..._model.folding import fold
from ..._model.judgement import Blocker, Gap, Judgement, Status, concluded, joined
from ..._model.metric import Metric
from ..._model.rules import run_on_each, run_rule
from ..host import Host
from ..server.equipment import Seen
from ..server.registry import run_equipment_rules
from . import (
    error_totals,
    heat_and_power,
    high_counters,
    kernel_faults,
    memory,
    nvlink,
    pcie,
    presence,
    rdma,
    site_lines,
    system,
    unknown_lines,
    versions,
    xids,
)
from .coverage import gaps, has_no_gpu, missing_essentials

_RULES = (
    *presence.RULES,
    *xids.RULES,
    *pcie.RULES,
    *nvlink.RULES,
    *rdma.RULES,
    *system.RULES,
    *versions.RULES,
    *kernel_faults.RULES,
    *site_lines.RULES,
    *unknown_lines.RULES,
)
_GPU_RULES = (*memory.GPU_RULES, *heat_and_power.GPU_RULES, *pcie.GPU_RULES, *nvlink.GPU_RULES, *error_totals.GPU_RULES)
_RAIL_RULES = (*rdma.RAIL_RULES, *error_totals.RAIL_RULES)


def judge_health(measurement: Mapping[str, Any], settings: LimitSettings, between_s: Sequence[float]) -> Judgement:
    host = host_from(measurement, settings, between_s)
    return _conclude(host, run_passive_rules(host))


def judge_facts(measurement: Mapping[str, Any], settings: HostSettings, between_s: Sequence[float]) -> Judgement:
    host = host_from(measurement, LimitSettings(**vars(settings)), between_s)
    return _conclude(host, [each for rule in presence.DETECTION_RULES for each in run_rule(rule, host)])


def host_from(measurement: Mapping[str, Any], settings: LimitSettings, between_s: Sequence[float] = ()) -> Host:
    health = from_json(Health, measurement)
    now = health.now if health.now.clock_s else replace(health.now, clock_s=health.clock_s)  # as older runs have it
    return Host(now, settings, health.earlier, _clock_ahead_s(health.clock_s, between_s))


def _clock_ahead_s(host_s: float | None, between_s: Sequence[float]) -> float:
    """Return the least that the host's clock can be ahead, since it was read at some moment of the call."""
    return host_s - min(max(host_s, between_s[0]), between_s[1]) if host_s and between_s else 0


def run_passive_rules(host: Host) -> list[Seen]:
    """Return what the rules yield, and a blocker for each that failed."""
    found = [*run_rule(_host_rules, host, _RULES), *run_gpu_rules(host, _GPU_RULES), *run_rule(_rail_rules, host)]
    # Last, so that a high total folds into the finding of its growth, and not the other way.
    return [*found, *run_rule(_host_rules, host, high_counters.RULES), *run_equipment_rules(host)]


def passive_findings(host: Host) -> list[Finding]:
    return [each for each in run_passive_rules(host) if isinstance(each, Finding)]


def run_gpu_rules(host: Host, rules: Iterable[Callable[[Gpu, Host], Iterable[Finding]]]) -> list[Finding | Blocker]:
    return run_on_each(rules, host.chosen_gpus, host)


def _host_rules(
    host: Host, rules: Iterable[Callable[[Host], Iterable[Finding | Blocker]]]
) -> Iterator[Finding | Blocker]:
    chosen = {host.part(gpu) for gpu in host.chosen_gpus} if host.settings.gpus else None
    for rule in rules:
        for each in run_rule(rule, host):
            if chosen is None or isinstance(each, Blocker) or each.component.kind != "gpu" or each.component in chosen:
                yield each


def _rail_rules(host: Host) -> list[Finding | Blocker]:
    return run_on_each(_RAIL_RULES, host.rails, host)


def _conclude(host: Host, found: Sequence[Seen]) -> Judgement:
    if host.settings.is_rehearsal and has_no_gpu(host):
        return Judgement(Status.NOT_APPLICABLE, "this is a rehearsal on a host with no GPU")
    if not any(isinstance(each, Finding) and each.id in ("gpu-missing", "gpu-off-bus") for each in found):
        found = [*found, *run_rule(presence.unlikely_gpu_count, host)]
    seen = [*found, *run_rule(essential_readings, host), *run_rule(_metrics, host), *run_rule(gaps, host)]
    return concluded(
        fold(each for each in seen if isinstance(each, Finding)),
        joined(each for each in seen if isinstance(each, Blocker)),
        metrics=tuple(each for each in seen if isinstance(each, Metric)),
        not_checked=tuple(each for each in seen if isinstance(each, Gap)),
    )


def essential_readings(host: Host) -> Iterator[Blocker]:
    return map(Blocker, missing_essentials(host))


def _metrics(host: Host) -> Iterator[Metric]:
    for gpu in host.chosen_gpus:
        for name, value, unit in (
            ("temperature", gpu.temperature_c, "C"),
            ("memory_temperature", gpu.memory_temperature_c, "C"),
            ("power", gpu.power_w, "W"),
        ):
            if value is not None:
                yield Metric(name, host.part(gpu), value, unit)
