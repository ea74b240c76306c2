"""Measure and judge this machine as a sweep of one host does, with the run kept in memory."""

import json
import os
import time
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from ...module_utils._measurements.codec import dump_json, to_json
from ...module_utils._options.checks import HealthSettings
from ...module_utils._options.option import options_of, to_arguments
from ...module_utils._sources.measure import measure_health
from .._fleet.fleet import JudgedFleet, JudgingOptions, compare_run, conclude_run
from .._fleet.judged import FACTS, HEALTH, CheckError, JudgedRun
from .._fleet.rules import HostUpdate, NewGap, updated
from .._fleet.stored_run import judge_host
from .._fleet.waiver_file import select_waived_hosts
from .._model.judgement import Gap
from .._phrases import listed, timestamp
from .._settings.catalog_file import catalog_at
from .._settings.values import SettingsError
from .._settings.variables import PREFIX, Variables, parse_variables, settings_of
from .._store.folder import RunFolder
from .._store.records import Record, Run
from .host_patterns import select_this_host
from .line import STATES, line_for
from .request import Answer, Request

_PROFILE, _CHECKS = "sweep", (FACTS, HEALTH)
# Any other variable asks for work that only a playbook does. If it were ignored, that would seem to be done.
_TAKEN = {"catalog", "label", "rack", "waivers", *(option.variable for option in options_of(HealthSettings).values())}


def check(request: Request) -> Answer:
    """Raises SettingsError, before any probe, for a wrong variable or file."""
    variables = _variables(request.settings)
    catalog = catalog_at(variables.get("catalog"))
    path, select = request.waivers or variables.get("waivers"), partial(select_this_host, request.name, request.groups)
    options = JudgingOptions(waivers=select_waived_hosts(Path(path).expanduser(), select) if path else {})
    settings = settings_of(HealthSettings, variables)
    if settings.window_s >= request.probing_s:
        raise SettingsError(f"A window of {settings.window_s:g} s does not fit into the deadline. Raise --deadline.")

    label, started_at = variables.get("label", ""), timestamp(time.time())
    run = Run("check", _PROFILE, label, started_at, _CHECKS, {request.name: {}}, is_limited=True)  # to one of a rack
    arguments = {**to_arguments(settings), "_site_lines": to_json(catalog.site_lines)}
    ends_s = request.started_s + request.probing_s
    health = measure_health(arguments, skipped=request.skipped, ends_s=ends_s)
    lacking: list[HostUpdate] = [NewGap(request.name, Gap(name, "left out by --skip")) for name in request.skipped]
    if time.monotonic() >= ends_s:
        unread = f", without the {listed(health.now.unread)} reading" if health.now.unread else ""
        reason = f"the probes were stopped after {request.probing_s:.0f} s{unread}. Raise --deadline"
        lacking.append(CheckError(request.name, HEALTH, reason))

    host = judge_host(run, request.name, {HEALTH: Record(HEALTH, json.loads(dump_json(health)))}, {}, variables, None)
    judged = updated(JudgedRun(run, {request.name: host}, None, None), lacking)
    fleet = conclude_run(compare_run(judged, options), options)
    conclusion = fleet.conclusions[request.name]
    if request.is_json:
        return Answer(STATES[conclusion.verdict], _report_json(fleet))
    return line_for(host, conclusion, catalog)


def _variables(assignments: Sequence[str]) -> Variables:
    given: dict[str, Any] = {}
    for name, equals, value in (each.partition("=") for each in assignments):
        if not equals:
            raise SettingsError(f"--set takes NAME=VALUE, such as expected_gpus=8, not {name!r}.")
        given[PREFIX + name.strip().removeprefix(PREFIX)] = value
    variables = parse_variables(given)
    refused = ["profile"] * (variables.pop("profile", _PROFILE) != _PROFILE)
    refused += ["checks"] * (not set(variables.pop("checks", ())) <= set(_CHECKS))
    refused += ["device=cpu"] * (variables.get("device") == "cpu")
    refused += [name for name, value in variables.items() if value and name not in _TAKEN]
    if refused:
        raise SettingsError(f"Only the playbooks take {listed(refused)}. This command is a sweep of one machine.")
    return {**variables, "profile": _PROFILE}


def _report_json(fleet: JudgedFleet) -> str:
    from .._report.build import report_of  # only here, since a prolog pays for every import

    report = report_of(RunFolder(Path(os.devnull)), fleet)  # the folder has only a run's catalogue and its loads' logs
    return dump_json(report)
