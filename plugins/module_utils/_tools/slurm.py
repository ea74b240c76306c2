"""Read a Slurm node, and drain or undrain it. The controller decides which."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping
from typing import Any

from .._linux.programs import find_program, run_program
from .._linux.redaction import operator_environment, redact
from .._options.modules import SlurmStep
from .._options.option import from_arguments
from .._results.node import Node

# Slurm adds these to a drain's reason when the node dies or reboots (set_node_reason in slurmctld).
_SLURMS_NOTES = re.compile(
    r"(?: : (?:Not responding|Node unexpectedly rebooted|reboot (?:ASAP|requested|issued|timed out)))+$", re.IGNORECASE
)


def parse_node(text: str) -> Node:
    """Parse `scontrol show node`. A state is such as IDLE+DRAIN, with a sign after it in older releases."""
    state = re.search(r"\bState=(\S+)", text)
    if state is None:
        raise OSError(f"scontrol shows no state: {redact(text).strip()[:200]}")
    states = set(re.findall(r"[A-Z_]+", state[1]))
    given = re.search(r"^\s*Reason=(.*?)(?: \[[^][]*@[^][]*])?$", text, re.MULTILINE)
    reason, out_for = _SLURMS_NOTES.sub("", given[1]) if given else "", None
    if "DRAIN" in states:
        out_for = reason
    elif down := states & {"DOWN", "FAIL"}:  # it may still show the reason of a drain that has ended
        out_for = f"{min(down)}: {reason}"
    return Node(out_for, not states.isdisjoint({"ALLOCATED", "MIXED", "COMPLETING"}), "CLOUD" in states)


def change_node(arguments: Mapping[str, Any]) -> Node:
    """Return the node after the step. One that is no longer as the controller saw it is left alone."""
    step = from_arguments(SlurmStep, arguments)
    os.environ.update(operator_environment(step.environment))  # where `redact` finds a token such as SLURM_JWT
    program = find_program("scontrol", step.tools_dir, os.environ) or "scontrol"

    def scontrol(*words: str) -> str:
        reply = run_program([program, *words], step.timeout_s)
        if reply.code:
            raise OSError(f"`scontrol {words[0]}` failed ({reply.last_line})")
        return reply.output

    node = parse_node(scontrol("show", "node", step.node))
    if step.step == "read" or node.out_for != step.seen_out_for:
        return node
    # UNDRAIN, unlike RESUME, leaves a node down that Slurm has meanwhile found so.
    change = ("State=DRAIN", f"Reason={step.reason}") if step.reason else ("State=UNDRAIN",)
    scontrol("update", f"NodeName={step.node}", *change)
    return parse_node(scontrol("show", "node", step.node))
