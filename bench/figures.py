"""Reads the CSV that the benchmarks write; see report.h."""

import csv
import os
from dataclasses import dataclass, field

COLUMNS = ("benchmark", "case", "size", "contender", "us", "GB/s", "hardware")


@dataclass
class Case:
    """One piece of work at one size, with each contender's figures."""

    benchmark: str
    name: str
    size: int
    hardware: str
    us: dict[str, float] = field(default_factory=dict)
    rate: dict[str, float] = field(default_factory=dict)

    def __str__(self) -> str:
        power = self.size > 32 and self.size & (self.size - 1) == 0
        return f"{self.name}, {f'2^{self.size.bit_length() - 1}' if power else self.size}"


def record(benchmark: str, case: str, size: int, contender: str, us: float, rate: float, hardware: str) -> None:
    """Adds a row to the file that BENCH_CSV names, if any."""
    if path := os.environ.get("BENCH_CSV"):
        with open(path, "a", newline="") as file:
            writer = csv.writer(file, lineterminator="\n")
            if file.tell() == 0:
                writer.writerow(COLUMNS)
            writer.writerow([benchmark, case, size, contender, f"{us:.6g}", f"{rate:.6g}", hardware])


def read(paths: list[str]) -> list[Case]:
    """The cases, in the order of their first rows. A later figure replaces an earlier one from the same hardware."""
    cases: dict[tuple[str, str, int, str], Case] = {}
    for path in paths:
        try:
            with open(path, newline="") as file:
                rows = csv.reader(file)
                if tuple(next(rows, ())) != COLUMNS:
                    raise ValueError(f"its first line is not {','.join(COLUMNS)}")
                for benchmark, name, size, contender, us, rate, hardware in rows:
                    key = (benchmark, name, int(size), hardware)
                    case = cases.setdefault(key, Case(*key))
                    case.us[contender], case.rate[contender] = float(us), float(rate)
        except (OSError, ValueError) as error:
            raise SystemExit(f"cannot read {path}: {error}") from error
    return list(cases.values())
