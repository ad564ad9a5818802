"""PyTorch and CuPy as peers, where they are installed: sums, squared distance and sums along an axis.

The cases and the timing are those of sum.cu, loops_gpu.cu and axes/gpu.cu, and the rows go to $BENCH_CSV beside theirs.
"""

import argparse
import importlib
import importlib.util
import statistics
import time
from collections.abc import Callable
from typing import Any

import figures

POOL = 1 << 30
N = 1 << 28
ROWS = (4, 1 << 14, 1 << 22, 1 << 26)
SLOW_US = 5000


class Peers:
    """Both frameworks work on PyTorch's memory and on the default stream, so its events time both."""

    def __init__(self) -> None:
        self.torch = importlib.import_module("torch")  # before CuPy, so that it gets its own CUDA libraries
        self.cupy: Any = importlib.import_module("cupy") if importlib.util.find_spec("cupy") else None
        self.hardware = self.torch.cuda.get_device_name()
        self.pool = self.torch.rand(POOL, device="cuda")
        self.views = {"PyTorch": self.pool} | ({"CuPy": self.cupy.from_dlpack(self.pool)} if self.cupy else {})

    def record(self, benchmark: str, case: str, size: int, contender: str, us: float, moved: int) -> None:
        rate = moved / us / 1e3
        print(f"{benchmark:15} {case:24} 2^{size.bit_length() - 1:<2} {contender:14} {us:10.1f} us {rate:7.0f} GB/s")
        figures.record(benchmark, case, size, contender, us, rate, self.hardware)

    def queued_us(self, call: Callable[[int], Any], batch: int) -> float:
        began, ended = (self.torch.cuda.Event(enable_timing=True) for _ in range(2))
        samples: list[float] = []
        for first in range(0, 11 * (batch + 1), batch + 1):
            call(first)
            began.record()
            for turn in range(first + 1, first + 1 + batch):
                call(turn)
            ended.record()
            ended.synchronize()
            samples.append(began.elapsed_time(ended) * 1e3 / batch)
            if samples[-1] > SLOW_US:
                break
        return statistics.median(samples)

    def sums(self, name: str, n: int) -> None:
        pool = self.views[name]
        parts = [pool[first:first + n] for first in range(0, min(POOL, 400 * n), n)]
        require_close(float(parts[0].sum()), float(self.pool[:n].sum(dtype=self.torch.float64)), name)
        queued = self.queued_us(lambda turn: parts[turn % len(parts)].sum(), 4 if n > 1 << 24 else 32)
        self.record("sum-queued", "f32", n, name, queued, 4 * n)
        blocking = blocking_us(lambda turn: float(parts[turn % len(parts)].sum()))
        self.record("sum-blocking", "f32", n, name, blocking, 4 * n)

    def distance(self, name: str, function: Callable[[Any, Any], Any]) -> None:
        pool = self.views.get(name, self.pool)
        x, y = pool[:N], pool[N:2 * N]
        require_close(float(function(x, y)), N / 6, name)
        self.record("loops-resident", "squared distance", N, name, blocking_us(lambda _: float(function(x, y))), 8 * N)

    def quickest_distance(self, name: str) -> Callable[[Any, Any], Any]:
        if name == "PyTorch":
            return lambda x, y: (gap := x - y).dot(gap)
        fused = self.cupy.ReductionKernel("T x, T y", "T s", "(x - y) * (x - y)", "a + b", "s = a", "0", "distance")
        # One output is left to one block, so rows go first.
        return lambda x, y: fused(x.reshape(1 << 14, -1), y.reshape(1 << 14, -1), axis=1).sum()

    def axes(self, name: str, rows: int, axis: int) -> None:
        matrix = self.views[name][:N].reshape(rows, -1)
        sums = matrix.sum(axis)
        first = self.pool[:N].reshape(rows, -1).select(1 - axis, 0)
        require_close(float(sums[0]), float(first.sum(dtype=self.torch.float64)), name)
        us = self.queued_us(lambda _: matrix.sum(axis), 4 if name == "PyTorch" else 1)
        self.record("axes", f"{rows} x {N // rows}, axis {axis}", N, name, us, 4 * (N + len(sums)))

    def keys(self, bits: int, bins: int) -> None:
        n, torch = 1 << 26, self.torch
        x = (self.pool[:n] * 2.6 - 1.3).to(getattr(torch, f"float{bits}"))
        keys = torch.randint(bins, (n,), device="cuda", dtype=torch.int32)
        sums = x.new_zeros(bins)
        torch.use_deterministic_algorithms(True)
        us = self.queued_us(lambda _: sums.zero_().index_add_(0, keys, x), 1)
        torch.use_deterministic_algorithms(False)
        self.record("bins-few" if bins <= 4096 else "bins-many", f"f{bits}, {bins} of {bins} bins, exponents within 1",
                    n, "PyTorch deterministic", us, n * (bits // 8 + 4))


def blocking_us(call: Callable[[int], Any]) -> float:
    samples = []
    for turn in range(41):
        began = time.perf_counter()
        call(turn)
        samples.append((time.perf_counter() - began) * 1e6)
    return statistics.median(samples[10:])


def require_close(got: float, want: float, name: str) -> None:
    if not abs(got - want) <= 1e-2 * want:
        raise SystemExit(f"benchmark failed: {name} gave {got}, not {want}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--no-compile", action="store_true", help="leave out torch.compile, which is slow to start")
    arguments = parser.parse_args()
    if not importlib.util.find_spec("torch") or not importlib.import_module("torch").cuda.is_available():
        print("\n## PyTorch and CuPy: skipped, no PyTorch or no GPU")
        return
    peers = Peers()
    print(f"\n## {' and '.join(peers.views)}: {peers.hardware}")
    for name in peers.views:
        for log_n in range(10, 31, 2):
            peers.sums(name, 1 << log_n)
        for axis in (0, 1):
            for rows in ROWS:
                peers.axes(name, rows, axis)
        peers.distance(name, peers.quickest_distance(name))
    for bits in (32, 64):
        for bins in (256, 4096, 65536, 10 ** 6, 10 ** 7):
            peers.keys(bits, bins)
    if not arguments.no_compile:
        peers.distance("torch.compile", peers.torch.compile(lambda x, y: ((x - y) ** 2).sum()))


if __name__ == "__main__":
    main()
