from __future__ import annotations

from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arguments import as_array, as_bool, as_choice

Convention: TypeAlias = Literal["opengl", "opencv"]
_CONVENTIONS: tuple[Convention, ...] = ("opengl", "opencv")  # As rst_convention counts them.


def as_lens(intrinsics: ArrayLike) -> tuple[float, ...]:
    """fx, fy, cx and cy."""
    numbers = as_array("intrinsics", intrinsics, np.float64, (..., (3, 4)))
    if numbers.shape == (4,):
        return tuple(numbers.tolist())
    if numbers.shape != (3, 3) or numbers.take([1, 3, 6, 7, 8]).tolist() != [0, 0, 0, 0, 1]:
        raise ValueError(
            "intrinsics must be (fx, fy, cx, cy) or [[fx, 0, cx], [0, fy, cy], [0, 0, 1]]"
        )
    return tuple(numbers.take([0, 4, 2, 5]).tolist())


class Camera:
    """A pose and a lens, for `Scene.render(camera=...)`.

    `pose` is 4x4, and takes column vectors from the camera to the world. `intrinsics` is the 3x3
    matrix K or (fx, fy, cx, cy), in pixels.

    In the convention "opencv" the camera looks along +Z with +Y down, and (0, 0) is the centre of
    the top left pixel. In "opengl" it looks along -Z with +Y up, and (0, 0) is that pixel's corner.
    With `ortho`, fx and fy are pixels for each unit of the scene.
    """

    __slots__ = ("_values",)

    def __init__(
        self,
        pose: ArrayLike,
        intrinsics: ArrayLike,
        convention: Convention = "opencv",
        *,
        ortho: bool = False,
    ) -> None:
        self._values: _native._Camera = (
            as_array("pose", pose, np.float64, (4, 4)).tobytes(),
            as_lens(intrinsics),
            as_choice("convention", convention, _CONVENTIONS),
            as_bool("ortho", ortho),
        )
        _native.check_camera(self._values)

    @classmethod
    def _convert(cls, values: _native._Camera, convention: Convention) -> Camera:
        camera = cls.__new__(cls)
        index = as_choice("convention", convention, _CONVENTIONS)
        camera._values = _native.convert_camera(values, index)
        return camera

    @property
    def pose(self) -> NDArray[np.float64]:
        """4x4, from the camera to the world. Its inverse is the extrinsic matrix."""
        return np.frombuffer(self._values[0], np.float64).reshape(4, 4)

    @property
    def intrinsics(self) -> NDArray[np.float64]:
        """The 3x3 matrix K."""
        fx, fy, cx, cy = self._values[1]
        matrix = np.array([[fx, 0, cx], [0, fy, cy], [0, 0, 1]], np.float64)
        matrix.flags.writeable = False
        return matrix

    @property
    def convention(self) -> Convention:
        return _CONVENTIONS[self._values[2]]

    @property
    def ortho(self) -> bool:
        return self._values[3]

    def to(self, convention: Convention) -> Camera:
        """The same camera in that convention."""
        return self._convert(self._values, convention)

    def rays(self, pixels: ArrayLike) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """Origins and directions, ... x 3, through pixels given as ... x (column, row).

        Whole numbers are the centres of pixels, in either convention. A direction advances 1 along
        the view axis, so `origin + depth * direction` is what a pixel shows.
        """
        places = as_array("pixels", pixels, np.float64, (..., 2))
        rays = np.frombuffer(_native.camera_rays(self._values, places), np.float64)
        origins, directions = rays.reshape(2, *places.shape[:-1], 3)
        return origins, directions

    def __repr__(self) -> str:
        ortho = ", ortho=True" if self.ortho else ""
        return f"Camera({self.pose.tolist()}, {self._values[1]}, {self.convention!r}{ortho})"
