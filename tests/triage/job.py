"""A real job on gloo with three process groups, whose rank $VICTIM suffers $FAULT. It follows docs/triage.md."""

import atexit
import ctypes
import os
import re
import signal
import sys
import time
from datetime import timedelta
from pathlib import Path

import torch
import torch.distributed as dist

MANUAL = (Path(__file__).parents[2] / "docs/triage.md").read_text()


def suffer(fault):
    if fault == "exception with slow clean-up":
        atexit.register(time.sleep, 30)
    if fault.startswith("exception"):
        raise ValueError("a bad sample")
    if fault == "segfault":
        ctypes.string_at(0)
    if fault == "SIGKILL":
        os.kill(os.getpid(), signal.SIGKILL)
    if fault == "hang":
        time.sleep(60)
    if fault == "hang holding the GIL":
        signal.signal(signal.SIGTERM, signal.SIG_DFL)  # or the launcher would wait 30 s to kill it
        ctypes.PyDLL(None).sleep(60)


def main():
    timeout, fault = timedelta(seconds=float(os.environ["PATIENCE_S"])), os.environ["FAULT"]
    dist.init_process_group("gloo")
    groups = [dist.new_group(timeout=timeout) for _ in range(2)]
    dist.barrier()
    for step in range(6):
        is_now = step == 3 and dist.get_rank() == int(os.environ["VICTIM"])
        if is_now:
            suffer(fault)
        for group in groups[1:] if is_now and fault == "skipped collective" else groups:
            dist.all_reduce(torch.ones(8), group=group)


def run():
    recipe = {"os": os, "signal": signal, "sys": sys, "torch": torch}
    exec(re.search(r"```python\n(.*?)```", MANUAL, re.DOTALL)[1], recipe)
    recipe["with_dump"](main)


if __name__ == "__main__":
    run()
