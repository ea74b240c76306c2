import pytest

from tests.harness import describe
from tests.site_over_time import DAY, HOUR, MINUTE, closed, newly_found, still_open, verdicts


def growth(report):
    """A high total has a warning of its own, whether or not it grows."""
    return [describe(found) for found in report.hosts["a"].problems if found.is_by_growth]


def port(**counters):
    return {"port": {"mlx5_0": {"counters": counters}}}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("before", "after", "span_s", "is_rebooted", "expected"),
    [
        ({}, port(link_downed=76), DAY, False, ["fail link-flapping on mlx5_0:1"]),
        ({}, port(link_downed=76), DAY, True, ["fail link-flapping on mlx5_0:1"]),
        (port(link_downed=200), port(link_downed=76), DAY, False, ["fail link-flapping on mlx5_0:1"]),  # after a reset
        (port(link_downed=254), port(link_downed=255), 30 * DAY, False, ["fail link-flapping on mlx5_0:1"]),
        ({}, port(link_downed=2), 10 * MINUTE, False, []),  # a reseated cable
        ({}, port(link_downed=6), DAY, True, []),
        ({}, port(link_downed=8), 30 * DAY, False, []),
        (port(link_downed=9), port(link_downed=9), DAY, False, []),
        (port(link_downed=9), port(link_downed=0), DAY, True, []),
        ({}, port(symbol_error=2000), DAY, False, []),
        ({}, port(symbol_error=2000), HOUR, False, ["fail link-errors on mlx5_0:1"]),
        ({}, {"gpu": {1: {"corrected": 100}}}, DAY, False, []),
        ({}, {"gpu": {1: {"corrected": 1000}}}, DAY, False, ["warn ecc-correctable-storm on gpu1"]),
        ({}, {"gpu": {1: {"field.94": 900}}}, DAY, False, []),
        ({}, {"gpu": {1: {"field.94": 900}}}, 10 * MINUTE, False, ["warn pcie-replays on gpu1"]),
    ],
)
def test_growth_since_the_last_run(site, server, before, after, span_s, is_rebooted, expected):
    host = server("a", gpus=2, **before)
    site.sweep({"a": host})
    host.change(**after)
    if is_rebooted:
        host.reboot()
    assert growth(site.sweep({"a": host}, after_s=span_s)) == expected


@pytest.mark.parametrize(("was", "expected"), [({"replay": 0}, ["fail nvlink-errors on gpu1"]), (None, [])])
def test_nvlink_errors_count_only_from_a_reading_of_them(site, clones, was, expected):
    def sweep(counters):
        hosts = clones("a")
        if counters:
            hosts["a"].now["gpus"][1]["nvlinks"][4]["counters"].update(counters)
        else:
            hosts["a"].set_gpu(1, nvlinks=None)
        return site.store(hosts, checks="health")

    sweep(was)
    assert growth(sweep({"replay": 500})) == expected


def test_a_new_adapters_counters_are_no_growth(site, clones):
    site.store(clones("a"), checks="health")
    hosts = clones("a")
    hosts["a"].now["ports"][0].update(guid="0xfeed", counters={"link_downed": 5})
    assert verdicts(site.store(hosts, checks="health")) == {"a": "pass"}


def test_a_flapping_port_closes_once_it_has_been_quiet_for_an_hour(site, server):
    servers = {"a": server("a", gpus=2)}
    site.sweep(servers)
    servers["a"].change(**port(link_downed=40))
    site.sweep(servers)

    why = "it has been quiet for 5 minutes, and must be for 60 minutes"
    assert still_open(site.sweep(servers, after_s=5 * MINUTE)) == {"link-flapping": why}
    assert closed(site.sweep(servers, after_s=HOUR)) == [("a", "link-flapping")]


def test_a_saturated_counter_closes_nothing(site, server):
    servers = {"a": server("a", gpus=2)}
    site.sweep(servers)
    servers["a"].change(**port(link_downed=255))
    site.sweep(servers)

    report = site.sweep(servers)
    assert "saturated" in still_open(report)["link-flapping"]
    assert "further growth of link_downed on mlx5_0:1" in [gap.what for gap in report.hosts["a"].gaps]


def test_a_switch_that_flapped_fails_none_of_its_hosts(site, server):
    servers = {name: server(name, gpus=1) for name in "abcd"}
    site.sweep(servers)
    for name in "abc":
        servers[name].change(**port(link_downed=20))

    report = site.sweep(servers)

    assert verdicts(report) == {"a": "warn", "b": "warn", "c": "warn", "d": "pass"}
    assert "it began on 3 hosts at once" in report.hosts["a"].problems[0].evidence[-1]


@pytest.mark.slow
def test_a_switch_that_flaps_again_fails_nobody_and_a_later_fault_of_one_port_is_new(site, server):
    servers = {name: server(name, gpus=1) for name in "abcd"}
    for total in (0, 20, 40):
        for name in "abc":
            servers[name].change(**port(link_downed=total))
        assert "fail" not in verdicts(site.sweep(servers)).values()
    servers["a"].change(**port(link_downed=90))

    assert newly_found(site.sweep(servers)) == [("a", "link-flapping")]


def test_hourly_sweeps_add_up_a_links_drops(site, server):
    servers, found = {"a": server("a", gpus=1)}, []
    for hour in range(3):
        servers["a"].change(**port(link_downed=2 * hour))
        found.append(growth(site.sweep(servers, after_s=HOUR)))
    assert found == [[], [], ["fail link-flapping on mlx5_0:1"]]


def test_a_port_that_still_drops_now_and_then_is_not_quiet(site, server):
    servers = {"a": server("a", gpus=1)}
    for total, after_s in ((0, DAY), (48, DAY), (50, 2 * HOUR)):
        servers["a"].change(**port(link_downed=total))
        report = site.sweep(servers, after_s=after_s)
    assert growth(report) == ["fail link-flapping on mlx5_0:1"]
