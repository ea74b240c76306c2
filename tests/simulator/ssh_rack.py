"""The molecule scenario's hosts: `python -m tests.simulator.ssh_rack start|stop FOLDER`."""

import os
import sys
from pathlib import Path

from .rack import write_inventory
from .server import Server
from .sshd import Sshd, refusing_sudo, unreachable_host


def start(folder):
    sshd = Sshd(folder / "sshd")
    sshd.start([f"127.0.0.{n}" for n in range(1, 6)])
    healthy = Server(folder / "healthy", gpus=2, tools=["nvbandwidth"])
    faulty = Server(folder / "faulty", gpus=2, gpu={1: {"remap_failed": 1}})
    old_python = {"ansible_python_interpreter": os.environ.get("GPUFLEET_PYTHON39", sys.executable)}
    # Without pipelining too, and with a supervisor on the old Python whose workers are on one that has torch.
    rehearsing = Server(folder / "rehearsing", gpus=1, tools=["perftest"], model="a100").variables | {
        "gpufleet_device": "cpu",
        "gpufleet_python": sys.executable,
    }
    hosts = {
        "unreachable": unreachable_host(),
        "healthy": sshd.host("127.0.0.1") | healthy.variables | old_python | {"gpufleet_checks": "memory"},
        "rehearsing": sshd.host("127.0.0.5")
        | rehearsing
        | old_python
        | {"gpufleet_checks": "stress,rdma", "ansible_pipelining": False},
        "faulty": sshd.host("127.0.0.2") | faulty.variables,
        "no-python": sshd.host("127.0.0.3") | {"ansible_python_interpreter": str(folder / "no-python")},
        "no-sudo": sshd.host("127.0.0.4") | refusing_sudo(folder),
    }
    write_inventory(
        folder,
        hosts,
        {"gpufleet_stress_duration_s": 1, "gpufleet_output_dir": str(folder / "reports"), "gpufleet_fail_on": "never"},
    )


if __name__ == "__main__":
    command, place = sys.argv[1], Path(sys.argv[2])
    start(place) if command == "start" else Sshd(place / "sshd").stop()
