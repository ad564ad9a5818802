"""Reduces a PyTorch or CuPy array through its pointer, and prints TAP. Arguments: the library, and the framework."""
import ctypes
import sys

SUM, ARGMAX, F32, N = 0, 5, 8, 1000003


class Options(ctypes.Structure):
    """The leading members of redux_options."""
    _fields_ = [("size", ctypes.c_size_t), ("flags", ctypes.c_uint), ("device", ctypes.c_int), ("map", ctypes.c_int),
                ("stride", ctypes.c_ssize_t), ("y", ctypes.c_void_p), ("y_stride", ctypes.c_ssize_t),
                ("stream", ctypes.c_void_p), ("rest", ctypes.c_char * 40)]


def reduce(op, result_type, pointer, n, stream=None):
    result, options = result_type(), Options(size=ctypes.sizeof(Options), stream=stream)
    status = redux.redux_reduce(op, F32, ctypes.c_void_p(pointer), ctypes.c_size_t(n), ctypes.byref(result),
                                ctypes.byref(options))
    assert status == 0, redux.redux_last_error()
    return result.value


def agrees(pointer, fetch, stream=None):
    """The array is reduced before it is fetched, so the call must wait for the work that fills it."""
    total = reduce(SUM, ctypes.c_float, pointer, N - 1, stream)
    position = reduce(ARGMAX, ctypes.c_int64, pointer, N - 1, stream)
    host = fetch()
    return total == reduce(SUM, ctypes.c_float, host.ctypes.data, N - 1) and position == host.argmax()


def with_torch():
    import torch
    x = torch.rand(N, device="cuda")[1:]
    yield agrees(x.data_ptr(), lambda: x.cpu().numpy())
    with torch.cuda.stream(torch.cuda.Stream()):
        y = torch.rand(N, device="cuda")[1:] * 3
        yield agrees(y.data_ptr(), lambda: y.cpu().numpy(), torch.cuda.current_stream().cuda_stream)


def with_cupy():
    try:
        import torch  # noqa: F401 (CuPy may rely on the CUDA libraries that it loads)
    except ImportError:
        pass
    import cupy
    import numpy
    values = numpy.random.default_rng(1).random(N, dtype=numpy.float32)
    x = cupy.asarray(values)[1:]
    yield agrees(x.data.ptr, x.get)
    with cupy.cuda.Stream(non_blocking=True) as stream:
        y = cupy.asarray(values * 3)[1:]
        yield agrees(y.data.ptr, y.get, stream.ptr)


redux = ctypes.CDLL(sys.argv[1])
redux.redux_last_error.restype = ctypes.c_char_p
for framework in sys.argv[2:]:
    try:
        for passed, stream in zip(globals()["with_" + framework](), ("the default stream", "its own stream")):
            print(f"{'ok' if passed else 'not ok'} - a {framework} array on {stream} has the CPU's bits")
    except ImportError as error:
        print(f"ok - a {framework} array # SKIP {str(error).strip().splitlines()[0]}")
