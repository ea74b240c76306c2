"""What one kind of evidence concludes."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby


@dataclass(frozen=True)
class Blame:
    rank: int
    case: str  # "crashed", or a case of rank-stalled in the catalogue
    evidence: tuple[str, ...]


@dataclass(frozen=True)
class Communicator:
    """Where one process group stands: its oldest pending operation, and what each member has done about it."""

    id: str
    members: tuple[int, ...]
    operation: str
    sequence: int
    age_s: float | None
    waiting: tuple[int, ...]
    never_entered: tuple[int, ...] = ()
    finished: tuple[int, ...] = ()

    @property
    def line(self) -> str:
        age = "" if self.age_s is None else f", pending for {self.age_s:.0f} s"
        states = (("waiting", self.waiting), ("never entered", self.never_entered), ("finished", self.finished))
        who = "; ".join(f"{state}: {spans(ranks)}" for state, ranks in states if ranks)
        return f"group {self.id} (ranks {spans(self.members)}): {self.operation} #{self.sequence}{age}; {who}"


def spans(ranks: Iterable[int]) -> str:
    """As "0-11, 13, 15"."""
    runs = [[rank for _, rank in run] for _, run in groupby(enumerate(sorted(ranks)), lambda pair: pair[1] - pair[0])]
    return ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
