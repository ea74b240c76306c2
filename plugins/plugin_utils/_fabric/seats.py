"""What the planner knows of a host, and which rail of one host answers to which of another."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

from ...module_utils._measurements.network import Rail
from ...module_utils._measurements.port import Port
from .._rules.grouping import grouped
from .._rules.host import Host, port_part
from .._rules.results import Component
from .._rules.transfers import rail_of, why_untestable

_FEWEST_TO_BLAME = 3


@dataclass(frozen=True)
class Plug:
    """A rail that perftest can run on."""

    port: Port
    rail: Rail
    position: tuple[int, ...]  # the first of its nearest GPUs, and its place among their rails

    @property
    def part(self) -> Component:
        return port_part(self.port, self.rail.gpu)


@dataclass(frozen=True)
class Seat:
    address: str
    is_rehearsal: bool
    is_sound: bool  # no earlier check failed
    model: str | None = None
    catalogue_key: str | None = None  # only where the GPUs share NVSwitches, so that any can use any rail
    uuids: tuple[str, ...] = ()
    network: str | None = None  # the link layer of its active rails
    is_uncabled: bool = False  # it has rails, and none is active
    plugs: tuple[Plug, ...] = ()


def seat_of(host: Host, address: str, *, is_sound: bool) -> Seat:
    """Takes a host with the settings of the rdma check."""
    gpus, plugs = host.chosen_gpus, []
    for near in grouped(sorted(host.rails, key=lambda port: (port.pci or "", port.name)), host.nearest_gpus):
        for place, port in enumerate(near):
            if why_untestable(port) is None:
                plugs.append(Plug(port, rail_of(port, host), (min(host.nearest_gpus(port), default=0), place)))
    return Seat(
        address,
        is_rehearsal=host.settings["device"] == "cpu",
        is_sound=is_sound,
        model=gpus[0].model if gpus else None,
        catalogue_key=host.model(gpus[0]).key if gpus and gpus[0].is_on_nvswitch else None,
        uuids=tuple(gpu.uuid for gpu in gpus if gpu.uuid),
        network=next((port.link_layer for port in host.rails if port.active), None),
        is_uncabled=bool(host.rails) and not any(port.active for port in host.rails),
        plugs=tuple(plugs),
    )


def rails_by_lane(seats: Mapping[str, Seat]) -> dict[str, dict[str, Plug]]:
    """By position, never by device name. A port whose network is another position's on most hosts belongs there."""
    votes: defaultdict[str | None, Counter[tuple[int, ...]]] = defaultdict(Counter)
    for plug in (plug for seat in seats.values() for plug in seat.plugs):
        votes[plug.port.network][plug.position] += 1
    positions = sorted({position for counter in votes.values() for position in counter})

    def lanes(seat: Seat) -> dict[str, Plug]:
        by_network = {votes[plug.port.network].most_common(1)[0][0]: plug for plug in seat.plugs}
        is_telling = len(by_network) == len(seat.plugs) > 1 and all(plug.port.network for plug in seat.plugs)
        placed = by_network if is_telling else {plug.position: plug for plug in seat.plugs}
        return {f"rail {positions.index(position)}": placed[position] for position in sorted(placed)}

    return {name: lanes(seat) for name, seat in seats.items()}


def pools(seats: Mapping[str, Seat]) -> list[list[str]]:
    """Hosts that can be paired: on one kind of network, and of one model unless there are too few of it."""
    found = []
    for reachable in grouped(seats, lambda name: (seats[name].is_rehearsal, seats[name].network)):
        largest, *rest = sorted(grouped(reachable, lambda name: seats[name].model), key=len, reverse=True)
        few = [name for each in rest if len(each) < _FEWEST_TO_BLAME for name in each]
        found += [largest + few, *(each for each in rest if len(each) >= _FEWEST_TO_BLAME)]
    return found
