"""The state of the fabric check, read from the run folder: each host's fabric.json and its record of each round."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from sys import intern
from typing import Any

from ....module_utils._measurements.codec import from_json
from ....module_utils._results.load import Ending, Load
from ....module_utils._results.network import Meeting, Order
from ..._grouping import grouped
from ..._model.judgement import Blocker, Judgement, Status
from ..._store.folder import RunFolder
from ..._store.records import Record, State
from ..cabling.survey import survey_of
from ..judge import DAMAGE
from .leaves import LeafMap
from .participants import Participant, rails_by_name

FABRIC = "fabric"
_LARGE_KEYS = ("before", "after", "traces")


@dataclass(frozen=True)
class Assignment:
    """What one host is told to do in one round."""

    order: Order
    lanes: tuple[str, ...] = ()  # the name of each of the order's rails, such as "rail 3"
    peer_ports: tuple[str, ...] = ()


@dataclass(frozen=True)
class HostRound:
    """One host's assignment and result in one round."""

    host: str
    record: Record  # without its measurement, which for a thousand hosts would fill the memory
    assignment: Assignment
    load: Load | None  # without its snapshots
    judgement: Judgement | None  # by the single-host rules. None while scheduling

    @property
    def round(self) -> int:
        return self.record.round or 0

    @property
    def over_nvlink(self) -> bool:
        return self.assignment.order.over_nvlink

    @property
    def rendezvous(self) -> Meeting | None:
        """How connecting to the other hosts went, or None if the job did not get that far."""
        return self.load.results.meeting if self.load else None

    @property
    def was_skipped(self) -> bool:
        """Whether the host's job was blocked or never started, so that its absence proves nothing."""
        if self.load:
            return self.load.hold is not None
        return self.record.job_id is None and self.record.status is not Status.ERROR


@dataclass
class FabricState:
    folder: RunFolder
    variables: Mapping[str, Mapping[str, Any]]  # of every host in the run
    entries: dict[str, Record] = field(default_factory=dict)  # each host's fabric.json
    participants: dict[str, Participant] = field(default_factory=dict)
    host_rounds: list[HostRound] = field(default_factory=list)
    damaged: dict[str, Blocker] = field(default_factory=dict)
    last_round: int = 0

    @cached_property
    def leaves(self) -> LeafMap:
        return LeafMap(survey_of(self.folder, self.participants)[0].cables, rails_by_name(self.participants))

    @cached_property
    def racks(self) -> Mapping[str, str | None]:
        """Where each host stands: by its leaves if they are known, and else by `gpufleet_rack`."""
        return self.leaves.in_place_of({name: own.get("rack") for name, own in self.variables.items()})

    @cached_property
    def domains(self) -> dict[str, str | None]:
        """Each host's NVLink domain. Between trays it plays the part that a rack has on the network."""
        return {name: participant.domain for name, participant in self.participants.items()}

    def pair_runs(self) -> list[list[HostRound]]:
        """Return the two ends of each pair in each round, oldest first. An end with no record is missing."""
        return self._runs(is_all_hosts=False)

    def all_hosts_runs(self) -> list[list[HostRound]]:
        """Return the members of each run across all good hosts, oldest first."""
        return self._runs(is_all_hosts=True)

    def _runs(self, *, is_all_hosts: bool) -> list[list[HostRound]]:
        members = [member for member in self.host_rounds if member.assignment.order.is_whole == is_all_hosts]
        members.sort(key=lambda member: member.round)
        return grouped(members, lambda member: member.assignment.order.meeting)

    def full_record(self, host_round: HostRound) -> Record:
        """Read a round's record again, with its measurement."""
        return self.folder.read_record(host_round.host, FABRIC, host_round.round) or host_round.record

    def taking_part(self, hosts: Iterable[str]) -> dict[str, Participant]:
        known = (name for name in hosts if name in self.participants)
        return {name: self.participants[name] for name in known if is_taking_part(self.entries[name])}

    def add_host(self, name: str, records: Mapping[str, Record], judged: Mapping[str, Judgement] | None = None) -> None:
        """Add one host's records. The report has `judged` them, and the scheduler has not."""
        rounds = sorted((record for record in records.values() if record.round), key=lambda record: record.round or 0)
        self.last_round = max([self.last_round, *(record.round or 0 for record in rounds)])
        if entry := records.get(FABRIC):
            self.entries[name] = entry if judged is None else replace(entry, plan=None)  # only the scheduler stores it
            with suppress(*DAMAGE):
                self.participants[name] = from_json(Participant, entry.plan)
        for record in rounds:
            if name in self.participants and not record.superseded:
                self._add_round(name, record, judged.get(record.name) if judged else None)

    def _add_round(self, name: str, record: Record, judgement: Judgement | None) -> None:
        try:
            assignment = _with_judged_settings(from_json(Assignment, record.plan))
            without_snapshots = {
                key: value for key, value in (record.measurement or {}).items() if key not in _LARGE_KEYS
            }
            load = from_json(Load, without_snapshots) if without_snapshots else None
            if load and not assignment.order.is_whole:
                load = _compacted(load)
        except DAMAGE:
            self.damaged[name] = Blocker(record.reason or "a round's result is damaged")
        else:
            bare = replace(record, measurement=None, plan=None, variables={})
            self.host_rounds.append(HostRound(name, bare, assignment, load, judgement))


def _compacted(load: Load) -> Load:
    """Save memory on a pair's round. Its transfers share their names, and its workers are kept only if one failed."""
    for each in load.results.transfers:  # in place, which is five times faster than a copy, and changes no value
        for name in ("port", "test", "memory"):
            object.__setattr__(each, name, intern(getattr(each, name)))
    went_well = not load.results.evidence and all(worker.ending is Ending.FINISHED for worker in load.workers)
    return replace(load, workers=()) if went_well else load


@lru_cache(maxsize=256)
def _shared(items: tuple[Any, ...]) -> tuple[Any, ...]:
    """Return one copy for all the rounds of all servers of a model."""
    return items


def _with_judged_settings(assignment: Assignment) -> Assignment:
    """Drop the settings that only the host reads, to save memory. Pairs are compared by perftest's message size."""
    settings = {"rdma": {"message_size": assignment.order.settings["rdma"]["message_size"]}}
    order = replace(assignment.order, settings=settings, rails=_shared(assignment.order.rails))
    return Assignment(order, _shared(assignment.lanes), _shared(assignment.peer_ports))


def members_of(runs: Iterable[Sequence[HostRound]], *, over_nvlink: bool) -> set[frozenset[str]]:
    """Return the hosts of each of the runs that went one way."""
    return {frozenset(end.host for end in ends) for ends in runs if ends[0].over_nvlink == over_nvlink}


def is_taking_part(entry: Record | None) -> bool:
    return entry is not None and entry.state is State.RUNNING
