"""Is the whole fleet under load at once, though Ansible has fewer forks than hosts?"""

import sys
import tempfile
import threading
from pathlib import Path

from tests.harness import play
from tests.simulator.rack import build_rack

HOSTS, FORKS, STRESS_S = 16, 5, 30
_LOOK_EVERY_S = 0.5


def is_loaded(host: Path) -> bool:
    """Asked of the stand-in tool's own process, not of anything that gpufleet records."""
    mark = host / "nvml/gpu0.load"
    return mark.exists() and Path(f"/proc/{mark.read_text() or 0}").exists()


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        hosts = {f"sim-{n:02}": {"gpus": 1, "tools": ["gpu_burn"]} for n in range(HOSTS)}
        inventory = build_rack(folder, hosts, {"gpufleet_checks": "stress", "gpufleet_stress_duration_s": STRESS_S})
        counts: list[int] = []
        finished = threading.Event()

        def watch() -> None:
            while not finished.wait(_LOOK_EVERY_S):
                counts.append(sum(is_loaded(folder / host) for host in hosts))

        threading.Thread(target=watch, daemon=True).start()
        run = play("validate.yml", inventory, "--forks", FORKS)
        finished.set()
        passed = list(run.verdicts.values()).count("pass")
    together_s = counts.count(HOSTS) * _LOOK_EVERY_S
    print(f"{STRESS_S} s of stress on {HOSTS} simulated one-GPU hosts with {FORKS} forks: {passed} passed")
    print(f"under load at the same moment: {max(counts)}; all of them for about {together_s:.0f} s")
    if max(counts) < HOSTS or passed < HOSTS:
        sys.exit("The fleet was not under load at once.")


if __name__ == "__main__":
    main()
