"""Open the folder that a plan will fill: a new one, or the one to resume."""

from datetime import UTC, datetime
from pathlib import Path

from .._store.folder import RunFolder
from .._store.records import Run
from .plan import Plan
from .values import PlanError
from .variables import storable


def start_run(plan: Plan) -> tuple[RunFolder, Run]:
    output_dir = Path(plan.run["output_dir"]).expanduser().absolute()
    if plan.run["resume"]:
        folder = RunFolder.find(output_dir, plan.run["run_id"])
        return folder, _resumable(folder.read_run(), plan)
    now = datetime.now(UTC)
    folder = RunFolder.create(output_dir, plan.run["run_id"], now)
    run = Run(
        id=folder.path.name,
        profile=plan.run["profile"],
        label=plan.run["label"],
        started_at=now.isoformat(timespec="seconds"),
        checks=plan.checks,
        hosts={name: storable(variables) for name, variables in plan.hosts.items()},
    )
    folder.write_run(run)
    folder.make_latest()
    return folder, run


def _resumable(run: Run, plan: Plan) -> Run:
    """Results taken under other settings must not be mixed into one report."""
    if (run.profile, run.checks) != (plan.run["profile"], plan.checks):
        raise PlanError(
            f"Run {run.id} has the profile {run.profile} and the checks {', '.join(run.checks)}. "
            "Resume it with the same playbook, variables and tags."
        )
    for name, variables in plan.hosts.items():
        if name not in run.hosts:
            raise PlanError(f"{name} is not part of run {run.id}. Resume it with the same --limit.")
        if run.hosts[name] != storable(variables):
            raise PlanError(f"The variables of {name} have changed since run {run.id}. Start a new run.")
    return run
