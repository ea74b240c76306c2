"""One host as the rules see it: its snapshot, joined with the catalogue and the operator's settings."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from ...module_utils._measurements.gpu import Gpu, Tray
from ...module_utils._measurements.kernel_log import Burst, Event, EventKind
from ...module_utils._measurements.pci import PciDevice, pci_slot
from ...module_utils._measurements.port import Port
from ...module_utils._options.shared import LimitSettings
from ...module_utils._sources.snapshot import Snapshot
from .._catalog.catalog import Catalog
from .._catalog.instances import EFA_DEVICES
from .._catalog.models import Model
from .._grouping import group_by
from .._model.component import Component
from .._phrases import duration, time_before
from .._settings.catalog_file import catalog_at
from .rails import detect_rails, is_named
from .topology import Locations, facing_gpus, location_of, nearest

HOUR_S, DAY_S = 3600, 86400
GPUS_PER_BOARD = 8  # of an HGX board with NVSwitches
_PARTS_AT_ONCE = 2048  # of all the hosts that a report judges together


@dataclass(frozen=True)
class Host:
    now: Snapshot
    settings: LimitSettings
    earlier: Snapshot | None = None  # the snapshot that counters are compared with
    clock_ahead_s: float = 0  # relative to the controller's clock
    was_under_load: bool = False  # ours, from the earlier snapshot to this one

    @cached_property
    def pci(self) -> dict[str, PciDevice]:
        return {device.address: device for device in self.now.pci or ()}

    @cached_property
    def pci_gpus(self) -> list[PciDevice]:
        return [device for device in self.pci.values() if device.is_gpu and not device.is_handed_to_a_guest]

    @cached_property
    def gpus(self) -> list[Gpu]:
        """The GPUs that NVML lists, with the PCI addresses of lost GPUs filled in.

        NVML cannot give a lost GPU's address. It numbers GPUs in bus order, so the unclaimed addresses fill the gaps.
        """
        claimed = {gpu.pci for gpu in self.now.gpus}
        if None not in claimed:
            return list(self.now.gpus)
        unclaimed = [device.address for device in self.pci_gpus if device.address not in claimed]
        if len(unclaimed) != sum(gpu.pci is None for gpu in self.now.gpus):
            return list(self.now.gpus)
        return [gpu if gpu.pci else replace(gpu, pci=unclaimed.pop(0)) for gpu in self.now.gpus]

    @cached_property
    def gpu_count(self) -> int:
        """How many GPUs the host has, with those that the driver does not list and those handed to guests."""
        return max(len(self.gpus), sum(device.is_gpu for device in self.pci.values()))

    @cached_property
    def unlisted_gpus(self) -> list[PciDevice]:
        """The GPUs on the PCI bus that a working driver does not list."""
        in_nvml = {gpu.pci for gpu in self.gpus}
        if self.now.driver.failure or None in in_nvml:
            return []
        return [device for device in self.pci_gpus if device.address not in in_nvml]

    @cached_property
    def withheld_gpus(self) -> list[PciDevice]:
        """The unlisted GPUs that are not ours. A container or a cgroup hides them from NVML, but not in /sys."""
        if expected := self.settings.expected_gpus:
            return self.unlisted_gpus if len(self.gpus) >= expected else []
        is_in_container = "daemons" in self.now.system.unread
        return [device for device in self.unlisted_gpus if is_in_container and device.driver == "nvidia"]

    @cached_property
    def chosen_gpus(self) -> list[Gpu]:
        names = self.settings.gpus
        return [gpu for gpu in self.gpus if gpu.is_among(names)] if names else self.gpus

    @cached_property
    def rails(self) -> tuple[Port, ...]:
        ports = self.now.ports or ()
        if names := self.settings.rails:
            return tuple(port for port in ports if any(is_named(port, name) for name in names))
        if self.settings.expected_rdma_ports == 0:
            return ()
        if self.efa_devices_of_type or any(port.is_efa for port in ports):  # any other adapter manages NVSwitches
            return tuple(port for port in ports if port.is_efa)
        return detect_rails(ports, self.pci_gpus, self.pci)

    @cached_property
    def endpoints(self) -> list[PciDevice]:
        """The PCI devices of the GPUs and of the rails' adapters, with one function for each card."""
        adapters = {pci_slot(port.pci): self.pci[port.pci] for port in reversed(self.rails) if port.pci in self.pci}
        return [*self.pci_gpus, *reversed(adapters.values())]

    @cached_property
    def nvswitches(self) -> list[PciDevice]:
        return [device for device in self.pci.values() if device.is_nvswitch and not device.is_handed_to_a_guest]

    @cached_property
    def tray(self) -> Tray | None:
        """The host's position in an NVL72 rack. A lost GPU cannot give it, so any GPU speaks for all."""
        return next((gpu.tray for gpu in self.gpus if gpu.tray), None) if self.is_tray else None

    @cached_property
    def is_tray(self) -> bool:
        """Whether its NVLinks lead to a rack's switch trays. An HGX board has a fabric too, which ends at the host."""
        return any(
            model.rack_fabric or (not model.key and gpu.tray and gpu.fabric and gpu.fabric.domain)
            for gpu in self.gpus
            for model in [self.model(gpu)]
        )

    @property
    def efa_devices_of_type(self) -> int | None:
        return EFA_DEVICES.get(self.now.system.product or "")

    @cached_property
    def is_counted_as_efa(self) -> bool:
        """Whether its rails are, or should be, all the EFA devices of an EC2 instance."""
        if self.now.ports is None or self.settings.rails or self.settings.expected_rdma_ports == 0:
            return False
        return bool(self.efa_devices_of_type) or any(device.is_efa for device in self.pci.values())

    @cached_property
    def is_virtual(self) -> bool:
        return bool(self.now.system.virtual_machine) or any(gpu.virtualized for gpu in self.gpus)

    @property
    def has_gpu_baseboard(self) -> bool:
        """Whether its GPUs are SXM modules or superchips, and not cards."""
        return any(
            (model := self.model(gpu)).nvlinks or model.grace or gpu.is_on_nvswitch or "SXM" in (gpu.model or "")
            for gpu in self.gpus
        )

    @property
    def window_s(self) -> float:
        """The seconds between the two snapshots, or zero if there is only one."""
        return max(self.now.taken_s - self.earlier.taken_s, 1) if self.earlier else 0

    @property
    def xid_old_after_s(self) -> float:
        """The age from which an Xid counts as old.

        Nobody has reset a GPU during our load, so no Xid since its start is old.
        """
        return math.inf if self.was_under_load else self.settings.xid_old_after_s

    @cached_property
    def catalog(self) -> Catalog:
        return catalog_at(self.settings.catalog)

    def model(self, gpu: Gpu) -> Model:
        if key := self.settings.gpu_type:
            return self.catalog.models[key]
        if gpu.device_id:
            return self.catalog.model_of(gpu.device_id)
        device = self.pci.get(gpu.pci or "")
        return self.catalog.model_of(device.device_id if device else None)

    def peers(self, gpu: Gpu) -> list[Gpu]:
        """Return the host's other GPUs of the same model."""
        return [other for other in self.gpus if other.device_id == gpu.device_id and other.index != gpu.index]

    def has_only_c2c(self, gpu: Gpu | None) -> bool:
        """Return whether this is a Grace GPU on a root port, whose PCIe link carries no data and may run at x1.

        With ConnectX-8, a Grace GPU is below the adapter's PCIe switch, on a link that carries its network traffic.
        """
        if gpu is None or not self.model(gpu).grace:
            return False
        device = self.pci.get(gpu.pci or "")
        return device is None or not device.is_below_a_switch

    def gpu_at(self, address: str | None) -> Gpu | None:
        return self._gpus_by_address.get(address) if address else None

    @cached_property
    def _gpus_by_address(self) -> dict[str | None, Gpu]:
        return {gpu.pci: gpu for gpu in reversed(self.gpus)}

    def before(self, gpu: Gpu) -> Gpu | None:
        """Return the same GPU in the earlier snapshot."""
        return self._earlier_gpus.get(gpu.uuid)

    @cached_property
    def _earlier_gpus(self) -> dict[str | None, Gpu]:
        return {gpu.uuid: gpu for gpu in reversed(self.earlier.gpus)} if self.earlier else {}

    def nearest_gpus(self, port: Port) -> tuple[int, ...]:
        """Return the indexes of the GPUs that are nearest to a port in the PCI tree."""
        found = nearest(location_of(self.facing_gpus(port.pci)), self._gpu_locations)
        return tuple([self.gpus[index].index for index in found.indexes])

    def facing_gpus(self, address: str | None) -> PciDevice | None:
        """Return the function through which the adapter at an address reaches GPU memory."""
        return facing_gpus(self.pci.get(address or ""), self.pci)

    @cached_property
    def _gpu_locations(self) -> Locations:
        return tuple(location_of(self.pci.get(gpu.pci or "")) for gpu in self.gpus)

    @cached_property
    def _gpu_of_rail(self) -> dict[str, int]:
        """The GPU that each rail serves. Rails that are equally near to several GPUs take them in bus order."""
        gpu_of_rail = {}
        for gpus, rails in group_by(sorted(self.rails, key=lambda port: port.pci or ""), self.nearest_gpus).items():
            if gpus:
                gpu_of_rail.update(
                    {port.name: gpus[index * len(gpus) // len(rails)] for index, port in enumerate(rails)}
                )
        return gpu_of_rail

    def part(self, device: Gpu | Port) -> Component:
        """Return the component that findings and metrics about this GPU or port refer to."""
        if isinstance(device, Port):
            return port_part(device, self._gpu_of_rail.get(device.name))
        return _gpu_part(device.index, device.pci, device.uuid, device.serial, device.module_slot, self.tray)

    def part_at(self, address: str | None) -> Component:
        """Return the component at a PCI address. If nothing is there, it was a GPU, since NVIDIA's driver named it."""
        if gpu := self.gpu_at(address):
            return self.part(gpu)
        for port in (*self.rails, *(self.now.ports or ())):
            if address and port.pci == address:
                return self.part(port)
        device = self.pci.get(address or "")
        if device is None or device.is_gpu:
            return Component("gpu" if address else "host", pci=address)
        return Component("host", name="NVSwitch" if device.is_nvswitch else "PCI device", pci=address)

    def events(self, kind: EventKind) -> list[Event]:
        return [event for event in self.now.kernel_log.events if event.kind is kind] if self.now.kernel_log else []

    def age_s(self, at_s: float | None) -> float | None:
        """Convert a time since boot into an age."""
        uptime_s = self.now.system.uptime_s
        return None if at_s is None or uptime_s is None else max(uptime_s - at_s, 0)

    def bursts_within(self, event: Event, span_s: float) -> list[Burst]:
        """Return the event's bursts in the last `span_s` seconds. A burst of unknown age counts as recent."""
        return [burst for burst in event.bursts if (self.age_s(burst.at_s) or 0) < span_s]

    def quote(self, event: Event) -> str:
        """Return a kernel log event as a line of evidence."""
        when = time_before(self.now.clock_s, self.age_s(event.last_s))
        return f"kernel log, {when if event.lines == 1 else f'{event.lines} lines, the last {when}'}: {event.last_line}"

    def per(self, period_s: float, increase: float) -> float:
        """Return a counter's growth as a rate. Errors come in bursts, so a shorter window counts as a whole period."""
        return increase / max(self.window_s / period_s, 1)

    def grew(self, counter: str, by: int) -> str:
        return f"{counter} grew by {by} in {duration(self.window_s)}"


@lru_cache(maxsize=_PARTS_AT_ONCE)
def _gpu_part(
    index: int, pci: str | None, uuid: str | None, serial: str | None, module_slot: int | None, tray: Tray | None
) -> Component:
    """Return one shared object for each GPU, because hundreds of metrics refer to it."""
    at = tray or Tray()
    return Component(
        "gpu", index, pci=pci, uuid=uuid, serial=serial, module_slot=module_slot, tray=at.index, tray_slot=at.slot
    )


def port_part(port: Port, nearest_gpu: int | None) -> Component:
    return _port_part(port.name, port.pci, port.guid, port.netdev, port.lid, nearest_gpu)


@lru_cache(maxsize=_PARTS_AT_ONCE)
def _port_part(
    name: str, pci: str | None, guid: str | None, netdev: str | None, lid: int | None, nearest_gpu: int | None
) -> Component:
    return Component("port", name=name, pci=pci, guid=guid, netdev=netdev, lid=lid, nearest_gpu=nearest_gpu)


def growth(now: int | None, before: int | None) -> int:
    """Return how much a counter increased. A counter that fell was reset, which is not an error."""
    return 0 if now is None or before is None else max(now - before, 0)


def growths(now: Mapping[str, int], before: Mapping[str, int]) -> list[tuple[str, int]]:
    """Return the name and the increase of each counter that increased."""
    if not before or now == before:
        return []
    return [(name, increase) for name, value in now.items() if (increase := growth(value, before.get(name)))]
