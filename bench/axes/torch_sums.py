"""Prints PyTorch's time in microseconds for each case of cases.h, or nothing without PyTorch or a GPU."""

import importlib
import statistics
import sys
from typing import Any

ELEMENTS = 1 << 28
ROWS = (4, 1 << 14, 1 << 22, 1 << 26)
SAMPLES = 11
BATCH = 4


def queued_us(torch: Any, matrix: Any, axis: int) -> float:
    """The median time of one sum among several queued back to back, as in gpu.cuh."""
    sums = matrix.sum(axis)
    began, ended = (torch.cuda.Event(enable_timing=True) for _ in range(2))
    samples: list[float] = []
    for _ in range(SAMPLES):
        torch.sum(matrix, axis, out=sums)
        began.record()
        for _ in range(BATCH):
            torch.sum(matrix, axis, out=sums)
        ended.record()
        ended.synchronize()
        samples.append(began.elapsed_time(ended) * 1e3 / BATCH)
    return statistics.median(samples)


def main() -> None:
    try:
        torch = importlib.import_module("torch")
    except ImportError:
        print("PyTorch is not installed, so it is skipped", file=sys.stderr)
        return
    if not torch.cuda.is_available():
        return
    elements = torch.rand(ELEMENTS, device="cuda")
    for axis in (0, 1):
        for rows in ROWS:
            print(queued_us(torch, elements.view(rows, -1), axis))


if __name__ == "__main__":
    main()
