"""The simplest timing of the same work on GPU 0, by the wall clock, for the torch engines to be held against."""

import json
import time

import torch


def seconds_each(work, warmup, times):
    for _ in range(warmup):
        work()
    torch.cuda.synchronize()
    started = time.perf_counter()
    for _ in range(times):
        work()
    torch.cuda.synchronize()
    return (time.perf_counter() - started) / times


def copy_gb_s(target, source):
    return source.nbytes / seconds_each(lambda: target.copy_(source, non_blocking=True), 10, 50) / 1e9


def tflops(dtype):
    left, right = (torch.randn(8192, 8192, device="cuda", dtype=dtype) for _ in range(2))
    times = int(2 / seconds_each(lambda: left @ right.t(), 1, 3))  # two seconds to settle, and two to measure
    return 2 * 8192**3 / seconds_each(lambda: left @ right.t(), times, times) / 1e12


if __name__ == "__main__":
    on_gpu = torch.randn(128 << 20, device="cuda")
    pinned = on_gpu.cpu().pin_memory()
    figures = {
        "memory.hbm": 2 * copy_gb_s(torch.empty_like(on_gpu), on_gpu),
        "memory.h2d": copy_gb_s(on_gpu, pinned),
        "memory.d2h": copy_gb_s(pinned, on_gpu),
        "compute.fp64": tflops(torch.float64),
        "compute.fp32": tflops(torch.float32),
        "compute.bf16": tflops(torch.bfloat16),
    }
    print(json.dumps(figures))
