"""Every figure against the median of its like in the whole fleet."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import replace

from .._plan.variables import run_setting
from .._rules.grouping import grouped
from .._rules.results import HOST, Component, Metric
from .._rules.yardsticks import STATUSES, Figure, Norm
from .judged import JudgedHost


def find_outliers(hosts: Iterable[JudgedHost]) -> None:
    hosts, values = list(hosts), defaultdict[Hashable, list[float]](list)
    for metric in (metric for host in hosts for metric in host.metrics):
        if key := _key(metric):
            values[key].append(metric.value)
    norms = {key: norm for key, each in values.items() if (norm := Norm.of(each))}
    for host in hosts:
        limits = {name: run_setting(name, host.variables) for name in ("outlier_warn_pct", "outlier_fail_pct")}
        outliers = []
        for at, metric in enumerate(host.metrics):
            if metric.like and (norm := norms.get(_key(metric))):
                source = f"the median of {norm.count} like figures in the fleet"
                yardstick = norm.yardstick(source, limits, metric.like.restless)
                shortfall = yardstick.shortfall(metric.value)
                if metric.status is None or shortfall > STATUSES.index(metric.status):
                    host.metrics[at] = replace(
                        metric, expected=yardstick.expected, source=source, status=STATUSES[shortfall]
                    )
                    figure = Figure(
                        metric.name,
                        metric.like.what,
                        metric.component,
                        metric.value,
                        metric.unit,
                        [yardstick],
                        metric.like,
                    )
                    outliers += [figure] if shortfall else []
        for alike in grouped(outliers, lambda each: each.name if each.part.ends else id(each)):
            _report(host, alike)


def _key(metric: Metric) -> Hashable:
    return (metric.name, metric.like.method, metric.like.kind) if metric.like and metric.like.kind else None


def _report(host: JudgedHost, figures: Sequence[Figure]) -> None:
    """The slow links of a host are one finding, on the GPU that they share if there is one."""
    worst = max(figures, key=lambda each: (each.shortfall, -each.value))
    assert worst.like is not None
    others = [f"{len(figures)} links are this far under their like"] if len(figures) > 1 else []
    part = _shared_end([each.part for each in figures]) if others else worst.part
    for found in replace(worst, part=part).if_slow(worst.like.finding, *others, case=worst.like.case):
        host.add(found, worst.name.partition(".")[0])


def _shared_end(links: Sequence[Component]) -> Component:
    shared = set.intersection(*(set(each.ends or ()) for each in links))
    return links[0] if len(shared) == 2 else next(iter(shared), HOST)
