#!/usr/bin/env python3
"""Prints include/redux/libm/constants.h. Needs mpmath.

Each polynomial is a weighted least-squares fit at Chebyshev nodes, which comes close to the minimax one. Its
coefficients are rounded from the lowest up, and the rest are fitted again each time, to make up for that.
Any change here changes the bits of users' results.
"""
from collections.abc import Callable
from typing import NamedTuple

import mpmath as mp

mp.mp.prec = 500
NODES = 160
Function = Callable[[mp.mpf], mp.mpf]


class Type(NamedTuple):
    name: str
    suffix: str
    bits: int
    digits: int

    def round(self, value: mp.mpf) -> mp.mpf:
        with mp.workprec(self.bits):
            return +value

    def spell(self, value: mp.mpf) -> str:
        return f"{float(self.round(value)):.{self.digits - 1}e}{self.suffix}"


class Series(NamedTuple):
    name: str
    meaning: str
    function: Function
    weight: Function  # turns an error of the polynomial into a relative one of the result
    low: float
    high: float
    counts: tuple[int, int]  # of coefficients, for double and for float; 0 if that has no use for it


def of_root(function: Function) -> Function:
    return lambda z: function(mp.sqrt(z))


def all_series(real: Type) -> list[Series]:
    erf_0, erf_1 = CONSTANTS["erf_0"][0], real.round(CONSTANTS["erf_1"][0])
    half_ln2, log_end, quarter_turn = 0.3467, 0.17163**2, (0.7856 if real.bits > 24 else 0.7935) ** 2
    return [
        Series("exp", "e^x = 1 + x + x^2 P(x)", lambda x: (mp.expm1(x) - x) / x**2,
               lambda x: x**2 / mp.exp(x), -half_ln2, half_ln2, (10, 5)),
        Series("exp2", "2^x = 1 + x P(x)", lambda x: (2**x - 1) / x, lambda x: x / 2**x, -0.5, 0.5, (11, 6)),
        Series("expm1", "e^x = 1 + x + x^2/2 + x^3 P(x)", lambda x: (mp.expm1(x) - x - x**2 / 2) / x**3,
               lambda x: x**2, -half_ln2, half_ln2, (10, 5)),
        Series("log", "2 atanh s = 2s + s^3 P(s^2)", of_root(lambda s: 2 * (mp.atanh(s) - s) / s**3),
               lambda z: z / 2, 0, log_end, (7, 3)),
        Series("log1p", "log(1 + f) = f + f^2 P(f)", lambda f: (mp.log1p(f) - f) / f**2,
               lambda f: f**2 / mp.log1p(f), -0.293, 0.4141, (0, 9)),
        Series("pow", "2 atanh s = 2s + 2s^3/3 + s^5 P(s^2)",
               of_root(lambda s: 2 * (mp.atanh(s) - s - s**3 / 3) / s**5), lambda z: z**2 / 2, 0, log_end, (7, 3)),
        Series("sin", "sin r = r + r^3 P(r^2)", of_root(lambda r: (mp.sin(r) - r) / r**3),
               lambda z: z, 0, quarter_turn, (6, 3)),
        Series("tan", "The same, more closely", of_root(lambda r: (mp.sin(r) - r) / r**3),
               lambda z: z, 0, quarter_turn, (7, 4)),
        Series("cos", "cos r = 1 - r^2/2 + r^4 P(r^2)", of_root(lambda r: (mp.cos(r) - 1 + r**2 / 2) / r**4),
               lambda z: z**2, 0, quarter_turn, (6, 3)),
        Series("atan", "atan q = q + q^3 P(q^2)", of_root(lambda q: (mp.atan(q) - q) / q**3),
               lambda z: z, 0, 0.25, (13, 6)),
        Series("erf", "erf x = x (erf_0 + erf_1 x^2 + x^4 P(x^2))",
               of_root(lambda x: (mp.erf(x) / x - erf_0 - erf_1 * x**2) / x**4), lambda z: z**2, 0, 1, (11, 5)),
        Series("erfc", "-log erfc x = x^2 + P(x - 1)", lambda t: -mp.log(mp.erfc(t + 1)) - (t + 1) ** 2,
               lambda t: mp.erfc(t + 1), 0, 5 if real.bits > 24 else 3, (20, 8)),
        Series("cbrt", "1 / cbrt x = P(x), roughly", lambda x: 1 / mp.cbrt(x), mp.cbrt, 0.5, 4, (6, 6)),
    ]


# Each of these is the sum of so many numbers.
CONSTANTS = {"ln2": (mp.ln2, 2), "log2_e": (1 / mp.ln2, 2), "log10_2": (mp.log10(2), 2),
             "log10_e": (1 / mp.ln10, 2), "two_thirds": (mp.mpf(2) / 3, 2), "half_pi": (mp.pi / 2, 3),
             "two_over_pi": (2 / mp.pi, 1), "erf_0": (2 / mp.sqrt(mp.pi), 2), "erf_1": (-2 / mp.sqrt(mp.pi) / 3, 1)}


def fit(series: Series, real: Type) -> tuple[list[mp.mpf], mp.mpf]:
    """Returns the coefficients, and the greatest weighted error at a node."""
    count = series.counts[real.bits == 24]
    middle, radius = mp.mpf(series.high + series.low) / 2, mp.mpf(series.high - series.low) / 2
    nodes = [middle + radius * mp.cospi(mp.mpf(2 * i + 1) / (2 * NODES)) for i in range(NODES)]
    weights = [series.weight(x) for x in nodes]
    columns = [[w * x**k for x, w in zip(nodes, weights)] for k in range(count)]
    gram = mp.matrix([[mp.fdot(a, b) for a in columns] for b in columns])
    left = [w * series.function(x) for x, w in zip(nodes, weights)]
    coefficients = []
    for k in range(count):
        best = mp.lu_solve(gram[k:, k:], [mp.fdot(column, left) for column in columns[k:]])
        coefficients.append(real.round(best[0]))
        left = [error - coefficients[k] * term for error, term in zip(left, columns[k])]
    return coefficients, max(abs(error) for error in left)


def print_series(series: Series, real: Type) -> None:
    """A long polynomial's odd and even terms make two chains, which a processor can overlap."""
    coefficients, error = fit(series, real)
    c = [real.spell(value) for value in coefficients]
    fma = f"redux_fma{real.suffix}"
    print(f"\n/* {series.meaning}, to 2^{float(mp.log(error, 2)):.1f}. */")
    print(f"REDUX_INLINE {real.name} redux_m_{series.name}_series{real.suffix}({real.name} x)\n{{")
    if len(c) < 7:
        print(f"    {real.name} p = {c.pop()};")
    else:
        print(f"    {real.name} q = {c.pop()}, p = {c.pop()};")
        while len(c) > 2:
            print(f"    q = {fma}(q, x * x, {c.pop()});\n    p = {fma}(p, x * x, {c.pop()});")
        print(f"    p = {fma}(q, x, p);")
    while len(c) > 1:
        print(f"    p = {fma}(p, x, {c.pop()});")
    print(f"    return {fma}(p, x, {c.pop()});\n}}")


def print_constants(real: Type) -> None:
    print()
    for name, (value, parts) in CONSTANTS.items():
        for part in ("", "_lo", "_least")[:parts]:
            print(f"#define redux_m_{name}{part}{real.suffix} ({real.spell(value)})")
            value -= real.round(value)


def print_turns() -> None:
    words = 20
    with mp.workprec(64 * words + 64):
        bits = int(mp.ldexp(2 / mp.pi, 64 * (words - 1)))
    spelled = [f"0x{bits >> 64 * k & 2**64 - 1:016x}u" for k in reversed(range(words))]
    print("\n/* The bits of 2/pi, after one word for its whole part. */\n#define REDUX_TWO_OVER_PI_BITS \\")
    print(", \\\n".join("    " + ", ".join(spelled[k: k + 4]) for k in range(0, words, 4)))


def main() -> None:
    print("/* Written by include/libm_constants.py. Edit that instead. */\n/* clang-format off */")
    for real in Type("double", "", 53, 17), Type("float", "f", 24, 9):
        print_constants(real)
        for series in all_series(real):
            if series.counts[real.bits == 24]:
                print_series(series, real)
    print_turns()


if __name__ == "__main__":
    main()
