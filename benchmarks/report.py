"""Judge and render one simulated fleet with this checkout and with the release: `report.py [HOSTS [MORE_HOSTS]]`.

The release makes a standard run in its own format, and its records are stored again in ours. Only this checkout makes
and judges the larger fleet. At the usual sizes, this takes an hour and 6 GB under $TMPDIR.
"""

import json
import os
import shutil
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

from plugins.module_utils._measurements.codec import from_json, to_json
from plugins.module_utils._results.load import Load
from plugins.module_utils._sources.snapshot import Health
from plugins.plugin_utils._report.formats import FILE_NAMES
from plugins.plugin_utils._store.folder import RunFolder
from plugins.plugin_utils._store.records import FORMAT_VERSION

from .release import CURRENT, Checkout, unpacked_release

SIZES = (1024, 10240)
MOST_CPU_SHARE = 0.25  # of the release's
MOST_MB, MOST_KB_A_HOST, MOST_HTML_MB, MOST_BROWSER_S = 400, 300, 15, 3  # at the first size
MOST_GROWTH = 1.2  # of the time and of the memory for each host

# Each step has a process of its own, so that no step's memory counts for another.
_MAKE_RUN = """
import pathlib, random, sys
from {package} import standard_run, stored

def with_live_gauges(measurement, name, clone=stored.with_own_uuids, noise=random.Random(0)):
    # No two snapshots of a real GPU agree on these, and the simulator's would.
    measurement = clone(measurement, name)
    for gpu in (gpu for key in ("before", "after") if key in measurement for gpu in measurement[key]["gpus"]):
        for gauge in ("temperature_c", "memory_temperature_c", "power_w", "sm_clock_mhz"):
            gpu[gauge] += noise.randrange(9)
    return measurement

stored.with_own_uuids = standard_run.with_own_uuids = with_live_gauges
standard_run.standard_run(pathlib.Path(sys.argv[1]), int(sys.argv[2]))
"""
_STORE_AGAIN = "import sys; from benchmarks.report import store_again; store_again(*sys.argv[1:])"
_REPORT = """
import json, pathlib, sys, time
from plugins.plugin_utils._report.build import build_report
from plugins.plugin_utils._report.formats import write_report
from plugins.plugin_utils._store.folder import RunFolder
folder = RunFolder(pathlib.Path(sys.argv[1]))
started_s = time.process_time()
report = build_report(folder)
write_report(folder, report)
print(time.process_time() - started_s)
hosts = report.hosts.items()
print(json.dumps({name: [host.verdict.value, len(host.findings), len(host.metrics)] for name, host in hosts}))
"""


@dataclass(frozen=True)
class Cost:
    results: dict[str, list[object]]  # each host's verdict, and how many findings and metrics it has
    cpu_s: float
    peak_mb: float
    kb_a_host: float


def store_again(source: str, target: str) -> None:
    """Store every record of a run again, as today's hosts would have returned it."""
    old, new = RunFolder(Path(source)), RunFolder(Path(target))
    run = old.read_run()
    new.write_run(replace(run, format_version=FORMAT_VERSION))
    for host in run.hosts:
        for record in old.host(host).read_all().values():
            kind = Health if record.check == "health" else Load
            measurement = record.measurement and to_json(from_json(kind, record.measurement))
            new.write_record(host, replace(record, measurement=measurement))


def make_runs(release: Checkout, folder: Path, size: int) -> tuple[Path, Path]:
    """Return a run in the release's format, and the same measurements in ours."""
    release.python("-c", _MAKE_RUN.format(package="tests.fleet"), folder, str(size))
    theirs = (folder / "reports/latest").resolve()
    ours = folder / "current" / theirs.name
    CURRENT.python("-c", _STORE_AGAIN, theirs, ours)
    return theirs, ours


def measure(checkout: Checkout, run: Path) -> Cost:
    """Judge and render a run for the first time. The time leaves out the start and the end of Python."""
    for name in FILE_NAMES:  # or a repeat would pay for deleting these, which the side that runs once does not
        (run / name).unlink(missing_ok=True)
    stored_bytes = sum(path.stat().st_size for path in run.glob("hosts/*/*"))
    outcome = checkout.python("-c", _REPORT, run)
    cpu_s, results = map(json.loads, outcome.output.splitlines()[-2:])
    cost = Cost(results, cpu_s, outcome.peak_mb, stored_bytes / len(results) / 1e3)
    print(
        f"{checkout.name}, {len(results)} simulated 8-GPU hosts: {cost.cpu_s:.1f} s of CPU "
        f"({1e3 * cost.cpu_s / len(results):.0f} ms a host) in {cost.peak_mb:.0f} MB, "
        f"from {cost.kb_a_host:.0f} KB stored a host",
        flush=True,
    )
    return cost


def side_by_side(long: Callable[[], Cost], short: Callable[[], Cost]) -> tuple[Cost, Cost]:
    """Repeat the short measurement while the long one runs, on the same core, and give it its mean time.

    On a shared machine, each core's speed drifts by more than the margin within minutes.
    """
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(cores)})  # which the thread and the programs inherit
    with ThreadPoolExecutor(1) as pool:
        measuring, repeats = pool.submit(long), [short()]
        while not measuring.done():
            repeats.append(short())
    os.sched_setaffinity(0, cores)
    if len(repeats) > 1:
        repeats.pop()  # it ran alone for part of its time
    return measuring.result(), replace(repeats[0], cpu_s=statistics.fmean(each.cpu_s for each in repeats))


def seconds_until_usable(html: Path, host: str) -> float:
    """Time the report in Chromium, until a search has found this host and its metrics show."""
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_context(offline=True).new_page()
        started = time.monotonic()
        page.goto(html.as_uri())
        page.locator("nav input").fill(host)
        page.locator(f".rack a[data-hosts='{host}']").click()
        page.locator(f"#{host} summary", has_text="Metrics").click()
        expect(page.locator(f"#{host} table.metrics").first).to_be_visible()
        return time.monotonic() - started


def compare_with_release(release: Checkout, size: int) -> dict[str, bool]:
    """Return whether each target is met."""
    with tempfile.TemporaryDirectory() as folder:
        their_run, our_run = make_runs(release, Path(folder), size)
        theirs, ours = side_by_side(partial(measure, release, their_run), partial(measure, CURRENT, our_run))
        print(
            f"against {release.name}: CPU x {ours.cpu_s / theirs.cpu_s:.2f}, "
            f"memory x {ours.peak_mb / theirs.peak_mb:.2f}, storage x {ours.kb_a_host / theirs.kb_a_host:.2f}"
        )
        html = our_run / "report.html"
        html_mb, browser_s = html.stat().st_size / 1e6, seconds_until_usable(html, max(ours.results))
        print(f"report.html: {html_mb:.1f} MB, usable in Chromium after {browser_s:.1f} s", flush=True)
    return {
        "the release's verdicts, and as many findings and metrics": ours.results == theirs.results,
        f"{MOST_CPU_SHARE} x the release's CPU": ours.cpu_s <= MOST_CPU_SHARE * theirs.cpu_s,
        f"{MOST_MB} MB": ours.peak_mb < MOST_MB,
        f"{MOST_KB_A_HOST} KB a host": ours.kb_a_host <= MOST_KB_A_HOST,
        f"{MOST_HTML_MB} MB of HTML": html_mb < MOST_HTML_MB,
        f"{MOST_BROWSER_S} s in Chromium": browser_s <= MOST_BROWSER_S,
    }


def make_own_run(folder: str, size: int) -> Path:
    CURRENT.python("-c", _MAKE_RUN.format(package="tests"), folder, str(size))
    return (Path(folder) / "reports/latest").resolve()


def is_linear(small_run: Path, large_run: Path) -> bool:
    large, small = side_by_side(partial(measure, CURRENT, large_run), partial(measure, CURRENT, small_run))
    hosts, memory = len(large.results) / len(small.results), large.peak_mb / small.peak_mb
    cpu = large.cpu_s / small.cpu_s
    print(f"{hosts:g} x the hosts: CPU x {cpu:.1f}, memory x {memory:.1f}")
    return max(cpu, memory) <= MOST_GROWTH * hosts


def main(first: int, *larger: int) -> None:
    with unpacked_release() as release:
        targets = compare_with_release(release, first)
    for size in larger:
        with tempfile.TemporaryDirectory() as small, tempfile.TemporaryDirectory() as large:
            targets[f"linear growth to {size} hosts"] = is_linear(make_own_run(small, first), make_own_run(large, size))
    if missed := [target for target, is_met in targets.items() if not is_met]:
        sys.exit(f"Missed the targets: {', '.join(missed)}.")


if __name__ == "__main__":
    main(*(list(map(int, sys.argv[1:])) or SIZES))
