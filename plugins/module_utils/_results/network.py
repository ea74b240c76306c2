"""Tests of the network: what a host is told to do, and what it measures."""

from dataclasses import dataclass, field
from typing import Any, Optional

from .._measurements.read_only import read_only

RDMA_TESTS = ("write_bw", "read_bw", "write_lat", "read_lat")


@read_only()
class Rail:
    port: str  # such as mlx5_3:1
    gid_index: Optional[int] = None
    gpu: Optional[int] = None  # the nearest
    is_beside_gpu: bool = False  # on its PCIe switches. Through the CPU, GPUDirect is slow and NCCL avoids it
    needs_data_direct: bool = False  # only the adapter's DMA function is beside the GPU
    # A guest with no PCI tree can only guess the GPU. Under this rate the guess is dropped, and host memory is used.
    guess_holds_from_gbit_s: Optional[float] = None


@dataclass(frozen=True)
class Member:
    name: str
    address: str = "127.0.0.1"
    port: int = 0


@dataclass(frozen=True)
class Order:
    """One host's part in a test. The controller writes it, since it knows the rails and who meets whom."""

    rails: tuple[Rail, ...] = ()  # in the same order on both hosts of a pair
    meeting: str = ""  # its members know each other by this
    me: Member = Member("")
    leads: bool = True
    neighbours: tuple[Member, ...] = ()  # the leader, or for the leader all the others
    is_whole: bool = False  # the last run, across all good hosts
    patience_s: float = 0  # the timeout for the others to connect
    settings: dict[str, Any] = field(default_factory=dict)  # for perftest, and for the ranks
    tests: tuple[str, ...] = ()  # of rdma, nccl and training. Earlier releases stored none, and ran the settings' own
    over_nvlink: bool = False  # the hosts are trays of one NVLink domain, and NCCL is to use that


@read_only()
class Transfer:
    """One run of perftest."""

    port: str
    test: str
    value: Optional[float] = None  # Gb/s, or the median in microseconds
    memory: str = "host"  # at this end
    error: Optional[str] = None  # this end's
    gpu_memory_error: Optional[str] = None  # why host memory took its place
    guessed_gpu_gbit_s: Optional[float] = None  # what a guessed GPU gave before host memory took its place


@dataclass(frozen=True)
class Meeting:
    unmet: Optional[str] = None  # how the hosts failed to meet, or lost each other
    first_rank: int = 0
    world_size: int = 0  # 0 where no rank was started
    lacks: dict[str, str] = field(default_factory=dict)  # the tests that this host cannot run, and why
