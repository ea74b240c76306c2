"""Whether what is already known of a host allows a load on it."""

from collections.abc import Sequence

from .._store.records import Record
from .coverage import NO_GPU
from .results import Judgement


def objection_to_load(check: str, earlier: Sequence[tuple[Record, Judgement]]) -> Record | None:
    """The record to store in the load's place. Whether the GPUs are busy is for the host to see, at the last moment."""
    for _, judgement in earlier:
        for each in judgement.findings:
            if each.stops_load:
                reason = f"load is unsafe or pointless after {each.id} on {each.component.label}"
                return Record(check, status="skipped", reason=reason)
    for record, judgement in earlier:
        # With the same words as the earlier check, so that the summary gives them once.
        if record.unreachable or (record.check == "health" and record.measurement is None):
            return Record(check, status="error", reason=judgement.reason, unreachable=record.unreachable)
        if judgement.reason == NO_GPU:
            return Record(check, status="error", reason=NO_GPU)
    return None
