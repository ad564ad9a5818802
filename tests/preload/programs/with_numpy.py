"""Checks NumPy's dot and norm on whole numbers, and prints the bits of an inexact dot product."""

import math
import os

import numpy as np


def check(dtype: type) -> None:
    x = (np.arange(100_000) % 7).astype(dtype)
    squares = sum((i % 7) ** 2 for i in range(100_000))
    assert np.dot(x, x) == squares
    assert np.dot(x[::2], np.ones(50_000, dtype)) == sum(i % 7 for i in range(0, 100_000, 2))
    assert math.isclose(np.linalg.norm(x), math.sqrt(squares), rel_tol=1e-7)


for each in (np.float32, np.float64, np.complex64, np.complex128):
    check(each)
assert np.vdot(np.array([1 + 2j, 3j]), np.array([3 + 4j, 1])) == 11 - 5j
for size in (3, 100_000):
    huge = np.full(size, 1e200)
    with np.errstate(over="raise"):
        try:
            huge @ huge
        except FloatingPointError:
            continue
    raise AssertionError("NumPy did not see the overflow")
noise = np.random.default_rng(1).standard_normal(3_000_000)
if os.environ.get("REDUX_EXACT") == "1":
    assert np.dot(np.array([1e100, 1, -1e100]), np.ones(3)) == 1
    assert np.dot(noise, np.ones_like(noise)) == math.fsum(noise)
print(float(np.dot(noise, noise[::-1].copy())).hex())
