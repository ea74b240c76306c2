"""Judging and rendering a stored standard run, against only reading its JSON files: `report.py [HOSTS]`."""

import json
import multiprocessing
import resource
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from plugins.plugin_utils._report.build import build_report
from plugins.plugin_utils._report.formats import write_report
from plugins.plugin_utils._store.folder import RunFolder
from tests.fleet.standard_run import standard_run

HOSTS = 1024


def measure(folder: RunFolder) -> None:
    files, started = list(folder.path.glob("hosts/*/*.json")), time.process_time()
    for path in files:
        json.loads(path.read_bytes())
    read = time.process_time()
    report = build_report(folder)
    judged = time.process_time()
    write_report(folder, report)
    reading_s, judging_s, rendering_s = read - started, judged - read, time.process_time() - judged
    print(f"{len(report.hosts)} simulated 8-GPU hosts: {', '.join(f'{n} {v.value}' for v, n in report.counts.items())}")
    print(f"reading {sum(each.stat().st_size for each in files) / 1e6:.0f} MB of JSON: {reading_s:.1f} s of CPU")
    print(f"judging {judging_s:.1f} s, rendering {rendering_s:.1f} s: {(judging_s + rendering_s) / reading_s:.1f} x")
    print(f"peak memory {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MiB")
    print(f"report.html {(folder.path / 'report.html').stat().st_size / 1e6:.1f} MB")


def main(hosts: int) -> None:
    """Measured in a new process, so that making the run does not count towards its memory."""
    with tempfile.TemporaryDirectory() as name, ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        pool.submit(time.time).result()  # started while this process is small, since a child inherits the peak
        pool.submit(measure, standard_run(Path(name), hosts)).result()


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else HOSTS)
