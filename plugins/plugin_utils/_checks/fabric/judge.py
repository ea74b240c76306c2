"""Judge the fabric check: a judgement and links for each host, and findings about the network as a whole."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache

from ....module_utils._measurements.codec import UNPUBLISHED
from ....module_utils._measurements.read_only import read_only
from ....module_utils._options.checks import FabricSettings
from ..._grouping import group_by
from ..._model.finding import Finding
from ..._model.folding import fold
from ..._model.judgement import Blocker, Gap, Judgement, Status, concluded, joined
from ..._model.rules import run_rule
from ..._phrases import counted
from ..._settings.variables import settings_of
from ..._store.records import State
from ..judge import judge, named_for
from ..loads.loaded import Observation, judgement_fields
from ..speeds.unjudged import unjudged_metrics
from .all_hosts import ALL_HOSTS_RUN, AllHostsRun, AllHostsSummary
from .chosen_tests import network_coverage, network_tests, untested_network
from .evidence import Evidence, collect_evidence
from .findings import PairFindings, slow_paths
from .leaf_findings import slow_switches
from .pair_results import NCCL, NVLINK, TCP, Outcome, PairResult, is_latency
from .participants import RailPort, rails_by_name
from .state import FABRIC, FabricState, HostRound
from .trays import Trays

_KEY_UNITS = {"Gb/s": "gbit_s", "GB/s": "gb_s", "us": "us"}
_MOST_DOMAINS_SHOWN = 2


@read_only(slots=True)
class Link:
    """One test between a host and a peer, as it is listed under that host."""

    lane: str  # the test: "tcp", "nccl", "nvlink" or a rail's name
    port: str | None
    peer: str
    peer_port: str | None
    peer_measured: bool
    round: int
    outcome: Outcome
    figures: Mapping[str, float]
    detail: str
    bandwidth: float = field(default=0, metadata=UNPUBLISHED)  # the lowest that was measured


@dataclass(frozen=True)
class FabricSummary:
    mode: str
    rounds: int
    links: Mapping[str, int]  # by outcome, each counted once
    left_out: Mapping[str, str]
    groups: Sequence[Sequence[str]]
    whole_runs: Sequence[AllHostsSummary]

    @property
    def line(self) -> str:
        links = ", ".join(f"{count} {outcome}" for outcome, count in self.links.items()) or "none"
        domains = [run for run in self.whole_runs if run.nvlink_domain]
        speeds = sorted(run.all_reduce_busbw_gb_s for run in domains if run.all_reduce_busbw_gb_s)
        are_many = len(speeds) > _MOST_DOMAINS_SHOWN
        all_hosts = "".join(f" {run.line}" for run in self.whole_runs if not (are_many and run.nvlink_domain))
        if are_many:
            all_hosts += f" Over NVLink, in {len(speeds)} domains: all_reduce at {speeds[0]:g} to {speeds[-1]:g} GB/s."
        return f"{counted(self.rounds, 'round')} in {self.mode} mode. Links: {links}.{all_hosts}"


@dataclass(frozen=True)
class FabricJudgement:
    hosts: Mapping[str, Judgement]
    links: Mapping[str, Sequence[Link]]
    findings: tuple[Finding, ...]
    summary: FabricSummary


def judge_fabric(state: FabricState) -> FabricJudgement:
    """Judge every host. Data or a rule that raises gives the hosts concerned an error, and spares the rest."""
    settings = settings_of(FabricSettings, next(iter(state.variables.values())))
    evidence, rails = collect_evidence(state), rails_by_name(state.participants)
    pairs, trays = PairFindings(state, evidence), Trays(state)
    all_hosts_runs, domain_runs = _latest_runs(state, over_nvlink=False), _latest_runs(state, over_nvlink=True)
    rounds_by_host = group_by(state.host_rounds, lambda host_round: host_round.host)
    paths = [*run_rule(slow_switches, evidence), *run_rule(slow_paths, evidence), *run_rule(pairs.bad_domains.findings)]
    path_failures = [failure for failure in paths if isinstance(failure, Blocker)]
    hosts, links = {}, defaultdict[str, Sequence[Link]](list)
    for host, entry in state.entries.items():
        if host not in rounds_by_host and entry.state is not State.MEASURED:
            hosts[host] = _left_out(state, trays, host)
            continue
        own_links = run_rule(_links, host, evidence, pairs)
        links[host] = [link for link in own_links if isinstance(link, Link)]
        tests = _tests_of(state, trays, host)
        seen = [
            *_single_host_observations(state, host, rounds_by_host.get(host, ())),
            *pairs.of(host, _required_tests(state, evidence, host, tests, rails.get(host, {}))),
            *_all_hosts_observations(host, all_hosts_runs.get(host), tests),
            *run_rule(network_coverage, state, host),
            *run_rule(trays.coverage, host, domain_runs.get(host)),
            *(failure for failure in own_links if isinstance(failure, Blocker)),
            *path_failures,
        ]
        hosts[host] = _conclude(state, host, seen)
    runs = list(dict.fromkeys((*all_hosts_runs.values(), *domain_runs.values())))
    findings = [found for found in paths if isinstance(found, Finding)]
    findings += [found for run in runs for found in run.findings_without_host]
    summary = _summary(state, evidence, settings, runs)
    return FabricJudgement(hosts, links, tuple(replace(found, check=FABRIC) for found in findings), summary)


def _summary(
    state: FabricState, evidence: Evidence, settings: FabricSettings, all_hosts_runs: Sequence[AllHostsRun]
) -> FabricSummary:
    isolations = evidence.by_test.values()
    results = (result for isolation in isolations for result in isolation.by_pair.values())
    splits = (split.groups for isolation in isolations for split in isolation.splits)
    largest_split = max(splits, key=lambda groups: sum(map(len, groups)), default=[])
    left_out = {host: entry.reason or "" for host, entry in state.entries.items() if entry.state is State.BLOCKED}
    return FabricSummary(
        mode=settings.mode,
        rounds=len({end.round for ends in evidence.ends.values() for end in ends if end.load}),
        links=Counter(result.outcome.value for result in results if _is_listed(result)),
        left_out=left_out if len(state.variables) > 1 else {},
        groups=[sorted(group) for group in largest_split],
        whole_runs=[run.summary for run in all_hosts_runs],
    )


def _left_out(state: FabricState, trays: Trays, host: str) -> Judgement:
    """Judge a host that ran no round. Having no partner is no fault, but it may leave something untested."""
    judgement = judge(state.entries[host], state.variables[host])
    if judgement.status is not Status.NOT_APPLICABLE:
        return judgement
    seen: list[Observation] = [*run_rule(untested_network, state, host)]
    if len(state.variables) > 1:
        seen += run_rule(trays.coverage, host, None)
    findings = tuple(found for found in seen if isinstance(found, Finding))
    if blocker := joined(blocker for blocker in seen if isinstance(blocker, Blocker)):
        return named_for(FABRIC, concluded(findings, blocker))
    return named_for(FABRIC, replace(judgement, findings=findings, **judgement_fields(seen)))


def _tests_of(state: FabricState, trays: Trays, host: str) -> list[str]:
    settings = settings_of(FabricSettings, state.variables[host])
    tests = network_tests(state.participants.get(host), settings)
    return [*tests, NVLINK] if settings.tests_nvlink and trays.had_a_partner(host) else tests


def _latest_runs(state: FabricState, *, over_nvlink: bool) -> dict[str, AllHostsRun]:
    """Return each host's last run across all good hosts. There are several if a host dropped out of the first."""
    latest = {}
    for members in state.all_hosts_runs():
        if members[0].over_nvlink == over_nvlink:
            latest.update(dict.fromkeys((member.host for member in members), AllHostsRun(members, state)))
    return latest


def _all_hosts_observations(host: str, run: AllHostsRun | None, tests: Sequence[str]) -> Iterator[Observation]:
    if run:
        yield from run.of(host)
    elif {NCCL, "training"} & set(tests):
        yield Gap(ALL_HOSTS_RUN, "it takes two hosts that have failed nothing")
    if list(tests) == ["training"] and not (run and run.has_trained):
        yield Blocker("it did not train with other hosts, and no other test was asked for")


def _required_tests(
    state: FabricState, evidence: Evidence, host: str, chosen: Sequence[str], rails: Mapping[str, RailPort]
) -> list[str]:
    """Return the tests that a host needs a result of. A blocked test, or leaving early, is reported elsewhere."""
    if state.entries[host].state is not State.MEASURED:
        return []
    tests = set(chosen) - evidence.blocked_tests.get(host, set())
    is_rehearsal = host in state.participants and state.participants[host].is_rehearsal
    required = [TCP]
    if "rdma" in tests and not is_rehearsal:
        required += rails
    return required + [test for test in (NCCL, NVLINK) if test in tests]


def _is_listed(result: PairResult) -> bool:
    """Return whether the report lists a result as a link. A TCP connection that worked is not worth a row."""
    return result.test != TCP or result.failure is not None


def _links(host: str, evidence: Evidence, pairs: PairFindings) -> Iterator[Link]:
    for isolation in evidence.by_test.values():
        for result in isolation.by_host[host]:
            if _is_listed(result) and host in pairs.measured_by(result):
                yield _link(host, result, pairs)


def _link(host: str, result: PairResult, pairs: PairFindings) -> Link:
    peer = result.partner_of(host)
    return Link(
        lane=result.test,
        port=pairs.port_name(host, result),
        peer=peer,
        peer_port=pairs.port_name(peer, result),
        peer_measured=peer in pairs.measured_by(result),
        round=result.round,
        outcome=result.outcome,
        figures={_json_key(measured.name, measured.unit): measured.value for measured in result.measurements},
        detail=result.detail,
        bandwidth=min((measured.value for measured in result.measurements if not is_latency(measured)), default=0),
    )


@cache
def _json_key(name: str, unit: str) -> str:
    """Return a measurement's key in report.json, such as "write_bw_gbit_s". All links share the one string."""
    return f"{name.replace('.', '_')}_{_KEY_UNITS[unit]}"


def _single_host_observations(state: FabricState, host: str, rounds: Sequence[HostRound]) -> Iterator[Observation]:
    """Yield what the rules for any load found on this host during its rounds."""
    for host_round in rounds:
        if judgement := host_round.judgement:
            yield from judgement.findings
            yield from judgement.not_checked
            if (blocker := judgement.blocker) and (judgement.status is Status.ERROR or blocker.is_rule_failure):
                yield blocker
    if host in state.damaged:
        yield state.damaged[host]


def _conclude(state: FabricState, host: str, seen: Sequence[Observation]) -> Judgement:
    entry = state.entries[host]
    is_rehearsal = state.variables[host].get("device") == "cpu"
    seen = [*seen, *run_rule(unjudged_metrics, FABRIC, seen, is_rehearsal=is_rehearsal)]
    findings = fold(found for found in seen if isinstance(found, Finding))
    blockers = [blocker for blocker in seen if isinstance(blocker, Blocker)]
    if entry.state is not State.MEASURED:  # the host left early, or the check has not ended
        left = judge(entry, state.variables[host])
        blockers.insert(0, Blocker(left.reason, left.status))
    return named_for(FABRIC, concluded(findings, joined(blockers), **judgement_fields(seen)))
