"""Take evidence away from a faulty host. It may then pass only if the report names something more as not checked."""

import random
import shutil

import pytest

from tests.harness import health_of
from tests.scorecard.cases import CASES
from tests.simulator.keys import DEVICE_CALLS
from tests.simulator.server import Server
from tests.stored import CHECKS

FAILING = [each for each in CASES if each.check == "health" and each.expected_status == "fail" and not each.later]
SOURCES = ["dev/kmsg", "sys/bus/pci", "sys/class/infiniband", "proc/driver", "proc/modules", "proc/meminfo"]


def lose_readings(server, chance):
    """Have up to all of the NVML calls fail, on one GPU or on every one."""
    calls = chance.sample(DEVICE_CALLS, chance.choice([3, len(DEVICE_CALLS) // 2, len(DEVICE_CALLS)]))
    server.change(gpu={chance.choice(["all", *range(len(server.gpus))]): dict.fromkeys(calls, chance.choice([3, 999]))})


def lose_files(server, chance):
    """Delete a whole source, or a share of the PCI and RDMA attributes."""
    if chance.random() < 0.5:
        path = server.root / chance.choice(SOURCES)
        shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)
        return
    files = sorted(path for path in (server.root / "sys/devices").rglob("*") if path.is_file())
    for path in chance.sample(files, len(files) // chance.choice([2, 10])):
        path.unlink()


def lose_siblings(server, chance):
    return {"gpus": chance.sample(range(len(server.gpus)), chance.randint(1, max(len(server.gpus) - 1, 1)))}


@pytest.mark.parametrize("seed", range(60))
@pytest.mark.slow
def test_a_failing_sweep_with_less_to_go_on(simulator, tmp_path, seed):
    chance = random.Random(seed)
    case = chance.choice(FAILING)
    server = Server(tmp_path / "host", **case.server)
    known = set(health_of(server, **case.vars).not_checked)

    lose = chance.choice([lose_readings, lose_files, lose_siblings] if server.gpus else [lose_files])
    judgement = health_of(server, **case.vars | (lose(server, chance) or {}))

    assert judgement.status.value != "pass" or set(judgement.not_checked) - known, (case.name, lose.__name__)


def with_fewer_cpus(host):
    for snapshot in host.snapshots():
        snapshot["system"]["cpu_count"] -= 8


FAULTS = {
    "one slow GEMM": lambda host: host.scale("compute", "gemms", "tflops", 0.8, gpu=3),
    "all GEMMs a little slow": lambda host: host.scale("compute", "gemms", "tflops", 0.85),
    "all GEMMs at half": lambda host: host.scale("compute", "gemms", "tflops", 0.5),
    "one slow HBM": lambda host: host.scale("memory", "copies", "gb_s", 0.8, gpu=3, path="hbm"),
    "all host copies at half": lambda host: host.scale("memory", "copies", "gb_s", 0.5, path="h2d"),
    "one GPU's peer copies": lambda host: host.scale("memory", "copies", "gb_s", 0.7, gpu=3, path="p2p"),
    "slow under stress": lambda host: host.scale("stress", "burns", "tflops", 0.8, gpu=3),
    "a slow all_reduce": lambda host: host.set_busbw("all_reduce", 400),
    "an Xid": lambda host: host.log(79, 3),
    "fewer CPUs": with_fewer_cpus,
}


def lose_results(hosts, variables, chance):
    for check in chance.sample(CHECKS[1:], chance.randint(1, len(CHECKS) - 1)):
        results, share = hosts["bad"].data[check]["results"], chance.choice([0.3, 1])
        for kind, rows in results.items():
            if isinstance(rows, list):
                results[kind] = [row for row in rows if chance.random() > share]


def lose_gpu_readings(hosts, variables, chance):
    gpu = hosts["bad"].now["gpus"][0]
    known = ["device_id", "model", "nvlinks", "fabric", "power_limit_w", "default_power_limit_w", "compute_capability"]
    lost = chance.sample(known, chance.randint(1, len(known)))
    unread = gpu["unread"] | dict.fromkeys(lost, "not supported")
    hosts["bad"].set_gpu(chance.choice(["all", 3]), **dict.fromkeys(lost), unread=unread)


def lose_peers(hosts, variables, chance):
    peers = [name for name in hosts if name != "bad"]
    for name in chance.sample(peers, chance.randint(1, len(peers))):
        if chance.random() < 0.5:
            del hosts[name]
        else:
            hosts[name] = None


def lose_checks(hosts, variables, chance):
    variables["checks"] = chance.sample(CHECKS, chance.randint(1, len(CHECKS) - 1))


@pytest.mark.slow
@pytest.mark.parametrize("fault", FAULTS)
def test_a_faulty_host_among_peers_with_less_to_go_on(clones, judged, fault):
    def judge(*losses, chance=None):
        hosts, variables = clones(["bad", "a", "b", "c"]), {}
        FAULTS[fault](hosts["bad"])
        for lose in losses:
            lose(hosts, variables, chance)
        return judged(hosts, **variables).hosts["bad"]

    whole = judge()
    assert whole.verdict.value == "fail"

    for seed in range(8):
        chance = random.Random(f"{fault} {seed}")
        losses = chance.sample([lose_results, lose_gpu_readings, lose_peers, lose_checks], chance.randint(1, 2))
        host = judge(*losses, chance=chance)
        assert host.verdict.value != "pass" or set(host.gaps) - set(whole.gaps), (seed, losses)
