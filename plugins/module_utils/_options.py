"""Every module option's type, default and help, once. Argument specs, module docs and variables all come from here."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any


@dataclass(frozen=True)
class Option:
    type: str  # as in an argument spec; lists hold text
    help: str
    default: Any = None
    choices: tuple[Any, ...] = ()  # for a list, of its items; for a dict, of its values
    minimum: float | None = None  # for a list, of its length
    maximum: float | None = None
    multiple_of: int = 1
    keys: tuple[str, ...] = ()  # a dict with these has some of them as its keys, and positive numbers as its values


Options = Mapping[str, Option]

COLLECTIVES = ("all_reduce", "alltoall", "broadcast", "all_gather", "reduce_scatter", "sendrecv")
COPY_PATHS = ("hbm", "h2d", "d2h", "p2p")
DTYPES = ("fp64", "fp32", "tf32", "fp16", "bf16", "fp8")
FABRIC_TESTS = ("rdma", "nccl", "training")
XID_CLASSES = ("ignore", "note", "app", "warn", "configure", "reset", "reboot", "reseat", "rma")

# Set by `gpufleet_<option>`.
HOST_OPTIONS: Options = {
    "expected_gpus": Option("int", "How many GPUs the host should have.", minimum=1),
    "expected_model": Option(
        "str", "The GPU model that was bought: a catalogue key such as `h100-sxm`, or words of its name such as `H100`."
    ),
    "expected_pcie_width": Option("int", "The lanes that each GPU's PCIe link should have.", choices=(1, 2, 4, 8, 16)),
    "expected_mig": Option("bool", "Whether MIG should be on."),
    "expected_ecc": Option("bool", "Whether ECC should be on.", default=True),
    "expected_rdma_ports": Option("int", "How many rails should be active.", minimum=0),
    "expected_rdma_gbit_s": Option("float", "The rate that each rail should run at.", minimum=1),
    "rails": Option(
        "list",
        "The RDMA ports that carry GPU traffic, such as `mlx5_0` or `mlx5_0:1`. "
        "By default, those nearest each GPU on the PCI tree.",
    ),
    "gpu_type": Option("str", "A catalogue key such as `h100-sxm`, to use in place of the detected model."),
    "gpus": Option("list", "Test only these GPUs, by index or UUID."),
    "device": Option(
        "str",
        "`cpu` is a rehearsal: the same workloads at tiny sizes, judged on correctness alone.",
        default="cuda",
        choices=("cuda", "cpu"),
    ),
    "root": Option(
        "str",
        "A prefix for `/sys`, `/proc` and `/dev/kmsg`, as in a container. Nothing outside it is read in their place.",
        default="/",
    ),
    "environment": Option("dict", "Extra environment for probes and jobs, such as `NCCL_*` or `LD_LIBRARY_PATH`."),
    "probe_timeout_s": Option("float", "The deadline for the passive probes.", default=30, minimum=1),
    "tools_dir": Option(
        "str", "Vendor tools are looked for in this folder's `bin/`, then on PATH.", default="/opt/gpufleet"
    ),
}

# Set by `gpufleet_<option>`, for every load.
JOB_OPTIONS: Options = {
    "python": Option(
        "str", "The interpreter with torch, on the host. By default, that of install_deps, else Ansible's."
    ),
    "work_dir": Option(
        "str", "Where job folders go on the host. Use a local disk, since homes are often shared.", default="/var/tmp"
    ),
    "reconnect_s": Option(
        "float", "How long a host may stay unreachable during a load before it counts as lost.", default=300, minimum=0
    ),
    "reference_warn_pct": Option(
        "float",
        "Warn under this share of a reference. By default 90, or 75 for another method's.",
        minimum=1,
        maximum=100,
    ),
    "reference_fail_pct": Option(
        "float",
        "Fail under this share of a reference. By default 80, or 60 for another method's.",
        minimum=1,
        maximum=100,
    ),
    "outlier_warn_pct": Option(
        "float", "Warn this far, and 4.5 spreads, behind the median of like parts.", 5, minimum=0, maximum=100
    ),
    "outlier_fail_pct": Option(
        "float", "Fail this far, and 3 spreads, behind the median of like parts.", 10, minimum=0, maximum=100
    ),
}

# Set by `gpufleet_health_<option>`. They also govern the readings taken around and during a load.
LIMIT_OPTIONS: Options = {
    "temp_warning_c": Option(
        "float", "Warn from this GPU temperature. By default, the GPU's highest operating temperature.", minimum=1
    ),
    "temp_critical_c": Option(
        "float",
        "Fail, and stop a load, from this GPU temperature. By default, the GPU's slowdown temperature.",
        minimum=1,
    ),
    "power_limit_w": Option(
        "float", "The power limit that GPUs are meant to have. By default, the GPU's own default limit.", minimum=1
    ),
    "xid_classes": Option(
        "dict", "Other classes for some Xids, such as `{94: reset, 109: warn}`.", choices=XID_CLASSES
    ),
    "xid_old_after_s": Option(
        "float",
        "An Xid that calls for a reset only warns once it is this old, if the GPU answers and asks for no recovery.",
        default=3600,
        minimum=0,
    ),
}

_STALL = {"stall_s": Option("float", "The job has stalled when no rank moves for this long.", default=120, minimum=1)}
_TIMEOUT = {
    "timeout_s": Option(
        "float", "A worker still running after this long has hung. By default, 10 minutes over its work.", minimum=1
    )
}

# Set by `gpufleet_<check>_<option>`. Checks run in this order.
CHECK_OPTIONS: Mapping[str, Options] = {
    "facts": {},
    "health": {
        "window_s": Option(
            "float",
            "Take a second reading this much later, so that error counters are judged by their growth.",
            default=0,
            minimum=0,
            maximum=3600,
        ),
    },
    "triage": {
        "paths": Option("list", "The job's logs and Flight Recorder dumps on the host: files, folders or patterns."),
        "ras_port": Option("int", "The port of NCCL's RAS on the host's loopback.", 28028, minimum=1, maximum=65535),
        "timeout_s": Option("float", "The deadline for reading the evidence.", default=120, minimum=1),
    },
    "memory": {
        "engine": Option(
            "str", "`auto` takes nvbandwidth if it is there, else torch.", "auto", ("auto", "nvbandwidth", "torch")
        ),
        "buffer_mib": Option(
            "int", "The size of each copy. Under 256 it is not judged, since it may fit in cache.", 512, minimum=1
        ),
        "iterations": Option("int", "Copies in each sample of the torch engine.", default=10, minimum=1),
        "samples": Option("int", "How many samples the median is taken of.", default=5, minimum=1),
        "expected_gb_s": Option(
            "dict", "Your own references, such as `{hbm: 2900, h2d: 51, d2h: 52, p2p: 370}`.", keys=COPY_PATHS
        ),
        **_TIMEOUT,
    },
    "compute": {
        "engine": Option("str", "Only torch measures this.", "auto", ("auto", "torch")),
        "dtypes": Option("list", "The precisions to measure.", default=list(DTYPES), choices=DTYPES, minimum=1),
        "matrix_size": Option("int", "The side of the square matrices.", default=8192, minimum=16, multiple_of=16),
        "warmup": Option("int", "Products before the timed ones. By default, two seconds' worth.", minimum=0),
        "iterations": Option(
            "int", "How many products the median is taken of. By default, two seconds' worth.", minimum=1
        ),
        "expected_tflops": Option("dict", "Your own references, such as `{bf16: 700}`.", keys=DTYPES),
        **_TIMEOUT,
    },
    "nccl": {
        "engine": Option(
            "str", "`auto` takes nccl-tests if it starts, else torch.", "auto", ("auto", "nccl_tests", "torch")
        ),
        "collectives": Option("list", "The collectives to measure.", list(COLLECTIVES[:3]), COLLECTIVES, minimum=1),
        "max_mib": Option("int", "The largest size, which is the one judged, if it fits.", default=8192, minimum=1),
        "iterations": Option("int", "Timed calls at each size.", default=20, minimum=1),
        "min_busbw_gb_s": Option("float", "Fail any collective under this, in place of the references.", minimum=0),
        **_STALL,
        **_TIMEOUT,
    },
    "stress": {
        "engine": Option(
            "str",
            "`auto` takes torch, which checks more, if it is there, else gpu-burn.",
            "auto",
            ("auto", "torch", "gpu_burn"),
        ),
        "duration_s": Option("int", "How long to keep the GPUs saturated.", default=60, minimum=1, maximum=86400),
        "memory_pct": Option("int", "The share of free memory to test.", default=90, minimum=1, maximum=100),
        "use_doubles": Option("bool", "Multiply in fp64.", default=False),
        "use_tensor_cores": Option("bool", "Use tensor cores. The torch engine then multiplies in bf16.", default=True),
        **_TIMEOUT,
    },
    "training": {
        "model": Option(
            "str", "A Hugging Face model or folder, which needs transformers. By default, a built-in GPT-2."
        ),
        "batch_size": Option("int", "Sequences for each GPU in a step.", default=8, minimum=1),
        "seq_length": Option("int", "Tokens in a sequence, up to the model's own limit.", default=2048, minimum=2),
        "num_steps": Option("int", "Optimizer steps.", default=50, minimum=2),
        "dtype": Option("str", "The precision of the forward pass.", "bf16", ("bf16", "fp16", "fp32")),
        "expected_tokens_s": Option("float", "Your own reference for the whole host, in tokens a second.", minimum=1),
        **_STALL,
        **_TIMEOUT,
    },
    "dcgm": {
        "level": Option("int", "The run level of `dcgmi diag`.", default=2, choices=(1, 2, 3, 4)),
        "required": Option("bool", "If false, the check is not applicable where DCGM is not installed.", default=True),
        **_TIMEOUT,
    },
    "rdma": {
        "rdma_device": Option("list", "Test only these adapters, such as `mlx5_0`. By default, every rail."),
        "port": Option("int", "Test only this port of each adapter.", minimum=1),
        "gid_index": Option("int", "The GID to use on RoCE. By default, each port's RoCE v2 one.", minimum=0),
        "message_size": Option("int", "Bytes in each message of the bandwidth tests.", default=1 << 20, minimum=1),
        "iterations": Option("int", "Messages on each of their four queue pairs.", default=5000, minimum=5),
        "min_bandwidth_gbit_s": Option("float", "Fail under this, in place of the port's own rate.", minimum=0),
        "max_latency_us": Option("float", "Fail over this, in place of the usual limits.", minimum=0),
        "timeout_s": Option("float", "The deadline for each run of perftest.", default=120, minimum=1),
    },
    "fabric": {
        "mode": Option(
            "str", "`quick` takes three to six rounds. `full` tests every pair.", "quick", ("quick", "full")
        ),
        "tests": Option("list", "What the hosts run together.", list(FABRIC_TESTS), FABRIC_TESTS, minimum=1),
        "port": Option("int", "The TCP port that the hosts meet on.", default=18515, minimum=1, maximum=65535),
        "meet_s": Option(
            "float",
            "How long hosts wait for each other. By default, a minute more than starting them all takes.",
            minimum=1,
        ),
        "max_mib": Option("int", "The size of the all_reduce, if it fits. Without rails, 64.", default=4096, minimum=1),
        "expected_busbw_gb_s": Option("float", "Your own reference for a pair's all_reduce.", minimum=0.001),
        **_STALL,
        **_TIMEOUT,
    },
}
PASSIVE_CHECKS = ("facts", "health", "triage")
LOAD_CHECKS = tuple(check for check in CHECK_OPTIONS if check not in PASSIVE_CHECKS)


def options_of(check: str) -> Options:
    """All that governs a check."""
    limits = {} if check == "facts" else LIMIT_OPTIONS
    return {**HOST_OPTIONS, **limits, **({} if check in PASSIVE_CHECKS else JOB_OPTIONS), **CHECK_OPTIONS[check]}


def _benchmark_options() -> Options:
    """One module serves two checks. Where they differ on an option, its kind decides."""
    memory, compute = options_of("memory"), options_of("compute")
    kind = Option("str", "Which benchmark to run.", default="compute", choices=("memory", "compute"))
    merged = {"kind": kind, **compute, **memory}
    kinds = (("memory", memory), ("compute", compute))
    for name in ("engine", "iterations"):
        both = (f"For `{kind}`: {each[name].help}" for kind, each in kinds)
        merged[name] = replace(memory[name], help=" ".join(both), default=None)
    return merged


_WAIT = {"wait": Option("bool", "Wait for the result. If false, `gpu_job` collects it later.", default=True)}
MODULE_OPTIONS: Mapping[str, Options] = {
    "gpu_facts": options_of("facts"),
    "gpu_health_info": options_of("health"),
    "job_triage_info": options_of("triage"),
    "gpu_benchmark": {**_benchmark_options(), **_WAIT},
    "gpu_stress": {**options_of("stress"), **_WAIT},
    "nccl_test": {**options_of("nccl"), **_WAIT},
    "training_sim": {**options_of("training"), **_WAIT},
    "dcgm_diag": {**options_of("dcgm"), **_WAIT},
    "rdma_test": {**options_of("rdma"), **_WAIT},
    "_fabric_round": options_of("fabric"),
    "_software_info": {
        **options_of("facts"),
        "python": JOB_OPTIONS["python"],
        "base_python": Option("str", "The interpreter that a virtual environment would be made from."),
        "packages": Option("list", "The distribution's packages to look for."),
        "try_out": Option("bool", "Start torch and each program too.", default=False),
    },
    "_slurm_node": {
        **{name: HOST_OPTIONS[name] for name in ("tools_dir", "environment")},
        "node": Option("str", "The node's name in Slurm."),
        "step": Option(
            "str", "Before the loads, after the report, or after an interruption.", choices=("take", "settle", "cancel")
        ),
        "run": Option("str", "The run's id."),
        "failure": Option("str", "The check and the finding that failed the host."),
        "passed": Option("list", "The checks that it passed."),
    },
    "gpu_job": {
        "job_id": Option("str", "The job that a load module returned. By default, the one running, else the latest."),
        "check": Option("str", "Inside a run, the check whose job is meant.", choices=LOAD_CHECKS[:-1]),
        "state": Option("str", "Wait for the job's end, or end it now.", "collected", ("collected", "cancelled")),
        "root": HOST_OPTIONS["root"],
        **{name: JOB_OPTIONS[name] for name in ("work_dir", "reconnect_s")},
    },
}


def argument_spec(options: Options) -> dict[str, dict[str, Any]]:
    spec: dict[str, dict[str, Any]] = {}
    for name, option in options.items():
        spec[name] = {"type": option.type}
        if option.type == "list":
            spec[name]["elements"] = "str"
        if option.default is not None:
            spec[name]["default"] = option.default
        if option.choices and option.type != "dict":
            spec[name]["choices"] = list(option.choices)
    return spec
