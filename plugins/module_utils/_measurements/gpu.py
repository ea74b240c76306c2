"""The driver and its GPUs, as NVML describes them."""

import enum
from dataclasses import dataclass, field
from typing import Optional

from .read_only import read_only
from .volatile import volatile, volatile_counters

# Some H100 report a margin of zero or less while cold (leptonai/gpud, components/accelerator/nvidia/temperature).
# No data-centre GPU slows down under this temperature, so a lower limit is such a misreading.
LOWEST_CREDIBLE_LIMIT_C = 75

# What A100 and H200 state, and scitix/sichek uses. NVML is retiring the call that gives it.
USUAL_MEMORY_MAX_C = 95

# An idle GPU uses a few MiB, or up to about 1 GiB where the driver counts its own reserve.
IDLE_MEMORY_MIB = 1024

# The cluster UUID of an HGX board, and of a rack's GPU whose fabric did not come up.
NO_CLUSTER = "00000000-0000-0000-0000-000000000000"
_FABRIC_COMPLETED = 3  # nvmlGpuFabricState_t


class NvmlError(enum.IntEnum):
    """The nvmlReturn_t codes that the rules tell apart."""

    NOT_SUPPORTED = 3
    INSUFFICIENT_POWER = 8
    DRIVER_NOT_LOADED = 9
    LIBRARY_NOT_FOUND = 12
    GPU_IS_LOST = 15
    RESET_REQUIRED = 16
    VERSION_MISMATCH = 18
    UNKNOWN = 999


class ClockEvent(enum.IntFlag):
    """The bits of nvmlDeviceGetCurrentClocksEventReasons."""

    IDLE = 0x1
    CLOCK_SETTING = 0x2
    POWER_CAP = 0x4
    HW_SLOWDOWN = 0x8
    SW_THERMAL = 0x20
    HW_THERMAL = 0x40
    POWER_BRAKE = 0x80
    SLOWDOWN = HW_SLOWDOWN | SW_THERMAL | HW_THERMAL | POWER_BRAKE


def _slowdown_bits(clock_events: int) -> int:
    return clock_events & ClockEvent.SLOWDOWN.value


class FailureKind(enum.Enum):
    """How NVML failed to answer."""

    REFUSED = "refused"
    HUNG = "hung"
    CRASHED = "crashed"
    NOT_ASKED = "not_asked"


@dataclass(frozen=True)
class Failure:
    how: FailureKind
    detail: str
    code: Optional[int] = None


@dataclass(frozen=True)
class Driver:
    version: Optional[str] = None
    cuda_version: Optional[str] = None
    gpu_count: Optional[int] = None
    failure: Optional[Failure] = None
    unread: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class GpuProcess:
    pid: int
    name: Optional[str] = None
    memory_mib: Optional[int] = None


@dataclass(frozen=True)
class RowRemap:
    correctable: int
    uncorrectable: int
    pending: bool
    failed: bool


@dataclass(frozen=True)
class RetiredPages:
    """What GPUs before Ampere have in place of remapped rows."""

    single_bit: int
    double_bit: int
    pending: bool


@read_only()
class NvLink:
    index: int
    active: bool
    peer: Optional[str] = None  # "switch", or the PCI address of the GPU at the other end
    speed_gb_s: Optional[float] = None
    bit_error_rate: Optional[float] = volatile()
    counters: dict[str, int] = volatile_counters("replay", "crc", "symbol_errors")


@dataclass(frozen=True)
class Fabric:
    state: int
    status: int
    cluster_uuid: str
    health_mask: Optional[int] = None
    clique_id: Optional[int] = None
    health_summary: Optional[int] = None

    @property
    def is_joined(self) -> bool:
        return self.state == _FABRIC_COMPLETED and not self.status

    @property
    def domain(self) -> Optional[str]:
        """Name the GPU's NVLink domain across hosts, if it has one. NCCL joins GPUs by cluster and clique together."""
        if not self.is_joined or self.cluster_uuid == NO_CLUSTER:
            return None
        return f"cluster {self.cluster_uuid}" + ("" if self.clique_id is None else f", clique {self.clique_id}")


@dataclass(frozen=True)
class Tray:
    """Where a GPU's compute tray sits in an NVL72 rack."""

    rack_serial: Optional[str] = None  # NVML's "chassis serial number", which all trays of a rack share
    slot: Optional[int] = None  # counts the switch trays too
    index: Optional[int] = None  # counts only the compute trays
    host_id: Optional[int] = None  # tells apart the hosts of one tray

    @property
    def label(self) -> str:
        """Name the position as a technician finds it: "tray 4 in slot 14"."""
        known = (("tray", self.index), ("slot", self.slot))
        return " in ".join(f"{name} {number}" for name, number in known if number is not None)


@read_only()
class Gpu:
    index: int
    pci: Optional[str] = None
    device_id: Optional[str] = None
    subsystem_id: Optional[str] = None
    model: Optional[str] = None
    uuid: Optional[str] = None
    serial: Optional[str] = None
    module_slot: Optional[int] = None
    vbios: Optional[str] = None
    part_number: Optional[str] = None  # of the board
    compute_capability: Optional[str] = None
    virtualized: Optional[bool] = None
    shares_memory_with_cpu: Optional[bool] = None  # on Grace, where Linux may keep its page cache there
    memory_total_mib: Optional[int] = None
    memory_used_mib: Optional[int] = volatile()
    temperature_c: Optional[int] = volatile()
    max_operating_c: Optional[int] = None
    slowdown_c: Optional[int] = None
    margin_c: Optional[int] = volatile()  # "T.Limit": degrees left until the highest operating temperature
    slowdown_margin_c: Optional[int] = None  # the margin, zero or less, at which the hardware slows down
    memory_temperature_c: Optional[int] = volatile()
    memory_max_c: Optional[int] = None
    power_w: Optional[float] = volatile()
    power_limit_w: Optional[float] = None
    default_power_limit_w: Optional[float] = None
    utilization_pct: Optional[int] = volatile()
    sm_clock_mhz: Optional[int] = volatile()
    max_sm_clock_mhz: Optional[int] = None
    memory_clock_mhz: Optional[int] = volatile()
    clock_events: Optional[int] = volatile(_slowdown_bits)
    lasting_clock_events: Optional[int] = volatile(_slowdown_bits)  # the bits that stayed set while the probe watched
    # The seconds for which each cause has held the clocks down since the driver loaded.
    sw_thermal_s: Optional[float] = volatile()
    hw_thermal_s: Optional[float] = None
    power_brake_s: Optional[float] = None
    pcie_gen: Optional[int] = volatile()
    pcie_max_gen: Optional[int] = None
    pcie_width: Optional[int] = None
    pcie_max_width: Optional[int] = None
    pcie_replays: Optional[int] = volatile()
    pcie_nonfatal_errors: Optional[int] = None
    pcie_fatal_errors: Optional[int] = None
    ecc_enabled: Optional[bool] = None
    ecc_enabled_after_reset: Optional[bool] = None
    ecc_corrected: Optional[int] = volatile()
    ecc_uncorrected: Optional[int] = None
    ecc_corrected_lifetime: Optional[int] = volatile()
    ecc_uncorrected_lifetime: Optional[int] = None
    row_remap: Optional[RowRemap] = None
    banks_without_spare_rows: Optional[int] = None
    sram_threshold_exceeded: Optional[bool] = None
    repair_pending: Optional[bool] = None
    memory_unrepairable: Optional[bool] = None
    retired_pages: Optional[RetiredPages] = None
    compute_prohibited: Optional[bool] = None
    recovery_action: Optional[int] = None
    inforom_valid: Optional[bool] = None
    mig_enabled: Optional[bool] = None
    persistence_enabled: Optional[bool] = None
    processes: Optional[tuple[GpuProcess, ...]] = volatile()
    nvlinks: Optional[tuple[NvLink, ...]] = None
    fabric: Optional[Fabric] = None
    tray: Optional[Tray] = None
    error_codes: tuple[int, ...] = ()
    failed_readings: tuple[str, ...] = ()  # those that are unread for any reason but "not supported"
    failure: Optional[Failure] = None
    unread: dict[str, str] = field(default_factory=dict)

    @property
    def active_nvlinks(self) -> Optional[int]:
        """Return how many NVLinks are up, if that is known. With them disabled, a real H200 says "not supported"."""
        if self.nvlinks is None:
            return 0 if "nvlinks" in self.unread and "nvlinks" not in self.failed_readings else None
        return len([link for link in self.nvlinks if link.active])

    @property
    def is_on_nvswitch(self) -> bool:
        return any(link.peer == "switch" for link in self.nvlinks or ())

    @property
    def answers(self) -> bool:
        """Return whether live readings came back. A lost GPU still gives its name and UUID, which NVML has cached."""
        return self.failure is None and (self.temperature_c, self.power_w, self.sm_clock_mhz) != (None, None, None)

    @property
    def used_by(self) -> Optional[str]:
        """Describe who is using the GPU, if anyone is. In a container, only other tenants' memory can be seen."""
        if self.processes:
            return ", ".join(f"{process.name or 'a process'} (pid {process.pid})" for process in self.processes)
        if (self.memory_used_mib or 0) > IDLE_MEMORY_MIB and not self.shares_memory_with_cpu:
            return f"processes that hold {self.memory_used_mib} MiB"
        return None

    @property
    def highest_operating_c(self) -> Optional[int]:
        return self._limit_c(self.max_operating_c, 0)

    @property
    def critical_c(self) -> Optional[int]:
        """Return the temperature at which the hardware slows itself down."""
        return self._limit_c(self.slowdown_c, self.slowdown_margin_c)

    def _limit_c(self, stated_c: Optional[int], at_margin_c: Optional[int]) -> Optional[int]:
        """Return a stated limit, or derive it from its margin. From Ada on, NVML may give only margins."""
        if stated_c is not None or self.temperature_c is None or self.margin_c is None or at_margin_c is None:
            return stated_c
        limit_c = self.temperature_c + self.margin_c - at_margin_c
        return limit_c if limit_c >= LOWEST_CREDIBLE_LIMIT_C else None

    def critical_heat(
        self, core_c: Optional[int], memory_c: Optional[int], critical_c: Optional[float]
    ) -> Optional[str]:
        """Say which of these temperatures allows no load, if one does. `critical_c` is the operator's own limit."""
        for what, found_c, limit_c in (
            ("the GPU", core_c, critical_c or self.critical_c),
            ("its memory", memory_c, self.memory_max_c or USUAL_MEMORY_MAX_C),
        ):
            if found_c and limit_c and found_c >= limit_c:
                return f"{what} reached {found_c} C"
        return None

    def is_among(self, chosen: Optional[list[str]]) -> bool:
        """Return whether a list of indexes and UUIDs names this GPU. With no list, every GPU is chosen."""
        names = {str(self.index), (self.uuid or "").lower()}
        return not chosen or any(name.lower() in names for name in chosen)
