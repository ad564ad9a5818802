"""A set of calls of the C API, beside NumPy and PyTorch on the CPU, or CuPy and PyTorch on the GPU."""

import argparse
import importlib
import importlib.util
import math
import os
import statistics
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

sys.path.append(str(Path(__file__).parent.parent))
import figures  # noqa: E402
from api import Call, Redux  # noqa: E402

Peer = Callable[..., Any] | None
Case = tuple[str, Call, tuple[Any, ...], Peer, Peer]  # a name, redux's call, and the peers' arguments and calls


def whole_arrays(r: Redux, xp: Any, t: Any, d: Any, f: Any) -> Iterator[Case]:
    h, b, k, z = f.astype("float16"), (f * 255).astype("uint8"), (d * 1e6).astype("int32"), d.view("complex128")
    other, gaps = f[::-1].copy(), xp.where(f < 0.1, xp.nan, f).astype("float32")
    yield "mean of f16", r.whole("sum mean", h), (h,), lambda x: x.mean(dtype="float32"), lambda x: x.mean()
    yield "sum of u8", r.whole("sum", b), (b,), xp.sum, lambda x: x.sum()
    yield "max of u8", r.whole("max", b), (b,), xp.max, lambda x: x.max()
    yield "argmin of i32", r.whole("argmin", k), (k,), xp.argmin, lambda x: x.argmin()
    yield "argmax of f32", r.whole("argmax", f), (f,), xp.argmax, lambda x: x.argmax()
    yield "norm of f64", r.whole("norm", d), (d,), xp.linalg.norm, lambda x: x.norm()
    yield "sum of c64", r.whole("sum", z), (z,), xp.sum, lambda x: x.sum()
    yield "variance of f32", r.whole("meanvar", f), (f,), xp.var, lambda x: t.var_mean(x)
    yield "range of f64", r.whole("minmax", d), (d,), xp.max, lambda x: t.aminmax(x)
    yield "sum without NaN", r.whole("sum skip_nan", gaps), (gaps,), xp.nansum, lambda x: x.nansum()
    yield "count of non-zero u8", r.whole("sum nonzero", b), (b,), xp.count_nonzero, lambda x: x.count_nonzero()
    yield "dot of f32", r.whole("sum dot", f, other), (f, other), xp.dot, lambda x, y: x.dot(y)
    yield ("greatest difference", r.whole("max abs_diff", f, other), (f, other), lambda x, y: abs(x - y).max(),
           lambda x, y: t.dist(x, y, math.inf))
    yield "every third f64", r.whole("sum", d[::3]), (d[::3],), xp.sum, lambda x: x.sum()


def along_axes(r: Redux, d: Any, f: Any) -> Iterator[Case]:
    n, side = f.size, math.isqrt(f.size)
    square, images, points = f.reshape(side, side), f.reshape(-1, 16, 32, 32), d[:n // 3 * 3].reshape(-1, 3)
    shapes = (
        ("sum", "rows of 3", points, (1,)), ("sum", "3 columns", points, (0,)),
        ("sum mean", "rows of 100", f[:n // 100 * 100].reshape(-1, 100), (1,)),
        ("sum", "100 columns", f[:n // 100 * 100].reshape(-1, 100), (0,)),
        ("argmax", "rows of 10", f[:n // 10 * 10].reshape(-1, 10), (1,)),
        ("argmax", "rows of 1000", f[:n // 1000 * 1000].reshape(-1, 1000), (1,)),
        ("max", "a square's columns", square, (0,)), ("argmin", "a square's columns", square, (0,)),
        ("sum", "a transposed square", square.T, (0, 1)), ("sum", "a square's inside", square[1:-1, 1:-1], (0, 1)),
        ("sum mean", "each channel", images, (0, 2, 3)), ("max", "each plane", images, (2, 3)),
        ("sum", "the channels", images, (1,)), ("max", "2 x 2 blocks", f.reshape(side // 2, 2, side // 2, 2), (1, 3)),
        ("sum", "a stack of 8", d.reshape(8, -1), (0,)))
    for how, name, x, axes in shapes:
        method = how.split()[-1]
        where = axes[0] if len(axes) == 1 else axes
        yield (f"{method} of {name}", r.axes(how, x, axes), (x,), lambda a, m=method, w=where: getattr(a, m)(w),
               lambda a, m=method, w=where: getattr(a, "amax" if m == "max" else m)(w))


def by_group(r: Redux, xp: Any, t: Any, d: Any, f: Any) -> Iterator[Case]:
    n = f.size
    for bins in (10, 3000):
        keys = (d[::-1] ** 2 * bins).astype("int64")
        yield (f"counts of {bins} keys", r.histogram(keys, bins), (keys,),
               lambda k, b=bins: xp.bincount(k, minlength=b), lambda k: k.bincount())
        yield (f"sum by {bins} keys", r.keys("sum", d, keys, bins), (d, keys),
               lambda x, k, b=bins: xp.bincount(k, x, b), lambda x, k, b=bins: x.new_zeros(b).index_add_(0, k, x))
    yield ("max by 3000 keys", r.keys("max", f, keys, bins), (f, keys), None,
           lambda x, k: x.new_zeros(3000).scatter_reduce_(0, k, x, "amax"))
    for mean in (6, 500):
        lengths = 1 + (d[:n // mean // 2] * (2 * mean - 1)).astype("int64")
        offsets = xp.concatenate([xp.zeros(1, "int64"), xp.cumsum(lengths)])
        x = f[:int(offsets[-1])]
        yield (f"sum of segments of {mean}", r.segments("sum", x, offsets), (x, offsets),
               (lambda a, o: xp.add.reduceat(a, o[:-1])) if xp.__name__ == "numpy" else None,
               lambda a, o: t.segment_reduce(a, "sum", offsets=o, unsafe=True))
    counts, rows = (f * 9).astype("int64"), f.reshape(-1, 256)
    yield "running sum of f64", r.scan("sum", d), (d,), xp.cumsum, lambda x: x.cumsum(0)
    yield "running sum of i64", r.scan("sum", counts), (counts,), xp.cumsum, lambda x: x.cumsum(0)
    yield "running sums in rows", r.scan("sum", rows), (rows,), lambda x: x.cumsum(1), lambda x: x.cumsum(1)
    yield ("running max", r.scan("max", f), (f,), xp.maximum.accumulate if xp.__name__ == "numpy" else None,
           lambda x: x.cummax(0))


def median_us(call: Callable[[], Any], wait: Callable[[], None]) -> float:
    """Over batches of about a millisecond, once the last contender's threads have stopped spinning."""
    def batch_us(count: int) -> float:
        began = time.perf_counter()
        for _ in range(count):
            call()
        wait()
        return (time.perf_counter() - began) * 1e6 / count

    time.sleep(0.02)
    batch_us(1)
    once = batch_us(1)
    return once if once > 30000 else statistics.median(batch_us(max(2, int(1000 / once))) for _ in range(7))


def compare(case: Case, xp: Any, torch: Any, n: int) -> float:
    """Returns redux's speed over the quickest peer's."""
    name, (call, out), arguments, array_peer, torch_peer = case
    on_gpu = xp.__name__ == "cupy"
    wait = xp.cuda.Device().synchronize if on_gpu else lambda: None
    us = {"redux": median_us(call, wait)}
    if array_peer:
        us["CuPy" if on_gpu else "NumPy"] = median_us(partial(array_peer, *arguments), wait)
        wanted = xp.ravel(xp.asarray(array_peer(*arguments)))
        if not xp.allclose(out[-wanted.size:], wanted, rtol=1e-2):
            raise SystemExit(f"benchmark failed: {name}")
    if torch and torch_peer:
        tensors = [torch.from_dlpack(argument) for argument in arguments]
        us["PyTorch"] = median_us(partial(torch_peer, *tensors), wait)
    hardware = torch.cuda.get_device_name() if on_gpu else f"{os.cpu_count()} threads"
    for contender, taken in us.items():
        figures.record(f"calls-{'gpu' if on_gpu else 'cpu'}", name, n, contender, taken, 0, hardware)
    speed = min((taken for peer, taken in us.items() if peer != "redux"), default=math.nan) / us["redux"]
    print(f"{name:30}", *(f"{peer} {taken:9.1f}" for peer, taken in us.items()), f"{speed:6.2f}", "*" * (speed < 0.95))
    return speed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", help="the path of libredux.so")
    parser.add_argument("device", choices=("cpu", "gpu"))
    parser.add_argument("part", nargs="?", default="", help="only the calls whose names hold this")
    given = parser.parse_args()
    torch = importlib.import_module("torch") if importlib.util.find_spec("torch") else None
    name = "numpy" if given.device == "cpu" else "cupy"
    if not importlib.util.find_spec(name) or (name == "cupy" and not (torch and torch.cuda.is_available())):
        print(f"\n## A set of calls: skipped, no {name} or no device")
        return
    xp = importlib.import_module(name)
    redux = Redux(given.library, xp)
    for power in (16, 24 if given.device == "cpu" else 26):
        print(f"\n## A set of calls on the {given.device.upper()}, 2^{power}: us, and speed over the best peer's")
        d = xp.random.default_rng(power).random(1 << power)
        f = d.astype("float32")
        groups = whole_arrays(redux, xp, torch, d, f), along_axes(redux, d, f), by_group(redux, xp, torch, d, f)
        speeds = [compare(case, xp, torch, d.size) for group in groups for case in group if given.part in case[0]]
        print(f"geometric mean {statistics.geometric_mean(s for s in speeds if not math.isnan(s)):.2f}")


if __name__ == "__main__":
    main()
