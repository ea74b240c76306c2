"""Every module option's type, default and help, once. Argument specs, module docs and variables all come from here."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Option:
    type: str  # as in an argument spec; lists hold text
    help: str
    default: Any = None
    choices: tuple[Any, ...] = ()  # for a list, of its items; for a dict, of its values
    minimum: float | None = None
    maximum: float | None = None


Options = Mapping[str, Option]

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

# Set by `gpufleet_<check>_<option>`.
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
}


def options_of(check: str) -> Options:
    """All that a check's module takes."""
    return {**HOST_OPTIONS, **({} if check == "facts" else LIMIT_OPTIONS), **CHECK_OPTIONS[check]}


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
