"""The controller's CPU for a sweep over real SSH, against `ansible -m ping` on those hosts: `sweep.py [HOSTS...]`."""

import contextlib
import resource
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from tests.harness import ansible, play
from tests.simulator.rack import write_inventory
from tests.simulator.server import Server
from tests.simulator.sshd import Sshd

SIZES, REPEATS = (64, 256), 2
MOST_PINGS, MOST_GROWTH = 3, 1.15
_ADDRESSES_A_SSHD = 16  # MAX_LISTEN_SOCKS in OpenSSH


@contextlib.contextmanager
def rack_over_ssh(folder: Path, size: int) -> Iterator[Path]:
    """Each host's interpreter notes its calls. The hosts' work is sshd's, and so not the controller's children's."""
    hosts = {}
    with contextlib.ExitStack() as stack:
        for first in range(0, size, _ADDRESSES_A_SSHD):
            numbers, sshd = range(first, min(first + _ADDRESSES_A_SSHD, size)), Sshd(folder / f"sshd-{first}")
            addresses = [f"127.0.{1 + n // 200}.{1 + n % 200}" for n in numbers]
            sshd.start(addresses)
            stack.callback(sshd.stop)
            for n, address in zip(numbers, addresses, strict=True):
                server = Server(folder / f"gpu-{n:04}")
                hosts[server.folder.name] = sshd.host(address) | server.variables
        python = folder / "python"
        python.write_text(f'#!/bin/sh\necho >>{folder}/calls\nexec {sys.executable} "$@"\n')
        python.chmod(0o755)
        sockets = stack.enter_context(tempfile.TemporaryDirectory(dir="/tmp"))  # a socket's path must be short
        stack.callback(hang_up, Path(sockets))
        own = {
            "ansible_python_interpreter": str(python),
            "ansible_ssh_extra_args": f"-C -o ControlMaster=auto -o ControlPersist=1h -o ControlPath={sockets}/%h",
        }
        # Two cores run all the hosts, so a probe may take far longer than on a server of its own.
        yield write_inventory(
            folder, {name: each | own for name, each in hosts.items()}, {"gpufleet_probe_timeout_s": 600}
        )


def hang_up(sockets: Path) -> None:
    for each in sockets.iterdir():
        subprocess.run(
            ["ssh", "-F", "/dev/null", "-S", each, "-O", "exit", each.name], capture_output=True, check=False
        )


def cpu_s(work: Callable[[], object]) -> float:
    """Of Ansible, its workers and their ssh clients."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    work()
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def measure(size: int) -> tuple[float, float]:
    """The CPU seconds of a ping and of a sweep, each the mean of its repeats."""
    with tempfile.TemporaryDirectory() as name, rack_over_ssh(Path(name), size) as inventory:
        calls = inventory.with_name("calls")

        def ping() -> None:
            ansible("ansible", "all", "-i", inventory, "-m", "ping").check_returncode()

        def sweep() -> None:
            calls.unlink()
            run = play("sweep.yml", inventory)
            if run.code or calls.stat().st_size != size:
                sys.exit(f"{run.output}\nThe sweep made {calls.stat().st_size} module calls on {size} hosts.")

        ping()  # opens the connections, whose key exchange would flatter the sweep
        pings, sweeps = zip(*((cpu_s(ping), cpu_s(sweep)) for _ in range(REPEATS)), strict=True)
    return statistics.mean(pings), statistics.mean(sweeps)


def main(sizes: list[int]) -> None:
    costs = [measure(size) for size in sizes]
    for size, (ping_s, sweep_s) in zip(sizes, costs, strict=True):
        print(
            f"{size} simulated 8-GPU hosts, one module call each: ping {ping_s:.1f} s of CPU, sweep {sweep_s:.1f} s "
            f"({sweep_s / ping_s:.2f} x), {1000 * sweep_s / size:.0f} ms a host"
        )
    growth = (costs[-1][1] / sizes[-1]) / (costs[0][1] / sizes[0])
    print(f"from {sizes[0]} to {sizes[-1]} hosts, the cost of a host x {growth:.2f}")
    if costs[0][1] > MOST_PINGS * costs[0][0] or growth > MOST_GROWTH:
        sys.exit(f"Over the targets: {MOST_PINGS} x ping, growth x {MOST_GROWTH}.")


if __name__ == "__main__":
    main([int(each) for each in sys.argv[1:]] or list(SIZES))
