"""Prints a Markdown table of each target beside what the benchmarks measured, or puts it into a page."""

import argparse
import math
import re
import statistics
from dataclasses import dataclass
from pathlib import Path

import figures
from figures import Case

BEGIN, END = "<!-- targets -->", "<!-- end of targets -->"
LOOPS_ON_CPU = ("plain", "OpenMP")
FRAMEWORKS = ("cuBLAS", "PyTorch", "CuPy", "torch.compile")


@dataclass(frozen=True)
class Target:
    """A bound on redux's time as a multiple of the quickest peer's or, with no peers, in milliseconds."""

    work: str
    benchmark: str
    peers: tuple[str, ...]
    most: float = math.inf  # of the time
    least: float = 0  # of the speed
    cases: str = ""  # a pattern that their names begin with
    sizes: tuple[int, int] = (0, 64)  # powers of two

    def covers(self, case: Case) -> bool:
        return (case.benchmark == self.benchmark and re.match(self.cases, case.name) is not None
                and 2 ** self.sizes[0] <= case.size <= 2 ** self.sizes[1] and "redux" in case.us
                and (not self.peers or any(peer in case.us for peer in self.peers)))

    def ratio(self, case: Case) -> float:
        theirs = min((case.us[peer] for peer in self.peers if peer in case.us), default=1000)
        return theirs / case.us["redux"] if self.least else case.us["redux"] / theirs

    def shown(self, ratio: float) -> str:
        return f"{ratio:.2f}" if self.peers else f"{ratio:.0f} ms"

    def is_met(self, case: Case) -> bool:
        return self.least <= self.ratio(case) <= self.most


TARGETS = (
    Target("device sum, 2^24 to 2^30", "sum-queued", ("CUB",), most=1, sizes=(24, 30)),
    Target("device sum, 2^14 to 2^20, queued", "sum-queued", ("CUB",), most=0.65, sizes=(14, 20)),
    Target("blocking sum, up to 2^20", "sum-blocking", ("Thrust",), most=0.45, sizes=(0, 20)),
    Target("blocking sum, up to 2^20", "sum-blocking", ("CUB",), most=0.85, sizes=(0, 20)),
    Target("blocking sum, up to 2^20", "sum-blocking", ("empty kernel",), most=1.5, sizes=(0, 20)),
    Target("blocking sum", "sum-blocking", FRAMEWORKS[:3], most=1),
    Target("types and operators, 1 GiB", "operators", ("ceiling",), least=0.93),
    Target("loops on resident data", "loops-resident", ("ceiling",), least=0.92),
    Target("loops on resident data", "loops-resident", ("OpenMP offload",), least=3),
    Target("loops on resident data", "loops-resident", FRAMEWORKS, least=1),
    Target("CG in a region, small 5-point matrices", "cg", ("cuSPARSE",), most=0.5, cases="5-", sizes=(0, 18)),
    Target("CG in a region", "cg", ("cuSPARSE graph",), most=1),
    Target("CG on the CPU", "cg-cpu", ("OpenMP",), most=1),
    Target("a map", "solver-loops", ("device copy",), least=0.95),
    Target("a stencil, and dense products", "solver-loops", ("ceiling",), least=0.9, cases="(?!map)"),
    Target("loops on host data", "loops-host", LOOPS_ON_CPU, least=0.95),
    Target("loops on host data, 2^10", "loops-host", LOOPS_ON_CPU, least=3, sizes=(10, 10)),
    Target("loops on host data, on OpenMP's threads", "loops-shared", LOOPS_ON_CPU, least=0.95),
    Target("sums of exp, log, pow and sin on the CPU", "libm-cpu", LOOPS_ON_CPU, least=3),
    Target("sums of exp, log, pow and sin on the CPU", "libm-cpu", ("-Ofast",), most=1.5),
    Target("the same on the GPU, with CUDA's functions in the peer", "libm-gpu", ("CUB",), most=1.25),
    Target("f32 scan", "scan-queued", ("CUB", "CUB run-to-run"), most=1),
    Target("f32 scan, up to 2^20", "scan-queued", ("CUB run-to-run",), least=2, sizes=(0, 20)),
    Target("compaction and search in a region", "scan-loops", ("CUB",), most=1.05, cases="compaction|search"),
    Target("scans and search on the CPU, 2^24", "scans-cpu", ("plain",), least=4, sizes=(24, 24)),
    Target("scan on the CPU, 2^24", "scans-cpu", ("OpenMP",), most=1, sizes=(24, 24)),
    Target("scans and search on the CPU", "scans-cpu", ("plain",), most=1.2),
    Target("untuned loops on the CPU", "untuned-cpu", LOOPS_ON_CPU, most=1.15),
    Target("untuned loops on resident data", "untuned-gpu", ("ceiling",), least=0.75),
    Target("untuned calls on the GPU", "calls-gpu", FRAMEWORKS, most=1.05),
    Target("untuned calls on the CPU", "calls-cpu", ("NumPy", "PyTorch"), most=1.15),
    Target("short loops", "loops-short", ("plain",), most=1.2),
    Target("an axpy and a dot, under `--openmp -fopenmp`", "mixed", ("OpenMP",), most=1.1),
    Target("pinned array forced onto the GPU", "host-arrays", ("cuMemcpyHtoD",), least=0.9, cases="pinned"),
    Target("ordinary array forced onto the GPU", "host-arrays", ("cuMemcpyHtoD",), least=2.5, cases="ordinary"),
    Target("automatic placement", "placement", ("forced CPU", "forced GPU"), most=1.25),
    Target("the tuner's choice", "tuner", ("sweep",), most=1.02),
    Target("the tuner's choice", "tuner", ("default",), most=1),
    Target("first use, cold caches", "first-use", (), most=1000, cases="cold"),
    Target("first use, warm caches", "first-use", (), most=30, cases="warm"),
    Target("segments by offsets", "segments-offsets", ("ceiling",), most=1.5),
    Target("segments by parents", "segments-parents", ("CUB by key",), most=1),
    Target("256-bin histogram", "histogram", ("CUB",), most=1.1, cases=".* of 256 bins"),
    Target("sums along an axis", "axes", ("ceiling",), least=0.85),
    Target("sums along an axis", "axes", ("PyTorch", "CuPy"), least=1),
    Target("segments on the CPU", "segments-cpu", ("OpenMP",), most=1),
    Target("unsorted keys on the CPU", "keys-cpu", ("OpenMP",), most=1, cases="count"),
    Target("exact sums by key on the CPU", "keys-cpu", ("OpenMP",), most=1.25, cases="sum|loop"),
    Target("axes on the CPU", "axes-cpu", ("OpenMP",), most=1),
    Target("exact sums by key, up to 4096 bins", "bins-few", ("inexact",), most=1.1, cases=".* within 1$"),
    Target("exact sums by key, more bins", "bins-many", ("inexact",), most=2, cases=".* within 1$"),
    Target("exact sums by key, up to 4096 bins", "bins-few", ("PyTorch deterministic",), least=2),
    Target("exact sums by key, more bins", "bins-many", ("PyTorch deterministic",), least=2),
    Target("sections on the GPU", "sections", ("C API",), most=1.15),
    Target("exact segments and axes", "exact-groups", ("ordinary sum",), most=2.5),
    Target("exact sum, 2^28", "exact", ("CUB",), least=0.95, cases=".* within 30$", sizes=(28, 28)),
    Target("exact sum, 2^28", "exact", ("CUB reproducible",), least=1, cases=".* within 30$", sizes=(28, 28)),
    Target("exact sum, exponents within 500", "exact", ("CUB",), most=8, cases=".* within 500$"),
    Target("exact sum on the CPU, out of cache", "exact-cpu", ("ordinary sum",), most=1.5, sizes=(24, 64)),
    Target("exact sum on the CPU, in cache", "exact-cpu", ("plain",), most=1, cases=".* within 30,"),
    Target("drop-in asum and dot", "blas", ("OpenBLAS",), least=0.9, cases=".*(asum|dot)"),
    Target("drop-in dnrm2", "blas", ("OpenBLAS",), least=3, cases=".*nrm2"),
    Target("drop-in idamax", "blas", ("OpenBLAS",), least=2, cases=".*amax"),
    Target("drop-in sasum on device memory", "blas-gpu", ("cuBLAS",), least=1),
)


def row(target: Target, cases: list[Case]) -> str:
    """From the worst case to the best."""
    covered = sorted(filter(target.covers, cases), key=target.ratio, reverse=not target.least)
    bound = f"speed ≥ {target.least:g}" if target.least else f"time ≤ {target.most:g}{'' if target.peers else ' ms'}"
    peers = [peer for peer in target.peers if any(peer in case.us for case in covered)] or target.peers
    cells = [target.work, f"the best of {', '.join(peers)}" if len(peers) > 1 else "".join(peers), bound]
    if not covered:
        return " | ".join(["", *cells, "not measured", "", "", ""]).strip()
    median = statistics.median(map(target.ratio, covered))
    met = sum(map(target.is_met, covered))
    tally = f"{met} of {len(covered)}"
    cells += [tally if met == len(covered) else f"**{tally}**", target.shown(median),
              f"{target.shown(target.ratio(covered[0]))} ({covered[0]})"]
    return " | ".join(["", *cells, ""]).strip()


def table(cases: list[Case]) -> str:
    hardware = "; ".join(dict.fromkeys(case.hardware for case in cases))
    return "\n".join([f"Measured on: {hardware}.", "", "| work | beside | target | met | median | worst |",
                      "|---|---|---|--:|--:|---|", *(row(target, cases) for target in TARGETS)])


def misses(cases: list[Case]) -> str:
    return "\n".join(f"{target.work}, beside {'/'.join(target.peers) or 'the clock'}: {case}: {target.ratio(case):.3f}"
                     for target in TARGETS for case in cases if target.covers(case) and not target.is_met(case))


def update(page: Path, text: str) -> None:
    before, _, rest = page.read_text(encoding="utf-8").partition(BEGIN)
    _, found, after = rest.partition(END)
    if not found:
        raise SystemExit(f"{page} needs the lines {BEGIN} and {END}")
    page.write_text(f"{before}{BEGIN}\n{text}\n{END}{after}", encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("csv", nargs="+")
    parser.add_argument("--misses", action="store_true", help="list every case that misses, instead")
    parser.add_argument("--update", type=Path, metavar="PAGE", help=f"replace what lies between {BEGIN} and {END}")
    arguments = parser.parse_args()
    text = (misses if arguments.misses else table)(figures.read(arguments.csv))
    if arguments.update:
        update(arguments.update, text)
    else:
        print(text)


if __name__ == "__main__":
    main()
