"""CUDA's runtime through ctypes, standing in for a consumer such as PyTorch or CuPy."""

import ctypes
import functools

import numpy as np

DEFAULT_KIND, NON_BLOCKING = 4, 1


@functools.cache
def runtime():
    """The one that the library has loaded; None if it is linked in."""
    with open("/proc/self/maps") as maps:
        paths = [line.split()[-1] for line in maps if "libcudart" in line or "softgpu" in line]
    return ctypes.CDLL(paths[0]) if paths else None


def call(name, *arguments):
    wide = [ctypes.c_size_t(one) if isinstance(one, int) else one for one in arguments]
    assert getattr(runtime(), name)(*wide) == 0


def new_stream():
    stream = ctypes.c_void_p()
    call("cudaStreamCreateWithFlags", ctypes.byref(stream), NON_BLOCKING)
    return stream.value


class Tensor(ctypes.Structure):
    """DLPack's DLTensor."""

    _fields_ = [
        ("data", ctypes.c_void_p),
        ("device", ctypes.c_int32 * 2),
        ("ndim", ctypes.c_int32),
        ("dtype", ctypes.c_uint8 * 4),
        ("shape", ctypes.POINTER(ctypes.c_int64)),
        ("strides", ctypes.POINTER(ctypes.c_int64)),
        ("byte_offset", ctypes.c_uint64),
    ]


def tensor_in(capsule):
    pointer = ctypes.pythonapi.PyCapsule_GetPointer
    pointer.restype, pointer.argtypes = ctypes.c_void_p, [ctypes.py_object, ctypes.c_char_p]
    return Tensor.from_address(pointer(capsule, b"dltensor"))


def download(pointer, shape, byte_strides):
    """Of float32."""
    size = 4 + sum((n - 1) * stride for n, stride in zip(shape, byte_strides, strict=True))
    memory = np.empty(size, np.uint8)
    call("cudaMemcpy", memory.ctypes.data, pointer, size, DEFAULT_KIND)
    return np.ndarray(shape, np.float32, memory, strides=byte_strides)
