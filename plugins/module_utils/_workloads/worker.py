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
from .peers import Peers


def main(order: dict[str, Any]) -> None:
    # Before torch, whose import can itself crash or hang.
    faulthandler.enable()
    faulthandler.register(signal.SIGTERM, chain=True)
    import torch

    from .copies import own_copies, peer_copies
    from .device import Cpu, Cuda
    from .gemm import gemms
    from .stress import stress

    workload, key = {
        "copies": (own_copies, "copies"),
        "peer_copies": (peer_copies, "copies"),
        "gemms": (gemms, "gemms"),
        "stress": (stress, "burns"),
    }[order["workload"]]
    options = order["options"]
    print(f"{order['workload']} with torch {torch.__version__} on {options['device']}, GPUs {order['gpus']}")
    devices = [
        Cpu(index) if options["device"] == "cpu" else Cuda(index, ordinal, uuid)
        for ordinal, (index, uuid) in enumerate(order["gpus"])
    ]
    results: list[Any] = []
    for result in workload(devices, options, Peers(order["name"], order["peers"], order["patience_s"])):
        print(result)
        results = [result] if key == "burns" else [*results, result]  # each burn is the tally so far
        JobFolder(Path.cwd()).write(f"{order['name']}.results", {"version": torch.__version__, key: to_json(results)})


if __name__ == "__main__":
    main(json.loads(Path(sys.argv[1]).read_bytes()))
