"""The results of the checks whose workers are the ranks of one job."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Optional

from .._measurements.read_only import read_only

SLOW_CALL_S = 1  # a sweep ends at the size whose calls take longer, since larger ones would be no faster


@read_only()
class Timing:
    size_bytes: int
    time_us: float
    algbw_gb_s: float
    busbw_gb_s: float
    wrong: Optional[int] = None


@read_only()
class Sweep:
    """One collective over all sizes. The torch engine gives one for each rank, and nccl-tests one for all."""

    collective: str
    ranks: int
    timings: tuple[Timing, ...]
    is_whole: bool
    gpu: Optional[int] = None
    out_of_bounds: int = 0
    planned_bytes: Optional[int] = None  # the largest size, if slow calls ended the sweep before it


@dataclass(frozen=True)
class NcclSetup:
    versions: tuple[str, ...] = ()
    networks: tuple[str, ...] = ()
    transports: tuple[str, ...] = ()  # P2P, SHM or NET
    uses_nvls: Optional[bool] = None
    info_lines: int = 0
    warning_lines: int = 0
    warnings: tuple[str, ...] = ()  # the first and the last few that differ
    nvls_error: Optional[str] = None  # NCCL's line about memory that it could not bind for NVLS
    clique_sizes: tuple[int, ...] = ()  # how many of the job's ranks NVLink joins across hosts, if NCCL uses that
    providers: tuple[str, ...] = ()  # libfabric's, such as efa or tcp
    provider_nics: Optional[int] = None  # the fewest NICs that libfabric gave any rank


@dataclass(frozen=True)
class RankTime:
    """Where one rank's time went, in each of some rounds of work followed by an all_reduce."""

    gpu: int
    own_s: tuple[float, ...]
    peers_s: tuple[float, ...]
    transfer_s: tuple[float, ...]


@dataclass(frozen=True)
class Shape:
    """The size of a transformer."""

    layers: int
    width: int
    heads: int
    vocabulary: int

    def parameters(self, length: int) -> int:
        """Return how many the built-in GPT has, for sequences of this length."""
        return self.width * (self.layers * (12 * self.width + 13) + self.vocabulary + length + 2)

    def flops_a_token(self, parameters: int, length: int) -> int:
        """Return PaLM's count (arXiv:2204.02311, appendix B): six for each parameter, plus attention."""
        return 6 * parameters + 12 * self.layers * self.width * length


# Few wide layers and a small vocabulary put the time into large GEMMs. With the default batch it fits a 16 GB card.
BUILT_IN_GPT = Shape(layers=3, width=2048, heads=16, vocabulary=8192)


@read_only()
class Replica:
    """One rank's training. Of a long one, `losses` and `step_s` have only the steps in `kept_steps`."""

    gpu: int
    losses: tuple[Optional[float], ...]  # None where it was not finite
    step_s: tuple[float, ...]
    tokens_a_step: int
    flops_a_token: float
    peak_memory_mib: Optional[int]
    checksum: str  # of its parameters at the end
    kept_steps: tuple[int, ...] = ()  # counted from 1, with the first and the last. Empty if every step was kept
    first_nan_step: Optional[int] = None
    shape: Optional[Shape] = None  # None for a Hugging Face model, and for the GPT-2 that earlier releases trained

    @property
    def step_numbers(self) -> Sequence[int]:
        return self.kept_steps or range(1, len(self.losses) + 1)
