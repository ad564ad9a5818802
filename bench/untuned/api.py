"""libredux's C API, for the arrays of NumPy and CuPy. Each method returns a call that fills `out`."""

import ctypes
from collections.abc import Callable
from typing import Any

TYPES = ("int8 uint8 int16 uint16 int32 uint32 int64 uint64 "
         "float32 float64 float16 bfloat16 complex64 complex128").split()
OPS = "sum prod min max argmin argmax and or bitand bitor bitxor norm minmax meanvar".split()
MAPS = "none abs square abs_diff sq_diff dot conj_dot nonzero".split()
FLAGS = "async skip_nan mean sqrt".split()
Call = tuple[Callable[[], None], Any]  # and the array that it fills


class Options(ctypes.Structure):
    _fields_ = (("size", ctypes.c_size_t), ("flags", ctypes.c_uint), ("device", ctypes.c_int), ("map", ctypes.c_int),
                ("stride", ctypes.c_ssize_t), ("y", ctypes.c_void_p), ("y_stride", ctypes.c_ssize_t),
                ("stream", ctypes.c_void_p), ("status", ctypes.c_void_p), ("empty", ctypes.c_void_p),
                ("variant", ctypes.c_char_p), ("block", ctypes.c_uint), ("grid", ctypes.c_uint),
                ("unroll", ctypes.c_uint), ("threads", ctypes.c_uint))


def address(array: Any) -> ctypes.c_void_p:
    return ctypes.c_void_p(array.data.ptr if hasattr(array.data, "ptr") else array.ctypes.data)


def type_of(array: Any) -> int:
    return TYPES.index(array.dtype.name)


def size(count: int) -> ctypes.c_size_t:
    return ctypes.c_size_t(count)


class Redux:
    """`how` is an operator's name, and then any map and flags."""

    def __init__(self, path: str, xp: Any) -> None:
        self.library, self.xp = ctypes.CDLL(path), xp
        self.library.redux_last_error.restype = ctypes.c_char_p
        self.status = xp.zeros(1, "uint32")

    def prepare(self, how: str, x: Any, count: int, y: Any = None) -> tuple[int, Options, Any]:
        name, *words = how.split()
        on_gpu = self.xp.__name__ == "cupy"
        options = Options(size=ctypes.sizeof(Options), device=0 if on_gpu else 1, y=None if y is None else address(y),
                          flags=on_gpu + sum(1 << FLAGS.index(word) for word in words if word in FLAGS),
                          map=sum(MAPS.index(word) for word in words if word in MAPS), status=address(self.status))
        result = ctypes.c_int()
        self.library.redux_result_type(OPS.index(name), type_of(x), ctypes.byref(options), ctypes.byref(result))
        return OPS.index(name), options, self.xp.zeros(count * (2 if name in OPS[-2:] else 1), TYPES[result.value])

    def bind(self, name: str, out: Any, options: Options, *arguments: Any) -> Call:
        function, last = getattr(self.library, f"redux_{name}"), ctypes.byref(options)

        def call() -> None:
            if function(*arguments, last):
                raise SystemExit(f"benchmark failed: {self.library.redux_last_error().decode()}")

        return call, out

    def whole(self, how: str, x: Any, y: Any = None) -> Call:
        op, options, out = self.prepare(how, x, 1, y)
        options.stride = x.strides[0] // x.itemsize
        return self.bind("reduce", out, options, op, type_of(x), address(x), size(x.size), address(out))

    def axes(self, how: str, x: Any, axes: tuple[int, ...]) -> Call:
        count = x.size
        for axis in axes:
            count //= x.shape[axis]
        op, options, out = self.prepare(how, x, count)
        shape = (ctypes.c_size_t * x.ndim)(*x.shape)
        strides = (ctypes.c_ssize_t * x.ndim)(*(stride // x.itemsize for stride in x.strides))
        return self.bind("reduce_axes", out, options, op, type_of(x), address(x), x.ndim, shape, strides, None,
                         sum(1 << axis for axis in axes), address(out))

    def keys(self, how: str, x: Any, keys: Any, bins: int) -> Call:
        op, options, out = self.prepare(how, x, bins)
        return self.bind("reduce_keys", out, options, op, type_of(x), address(x), type_of(keys), address(keys),
                         size(x.size), address(out), size(bins))

    def histogram(self, keys: Any, bins: int) -> Call:
        options, out = self.prepare("sum", keys, 0)[1], self.xp.zeros(bins, "uint64")
        return self.bind("histogram", out, options, type_of(keys), address(keys), size(keys.size), address(out),
                         size(bins))

    def segments(self, how: str, x: Any, offsets: Any) -> Call:
        op, options, out = self.prepare(how, x, offsets.size - 1)
        return self.bind("reduce_by_offsets", out, options, op, type_of(x), address(x), size(x.size), type_of(offsets),
                         address(offsets), size(offsets.size - 1), address(out))

    def scan(self, how: str, x: Any) -> Call:
        """Along the last axis."""
        op, options, out = self.prepare(how, x, x.size)
        rows = (size(x.shape[-1]),) if x.ndim > 1 else ()
        return self.bind("scan_by_length" if rows else "scan", out, options, op, type_of(x), address(x), size(x.size),
                         *rows, address(out))
