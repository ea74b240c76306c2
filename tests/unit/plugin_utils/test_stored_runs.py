"""Runs that a release stored must open in every later one. Add an archive for a new format, and never change one."""

import tarfile

from plugins.plugin_utils._report.build import build_report
from plugins.plugin_utils._report.formats import write_report
from plugins.plugin_utils._store.folder import RunFolder
from tests.harness import CHECKOUT, everywhere

CHECKS = ("health", "memory", "compute", "nccl", "stress", "training", "dcgm", "rdma", "fabric")


def test_a_simulated_run_of_every_check_in_format_1_opens_whole(tmp_path):
    with tarfile.open(CHECKOUT / "tests/fixtures/format-1.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    folder = RunFolder(tmp_path / "format-1")

    report = build_report(folder)
    write_report(folder, report)

    assert everywhere(report) == {"bad": ["fail hbm-slow on gpu1"]}
    good = report.hosts["good"]
    assert {name: check.status.value for name, check in good.checks.items()} == dict.fromkeys(CHECKS, "pass")
    assert (len(good.metrics) >= 83, len(good.links), len(good.curves)) == (True, 3, 6)
    assert (folder.path / "failed.txt").read_text().split() == ["bad"]
