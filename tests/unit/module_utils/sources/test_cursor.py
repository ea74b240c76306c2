import json
import os

import pytest

from plugins.module_utils._measurements.codec import from_json, to_json
from plugins.module_utils._measurements.cursor import Cursor
from plugins.module_utils._options.checks import HealthSettings
from plugins.module_utils._options.option import to_arguments
from plugins.module_utils._sources.cursor import fingerprint_of, moved_past
from plugins.module_utils._sources.measure import measure_health
from plugins.module_utils._sources.snapshot import Snapshot
from plugins.plugin_utils._settings.variables import settings_of
from tests.harness import CHECKOUT, variables_of


def snapshot_of(host, cursor=None, **variables):
    settings = settings_of(HealthSettings, variables_of(host, **variables))
    return measure_health(to_arguments(settings) | {"_cursor": to_json(cursor)}).now


def xid(code):
    return f"NVRM: Xid ({{gpu0.xid}}): {code}, pid=1"


def xids(snapshot):
    return [(event.code, event.lines) for event in snapshot.kernel_log.events]


def test_a_real_h200_keeps_its_fingerprint_through_three_loads():
    folder = CHECKOUT / "tests/fixtures/h200-guest/hosts/here"
    measurements = [json.loads(path.read_text())["measurement"] for path in folder.glob("*.json")]
    snapshots = [measured[key] for measured in measurements for key in ("now", "before", "after") if key in measured]

    assert len(snapshots) == 7
    assert len({fingerprint_of(from_json(Snapshot, snapshot)) for snapshot in snapshots}) == 1


HARMLESS = [
    {"gpu": {0: {"temperature": 70, "field.82": 75, "power_mw": 600000, "sm_mhz": 1980, "memory_mhz": 405}}},
    {"gpu": {0: {"utilization": 100, "used_mib": 500, "process": 7, "clock_events": 0x4}}},
    {"gpu": {0: {"pcie_gen": 1}}, "pci": {"gpu0": {"speed": 2.5}}},
    {"gpu": {0: {"corrected": 3, "corrected_lifetime": 3, "field.94": 3, "field.161.0": 3, "field.163.0": 3}}},
    {"pci": {"gpu0": {"aer_correctable": 3}}, "port": {"all": {"counters": {"symbol_error": 3}}}},
    {"files": {"proc/uptime": "9999999.00 1.00"}, "log": [xid(13)]},
]
COUNTED = [
    {"gpu": {0: {"uncorrected": 1}}},
    {"gpu": {0: {"remap_pending": 1}}},
    {"gpu": {0: {"pcie_width": 8}}},
    {"gpu": {0: {"nvlink_down.3": 1}}},
    {"gpu": {0: {"field.162.0": 1}}},
    {"gpu": {0: {"power_limit_mw": 300000}}},
    {"gpu": {0: {"nvmlDeviceGetPowerUsage": 15}}},
    {"pci": {"slot0": {"aer_fatal": 1}}},
    {"port": {"all": {"counters": {"link_downed": 1}}}},
    {"port": {"all": {"state": "DOWN"}}},
    {"unlisted": ["nic0"]},
    {"gpu": {0: {"clock_events": 0x40}}},
    {"unlisted": ["gpu0"]},
    {"files": {"proc/sys/kernel/random/boot_id": "another"}},
]


@pytest.mark.parametrize(("changes", "counts"), [(HARMLESS, False), (COUNTED, True)], ids=["harmless", "counted"])
def test_only_a_change_that_no_healthy_host_makes_alters_the_fingerprint(server, changes, counts):
    host = server(gpus=1)
    fingerprint = fingerprint_of(snapshot_of(host))
    for change in changes:
        host.change(**change)
        previous, fingerprint = fingerprint, fingerprint_of(snapshot_of(host))
        assert (fingerprint != previous) == counts, change


def test_the_controller_gets_the_same_fingerprint_from_json(server):
    snapshot = snapshot_of(server(model="b200", gpus=2, gpu={1: {"*": "crash"}}))
    decoded = from_json(Snapshot, json.loads(json.dumps(to_json(snapshot), sort_keys=True)))

    assert fingerprint_of(decoded) == fingerprint_of(snapshot)


def test_each_kernel_line_is_seen_once(server):
    host, cursor, seen = server(gpus=1, log=[xid(13)]), Cursor(), []
    for lines in ([], [], [xid(13), xid(48)], []):
        host.change(log=lines)
        snapshot = snapshot_of(host, cursor)
        cursor = moved_past(cursor, snapshot)
        seen.append(xids(snapshot))

    assert seen == [[(13, 1)], [], [(13, 1), (48, 1)], []]


def test_a_cursor_of_another_boot_hides_nothing(server):
    host = server(gpus=1, log=[xid(13)])
    cursor = moved_past(Cursor(), snapshot_of(host))
    host.reboot()

    assert xids(snapshot_of(host, cursor)) == [(13, 1)]


def test_a_log_that_lags_behind_the_cursor_does_not_move_it_back(server):
    host = server(gpus=1, log=[xid(13)])
    ahead = Cursor(snapshot_of(host).system.boot_id, 1e9)

    assert moved_past(ahead, snapshot_of(host, ahead)).log_s == 1e9


def test_a_snapshot_has_its_boot_id_when_the_system_source_hangs(server):
    host = server(gpus=1)
    boot_id = snapshot_of(host).system.boot_id
    (host.root / "proc/cpuinfo").unlink()
    os.mkfifo(host.root / "proc/cpuinfo")

    snapshot = snapshot_of(host, probe_timeout_s=1)

    assert (snapshot.system.boot_id, "system" in snapshot.unread) == (boot_id, True)
