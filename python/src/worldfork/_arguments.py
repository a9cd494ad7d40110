"""Turns what users pass into what the engine takes. The engine checks ranges; here, shapes."""

import json
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._errors import invalid_argument
from ._wire import to_json

FilePath: TypeAlias = str | os.PathLike[str]
Floats: TypeAlias = NDArray[np.float32]
Doubles: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.int32]
Bytes: TypeAlias = NDArray[np.uint8]
Flags: TypeAlias = NDArray[np.bool_]
Json: TypeAlias = dict[str, Any]
Scalar = TypeVar("Scalar", bound=np.generic)

MAX_FLOAT32 = float(np.finfo(np.float32).max)


def given(**options: object) -> Json:
    """Leaves the options that are None to the engine's defaults."""
    return {key: value for key, value in options.items() if value is not None}


def plain(data: Mapping[str, Any]) -> Any:
    """A copy as JSON would keep it, with lists for NumPy's arrays and text for paths."""

    def stand_in(value: object) -> object:
        if isinstance(value, np.ndarray | np.generic):
            return value.tolist()
        if isinstance(value, Mapping):
            return dict(value)
        if isinstance(value, os.PathLike):
            return absolute(value)
        raise TypeError(f"found a {type(value).__name__}")

    return json.loads(to_json(data, stand_in))


def absolute(path: FilePath) -> str:
    """The engine does not follow this process's working directory."""
    return str(Path(path).absolute())


def absolute_paths(name: str, paths: Iterable[FilePath]) -> list[str]:
    if isinstance(paths, str | os.PathLike):
        raise invalid_argument(name, repr(paths), "a list of paths")
    return [absolute(path) for path in paths]


def plugin_paths(plugins: Iterable[FilePath]) -> list[str]:
    return absolute_paths("plugins", plugins)


def numbers(name: str, values: ArrayLike, kinds: str = "biuf") -> NDArray[Any]:
    """`kinds` are NumPy's letters for the types that are allowed."""
    expected = "numbers" if "f" in kinds else "whole numbers"
    try:
        array = np.asarray(values)
    except ValueError:
        raise invalid_argument(name, "rows of unequal lengths", f"an array of {expected}") from None
    if array.dtype.kind not in kinds:
        raise invalid_argument(name, array.dtype.name, expected)
    return array


def check_shape(name: str, array: NDArray[Any], shape: tuple[int, ...], meaning: str) -> None:
    if array.shape != shape:
        raise invalid_argument(name, f"the shape {array.shape}", f"{shape}: {meaning}")


def as_actions(values: ArrayLike, shape: tuple[int, ...], meaning: str) -> Floats:
    array = numbers("actions", values)
    check_shape("actions", array, shape, meaning)
    if not np.isfinite(array).all():
        place = np.argwhere(~np.isfinite(array))[0].tolist()
        raise invalid_argument(f"actions{place}", array[*place], "a finite number")
    if array.dtype.kind == "f" and array.itemsize > 4:
        array = np.minimum(np.maximum(array, -MAX_FLOAT32), MAX_FLOAT32)
    return array.astype(np.float32, copy=False)


def per_world(name: str, values: ArrayLike, worlds: int) -> Ints | Doubles:
    array = numbers(name, values, "iu")
    check_shape(name, array, (worlds,), "one for each world")
    # As int32, a value that is far out of range could wrap back into it.
    return array if array.dtype == np.int32 else array.astype(np.float64)


def check_out(name: str, out: object, dtype: type[np.generic], shape: tuple[int, ...]) -> None:
    expected = f"a writable {np.dtype(dtype)} array of the shape {shape}"
    if not isinstance(out, np.ndarray):
        raise invalid_argument(name, f"a {type(out).__name__}", expected)
    if out.dtype != dtype or out.shape != shape or not out.flags.writeable:
        access = "writable" if out.flags.writeable else "read-only"
        found = f"a {access} {out.dtype} array of the shape {out.shape}"
        raise invalid_argument(name, found, expected)


def fill(out: NDArray[Scalar] | None, values: NDArray[Scalar]) -> NDArray[Scalar]:
    if out is None:
        return values
    check_out("out", out, values.dtype.type, values.shape)
    out[...] = values
    return out
