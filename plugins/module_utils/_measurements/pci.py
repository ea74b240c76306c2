"""The part of the PCI tree that carries GPUs and network adapters."""

import re
from dataclasses import field
from typing import Optional

from .read_only import read_only
from .volatile import volatile, volatile_counters

NVIDIA = "10de"
MELLANOX = "15b3"
AMAZON = "1d0f"
GVNIC = ("1ae0", "0042")  # the vendor and device of Google's virtual NIC (Linux, drivers/net/ethernet/google/gve)

ADDRESS = r"(?:[0-9a-fA-F]{4,8}:)?[0-9a-fA-F]{2}:[0-9a-fA-F]{2}(?:\.[0-7])?"


def pci_address(text: str) -> str:
    """Spell an address as sysfs does. Xids leave out the function, lspci the domain, and NVML pads it."""
    if not re.fullmatch(ADDRESS, text):
        raise ValueError(f"{text!r} is not a PCI address")
    slot, _, function = text.lower().partition(".")
    *domain, bus, device = slot.split(":")
    return f"{int(domain[0], 16) if domain else 0:04x}:{bus}:{device}.{function or 0}"


def is_efa(vendor_id: Optional[str], device_id: Optional[str]) -> bool:
    """Return whether these are the ids of AWS's Elastic Fabric Adapter, whose generations count from efa0."""
    return vendor_id == AMAZON and (device_id or "").startswith("efa")


def pci_slot(address: str) -> str:
    """Return the part of an address that all the functions of one card share."""
    return address.partition(".")[0]


@read_only()
class PciDevice:
    address: str
    root_bus: Optional[str] = None
    bridges: tuple[str, ...] = ()  # from the root port down to the device's parent
    vendor_id: Optional[str] = None
    device_id: Optional[str] = None
    class_id: Optional[str] = None
    driver: Optional[str] = None
    numa_node: Optional[int] = None
    cpus: Optional[str] = None
    responds: Optional[bool] = None
    width: Optional[int] = None
    max_width: Optional[int] = None
    speed_gt_s: Optional[float] = volatile()
    max_speed_gt_s: Optional[float] = None
    acs_redirects: Optional[bool] = None
    iommu: Optional[str] = None
    has_physical_function: bool = False  # a virtual function whose parent is on this host too
    manages_nvswitch: bool = False
    data_direct: Optional[str] = None  # of a ConnectX-8: the address of its DMA function, which sits beside a GPU
    counters: dict[str, int] = volatile_counters("aer_correctable")
    unread: dict[str, str] = field(default_factory=dict)

    @property
    def is_gpu(self) -> bool:
        """Return whether this is a GPU. The virtual functions of a vGPU host have a GPU's class, but are not GPUs."""
        return self.vendor_id == NVIDIA and self.class_id in ("0300", "0302") and not self.has_physical_function

    @property
    def is_nvswitch(self) -> bool:
        return self.vendor_id == NVIDIA and self.class_id == "0680"

    @property
    def is_efa(self) -> bool:
        return is_efa(self.vendor_id, self.device_id)

    @property
    def is_below_a_switch(self) -> bool:
        """Return whether there is more above it than a root port."""
        return len(self.bridges) > 1

    @property
    def is_data_direct(self) -> bool:
        """Return whether this is a ConnectX-8's DMA function (Linux, drivers/infiniband/hw/mlx5/data_direct.c)."""
        return (self.vendor_id, self.device_id) == (MELLANOX, "2100")

    @property
    def is_handed_to_a_guest(self) -> bool:
        return self.driver is not None and ("vfio" in self.driver or self.driver in ("pci-stub", "pciback"))
