"""Turning what a caller gives into what the engine takes."""

import json
import operator
import os
from collections.abc import Mapping
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from .errors import InputError


def toml(value: object) -> str:
    """A value as TOML text. A key whose value is None is left out."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, os.PathLike):
        value = os.fspath(value)
    match value:
        case bool() | str():
            return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
        case int() | float():
            return repr(value)
        case Mapping():
            pairs = (f"{toml(str(key))} = {toml(item)}" for key, item in value.items() if item is not None)
            return "{ " + ", ".join(pairs) + " }"
        case list() | tuple() | range():
            return "[" + ", ".join(map(toml, value)) + "]"
    raise InputError(f"a scene cannot hold {value!r}; give a number, text, a list or a dict")


def change(path: str, value: object) -> tuple[str, str | None]:
    """None removes the key."""
    return path, None if value is None else toml(value)


def whole(name: str, value: SupportsIndex, least: int = 0, most: int = 2**32 - 1) -> int:
    number = operator.index(value)
    if not least <= number <= most:
        raise InputError(f"`{name}` is {number}; give a whole number from {least} to {most}")
    return number


def numbers(name: str, values: ArrayLike, dtype: DTypeLike) -> NDArray[Any]:
    """In the order and alignment that the engine reads."""
    try:
        return np.require(values, dtype, ["C", "A", "E"])
    except (TypeError, ValueError) as error:
        raise InputError(f"`{name}` is not an array of numbers: {error}") from None


def rows(
    name: str, values: ArrayLike, width: int, dtype: DTypeLike, count: int | None = None
) -> NDArray[Any]:
    """An array of shape (n, width). One row stands for `count` of them."""
    array = numbers(name, values, dtype)
    if array.shape == (width,):
        return np.tile(array, (1 if count is None else count, 1))
    if array.size > 0 and array.shape[1:] != (width,):
        raise InputError(f"`{name}` has the shape {array.shape}; give (n, {width})")
    return array.reshape(-1, width)


def column(name: str, values: ArrayLike, count: int, width: int) -> NDArray[np.float32]:
    """An array of shape (n, width), where a width of one also takes a plain list or a single number."""
    array = numbers(name, values, np.float32)
    if width > 1:
        return rows(name, array, width, np.float32, count)
    return np.full((count, 1), array, np.float32) if array.ndim == 0 else array.reshape(-1, 1)


def ids(values: ArrayLike) -> NDArray[np.uint64]:
    array = np.ravel(values)
    if array.size > 0 and (array.dtype.kind not in "iu" or array.min() < 0):
        raise InputError("ids are whole numbers from zero on; to select by a mask, give `ids[mask]`")
    return array.astype(np.uint64)
