"""The array libraries: NumPy, CuPy and PyTorch. The last two are used only if the caller has."""

import sys
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

DLPACK_HOST = 1
STREAM_OF_THE_THREAD = 2  # cudaStreamPerThread
NO_SYNCHRONIZATION = -1  # for DLPack: the work goes to the array's current stream anyway


@cache
def name_of(dtype: np.dtype[Any]) -> str:
    """NumPy takes microseconds to spell it."""
    return dtype.name


@dataclass(frozen=True)
class Library:
    """NumPy, and the base of the others."""

    gpu: int | None = None

    def stream(self) -> int:
        return 0

    def take(self, values: Any) -> Any:
        if isinstance(values, np.ma.MaskedArray) and np.ma.is_masked(values):
            return np.where(values.mask, np.nan, values.data)
        return np.asarray(values)

    def type_name(self, array: Any) -> str:
        return name_of(array.dtype)

    def convert(self, array: Any, dtype: str) -> Any:
        """A contiguous array of that type, which is the same array if it can be."""
        if array.dtype == dtype and array.flags.c_contiguous and array.flags.aligned:
            return array
        with np.errstate(over="ignore"):  # The infinity is refused, with its position.
            return np.array(array, dtype, order="C")

    def can_fill(self, array: Any) -> bool:
        return bool(array.flags.carray and array.dtype.isnative)

    def empty(self, shape: list[int], dtype: str) -> Any:
        return np.empty(shape, dtype)

    def export(self, array: Any) -> object:
        """What `_core` takes."""
        return array

    def to_numpy(self, values: Any) -> NDArray[Any]:
        return np.asarray(self.take(values))


class CuPy(Library):
    def stream(self) -> int:
        """A thread's own default stream has no name on another, but keeps order with stream 0."""
        stream = int(sys.modules["cupy"].cuda.get_current_stream(self.gpu).ptr)
        return 0 if stream == STREAM_OF_THE_THREAD else stream

    def take(self, values: Any) -> Any:
        return values

    def convert(self, array: Any, dtype: str) -> Any:
        if array.dtype == dtype and self.can_fill(array):
            return array
        with array.device:
            return array.astype(dtype, order="C")

    def can_fill(self, array: Any) -> bool:
        return bool(array.flags.c_contiguous)

    def empty(self, shape: list[int], dtype: str) -> Any:
        cupy = sys.modules["cupy"]
        with cupy.cuda.Device(self.gpu):
            return cupy.empty(shape, dtype)

    def export(self, array: Any) -> object:
        return array.__dlpack__(stream=NO_SYNCHRONIZATION)

    def to_numpy(self, values: Any) -> NDArray[Any]:
        return np.asarray(values.get())


class PyTorch(Library):
    def stream(self) -> int:
        if self.gpu is None:
            return 0
        # As Triton does. `cuda.current_stream` takes several microseconds.
        return int(sys.modules["torch"]._C._cuda_getCurrentRawStream(self.gpu))

    def take(self, values: Any) -> Any:
        if values.requires_grad or values.is_conj() or values.is_neg():
            return values.detach().resolve_conj().resolve_neg()
        return values

    def type_name(self, array: Any) -> str:
        return str(array.dtype).removeprefix("torch.")

    def convert(self, array: Any, dtype: str) -> Any:
        return array.to(getattr(sys.modules["torch"], dtype)).contiguous()

    def can_fill(self, array: Any) -> bool:
        return bool(array.is_contiguous()) and self.take(array) is array

    def empty(self, shape: list[int], dtype: str) -> Any:
        torch = sys.modules["torch"]
        device = "cpu" if self.gpu is None else self.gpu
        return torch.empty(shape, dtype=getattr(torch, dtype), device=device)

    def export(self, array: Any) -> object:
        return sys.modules["torch"].utils.dlpack.to_dlpack(array)

    def to_numpy(self, values: Any) -> NDArray[Any]:
        if values.dtype == sys.modules["torch"].bfloat16:
            values = values.float()
        return np.asarray(self.take(values).cpu().numpy())


NUMPY = Library()


def is_of(values: Any, module: str, kind: str) -> bool:
    return isinstance(values, getattr(sys.modules.get(module), kind, ()))


def library_of(values: Any) -> Library:
    if isinstance(values, np.ndarray | list):
        return NUMPY
    if is_of(values, "cupy", "ndarray"):
        return CuPy(values.device.id)
    if is_of(values, "torch", "Tensor") and (values.is_cuda or values.is_cpu):
        return PyTorch(values.get_device() if values.is_cuda else None)
    if hasattr(values, "__dlpack_device__") and values.__dlpack_device__()[0] != DLPACK_HOST:
        raise ValueError(
            "only CuPy's and PyTorch's arrays are taken on a GPU, and only under CUDA; "
            "cupy.from_dlpack converts others without a copy"
        )
    return NUMPY


def form_of(array: Any) -> object:
    """All that an array is but for its values, or None for anything else."""
    kind = type(array)
    if kind is np.ndarray:
        return kind, array.dtype, array.shape, array.flags.num
    if is_of(array, "cupy", "ndarray"):
        return kind, array.dtype, array.shape, array.strides, array.data.device_id
    if is_of(array, "torch", "Tensor"):
        is_plain = not (array.requires_grad or array.is_conj() or array.is_neg())
        return kind, array.dtype, array.shape, array.is_contiguous(), array.device, is_plain
    return None


def join_libraries(one: Library, other: Library) -> Library:
    """Results go to a GPU if any array is there, and to PyTorch if any is a tensor."""
    if one.gpu is None:
        return one if other is NUMPY else other
    if other.gpu is not None and other != one:
        raise ValueError("the arrays on a GPU must be of one library, and on one device")
    return one
