"""What a load check measures. GPUs go by their index in the snapshot taken before the load."""

import enum
from dataclasses import dataclass, field
from typing import Optional

from .._measurements.read_only import read_only
from .._sources.snapshot import Snapshot
from .collectives import NcclSetup, RankTime, Replica, Sweep
from .network import Meeting, Transfer
from .ranks import StageTimes, Triage

SUSTAINED_SAMPLES = 3


class BlockerKind(enum.Enum):
    """Why a load was not started, or was given up."""

    BUSY = "busy"
    TAKEN = "taken"  # by another gpufleet job
    MIG = "mig"
    CANCELLED = "cancelled"
    NOT_INSTALLED = "not_installed"
    UNFIT = "unfit"
    NOT_APPLICABLE = "not_applicable"
    CHANGED = "changed"  # the host is no longer as the controller judged it, and `before` shows how
    FAULT = "fault"  # a fatal Xid or an uncorrectable error under load, which `after` shows


class BlockedError(Exception):
    """A load cannot start or go on. The message is for the operator."""

    def __init__(self, kind: BlockerKind, detail: str) -> None:
        super().__init__(detail)
        self.kind = kind


def cancelled() -> BlockedError:
    return BlockedError(BlockerKind.CANCELLED, "the load was cancelled")


class Ending(enum.Enum):
    FINISHED = "finished"
    CRASHED = "crashed"
    HUNG = "hung"
    TOO_HOT = "too_hot"
    INTERRUPTED = "interrupted"


@read_only()
class Worker:
    name: str
    gpus: tuple[int, ...]
    ending: Ending
    detail: str
    seconds: float
    last_words: str = ""  # the end of its log, unless it finished
    exit_code: Optional[int] = None  # negative for a signal


@read_only()
class Trace:
    """One GPU's telemetry, a column for each reading.

    In a long load a point stands for several samples, with their highest temperatures and all their clock events.
    """

    gpu: int
    at_s: tuple[float, ...] = ()
    temperature_c: tuple[Optional[int], ...] = ()
    memory_temperature_c: tuple[Optional[int], ...] = ()
    power_w: tuple[Optional[float], ...] = ()
    utilization_pct: tuple[Optional[int], ...] = ()
    sm_clock_mhz: tuple[Optional[int], ...] = ()
    clock_events: tuple[Optional[int], ...] = ()
    pcie_gen: tuple[Optional[int], ...] = ()
    step_s: int = 1  # between two points
    sustained_clock_events: Optional[int] = None  # the bits that were set in SUSTAINED_SAMPLES in a row


class Unavailable(enum.Enum):
    """Why a copy could not be measured."""

    NO_PEER_ACCESS = "no_peer_access"
    NOT_IN_TOOL = "not_in_tool"


@read_only()
class Copy:
    path: str  # hbm (reads and writes both counted), h2d, d2h, or p2p (one way, from `gpu` to `peer`)
    gpu: int
    peer: Optional[int] = None
    gb_s: Optional[float] = None
    spread_pct: Optional[float] = None
    wrong_words: Optional[int] = None
    unavailable: Optional[str] = None
    unavailable_code: Optional[Unavailable] = None

    @classmethod
    def without_peer_access(cls, gpu: int, peer: int) -> "Copy":
        return cls("p2p", gpu, peer, unavailable="no peer access", unavailable_code=Unavailable.NO_PEER_ACCESS)


@read_only()
class Gemm:
    gpu: int
    dtype: str
    tflops: Optional[float] = None
    spread_pct: Optional[float] = None
    relative_error: Optional[float] = None  # against the same GEMM in fp64
    wrong_words: Optional[int] = None  # between the first GEMM and the last
    unavailable: Optional[str] = None


@dataclass(frozen=True)
class BurnInput:
    """How one GPU's GEMMs of one seeded input went."""

    dtype: str
    seed: int
    checksum: str  # of the first result
    relative_error: float  # of the same, against the GEMM in fp64
    gemms: int
    wrong: int

    @property
    def name(self) -> str:
        return f"the {self.dtype} GEMM with seed {self.seed}"


@dataclass(frozen=True)
class Burn:
    """One GPU's stress. `products` and `wrong_products` count GEMMs."""

    IS_RUNNING_TOTAL = True  # each that a worker yields replaces the one before

    gpu: int
    products: int
    seconds: float
    is_whole: bool  # it reached its own end, and compared its last GEMM
    wrong_products: int = 0
    tflops: Optional[float] = None
    memory_mib: Optional[int] = None
    wrong_memory_words: int = 0
    checksum: Optional[str] = None  # of the first input
    inputs: tuple[BurnInput, ...] = ()  # the torch engine's
    swings: int = 0  # from idle to full power


@dataclass(frozen=True)
class DcgmError:
    text: str
    severity: Optional[int] = None


@dataclass(frozen=True)
class DcgmTest:
    name: str
    status: str  # pass, fail, warn, skip
    gpu: Optional[int] = None
    errors: tuple[DcgmError, ...] = ()
    info: tuple[str, ...] = ()
    is_deployment: bool = False  # it looks at the software, and puts no load on the GPU


class StopCause(enum.Enum):
    """Why a job of ranks was ended."""

    RANK_DIED = "rank_died"
    STALLED = "stalled"
    OTHER_HOST = "other_host"  # one of the above happened there


@dataclass(frozen=True)
class Results:
    version: Optional[str] = None  # of the engine
    copies: tuple[Copy, ...] = ()
    gemms: tuple[Gemm, ...] = ()
    burns: tuple[Burn, ...] = ()
    dcgm_tests: tuple[DcgmTest, ...] = ()
    sweeps: tuple[Sweep, ...] = ()
    replicas: tuple[Replica, ...] = ()
    rank_times: tuple[RankTime, ...] = ()
    transfers: tuple[Transfer, ...] = ()
    meeting: Optional[Meeting] = None
    nccl: NcclSetup = field(default_factory=NcclSetup)
    trouble: Optional[str] = None  # why a job of ranks was ended
    evidence: Optional[Triage] = None  # what its ranks then gave
    engine: Optional[str] = None  # where another took over from the one that could not start
    complaint: Optional[str] = None  # the tool's own message that it could not run
    trouble_code: Optional[StopCause] = None
    stage_times: tuple[StageTimes, ...] = ()


@dataclass(frozen=True)
class Load:
    engine: Optional[str] = None
    gpus: tuple[int, ...] = ()
    hold: Optional[BlockerKind] = None
    hold_detail: str = ""
    before: Optional[Snapshot] = None  # its kernel log has what follows the request's cursor
    after: Optional[Snapshot] = None  # its kernel log has what follows `before`
    workers: tuple[Worker, ...] = ()
    traces: tuple[Trace, ...] = ()
    results: Results = field(default_factory=Results)
    lost: Optional[str] = None  # how the host went away during the load
    loaded_s: Optional[float] = None  # without the readings around it, and without importing torch
    logs: dict[str, str] = field(default_factory=dict)
