"""Take this host through one phase of the run."""

from typing import Any

from ..module_utils._measurements.present import present
from ..plugin_utils._ansible.actions import RUN_VARIABLE, HostAction
from ..plugin_utils._run.engine import Phase, advance, turns_in


class ActionModule(HostAction):
    NEEDS_A_RUN = True

    def act(self) -> dict[str, Any]:
        phase = Phase(self._task.args["phase"])
        is_done = advance(self.host, phase, self.transport, takes_turns=self.has_more_hosts_than_forks)
        if phase is Phase.PASSIVE and self.host.checks and self.task_vars[RUN_VARIABLE]["sets_facts"]:
            record = self.host.records.get("health") or self.host.records.get("facts")
            if record:  # a host that only holds a job's logs has neither
                self.set_facts(record)
        return {"phase": phase.value, "turns": 0 if is_done else turns_in(present(self.active_run), phase)}
