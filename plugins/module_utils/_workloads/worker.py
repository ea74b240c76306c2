"""A worker's entry point. Its stdout and stderr are already its log, so whatever goes wrong is simply let out."""

from __future__ import annotations

import faulthandler
import json
import signal
import sys
from pathlib import Path
from typing import Any

from .._jobs.folder import JobFolder
from .._measurements.codec import to_json
from .._measurements.collectives import RankTime, Replica, Sweep
from .._measurements.load import Burn, Copy, Gemm
from .peers import Peers

_KEYS = {Copy: "copies", Gemm: "gemms", Burn: "burns", Sweep: "sweeps", Replica: "replicas", RankTime: "rank_times"}


def main(order: dict[str, Any]) -> None:
    # Before torch, whose import can itself crash or hang.
    faulthandler.enable()
    faulthandler.register(signal.SIGTERM, chain=True)
    faulthandler.register(signal.SIGUSR1)
    Path(f"{order['name']}.ready").touch()
    import torch

    from .across_hosts import across_hosts
    from .collectives import sweeps
    from .copies import own_copies, peer_copies
    from .device import Cpu, Cuda
    from .gemm import gemms
    from .stress import stress
    from .training import train

    workloads = {"copies": own_copies, "peer_copies": peer_copies, "gemms": gemms, "stress": stress}
    workload: Any = {**workloads, "sweeps": sweeps, "train": train, "across_hosts": across_hosts}[order["workload"]]
    options = order["options"]
    print(f"{order['workload']} with torch {torch.__version__} on {options['device']}, GPUs {order['gpus']}")
    devices = [
        Cpu(index) if options["device"] == "cpu" else Cuda(index, ordinal, uuid)
        for ordinal, (index, uuid) in enumerate(order["gpus"])
    ]
    results: dict[str, Any] = {"version": torch.__version__}
    for result in workload(
        devices, options, Peers(order["name"], order["peers"], order["patience_s"], **order["world"])
    ):
        print(str(result)[:400])
        key = _KEYS[type(result)]
        earlier = () if key == "burns" else results.get(key, ())  # each burn is the tally so far
        results[key] = [*earlier, to_json(result)]
        JobFolder(Path.cwd()).write(f"{order['name']}.results", results)


if __name__ == "__main__":
    main(json.loads(Path(sys.argv[1]).read_bytes()))
