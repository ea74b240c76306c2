"""The part that a finding or a metric is about."""

import sys
from dataclasses import field
from typing import ClassVar, Literal

from ...module_utils._measurements.codec import UNPUBLISHED
from ...module_utils._measurements.read_only import read_only


@read_only(slots=True)
class Component:
    """A part of a host, or a link between two."""

    omits_none: ClassVar[bool] = True  # in JSON

    kind: Literal[
        "host", "gpu", "port", "link", "rank", "disk", "dimm", "psu", "fan", "sensor", "switch", "cable", "domain"
    ]
    index: int | None = None
    name: str | None = None
    pci: str | None = None
    uuid: str | None = None
    serial: str | None = None
    module_slot: int | None = None
    guid: str | None = None
    netdev: str | None = None
    lid: int | None = None
    nearest_gpu: int | None = None
    rank: int | None = None
    host: str | None = None  # set only at the ends of a link between hosts
    ends: "tuple[Component, ...] | None" = None
    tray: int | None = None  # in an NVL72 rack, the compute tray's index
    tray_slot: int | None = None  # and its slot in the rack
    switch: str | None = field(default=None, compare=False)  # the switch and its port, at the far end of a port
    _label: str = field(default="", init=False, repr=False, compare=False, metadata=UNPUBLISHED)

    @property
    def label(self) -> str:
        """The part as an operator would name it: "GPU 3 (0000:5d:00.0)". Each format asks for it again."""
        if not self._label:
            object.__setattr__(self, "_label", sys.intern(self._labelled()))
        return self._label

    def _labelled(self) -> str:
        if self.ends:
            return " to ".join([end.label for end in self.ends])
        short_label = self.short_label
        return f"{short_label} ({self.pci})" if self.pci and not self.host else short_label

    @property
    def short_label(self) -> str:
        """The label without the PCI address: "GPU 3"."""
        if self.ends:
            return " to ".join([end.short_label for end in self.ends])
        if self.host:
            return self.host if self.kind == "host" else f"{self.host} {self._noun}"
        return self._noun

    @property
    def _noun(self) -> str:
        if self.name:
            return self.name
        if self.kind == "gpu":
            return "GPU" if self.index is None else f"GPU {self.index}"
        if self.kind == "rank":
            return f"rank {self.rank}" if self.index is None else f"rank {self.rank} on GPU {self.index}"
        return self.kind

    @property
    def place(self) -> tuple[object, ...]:
        """Where the part sits in its host. A replacement has the same place."""
        if self.ends:
            return tuple(end.place for end in self.ends)
        if self.kind == "port" and self.pci:
            return self.host, self.pci, (self.name or "").partition(":")[2]  # a port is named device:number
        return self.host, self.pci or self.name or self.rank

    @property
    def hardware_id(self) -> str | None:
        """What identifies the part wherever it is put. GPUs can share a serial number, so their UUID counts."""
        return self.uuid or self.guid or self.serial

    @property
    def is_whole_host(self) -> bool:
        return self == HOST

    @property
    def details(self) -> list[tuple[str, object]]:
        """The identifiers by which a technician finds the part."""
        if self.ends:
            return [(f"{end.short_label} {name}", value) for end in self.ends for name, value in end.details]
        in_rack = (("tray", self.tray), ("slot", self.tray_slot), ("module", self.module_slot))
        position = (("slot", self.module_slot),) if self.tray is None and self.tray_slot is None else in_rack
        known = (
            *(("serial", self.serial), *position, ("UUID", self.uuid), ("GUID", self.guid)),
            *(("LID", self.lid), ("netdev", self.netdev), ("PCI", self.pci), ("nearest GPU", self.nearest_gpu)),
            ("switch", self.switch),
        )
        return [(name, value) for name, value in known if value is not None]


HOST = Component("host")
