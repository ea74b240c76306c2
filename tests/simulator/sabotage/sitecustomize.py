"""Faults for the real torch workloads, planted from outside: put this folder on a job's PYTHONPATH.

$SABOTAGE names the fault, and $SABOTAGE_WORKER the worker that suffers it.
"""

import ctypes
import os
import sys
import time

FAULT = os.environ.get("SABOTAGE")


def flip_one_bit(tensor):
    tensor.view(-1).view(torch.uint8)[1000] ^= 1


def strike(calls, out):
    if FAULT == "always wrong" or (FAULT == "flipped product" and calls == 20):
        flip_one_bit(out)
    elif FAULT == "far off":
        out.mul_(1.5)
    elif calls == 20 and FAULT == "flipped memory":
        flip_one_bit(buffers[-1])
    elif calls == 20 and FAULT == "segfault":
        ctypes.CDLL(None).puts(b"last words from native code")
        ctypes.CDLL(None).fflush(None)
        ctypes.string_at(0)
    elif calls == 20 and FAULT == "hang":
        time.sleep(600)
    elif calls == 20 and FAULT.startswith("raise "):
        raise RuntimeError(FAULT.removeprefix("raise "))


def mm(*arguments, out):
    calls.append(real_mm(*arguments, out=out) is None)
    strike(len(calls), out)


def empty_like(tensor):
    buffers.append(real_empty_like(tensor))
    return buffers[-1]


def copy_(target, source, **options):
    real_copy(target, source, **options)
    flip_one_bit(target)


if f"{os.environ.get('SABOTAGE_WORKER')}.order" in sys.orig_argv:
    import torch

    calls, buffers = [], []
    real_mm, real_empty_like, real_copy = torch.mm, torch.empty_like, torch.Tensor.copy_
    torch.mm, torch.empty_like = mm, empty_like
    if FAULT == "flipped copy":
        torch.Tensor.copy_ = copy_
