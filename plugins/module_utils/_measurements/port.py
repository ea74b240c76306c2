"""RDMA ports, InfiniBand and RoCE alike."""

from dataclasses import dataclass, field
from typing import Optional

from .read_only import read_only
from .volatile import volatile, volatile_counters

# The error counters that are read, each with the value at which it sticks (InfiniBand's PortCounters widths).
COUNTER_CEILINGS = {
    "link_downed": 255,
    "link_error_recovery": 255,
    "symbol_error": 65535,
    "port_rcv_errors": 65535,
    "local_link_integrity_errors": 15,
    "excessive_buffer_overrun_errors": 15,
}
# What a RoCE port counts in hw_counters when it has to send packets again.
RETRANSMISSION_COUNTERS = ("local_ack_timeout_err", "packet_seq_err", "roce_adp_retrans", "roce_slow_restart")
# What an EFA device counts there: its errors, and the traffic that they are compared with.
EFA_COUNTERS = (
    *("rx_drops", "rdma_read_wr_err", "rdma_write_wr_err", "unresponsive_remote_events", "impaired_remote_conn_events"),
    *("retrans_timeout_events", "retrans_pkts", "retrans_bytes", "tx_pkts", "tx_bytes"),
)


@dataclass(frozen=True)
class BondMember:
    """An interface of the bond that a RoCE LAG port runs on. The port stays active while any member is up."""

    netdev: str
    pci: Optional[str] = None
    is_up: Optional[bool] = None
    carrier_drops: Optional[int] = None


@read_only()
class Port:
    device: str
    number: int
    pci: Optional[str] = None
    adapter: Optional[str] = None
    firmware: Optional[str] = None
    guid: Optional[str] = None
    lid: Optional[int] = None
    netdev: Optional[str] = None
    gid_index: Optional[int] = None  # on RoCE
    network: Optional[str] = None  # its subnet
    link_layer: Optional[str] = None
    state: Optional[str] = None
    physical_state: Optional[str] = None
    rate_gbit_s: Optional[float] = None
    counters: dict[str, int] = volatile_counters("symbol_error", "port_rcv_errors")
    carrier_drops: Optional[int] = None  # of its interface since boot. Bringing one up counts a drop or two
    bond_mode: Optional[str] = None
    bond_members: tuple[BondMember, ...] = ()
    unread: dict[str, str] = field(default_factory=dict)
    mtu: Optional[int] = None  # of a RoCE port's interface
    retransmissions: Optional[dict[str, int]] = volatile()  # on RoCE
    efa_counters: Optional[dict[str, int]] = volatile()

    @property
    def is_efa(self) -> bool:
        return self.efa_counters is not None

    @property
    def name(self) -> str:
        return f"{self.device}:{self.number}"

    @property
    def active(self) -> bool:
        return self.state == "ACTIVE"
