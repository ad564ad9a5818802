"""Sets of calls of the C API, each with its peers. `d` and `f` hold the same random numbers, as f64 and f32."""

import math
from collections.abc import Callable, Iterator
from typing import Any

from api import Call, Redux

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


def each_shape(r: Redux, shapes: tuple[tuple[str, str, Any, tuple[int, ...]], ...]) -> Iterator[Case]:
    for how, name, x, axes in shapes:
        method = how.split()[-1]
        where = axes[0] if len(axes) == 1 else axes
        yield (f"{method} of {name}", r.axes(how, x, axes), (x,), lambda a, m=method, w=where: getattr(a, m)(w),
               lambda a, m=method, w=where: getattr(a, f"a{m}" if m in ("min", "max") else m)(w))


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
    return each_shape(r, shapes)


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


def first(r: Redux, xp: Any, t: Any, d: Any, f: Any) -> Iterator[Case]:
    yield from whole_arrays(r, xp, t, d, f)
    yield from along_axes(r, d, f)
    yield from by_group(r, xp, t, d, f)


def more_whole_arrays(r: Redux, xp: Any, t: Any, d: Any, f: Any) -> Iterator[Case]:
    s, k, c, e = (f * 3e4).astype("int16"), (d * 1e9).astype("int64"), f.view("complex64"), d[::-1].copy()
    flags, near_one = (f >= 0).astype("uint8"), 1 + (d - 0.5) / d.size
    yield "sum of i16", r.whole("sum", s), (s,), xp.sum, lambda x: x.sum()
    yield "min of i64", r.whole("min", k), (k,), xp.min, lambda x: x.min()
    yield "argmax of i16", r.whole("argmax", s), (s,), xp.argmax, lambda x: x.argmax()
    yield "argmin of f64", r.whole("argmin", d), (d,), xp.argmin, lambda x: x.argmin()
    yield "all of u8", r.whole("and", flags), (flags,), xp.all, lambda x: x.all()
    yield "product of f64", r.whole("prod", near_one), (near_one,), xp.prod, lambda x: x.prod()
    yield "norm of c32", r.whole("norm", c), (c,), xp.linalg.norm, lambda x: x.norm()
    yield "sum of magnitudes", r.whole("sum abs", f), (f,), lambda x: abs(x).sum(), lambda x: x.norm(1)
    yield "variance of f64", r.whole("meanvar", d), (d,), xp.var, lambda x: t.var_mean(x)
    yield ("distance of f64", r.whole("sum sq_diff sqrt", d, e), (d, e), lambda x, y: xp.linalg.norm(x - y),
           lambda x, y: t.dist(x, y))
    yield "max of every other f32", r.whole("max", f[::2]), (f[::2],), xp.max, lambda x: x.max()
    yield "mean of a column of 32", r.whole("sum mean", d[::32]), (d[::32],), xp.mean, lambda x: x.mean()


def more_axes(r: Redux, d: Any, f: Any) -> Iterator[Case]:
    n, side = f.size, math.isqrt(f.size)
    square, volume, pixels = d.reshape(side, side), d.reshape(-1, 64, 64), f.reshape(-1, 64, 4)
    shapes = (
        ("sum", "pairs", f.reshape(-1, 2), (1,)), ("max", "rows of 7", d[:n // 7 * 7].reshape(-1, 7), (1,)),
        ("sum", "rows of 48", f[:n // 48 * 48].reshape(-1, 48), (1,)),
        ("min", "rows of 768", f[:n // 768 * 768].reshape(-1, 768), (1,)),
        ("sum mean", "768 columns", f[:n // 768 * 768].reshape(-1, 768), (0,)),
        ("argmax", "20 columns", d[:n // 20 * 20].reshape(-1, 20), (0,)),
        ("sum", "a transpose's rows", square.T, (1,)), ("max", "a transposed square", square.T, (0, 1)),
        ("sum", "every other row", square[::2], (1,)), ("sum", "half of each row", square[:, :side // 2], (0,)),
        ("sum", "a volume's middle axis", volume, (1,)), ("min", "a volume's planes", volume, (0,)),
        ("sum mean", "a volume's outer axes", volume, (0, 2)),
        ("sum", "a volume's inside", volume[1:-1, 1:-1, 1:-1], (0, 1, 2)),
        ("sum mean", "each colour", pixels, (0, 1)), ("max", "each pixel", pixels, (2,)),
        ("sum mean", "4 x 4 blocks", f.reshape(side // 4, 4, side // 4, 4), (1, 3)))
    return each_shape(r, shapes)


def more_groups(r: Redux, xp: Any, t: Any, d: Any, f: Any) -> Iterator[Case]:
    n, on_cpu = f.size, xp.__name__ == "numpy"
    octets, ordered = (f * 255).astype("uint8"), xp.arange(n) // 100
    yield ("counts of bytes", r.histogram(octets, 256), (octets,), lambda k: xp.bincount(k, minlength=256),
           lambda k: k.bincount())
    mixed = (d[::-1] * 200).astype("int64")
    for name, keys, bins in (("200 keys", mixed, 200), ("sorted keys", ordered, n // 100 + 1)):
        yield (f"f32 sum by {name}", r.keys("sum", f, keys, bins), (f, keys),
               lambda x, k, b=bins: xp.bincount(k, x, b), lambda x, k, b=bins: x.new_zeros(b).index_add_(0, k, x))
        yield (f"min by {name}", r.keys("min", d, keys, bins), (d, keys), None,
               lambda x, k, b=bins: x.new_ones(b).scatter_reduce_(0, k, x, "amin"))
    for how, mean in (("max", 30), ("sum", 5000)):
        lengths = 1 + (d[:n // mean // 2] * (2 * mean - 1)).astype("int64")
        offsets = xp.concatenate([xp.zeros(1, "int64"), xp.cumsum(lengths)])
        x, adder = d[:int(offsets[-1])], xp.maximum if how == "max" else xp.add
        yield (f"{how} of segments of {mean}", r.segments(how, x, offsets), (x, offsets),
               (lambda a, o, u=adder: u.reduceat(a, o[:-1])) if on_cpu else None,
               lambda a, o, h=how: t.segment_reduce(a, h, offsets=o, unsafe=True))
    near_one, short, long = 1 + (d - 0.5) / n, d.reshape(-1, 16), d.reshape(16, -1)
    yield "running product", r.scan("prod", near_one), (near_one,), xp.cumprod, lambda x: x.cumprod(0)
    yield "running min of f64", r.scan("min", d), (d,), xp.minimum.accumulate if on_cpu else None, lambda x: x.cummin(0)
    for name, rows in (("rows of 16", short), ("16 rows", long)):
        yield f"running sums in {name}", r.scan("sum", rows), (rows,), lambda x: x.cumsum(1), lambda x: x.cumsum(1)


def second(r: Redux, xp: Any, t: Any, d: Any, f: Any) -> Iterator[Case]:
    yield from more_whole_arrays(r, xp, t, d, f)
    yield from more_axes(r, d, f)
    yield from more_groups(r, xp, t, d, f)


SETS = {"first": first, "second": second}
