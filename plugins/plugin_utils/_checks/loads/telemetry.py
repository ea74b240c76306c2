"""Rules for the temperature, clocks and PCIe link while the load ran."""

import operator
import statistics
from collections.abc import Iterator, Sequence
from functools import reduce
from typing import TypeVar

from ....module_utils._measurements.gpu import ClockEvent
from ....module_utils._options.shared import LoadSettings
from ....module_utils._results.load import SUSTAINED_SAMPLES, Trace
from ..._model.finding import finding
from ..._model.judgement import Gap
from ..._model.metric import Metric, PeerKey
from ..._model.peers import FEWEST_PEERS, TEMPERATURE_NOISE
from ..health.heat_and_power import BUSY_PCT, LOW_CLOCK_MHZ, SLOWDOWN_BITS, slowdowns, too_hot
from .loaded import LoadedHost, Observation, curve
from .stress import STRESS_SETTINGS

T = TypeVar("T")
_FAR_HOTTER_C = 12


def heat_and_slowdowns(loaded: LoadedHost[LoadSettings]) -> Iterator[Observation]:
    for trace in loaded.load.traces:
        core_c, memory_c = _peak(trace.temperature_c), _peak(trace.memory_temperature_c)
        if core_c is None:
            yield Gap(f"the temperature of {loaded.part(trace.gpu).label} under load", "NVML gave none")
        yield from too_hot(loaded.gpu(trace.gpu), loaded.before, core_c, memory_c)
        seen = reduce(operator.or_, filter(None, set(trace.clock_events)), 0)
        if seen & SLOWDOWN_BITS:
            throttled = sum(bool((events or 0) & SLOWDOWN_BITS) for events in trace.clock_events)
            points = "samples, a second apart" if trace.step_s == 1 else f"spans of {trace.step_s} s"
            evidence = f"throttled in {throttled} of {len(trace.clock_events)} {points}, at up to {core_c} C"
            yield from slowdowns(loaded.before, loaded.part(trace.gpu), seen, _sustained(trace), evidence)


def _sustained(trace: Trace) -> int:
    """Return the clock event bits that stayed set over several consecutive samples."""
    if trace.step_s > 1:
        return trace.sustained_clock_events or 0
    samples = [events or 0 for events in trace.clock_events]
    windows = (samples[start : start + SUSTAINED_SAMPLES] for start in range(len(samples) - SUSTAINED_SAMPLES + 1))
    return reduce(operator.or_, (reduce(operator.and_, window) for window in windows), 0)


def low_clock(loaded: LoadedHost[LoadSettings]) -> Iterator[Observation]:
    """Flag a low clock under load, unless the power cap or a slowdown explains it in half of the samples."""
    for trace in _undisturbed_traces(loaded):
        clocks = _while_busy(trace, trace.sm_clock_mhz)
        if not clocks or (mhz := statistics.median(clocks)) >= LOW_CLOCK_MHZ:
            continue
        explaining = ClockEvent.POWER_CAP | ClockEvent.SLOWDOWN
        throttled = sum(bool(events & explaining) for events in _while_busy(trace, trace.clock_events))
        if 2 * throttled < len(clocks):
            max_mhz = loaded.gpu(trace.gpu).max_sm_clock_mhz
            evidence = f"the median of {len(clocks)} busy samples; its maximum clock is {max_mhz} MHz"
            yield finding("clock-stuck-low", loaded.part(trace.gpu), evidence, found=mhz)


def slow_link(loaded: LoadedHost[LoadSettings]) -> Iterator[Observation]:
    """Flag a PCIe link below its top generation under load. NVML's maximum allows for the slot, except in a guest."""
    for trace in _undisturbed_traces(loaded):
        gpu, generations = loaded.gpu(trace.gpu), _while_busy(trace, trace.pcie_gen)
        if generations and max(generations) < (gpu.pcie_max_gen or 0) and not loaded.before.has_only_c2c(gpu):
            yield finding(
                "pcie-gen-degraded",
                loaded.part(trace.gpu),
                f"the highest of {len(generations)} busy samples",
                case="virtual" if loaded.before.is_virtual else None,
                found=max(generations),
                expected=gpu.pcie_max_gen,
            )


def thermal_outlier(loaded: LoadedHost[LoadSettings]) -> Iterator[Observation]:
    """Flag a GPU far hotter than the next hottest. The median would not do: a whole rear row may run hotter."""
    settled = {}
    for trace in _undisturbed_traces(loaded):
        if degrees := _while_busy(trace, trace.temperature_c):
            settled[trace.gpu] = statistics.median(degrees[-len(degrees) // 3 :])
    if len(settled) >= FEWEST_PEERS:
        *_, next_hottest, hottest = sorted(settled, key=settled.__getitem__)
        if settled[hottest] - settled[next_hottest] >= _FAR_HOTTER_C:
            evidence = ", ".join(f"GPU {index}: {degrees:.0f} C" for index, degrees in settled.items())
            yield finding(
                "thermal-outlier", loaded.part(hottest), evidence, found=settled[hottest], next=settled[next_hottest]
            )


def stress_metrics(loaded: LoadedHost[LoadSettings]) -> Iterator[Observation]:
    for trace in _undisturbed_traces(loaded):
        for name, values, summarize, unit in (
            ("peak_temperature", trace.temperature_c, max, "C"),
            ("power", trace.power_w, statistics.median, "W"),
            ("sm_clock", trace.sm_clock_mhz, statistics.median, "MHz"),
        ):
            if busy := _while_busy(trace, values):
                peer_key = _temperature_peer_key(loaded, trace) if unit == "C" else None
                yield Metric(name, loaded.part(trace.gpu), summarize(busy), unit, peer_key=peer_key)


def _temperature_peer_key(loaded: LoadedHost[LoadSettings], trace: Trace) -> PeerKey | None:
    hardware = loaded.hardware_of(trace.gpu, by_slot=True)
    return loaded.peer_key(
        "thermal-outlier", "its peak", STRESS_SETTINGS, hardware, case="fleet", noise_floor=TEMPERATURE_NOISE
    )


def stress_curves(loaded: LoadedHost[LoadSettings]) -> Iterator[Observation]:
    traces = _undisturbed_traces(loaded)
    at_s = min((trace.at_s for trace in traces), key=len, default=())
    if len(at_s) > 1:
        yield curve("temperature", "C", "s", at_s, {f"GPU {trace.gpu}": trace.temperature_c for trace in traces})
        yield curve("sm_clock", "MHz", "s", at_s, {f"GPU {trace.gpu}": trace.sm_clock_mhz for trace in traces})


def _undisturbed_traces(loaded: LoadedHost[LoadSettings]) -> Sequence[Trace]:
    """Return the traces, or none after a rehearsal or a load that was interrupted."""
    return loaded.load.traces if loaded.is_speed_judged else ()


def _peak(column: Sequence[int | None]) -> int | None:
    return max(filter(None, column), default=None)


def _while_busy(trace: Trace, column: Sequence[T | None]) -> list[T]:
    """Return a column's samples from while the GPU was busy, or none if there are too few to judge."""
    samples = zip(column, trace.utilization_pct, strict=False)
    values = [value for value, busy_pct in samples if busy_pct and busy_pct >= BUSY_PCT and value is not None]
    return values if len(values) >= SUSTAINED_SAMPLES else []


RULES = (heat_and_slowdowns, low_clock, slow_link)
STRESS_RULES = (thermal_outlier, stress_metrics, stress_curves)
