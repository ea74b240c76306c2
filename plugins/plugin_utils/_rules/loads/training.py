"""The training check."""

import statistics
from collections.abc import Iterator

from ..grouping import majority
from ..results import HOST, Metric, finding
from .loaded import Loaded, Observation, Obstacle
from .yardsticks import SAME_METHOD, Figure, Yardstick

_WARMUP_SHARE = 5  # the first fifth of the steps allocate memory and choose kernels


def proof_of_steps(loaded: Loaded) -> Iterator[Observation]:
    trained = {each.gpu for each in loaded.load.results.replicas if len(each.losses) == loaded.settings["num_steps"]}
    if len(loaded.finished) == len(loaded.load.gpus):
        for gpu in (gpu for gpu in loaded.finished if gpu not in trained):
            yield Obstacle(f"the worker of {loaded.part(gpu).label} did not train. Read its log in the run folder")


def divergence(loaded: Loaded) -> Iterator[Observation]:
    """A NaN reaches every replica with the next gradient, so the one that had it first is at fault."""
    replicas = loaded.load.results.replicas
    broke_at = {each.gpu: each.losses.index(None) for each in replicas if None in each.losses}
    if broke_at:
        step = min(broke_at.values())
        first = [gpu for gpu, at in broke_at.items() if at == step]
        part = loaded.part(first[0]) if len(first) == 1 else HOST
        yield finding("training-diverged", part, f"first at step {step + 1}", how="the loss is not finite")
    elif replicas and (losses := _mean_curve(loaded))[-1] >= losses[0]:
        yield finding(
            "training-diverged", HOST, f"from {losses[0]:.3f} to {losses[-1]:.3f}", how="the loss does not fall"
        )
    usual = majority([each.checksum for each in replicas])
    for each in () if broke_at else replicas:
        if each.checksum != usual:
            evidence = f"{loaded.part(each.gpu).label}: checksum {each.checksum}"
            yield finding(
                "training-diverged",
                loaded.part(each.gpu) if usual else HOST,
                evidence,
                how="the replicas ended different",
            )


def speed(loaded: Loaded) -> Iterator[Observation]:
    replicas = loaded.load.results.replicas
    if len(replicas) != len(loaded.load.gpus):
        return
    steps = [max(each) for each in zip(*(replica.step_s for replica in replicas), strict=True)]
    steady = sorted(steps[max(len(steps) // _WARMUP_SHARE, 1) :])
    tokens_s = round(len(replicas) * replicas[0].tokens_a_step / statistics.median(steady))
    figure = Figure("tokens", "training", HOST, tokens_s, "tokens/s", _yardsticks(loaded))
    yield figure.metric
    for percent in (50, 90, 99):
        yield Metric(f"step_time.p{percent}", HOST, steady[min(len(steady) * percent // 100, len(steady) - 1)], "s")
    if all(None not in each.losses for each in replicas):
        yield Metric("first_loss", HOST, round(_mean_curve(loaded)[0], 4), "nats")
        yield Metric("last_loss", HOST, round(_mean_curve(loaded)[-1], 4), "nats")
    yield from (
        Metric("peak_memory", loaded.part(each.gpu), each.peak_memory_mib, "MiB")
        for each in replicas
        if each.peak_memory_mib
    )
    peak = loaded.before.model(loaded.gpu(replicas[0].gpu)).peak_tflops.get(loaded.settings["dtype"])
    if peak and loaded.speed_counts:
        yield Metric(
            "mfu", HOST, round(100 * tokens_s * replicas[0].flops_a_token / (len(replicas) * peak * 1e12), 1), "%"
        )
    yield from figure.if_slow("training-slow")


def _mean_curve(loaded: Loaded) -> list[float]:
    curves = (each.losses for each in loaded.load.results.replicas)
    return [statistics.fmean(loss or 0 for loss in step) for step in zip(*curves, strict=True)]


def _yardsticks(loaded: Loaded) -> list[Yardstick]:
    settings = loaded.settings
    if settings["expected_tokens_s"] and loaded.speed_counts:
        return [Yardstick(settings["expected_tokens_s"], "the operator's own reference", SAME_METHOD)]
    return []


RULES = (proof_of_steps, divergence, speed)
