"""Take a snapshot: every source at once, each in a child process, with a deadline."""

from __future__ import annotations

import math
import os
import time
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from .._linux.children import Child, Children
from .._linux.processes import stuck_nvidia_processes
from .._linux.redaction import operator_environment
from .._measurements.codec import from_json
from .._measurements.cursor import Cursor
from .._measurements.gpu import Driver, Failure, FailureKind, Gpu
from .._measurements.site_lines import SiteLines
from .._options.checks import HealthSettings
from .._options.option import from_arguments
from .._options.shared import HostSettings
from .driver_container import driver_folder
from .nvml import ask_driver, ask_gpu, driver_from, gpu_from, load_pynvml
from .snapshot import SOURCES, Health, Snapshot
from .source import ReadContext, Source
from .system import System, read_boot_id

_BUILT_IN = tuple(name for name in SOURCES if name != "site_checks")  # site checks run only once in a run
IN_FACTS = tuple(name for name, source in SOURCES.items() if source.in_facts)
_NO_PYNVML = "neither the controller nor the host has pynvml: run `pip install nvidia-ml-py` on the controller"


def measure_health(arguments: Mapping[str, Any], *, skipped: Collection[str] = (), ends_s: float = math.inf) -> Health:
    """Serve gpu_health_info. With `_cursor`, the kernel log has only the events after it."""
    settings, nvml = from_arguments(HealthSettings, arguments), load_pynvml(arguments.get("_pynvml"))
    cursor = from_json(Cursor, arguments.get("_cursor") or {})
    site_lines = from_json(SiteLines, arguments.get("_site_lines") or {})
    has_site_checks = settings.site_checks and not arguments.get("_cursor")
    built_in = [name for name in _BUILT_IN if name not in skipped]
    take = partial(take_snapshot, nvml, settings, cursor=cursor, site_lines=site_lines, ends_s=ends_s)
    first = take([*built_in, "site_checks"] if has_site_checks else built_in)
    if not settings.window_s or first.driver.failure:
        return Health(first, clock_s=time.time())
    time.sleep(settings.window_s)
    second = replace(take(built_in), site_checks=first.site_checks)
    return Health(second, earlier=replace(first, kernel_log=None, site_checks=None), clock_s=time.time())


def measure_facts(arguments: Mapping[str, Any]) -> Health:
    """Serve gpu_facts."""
    settings = from_arguments(HostSettings, arguments)
    return Health(take_snapshot(load_pynvml(arguments.get("_pynvml")), settings, IN_FACTS))


def snapshot_around(
    check: str, nvml: Any, settings: HostSettings, cursor: Cursor | None = None, site_lines: SiteLines | None = None
) -> Snapshot:
    """Take the snapshot that goes before or after this check's load."""
    when = {name: source.around_loads for name, source in SOURCES.items()}
    sources = [name for name, own in when.items() if own is True or check in (own or ())]
    return take_snapshot(nvml, settings, sources, cursor, site_lines, is_around_a_load=True)


def take_snapshot(
    nvml: Any,
    settings: HostSettings,
    sources: Collection[str] = _BUILT_IN,
    cursor: Cursor | None = None,
    site_lines: SiteLines | None = None,
    *,
    is_around_a_load: bool = False,
    ends_s: float = math.inf,
) -> Snapshot:
    """Read NVML and the named sources. The kernel log keeps only the events after the cursor."""
    root, taken_s, clock_s = Path(settings.root), time.monotonic(), round(time.time())
    boot_id = read_boot_id(root)
    context = ReadContext(settings, cursor.log_s_in(boot_id) if cursor else None, site_lines, is_around_a_load)
    with Children(driver_environment(settings), ends_s) as children:
        readers = {name: children.start(partial(_read, SOURCES[name], context)) for name in sources}
        driver, gpus, deadline = _ask_nvml(nvml, children, settings)
        for name, child in readers.items():
            timeout_s = SOURCES[name].timeout_s
            _wait_for([child], children, taken_s + timeout_s(settings) if timeout_s else deadline)
    found = {name: child.messages[-1] for name, child in readers.items() if child.messages}
    unread = {name: child.failure.detail for name, child in readers.items() if child.failure}
    system = found.pop("system", System(boot_id=boot_id))
    # Last, since others wait in state D for as long as our own call is waking the GPUs.
    if driver.failure is None or (driver.failure.how is not FailureKind.HUNG and time.monotonic() < ends_s):
        system = replace(system, stuck_processes=stuck_nvidia_processes(root))
    return Snapshot(taken_s, driver, gpus, system, **found, unread=unread, clock_s=clock_s)


def _read(source: Source, context: ReadContext) -> Iterator[Any]:
    reading = source.read(context)
    yield from reading if isinstance(reading, Iterator) else [reading]


def _wait_for(some: Collection[Child], children: Children, deadline: float) -> None:
    children.wait(deadline, until=lambda: not any(child.running for child in some))


def driver_environment(settings: HostSettings) -> dict[str, str]:
    environment = operator_environment(settings.environment)
    if folder := driver_folder(settings.root):  # a child reads this only to find NVML
        given = environment.get("LD_LIBRARY_PATH", os.environ.get("LD_LIBRARY_PATH", ""))
        environment["LD_LIBRARY_PATH"] = f"{given}:{folder}".lstrip(":")
    return environment


def _ask_nvml(nvml: Any, children: Children, settings: HostSettings) -> tuple[Driver, tuple[Gpu, ...], float]:
    """Ask the driver how many GPUs there are, then each GPU in a child of its own.

    Also return the probes' deadline, which runs from when the driver has started.
    """
    if nvml is None:
        return (
            Driver(failure=Failure(FailureKind.NOT_ASKED, _NO_PYNVML)),
            (),
            time.monotonic() + settings.probe_timeout_s,
        )
    driver_child = children.start(partial(ask_driver, nvml))
    deadline = time.monotonic() + settings.driver_start_timeout_s
    children.wait(deadline, until=lambda: driver_child.messages or not driver_child.running)
    if driver_child.messages or not driver_child.running:
        deadline = time.monotonic() + settings.probe_timeout_s
    _wait_for([driver_child], children, deadline)
    driver = driver_from(driver_child)
    gpu_children = [children.start(partial(ask_gpu, nvml, index)) for index in range(driver.gpu_count or 0)]
    _wait_for(gpu_children, children, deadline)
    return driver, tuple(gpu_from(child, index) for index, child in enumerate(gpu_children)), deadline
