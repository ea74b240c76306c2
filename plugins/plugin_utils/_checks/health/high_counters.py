"""Flag error totals that are orders of magnitude above those of a part's peers in its host, even if they stand still.

Only counters that start again with the driver are compared. A lifetime count may tell of a fault that was repaired.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Hashable, Iterator
from typing import NamedTuple

from ....module_utils._measurements.gpu import Gpu
from ....module_utils._measurements.port import Port
from ..._model.component import Component
from ..._model.finding import Finding, finding
from ..._phrases import counted
from ..host import Host
from ..rails import carrier_drops
from .pcie import parts_on_paths


class _Limit(NamedTuple):
    finding: str
    least: int  # a smaller total is never flagged
    times: int = 100  # how many times its peers' total it must be


_LINK_DROPS = _Limit("link-flapping", 25, times=10)  # every link drops a few times as it is brought up
_UNCORRECTED = _Limit("pcie-aer", 100)
_LIMITS = {
    "corrected ECC errors": _Limit("ecc-correctable-storm", 10_000),
    "seconds of software thermal slowdown": _Limit("sw-thermal-slowdown", 600),  # a healthy GB200 has 0 to 7
    "PCIe replays": _Limit("pcie-replays", 10_000),  # a healthy H100 has 40 to 180
    "aer_correctable": _Limit("pcie-aer", 1000),
    **dict.fromkeys(("aer_nonfatal", "aer_fatal", "PCIe non-fatal errors", "PCIe fatal errors"), _UNCORRECTED),
    "replay": _Limit("nvlink-errors", 1000),
    "recovery": _Limit("nvlink-errors", 100),
    "crc": _Limit("nvlink-errors", 10_000),
    "link_recoveries": _Limit("nvlink5-ber", 100),
    "symbol_errors": _Limit("nvlink5-ber", 1000),
    "symbol_error": _Limit("link-errors", 1000),
    "port_rcv_errors": _Limit("link-errors", 1000),
    "link_error_recovery": _Limit("link-errors", 100),
    "link_downed": _LINK_DROPS,
    "carrier_down_count": _LINK_DROPS,
}


class _Total(NamedTuple):
    part: Component
    counter: str
    value: int | None
    where: str = ""  # the link, bridge or interface, if the counter is not the device's own


def high_totals(host: Host) -> Iterator[Finding]:
    by_peers: dict[tuple[Hashable, str], list[tuple[int, _Total]]] = defaultdict(list)
    for model, total in _totals(host):
        if total.value is not None and total.counter in _LIMITS:
            by_peers[model, total.counter].append((total.value, total))
    for (_, counter), totals in by_peers.items():
        limit, counts = _LIMITS[counter], sorted(count for count, _ in totals)
        for count, total in totals:
            if count >= limit.least:
                own = bisect_left(counts, count)
                yield from _if_high(total, count, counts[:own] + counts[own + 1 :], limit)


def _if_high(total: _Total, count: int, of_peers: list[int], limit: _Limit) -> Iterator[Finding]:
    """Compare a total with its peers' lower quartile, so that most of them may be bad too.

    With no peers, `least` stands in for theirs. Peers that are all high excuse a total only up to a point.
    """
    usual = of_peers[len(of_peers) // 4] if of_peers else limit.least
    if count >= limit.times * min(usual, limit.times * limit.least):
        peers = f"the lower quartile of {counted(len(of_peers), 'peer')} is {usual}" if of_peers else "it has no peer"
        evidence = f"{total.where and total.where + ': '}{total.counter}: {count}, and {peers}"
        yield finding(limit.finding, total.part, evidence, case="high_total")


def _totals(host: Host) -> Iterator[tuple[Hashable, _Total]]:
    """Yield each total with what its peers share: the model of the GPU, of the adapter or of the PCI device."""
    for gpu in host.gpus:
        yield from ((gpu.device_id, total) for total in _gpu_totals(gpu, host.part(gpu)))
    # Nearly always, the hundreds of NVLink and AER counters are all zero, and not worth comparing.
    if any(any(link.counters.values()) for gpu in host.gpus for link in gpu.nvlinks or ()):
        yield from _nvlink_totals(host)
    for port in host.rails:
        if port.active:
            yield from ((port.adapter, total) for total in _port_totals(port, host.part(port)))
    if any(any(device.counters.values()) for device in host.pci.values()):
        yield from _aer_totals(host)


def _gpu_totals(gpu: Gpu, part: Component) -> Iterator[_Total]:
    yield _Total(part, "corrected ECC errors", gpu.ecc_corrected)
    yield _Total(part, "PCIe replays", gpu.pcie_replays)
    yield _Total(part, "PCIe non-fatal errors", gpu.pcie_nonfatal_errors)
    yield _Total(part, "PCIe fatal errors", gpu.pcie_fatal_errors)
    if gpu.sw_thermal_s is not None:
        yield _Total(part, "seconds of software thermal slowdown", round(gpu.sw_thermal_s))


def _nvlink_totals(host: Host) -> Iterator[tuple[Hashable, _Total]]:
    for gpu in host.gpus:
        part = host.part(gpu)
        for link in gpu.nvlinks or ():
            yield from ((gpu.device_id, _Total(part, *each, f"link {link.index}")) for each in link.counters.items())


def _port_totals(port: Port, part: Component) -> Iterator[_Total]:
    yield from (_Total(part, counter, count) for counter, count in port.counters.items() if counter in _LIMITS)
    yield from (_Total(part, "carrier_down_count", count, netdev) for netdev, count in carrier_drops(port).items())


def _aer_totals(host: Host) -> Iterator[tuple[Hashable, _Total]]:
    """Yield the counters of both ends of each PCIe link above a GPU or a rail. Each counts the errors it receives."""
    for address, part in parts_on_paths(host).items():
        if end := host.pci.get(address):
            peers = end.vendor_id, end.device_id, len(end.bridges), part.kind
            yield from ((peers, _Total(part, counter, count, address)) for counter, count in end.counters.items())


RULES = (high_totals,)
