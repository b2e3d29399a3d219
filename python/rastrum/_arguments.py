"""Checks and converts arguments. Every exception starts with the argument's name."""

import os
from collections.abc import Mapping, Sequence
from types import EllipsisType
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import DTypeLike, NDArray

Path: TypeAlias = str | os.PathLike[str]
Numbers: TypeAlias = Sequence[float] | NDArray[Any]
Color: TypeAlias = str | Sequence[int] | NDArray[Any]
# A side has that length, or one of a tuple's, or with None any. `...` first is any more sides.
Shape: TypeAlias = tuple[int | tuple[int, ...] | EllipsisType | None, ...]

NONE = -1
USUAL_THREADS = -1
_MAX_THREADS = 256
_MAX_IMAGE_SIDE = 16384
_SWITCHES = frozenset({"edges", "ortho", "shadows", "wireframe"})


def wrong_type(name: str, wanted: str, value: object) -> TypeError:
    return TypeError(f"{name} must be {wanted}, not {type(value).__name__}")


def as_bool(name: str, value: object) -> bool:
    if not isinstance(value, (int, np.bool_)):
        raise wrong_type(name, "True or False", value)
    return bool(value)


def as_integer(name: str, value: object, low: int, high: int) -> int:
    if isinstance(value, bool) or not isinstance(value, (int, np.integer)):
        raise wrong_type(name, "an integer", value)
    if not low <= value <= high:
        raise ValueError(f"{name} must be from {low} to {high}, not {value}")
    return int(value)


def as_fraction(name: str, value: object) -> float:
    number = float(as_array(name, value, np.float64, ()))
    if not 0 <= number <= 1:
        raise ValueError(f"{name} must be from 0 to 1, not {number}")
    return number


def as_threads(threads: object) -> int:
    return USUAL_THREADS if threads is None else as_integer("threads", threads, 0, _MAX_THREADS)


def as_choice(name: str, value: object, choices: Sequence[str]) -> int:
    if not isinstance(value, str) or value.lower() not in choices:
        raise ValueError(f"{name} must be {' or '.join(map(repr, choices))}, not {value!r}")
    return choices.index(value.lower())


def as_string(name: str, value: object) -> str:
    if not isinstance(value, str):
        raise wrong_type(name, "a string", value)
    if "\0" in value or not (value.isascii() or value.encode(errors="ignore").decode() == value):
        raise ValueError(f"{name} holds a null character or a lone surrogate")
    return value


def as_path(name: str, value: object) -> bytes:
    if not isinstance(value, (str, os.PathLike)):
        raise wrong_type(name, "a path", value)
    path = os.fsencode(value)
    if b"\0" in path:
        raise ValueError(f"{name} holds a null character")
    return path


def _number_text(name: str, value: object) -> str:
    if isinstance(value, (float, np.floating)):
        return repr(float(value))
    if isinstance(value, bool) or not isinstance(value, (int, np.integer)):
        raise wrong_type(name, "a string, a number, or a tuple, list or array of numbers", value)
    return str(int(value))


def as_text(name: str, value: object) -> str:
    """The value as it would be typed after the command's option. No digit is lost."""
    if isinstance(value, str):
        return as_string(name, value)
    if isinstance(value, np.ndarray):
        value = value.tolist()
    if isinstance(value, (tuple, list)):
        if value and isinstance(value[0], (tuple, list, np.ndarray)):
            raise ValueError(f"{name} must not have more than one dimension")
        return ",".join([_number_text(name, item) for item in value])
    return _number_text(name, value)


def as_options(keywords: Mapping[str, object]) -> dict[str, str | None]:
    options: dict[str, str | None] = {}
    for name, value in keywords.items():
        if value is None:
            continue
        if name not in _SWITCHES:
            options[name] = as_text(name, value)
        elif value is not False and as_bool(name, value):
            options[name] = None
    return options


def _fits(sides: tuple[int, ...], shape: Shape) -> bool:
    if shape[:1] == (...,):
        shape = shape[1:]
        sides = sides[-len(shape) :]
    return len(sides) == len(shape) and all(
        wanted is None or side in (wanted if isinstance(wanted, tuple) else (wanted,))
        for side, wanted in zip(sides, shape, strict=True)
    )


def _describe(shape: Shape) -> str:
    def side(wanted: object) -> str:
        if isinstance(wanted, tuple):
            return " or ".join(map(str, wanted))
        return "N" if wanted is None else "..." if wanted is ... else str(wanted)

    return f"({', '.join(map(side, shape))})"


def as_numbers(name: str, value: object, shape: Shape) -> NDArray[Any]:
    """An array of that shape, of whichever integers or floats it holds."""
    try:
        array = np.asarray(value)
    except (TypeError, ValueError) as error:
        raise type(error)(f"{name} is no array: {error}") from None
    if array.dtype.kind not in "fiu":
        raise TypeError(f"{name} must hold numbers, not {array.dtype.name}")
    if not _fits(array.shape, shape):
        raise ValueError(f"{name} must have the shape {_describe(shape)}, not {array.shape}")
    return array


def as_array(name: str, value: object, floats: DTypeLike, shape: Shape) -> NDArray[Any]:
    """Finite floats in C order."""
    with np.errstate(over="ignore"):
        array = np.require(as_numbers(name, value, shape), floats, ["C", "A"])
    if not np.isfinite(array).all():
        raise ValueError(f"{name} must be finite")
    return array


def as_rgba(name: str, value: object, shape: Shape, *, light: bool = False) -> NDArray[Any]:
    """Bytes with alpha, from bytes or from floats of 0 to 1. As `light`, floats stay floats."""
    array = as_numbers(name, value, (*shape, (3, 4)))
    white = 1 if array.dtype.kind == "f" else 255
    if light and white == 1:
        array = as_array(name, array, np.float32, array.shape)
    else:
        if array.dtype != np.uint8 and not ((array >= 0) & (array <= white)).all():
            raise ValueError(f"{name} must hold integers from 0 to 255, or floats from 0 to 1")
        array = np.require(np.rint(array * 255.0) if white == 1 else array, np.uint8, ["C"])
        white = 255
    if array.shape[-1] == 4:
        return array
    opaque = np.full((*array.shape[:-1], 4), white, array.dtype)
    opaque[..., :3] = array
    return opaque


def as_image(name: str, value: object, *, light: bool = False) -> NDArray[Any]:
    image = as_rgba(name, value, (None, None), light=light)
    if not all(1 <= side <= _MAX_IMAGE_SIDE for side in image.shape):
        raise ValueError(f"{name} must have sides of 1 to {_MAX_IMAGE_SIDE}, not {image.shape}")
    return image
