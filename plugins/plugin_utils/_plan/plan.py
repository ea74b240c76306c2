"""What one run will do, decided before any host is touched."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from .._catalog.profiles import PROFILES
from .values import PlanError, did_you_mean
from .variables import CHECKS, PASSIVE_CHECKS, PREFIX, RUN_OPTIONS, parse_variables, run_setting, settings_for

MOST_HOSTS_LOADED_UNASKED = 16
_ANSIBLE_TAGS = {"all", "always", "never", "tagged", "untagged"}


@dataclass(frozen=True)
class Invocation:
    """How ansible-playbook was called."""

    tags: Sequence[str] = ("all",)
    skip_tags: Sequence[str] = ()
    is_limited: bool = False
    is_check_mode: bool = False
    is_sweep: bool = False


@dataclass(frozen=True)
class Plan:
    checks: tuple[str, ...]
    run: Mapping[str, Any]  # every one of RUN_OPTIONS
    hosts: Mapping[str, Mapping[str, Any]]  # each host's own variables


def make_plan(found: Mapping[str, Mapping[str, Any]], invocation: Invocation) -> Plan:
    run, hosts = read_variables(found)
    if invocation.is_sweep:
        run["profile"] = "sweep"
    checks = _checks(run, invocation)
    is_load = not invocation.is_check_mode and not set(checks) <= set(PASSIVE_CHECKS)
    if is_load and len(hosts) > MOST_HOSTS_LOADED_UNASKED and not (invocation.is_limited or run["confirm_load"]):
        raise PlanError(
            f"This would put load on all {len(hosts)} hosts of the inventory. "
            "Choose hosts with --limit, or add -e gpufleet_confirm_load=true."
        )
    return Plan(checks, run, hosts)


def read_variables(found: Mapping[str, Mapping[str, Any]]) -> tuple[dict[str, Any], dict[str, dict[str, Any]]]:
    """Check each host's variables, and part those of the run from those of the host."""
    parsed = {}
    for host, variables in found.items():
        try:
            parsed[host] = parse_variables(variables)
            settings_for("health", parsed[host])
        except PlanError as error:
            raise PlanError(f"{error} (Seen on host {host}.)") from None
    run = {name: _agreed(name, parsed) for name in RUN_OPTIONS}
    return run, {host: {name: each[name] for name in each if name not in run} for host, each in parsed.items()}


def _agreed(name: str, hosts: Mapping[str, Mapping[str, Any]]) -> Any:
    (first, value), *others = ((host, run_setting(name, variables)) for host, variables in hosts.items())
    for host, other in others:
        if other != value:
            raise PlanError(
                f"{PREFIX}{name} describes the whole run, but {first} has {value!r} and {host} has {other!r}. "
                "Set it with -e, or in group_vars/all."
            )
    return value


def _checks(run: Mapping[str, Any], invocation: Invocation) -> tuple[str, ...]:
    asked = PROFILES[run["profile"]].checks if run["checks"] is None else run["checks"]
    tags = set(invocation.tags) - _ANSIBLE_TAGS
    for tag in sorted({*tags, *invocation.skip_tags} - {*CHECKS, *_ANSIBLE_TAGS}):
        # Another tag may belong to the operator's own tasks, but one this close to a check's name is a slip.
        if hint := did_you_mean(tag, CHECKS, cutoff=0.8):
            raise PlanError(f"There is no check named {tag}.{hint}")
    chosen = {
        check
        for check in asked
        if ("all" in invocation.tags or not tags or check in tags)
        and check not in invocation.skip_tags
        and (check in PASSIVE_CHECKS or not invocation.is_sweep)
    }
    if not chosen:
        raise PlanError(
            f"No check is left to run. The run asks for {', '.join(asked) or 'none'}, which --tags and --skip-tags "
            f"can only narrow{', and a sweep runs no load' if invocation.is_sweep else ''}."
        )
    if not chosen <= set(PASSIVE_CHECKS):
        chosen.add("health")
    return tuple(check for check in CHECKS if check in chosen)
