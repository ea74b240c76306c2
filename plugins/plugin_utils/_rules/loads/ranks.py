"""Checks whose workers are the ranks of one job. When one rank fails the others do too, and only one is at fault."""

import statistics
from collections.abc import Iterator
from dataclasses import replace

from ....module_utils._measurements.load import Ending
from ..._catalog.remedies import remedy_for
from ..._ranks.blame import spans
from ..._ranks.diagnosis import diagnose
from ..._ranks.straggler import straggler
from ..results import HOST, Component, Metric, finding
from ..triage import rank_finding
from .loaded import Loaded, Observation, Obstacle
from .workers import workers_that_did_not_finish


def rank_at_fault(loaded: Loaded) -> Iterator[Observation]:
    results, workers = loaded.load.results, loaded.load.workers
    said = [each.last_words for each in workers]
    remedies = [remedy_for(each.last_words, said) for each in workers if each.ending is Ending.CRASHED]
    if results.evidence is None:
        yield from workers_that_did_not_finish(loaded)
    elif any(remedies):
        yield from (Obstacle(remedy) for remedy in remedies if remedy)
    elif stopped := [each for each in workers if each.ending is Ending.TOO_HOT]:
        yield Obstacle(f"{stopped[0].name} {stopped[0].detail}")
    elif loaded.load.hold is None:
        diagnosis = diagnose({"": results.evidence}, {})
        waiting = [rank for rank in range(len(workers)) if rank not in {each.rank for each in diagnosis.blames}]
        for blame in diagnosis.blames:
            log = f"its log, with its Python stacks, is {loaded.check}-{workers[blame.rank].name}.log"
            yield rank_finding(
                blame, _rank(loaded, loaded.load.gpus[blame.rank]), replace(diagnosis, waiting=waiting), log
            )
        if not diagnosis.blames:
            lines = (each.line for each in diagnosis.communicators)
            lacking = [f"no dump from ranks {spans(diagnosis.without_dump)}"] if diagnosis.without_dump else []
            why = diagnosis.doubt or "no rank left a sign"
            yield finding(
                "rank-stalled", HOST, why, *lines, *lacking, case="undecided", trouble=results.trouble or "a rank died"
            )


def late_rank(loaded: Loaded) -> Iterator[Observation]:
    times = loaded.load.results.rank_times
    medians = {
        each.gpu: {name: statistics.median(getattr(each, f"{name}_s")) for name in ("own", "peers", "transfer")}
        for each in times
    }
    for gpu, shares in medians.items():
        yield from (Metric(f"time.{name}", loaded.part(gpu), round(s * 1e6), "us") for name, s in shares.items())
    if loaded.load.hold is None and (late := straggler(times, is_rehearsal=loaded.is_rehearsal)):
        evidence = (
            f"{_rank(loaded, gpu).label}: own work {s['own'] * 1e3:.1f} ms, "
            f"waiting for peers {s['peers'] * 1e3:.1f} ms, transfer {s['transfer'] * 1e3:.1f} ms"
            for gpu, s in medians.items()
        )
        yield finding("rank-straggler", _rank(loaded, late[0]), *evidence, late_ms=late[1] * 1e3)


def _rank(loaded: Loaded, gpu: int) -> Component:
    return replace(loaded.part(gpu), kind="rank", rank=loaded.load.gpus.index(gpu))


RULES = (rank_at_fault, late_rank)
