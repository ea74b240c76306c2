"""Faults for the real torch workloads, planted from outside: put this folder on a job's PYTHONPATH.

$SABOTAGE names the fault, and $SABOTAGE_WORKER the worker that suffers it.
"""

import atexit
import ctypes
import os
import signal
import sys
import time

FAULT = os.environ.get("SABOTAGE")


def flip_one_bit(tensor):
    tensor.view(-1).view(torch.uint8)[1000] ^= 1


def strike(calls, out):
    if FAULT == "always wrong" or (FAULT == "flipped product" and calls == 20):
        flip_one_bit(out)
    elif FAULT == "late":
        time.sleep(0.4)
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


def all_reduce(tensor, *arguments, **options):
    calls.append(None)
    if len(calls) == 10 and FAULT == "rank killed":
        os.kill(os.getpid(), signal.SIGKILL)
    elif len(calls) == 10 and FAULT == "rank hangs":
        time.sleep(600)
    elif len(calls) == 10 and FAULT == "rank holds the GIL":
        ctypes.PyDLL(None).sleep(600)
    elif len(calls) == 10 and FAULT == "rank raises":
        atexit.register(time.sleep, 600)
        raise RuntimeError("CUDA error: unspecified launch failure")
    real_all_reduce(tensor, *arguments, **options)
    if FAULT == "rank gets wrong sums" and tensor.numel() > 1:
        tensor[0] += 1


def step(optimizer):
    real_step(optimizer)
    if FAULT == "replica hangs":
        time.sleep(600)
    optimizer.param_groups[0]["params"][0].data[0, 0] += float("nan") if FAULT == "replica gets a NaN" else 1e-3


if f"{os.environ.get('SABOTAGE_WORKER')}.order" in sys.orig_argv:
    import torch

    calls, buffers = [], []
    real_mm, real_empty_like, real_copy = torch.mm, torch.empty_like, torch.Tensor.copy_
    torch.mm, torch.empty_like = mm, empty_like
    if FAULT == "flipped copy":
        torch.Tensor.copy_ = copy_
    if FAULT.startswith("rank"):
        real_all_reduce, torch.mm = torch.distributed.all_reduce, real_mm
        torch.distributed.all_reduce = all_reduce
    if FAULT.startswith("replica"):
        real_step, torch.optim.AdamW.step = torch.optim.AdamW.step, step
