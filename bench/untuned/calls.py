"""Times the sets of calls of the C API, beside NumPy and PyTorch on the CPU, or CuPy and PyTorch on the GPU."""

import argparse
import importlib
import importlib.util
import math
import os
import statistics
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

sys.path.append(str(Path(__file__).parent.parent))
import figures  # noqa: E402
from api import Redux  # noqa: E402
from call_sets import SETS, Case  # noqa: E402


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
    parser.add_argument("part", nargs="?", default="", help="only this set, or the calls whose names hold this")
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
        speeds = [compare(case, xp, torch, d.size) for title, cases in SETS.items()
                  for case in cases(redux, xp, torch, d, f)
                  if given.part == title or (given.part not in SETS and given.part in case[0])]
        print(f"geometric mean {statistics.geometric_mean(s for s in speeds if not math.isnan(s)):.2f}")


if __name__ == "__main__":
    main()
