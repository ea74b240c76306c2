"""What all our action plugins share. Each adapts one task to one call of the engine."""

import gc
import multiprocessing
import os
import threading
from contextlib import suppress
from dataclasses import replace
from functools import cache, cached_property
from typing import Any

from ansible import context
from ansible.errors import AnsibleActionFail
from ansible.plugins.action import ActionBase

from ...module_utils._measurements.codec import from_json, prepare_decoders, to_json
from ...module_utils._results.job import JobStatus
from ...module_utils._results.load import Load
from ...module_utils._sources.snapshot import Health
from .._checks.facts import facts_of
from .._checks.judge import DAMAGE, host_in
from .._model.finding import in_the_sites_words
from .._report.terminal import gist
from .._run.host_run import ActiveRun, HostRun
from .._settings.catalog_file import catalog_at
from .._settings.values import SettingsError
from .._settings.variables import Variables, parse_variables
from .._store.files import StoreError
from .._store.records import Record
from .screen import Screen
from .transport import AnsibleTransport
from .variables import own_variables


def skipped(reason: str) -> dict[str, Any]:
    return {"skipped": True, "skip_reason": reason, "msg": reason}


# The plan's result is registered under this name. Unlike a fact, it cannot reach a fact cache and outlive the run.
RUN_VARIABLE = "_gpufleet_run"
NOT_PLANNED = skipped("This check is not part of the run.")

prepare_decoders(ActiveRun, Record, Health, JobStatus, Load)  # once, before Ansible forks its workers


@cache
def _end_with_the_controller() -> None:
    """Exit when ansible-playbook does, even if it is killed or loses its terminal.

    A worker has a session of its own, and would otherwise go on starting loads beside the run that resumes this one.
    """

    def watch(controller: multiprocessing.process.BaseProcess) -> None:
        controller.join()
        os._exit(1)

    if controller := multiprocessing.parent_process():
        threading.Thread(target=watch, args=(controller,), daemon=True).start()


class Action(ActionBase):
    """A subclass says what to do in `act`. A finding never fails the task, and a bad argument does."""

    NEEDS_A_RUN = False

    def run(self, tmp: str | None = None, task_vars: dict[str, Any] | None = None) -> dict[str, Any]:
        gc.freeze()  # this is a forked worker, and a collection would copy every page that it shares with Ansible
        _end_with_the_controller()
        self.task_vars = task_vars or {}
        registered = self.task_vars.get(RUN_VARIABLE, {})
        self.active_run = from_json(ActiveRun, dict(registered["planned"])) if "planned" in registered else None
        self.is_left_out_by_tags = bool(registered.get("is_left_out_by_tags"))
        try:
            if self.NEEDS_A_RUN and self.active_run is None:
                return self._without_a_run()
            return {"changed": False, **self.act()}
        except (SettingsError, StoreError) as error:
            raise AnsibleActionFail(str(error)) from None

    def act(self) -> dict[str, Any]:
        raise NotImplementedError

    def _without_a_run(self) -> dict[str, Any]:
        if self.is_left_out_by_tags:
            return NOT_PLANNED
        cause = "--start-at-task has skipped its plan" if context.CLIARGS.get("start_at_task") else "it has no plan"
        raise SettingsError(
            f"This task is part of a run, and {cause}. "
            "Choose checks with --tags, or continue a run with -e gpufleet_resume=true."
        )


class HostAction(Action):
    """An action that works on one host."""

    def run(self, tmp: str | None = None, task_vars: dict[str, Any] | None = None) -> dict[str, Any]:
        self.transport = AnsibleTransport(lambda name, given: self._execute_module(name, given, task_vars=task_vars))
        result = super().run(tmp, task_vars)
        return {**result, "ansible_facts": self.transport.facts} if self.transport.facts else result

    @cached_property
    def variables(self) -> Variables:
        variables = parse_variables(own_variables(self.task_vars, self._templar))
        if self.active_run is None:  # a run's plan has read it already
            catalog_at(variables.get("catalog"))
        return variables

    @cached_property
    def host(self) -> HostRun:
        return self.host_in_run(self.active_run)

    def host_in_run(self, run: ActiveRun | None) -> HostRun:
        name = str(self.task_vars["inventory_hostname"])
        screen = Screen(run.folder.path if run else None, is_plain=not self.NEEDS_A_RUN)
        return HostRun(
            name,
            self.variables,
            run,
            is_check_mode=self._task.check_mode,
            tell=screen.tell,
            tells_every_alarm=screen.is_live,
        )

    @property
    def has_more_hosts_than_forks(self) -> bool:
        return bool(len(self.task_vars["ansible_play_batch"]) > self.task_vars["ansible_forks"])

    def set_facts(self, record: Record) -> None:
        with suppress(*DAMAGE):  # its check says what is wrong with it
            self.transport.facts["gpufleet"] = facts_of(host_in(record, self.host.variables))

    def result_of(self, record: Record) -> dict[str, Any]:
        """Return the task's result. In a run an unreachable host does not fail it, so that the report is reached."""
        judgement, catalog = self.host.judgement(record), catalog_at(self.host.variables.get("catalog"))
        judgement = replace(judgement, findings=in_the_sites_words(judgement.findings, catalog))
        result = {
            **to_json(judgement),
            "measurement": to_json(record.measurement),
            "msg": gist(record.check, judgement),
        }
        if record.unreachable and self.active_run is None:
            result.update(unreachable=True, msg=judgement.reason)
        return result
