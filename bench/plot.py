"""Draws the manual's plots: sum.svg, host.svg and segments.svg from the benchmarks' CSV, and program.svg from the
table of a public program's times, which `make bench` cannot take."""

import argparse
import re
from pathlib import Path

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter

import figures
from figures import Case

RED = "#c0272d"
COLOURS = {"redux": RED, "CUB": "#0072b2", "CUB segmented": "#0072b2", "CUB by key": "#0072b2", "Thrust": "#56b4e9",
           "cuBLAS": "#009e73", "PyTorch": "#e69f00", "CuPy": "#cc79a7", "OpenMP": "#0072b2", "OpenBLAS": "#009e73"}
STYLE = {"svg.fonttype": "none", "svg.hashsalt": "redux", "font.size": 9, "legend.frameon": False,
         "axes.spines.top": False, "axes.spines.right": False}


def contenders(cases: list[Case]) -> list[str]:
    return list(dict.fromkeys(name for case in cases for name in case.rate if name != "empty kernel"))


def by_size(axes: Axes, cases: list[Case]) -> None:
    for name in contenders(cases):
        points = sorted((case.size, case.rate[name]) for case in cases if name in case.rate)
        axes.plot(*zip(*points), label=name, color=COLOURS.get(name, "grey"), marker="o", markersize=2.5,
                  linewidth=2 if name == "redux" else 1, zorder=3 if name == "redux" else 2)
    axes.set_xscale("log", base=2)
    axes.xaxis.set_major_formatter(FuncFormatter(lambda n, _: f"2^{int(n).bit_length() - 1}"))
    axes.set(xlabel="elements", yscale="log")
    axes.yaxis.set_major_formatter("{x:g}")
    axes.legend()


def by_case(axes: Axes, cases: list[Case]) -> None:
    names = [name for name in contenders(cases) if name != "ceiling"]
    width = 0.8 / len(names)
    for place, name in enumerate(names):
        bars = axes.bar([i - 0.4 + (place + 0.5) * width for i in range(len(cases))],
                        [case.rate.get(name, 0) for case in cases], width, label=name, color=COLOURS.get(name, "grey"))
        axes.bar_label(bars, fmt="%.0f", fontsize=7)
    if "ceiling" in cases[0].rate:
        axes.axhline(cases[0].rate["ceiling"], color="grey", linestyle="--", linewidth=1, label="read ceiling")
    axes.set_xticks(range(len(cases)), [case.name.replace(" ", "\n") for case in cases], fontsize=8)
    axes.set_xlabel("segment lengths")
    axes.margins(y=0.15)
    axes.legend(ncols=3, loc="upper center", fontsize=8, borderaxespad=0)


# Each file's way of drawing, and its panels: a title, a benchmark, and a pattern for the case's name.
PLOTS = {
    "sum": (by_size, [("f32 sum, queued", "sum-queued", "f32"),
                      ("f32 sum, result on the host", "sum-blocking", "f32")]),
    "host": (by_size, [("annotated f64 dot product", "loops-host", "dot, gcc.*"),
                       ("the drop-in's dnrm2", "blas", "cblas_dnrm2")]),
    "segments": (by_case, [("2^26 f32 by offsets", "segments-offsets", ".*"),
                           ("2^26 f32 by parents", "segments-parents", ".*")]),
}


def save(figure: Figure, path: Path) -> None:
    figure.savefig(path, dpi=110, metadata={"Date": None} if path.suffix == ".svg" else None)
    print(path)


def draw(name: str, cases: list[Case], path: Path) -> None:
    way, panels = PLOTS[name]
    found = {title: chosen for title, benchmark, pattern in panels
             if (chosen := [c for c in cases if c.benchmark == benchmark and re.fullmatch(pattern, c.name)
                            and "redux" in c.rate])}
    if not found:
        print(f"{path}: no figures, so it is left as it is")
        return
    hardware = {case.hardware for chosen in found.values() for case in chosen}
    if len(hardware) > 1:
        raise SystemExit(f"{path} would mix figures from {' and '.join(sorted(hardware))}")
    figure = Figure(figsize=(4.5 * len(found), 3.4), layout="constrained")
    figure.suptitle(hardware.pop(), fontsize=9, color="grey")
    for axes, (title, chosen) in zip(figure.subplots(1, len(found), squeeze=False)[0], found.items()):
        way(axes, chosen)
        axes.set(title=title, ylabel="GB/s")
    save(figure, path)


def draw_program(page: str, path: Path) -> None:
    """Plots the second and third columns of the table that follows the page's mark, by its first."""
    table = page.split("<!-- program -->\n")[1].split("\n\n")[0].replace("`", "")
    heads, _, *rows = ([cell.strip() for cell in line.strip("|").split("|")] for line in table.splitlines())
    figure = Figure(figsize=(9, 0.9 + 0.28 * len(rows)), layout="constrained")
    figure.suptitle(heads[0], fontsize=9, color="grey")
    names = [row[0] for row in rows]
    for column, axes in enumerate(figure.subplots(1, 2, squeeze=False, sharey=True)[0], 1):
        bars = axes.barh(names, [float(row[column]) for row in rows],
                         color=[RED if "redux" in name else "grey" for name in names])
        axes.bar_label(bars, fmt="%.2f", fontsize=8, padding=2)
        axes.set(xlabel=heads[column], ylim=(len(rows) - 0.5, -0.5), xmargin=0.1)
    save(figure, path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("csv", nargs="*")
    parser.add_argument("--page", type=Path, help="docs/performance.md")
    parser.add_argument("--into", type=Path, default=Path(), metavar="FOLDER")
    parser.add_argument("--format", choices=("svg", "png"), default="svg")
    arguments = parser.parse_args()
    cases = figures.read(arguments.csv)
    matplotlib.rcParams.update(STYLE)
    for name in PLOTS:
        draw(name, cases, arguments.into / f"{name}.{arguments.format}")
    if arguments.page:
        draw_program(arguments.page.read_text(encoding="utf-8"), arguments.into / f"program.{arguments.format}")


if __name__ == "__main__":
    main()
