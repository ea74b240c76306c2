"""What the fleet's rules and the report keep of a host's passive reading, which is too large to keep for a fleet."""

from collections import Counter
from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from typing import Literal

from ...module_utils._measurements.gpu import Tray
from ...module_utils._measurements.read_only import read_only
from .component import HOST, Component


@dataclass(frozen=True, slots=True)
class GpuSummary:
    index: int
    model: str | None
    memory_mib: int | None
    pci: str | None
    uuid: str | None
    serial: str | None
    module_slot: int | None
    vbios: str | None
    part_number: str | None = None  # of the board


@dataclass(frozen=True, slots=True)
class RailSummary:
    name: str
    state: str | None
    rate_gbit_s: float | None
    link_layer: str | None
    firmware: str | None
    guid: str | None = None


@dataclass(frozen=True, slots=True)
class Part:
    """A part beside the GPUs and the ports that a technician can replace, such as a drive, a DIMM or a cable."""

    component: Component  # its name says where it sits, and its serial number which one it is
    model: str | None = None
    firmware: str | None = None
    read_by: Literal["host", "redfish"] = "host"


@dataclass(frozen=True, slots=True)
class Hardware:
    """The part of the inventory that the report shows."""

    gpus: tuple[GpuSummary, ...]
    rails: tuple[RailSummary, ...]
    driver: str | None
    cuda: str | None
    kernel: str | None
    product: str | None  # the server model
    chassis_serial: str | None
    parts: tuple[Part, ...] = ()
    tray: Tray | None = None
    instance_id: str | None = None
    other_ports: tuple[RailSummary, ...] = ()  # the RDMA ports that are not rails

    @property
    def part_rows(self) -> list[dict[str, str | None]]:
        return [
            {"name": own.label, "kind": own.kind, "model": part.model, "serial": own.serial, "firmware": part.firmware}
            for part in self.parts
            for own in [part.component]
        ]

    def described(self, component: Component) -> list[tuple[str, str | None]]:
        """Return the model and the firmware of a part, which a vendor asks for. None stands for "not read"."""
        for gpu in self.gpus:
            if component.kind == "gpu" and (gpu.uuid, gpu.pci) == (component.uuid, component.pci):
                return [("model", gpu.model), ("board part number", gpu.part_number), ("VBIOS", gpu.vbios)]
        for port in (*self.rails, *self.other_ports):
            if component.kind == "port" and (port.name, port.guid) == (component.name, component.guid):
                return [("firmware", port.firmware)]
        parts = (part for part in self.parts if part.component == component)
        return [(name, text) for part in parts for name in ("model", "firmware") if (text := getattr(part, name))]

    @property
    def headline(self) -> str:
        models = Counter((gpu.model or "unidentified GPU", gpu.memory_mib) for gpu in self.gpus)
        kinds = [f"{n} x {model}{f' ({mib} MiB)' if mib else ''}" for (model, mib), n in models.items()]
        return ", ".join(kinds) or "no GPU listed"


@read_only(slots=True)
class ConfigItem:
    """A version or a setting that peers should share, and that maintenance may change."""

    what: str
    value: str
    part: Component = HOST
    among: Hashable = None  # what else must be equal, beside the GPU model, for two values to be compared
    has_expectation: bool = False  # the operator has set the expected value, so the majority does not
    own_finding: str | None = None  # the id of the finding that the host's own rules give for a wrong value
    comes_with_board: bool = False  # a replacement board brings its own value


@dataclass(frozen=True, slots=True)
class RdmaPort:
    part: Component
    slot: tuple[str, int]  # the adapter's address and the port's number, which a new adapter takes over
    is_rail: bool
    link_layer: str | None = None
    bond_members: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class ErrorCounters:
    part: Component
    lifetime: Mapping[str, int | None]  # these survive a reboot
    volatile: Mapping[str, int | None]
    ceilings: Mapping[str, int]  # the values at which counters saturate


@dataclass(frozen=True, slots=True)
class UnknownLines:
    """The error lines of one shape that the kernel logged about one part, and that no pattern knows."""

    part: Component
    shape: str
    lines: int
    quote: str


@dataclass(frozen=True, slots=True)
class TraySummary:
    """A compute tray's share in its rack's NVLink domain."""

    domains: tuple[str, ...]  # one for each GPU that is in a domain
    cluster: str | None
    needs_domain: bool
    addresses: tuple[str, ...]  # by which IMEX may know it
    lost_by_imex: tuple[str, ...]  # the addresses that its IMEX daemon lists, and that most of the list cannot reach


@dataclass(frozen=True, slots=True)
class Inventory:
    hardware: Hardware
    gpu_model: str | None  # the most common one in the host
    gpus: tuple[Component, ...]
    selected_gpus: tuple[Component, ...] | None  # None unless gpufleet_gpus is set
    gpu_count: int  # includes those that are on the bus and do not answer, which have a finding of their own
    has_expected_gpus: bool
    pci_addresses: frozenset[str] | None  # None if the bus could not be read
    ports: tuple[RdmaPort, ...] | None
    active_rails: int | None  # None if it is unknown, or if the operator has said what to expect
    cpu_model: str | None
    cpu_count: int | None
    memory_mib: int | None
    boot_id: str | None
    uptime_s: float | None
    window_s: float  # between its two readings. Without them it is zero, and no rule saw whether counters grow
    working_gpus: tuple[Component, ...]  # those that a job kept busy
    config_items: tuple[ConfigItem, ...]
    counters: tuple[ErrorCounters, ...]
    unknown_lines: tuple[UnknownLines, ...]
    has_whole_kernel_log: bool
    sources: frozenset[str] = frozenset()  # the readings of its other equipment that were taken
    tray: TraySummary | None = None

    def gpu_at(self, address: str | None) -> Component | None:
        return next((gpu for gpu in self.gpus if address and gpu.pci == address), None)
