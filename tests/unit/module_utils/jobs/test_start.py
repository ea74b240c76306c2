"""The protocol between the controller and a job, on real jobs."""

import json
import os
from dataclasses import replace

import pytest

from plugins.module_utils._jobs.attend import attend
from plugins.module_utils._jobs.start import start
from plugins.module_utils._measurements.codec import from_json, to_json
from plugins.module_utils._measurements.cursor import Cursor
from plugins.module_utils._options.checks import StressSettings
from plugins.module_utils._options.option import to_arguments
from plugins.module_utils._results.job import JobRequest, JobState, new_job_id
from plugins.module_utils._results.load import BlockerKind, Load
from plugins.module_utils._sources.cursor import moved_past
from plugins.module_utils._sources.system import read_boot_id
from plugins.plugin_utils._settings.variables import settings_of
from tests.harness import PYNVML, host_of, variables_of

XID = "NVRM: Xid ({gpu0.xid}): 48, pid=1"


@pytest.fixture
def host(server):
    return server(gpus=1, tools=["gpu_burn"], log=["NVRM: Xid ({gpu0.xid}): 13, pid=1"])


def settings(host):
    return to_arguments(settings_of(StressSettings, variables_of(host, stress_duration_s=1)))


def run(host, job_id=None, **fields):
    request = JobRequest(job_id or new_job_id("stress", read_boot_id(host.root)), "stress", **fields)
    status = start({"settings": settings(host), "request": to_json(request), "wait_s": 100, "_pynvml": PYNVML})
    return replace(status, load=from_json(Load, status.load))


def xids(snapshot):
    return [event.code for event in snapshot.kernel_log.events]


def test_an_unchanged_host_is_loaded_and_a_second_start_only_reports(host):
    cursor = moved_past(Cursor(), host_of(host).now)

    first = run(host, cursor=cursor)

    assert (first.state, first.load.hold, xids(first.load.before)) == (JobState.DONE, None, [])
    assert moved_past(moved_past(cursor, first.load.before), first.load.after) == cursor
    assert run(host, first.job_id) == first
    assert "SIMULATED_NVML=" not in json.dumps(to_json(first))
    assert "environment" not in first.options


@pytest.mark.parametrize(
    ("change", "blocker", "new_xids"),
    [
        ({"log": [XID]}, BlockerKind.CHANGED, [48]),
        ({"unlisted": ["gpu0"]}, BlockerKind.CHANGED, []),
        ({"log": [XID], "gpu": {0: {"process": 7}}}, BlockerKind.BUSY, [48]),
    ],
)
def test_a_host_that_has_changed_gets_no_load(host, change, blocker, new_xids):
    cursor = moved_past(Cursor(), host_of(host).now)
    host.change(**change)

    load = run(host, cursor=cursor).load

    assert (load.hold, load.workers, xids(load.before)) == (blocker, (), new_xids)
    assert bool(list(host.folder.glob("work/*/*.next"))) == (blocker is BlockerKind.CHANGED)


def test_a_job_id_of_another_boot_gets_no_load_and_the_whole_log(host):
    load = run(host, new_job_id("stress", "an earlier boot")).load

    assert (load.hold, xids(load.before)) == (BlockerKind.CHANGED, [13])


def test_a_cancel_ends_the_runs_that_began_before_it(host):
    attend(settings(host) | {"state": "cancelled"})

    assert run(host, run_age_s=60).load.hold is BlockerKind.CANCELLED
    assert run(host, run_age_s=0).load.hold is None


@pytest.mark.parametrize(("boot", "state"), [(None, JobState.UNKNOWN), ("an earlier boot", JobState.DONE)])
def test_a_job_that_never_started_is_not_found(host, boot, state):
    status = attend(settings(host) | {"job_id": new_job_id("stress", boot or read_boot_id(host.root))})

    assert (status.state, status.was_found) == (state, False)


def test_a_job_id_cannot_name_another_folder(host):
    with pytest.raises(OSError, match="is not a job id"):
        run(host, "../elsewhere")


@pytest.mark.slow
def test_jobs_share_one_copy_of_the_code_until_it_is_old_or_the_host_reboots(host):
    def copies():
        return set(host.folder.glob("work/*/code-*"))

    run(host), run(host)
    (first,) = copies()
    host.reboot()
    run(host)
    (second,) = copies() - {first}
    os.utime(first, (0, 0))

    assert run(host).load.after
    assert copies() == {second}


def test_a_start_that_does_not_wait_says_how_long_the_job_takes(host):
    request = JobRequest(new_job_id("stress", read_boot_id(host.root)), "stress")
    status = start({"settings": settings(host) | {"duration_s": 900}, "request": to_json(request), "_pynvml": PYNVML})
    attend(settings(host) | {"state": "cancelled", "_wait_s": 100})

    assert status.left_s > 800
