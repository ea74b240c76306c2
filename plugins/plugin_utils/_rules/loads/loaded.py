"""A host that has been under load, as the rules see it."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from ....module_utils._measurements.gpu import Gpu
from ....module_utils._measurements.load import Ending, Load
from ..host import Host
from ..results import Component, Finding, Gap, Metric


@dataclass(frozen=True)
class Obstacle:
    """Why the check could not measure. It makes the status `error`, and blames no hardware."""

    reason: str


Observation = Finding | Metric | Gap | Obstacle


@dataclass(frozen=True)
class Loaded:
    check: str
    load: Load
    before: Host
    after: Host

    @property
    def settings(self) -> Mapping[str, Any]:
        return self.before.settings

    @property
    def is_rehearsal(self) -> bool:
        return bool(self.settings["device"] == "cpu")

    @property
    def speed_counts(self) -> bool:
        """Not on a CPU, and not beside another tenant."""
        return not self.is_rehearsal and self.load.hold is None

    @property
    def finished(self) -> list[int]:
        """The GPUs whose workers all ran to their end, and so owe a result."""
        cut_short = {gpu for each in self.load.workers if each.ending is not Ending.FINISHED for gpu in each.gpus}
        return [index for index in self.load.gpus if index not in cut_short]

    def gpu(self, index: int) -> Gpu:
        """In a rehearsal with no GPUs, one of which nothing is known."""
        return next((gpu for gpu in self.before.gpus if gpu.index == index), Gpu(index))

    def are_alike(self, one: int, other: int) -> bool:
        mine, theirs = self.gpu(one), self.gpu(other)
        return (mine.device_id, mine.power_limit_w) == (theirs.device_id, theirs.power_limit_w)

    def part(self, *indexes: int) -> Component:
        """A GPU, or the link between two."""
        if len(indexes) > 1:
            return Component("link", ends=tuple(map(self.part, indexes)))
        gpu = self.gpu(indexes[0])
        return self.before.part(gpu) if gpu.uuid else Component("rank", rank=gpu.index)


PartOf = Callable[[int], Component]
Rule = Callable[[Loaded], Iterable[Observation]]
