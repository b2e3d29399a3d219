from __future__ import annotations

import os
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arguments import Path, as_bool, as_image, as_integer, as_path
from ._camera import Camera


class Picture:
    """What `Scene.render` drew. Rows run from the top down, and no array is shared."""

    color: NDArray[Any]
    """Height x width x 4 bytes, as in a PNG: sRGB with straight alpha. With `linear`, float32."""

    def __init__(
        self, color: NDArray[Any], measures: dict[str, NDArray[Any]], camera: _native._Camera
    ) -> None:
        self.color = color
        self._measures = measures
        self._camera = camera

    def _measure(self, name: str) -> NDArray[Any]:
        if name not in self._measures:
            raise AttributeError(f"the picture has no {name}; render it with {name}=True")
        return self._measures[name]

    @property
    def depth(self) -> NDArray[np.float32]:
        """Height x width: the distance along the view axis, or 0 where empty."""
        return self._measure("depth")

    @property
    def ids(self) -> NDArray[np.uint32]:
        """Height x width: the node's index plus 1, or 0 where empty."""
        return self._measure("ids")

    @property
    def normals(self) -> NDArray[np.float32]:
        """Height x width x 3: unit vectors, or 0. +X is right, +Y up, and +Z toward the camera."""
        return self._measure("normals")

    @property
    def camera(self) -> Camera:
        """The one that took it, however that was chosen, in OpenCV's convention."""
        return Camera._convert(self._camera, "opencv")

    def save(self, path: Path, *, quick: bool = False) -> None:
        """Writes `color` as the command would: .png, .jpg, .webp, .bmp, .tga or, if linear, .hdr.

        `quick` gives a larger PNG of the same pixels, sooner.
        """
        _native.save_image(as_path("path", path), as_bool("quick", quick), self._pixels())

    def _pixels(self) -> NDArray[Any]:
        return as_image("color", self.color, light=True)

    def _repr_png_(self) -> bytes:
        return _native.encode_png(self._pixels())

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array(self.color, dtype) if copy else np.asarray(self.color, dtype)

    def __repr__(self) -> str:
        height, width = self.color.shape[:2]
        return f"<rastrum.Picture {width}x{height}: {', '.join(['color', *self._measures])}>"


def assert_baseline(
    picture: Picture | ArrayLike,
    baseline: Path,
    *,
    tolerance: int = 0,
    max_pixels: int = 0,
    update: bool | None = None,
    actual: Path | None = None,
    difference: Path | None = None,
) -> None:
    """Raises AssertionError unless the picture is that PNG's, as `rastrum compare` judges.

    `update`, or else RASTRUM_UPDATE_BASELINES=1, writes a failing or absent baseline instead.
    `actual` is a PNG that receives the picture, and `difference` one that shows a failure in red.
    """
    __tracebackhide__ = True
    pixels = as_image("picture", picture, light=isinstance(picture, Picture))
    if pixels.dtype != np.uint8:
        raise ValueError("picture must not be linear")
    if update is None:
        update = os.environ.get("RASTRUM_UPDATE_BASELINES", "") not in ("", "0")
    mismatch = _native.check_against_baseline(
        as_path("baseline", baseline),
        None if difference is None else as_path("difference", difference),
        as_integer("tolerance", tolerance, 0, 255),
        as_integer("max_pixels", max_pixels, 0, 2**32 - 1),
        as_bool("update", update),
        pixels,
    )
    if actual is not None:
        path = as_path("actual", actual)
        if os.path.realpath(actual) == os.path.realpath(baseline):
            raise ValueError("actual would replace the baseline")
        _native.save_image(path, False, pixels)
    if mismatch is not None:
        raise AssertionError(f"{mismatch}; to accept it, set RASTRUM_UPDATE_BASELINES=1")
