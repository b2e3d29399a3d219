"""Materials and environments."""

from __future__ import annotations

import functools
import os
from dataclasses import KW_ONLY, dataclass, field
from typing import Literal

from numpy.typing import ArrayLike

from . import _native
from ._arguments import (
    NONE,
    Color,
    Path,
    as_bool,
    as_choice,
    as_fraction,
    as_image,
    as_path,
    as_text,
    wrong_type,
)

_ALPHA_MODES = ("opaque", "mask", "blend")  # As rst_alpha_mode counts them.


@dataclass(frozen=True, eq=False)
class Material:
    """How a mesh takes the light, as in glTF. A scene copies it once, when it first meets it."""

    color: Color = "white"
    """A name, "RRGGBB", or three or four integers to 255. It multiplies the texture."""
    _: KW_ONLY
    metallic: float = 0.0
    roughness: float = 0.5
    texture: ArrayLike | None = field(default=None, repr=False)
    """Height x width x 3 or 4, in sRGB. The `uvs` (0, 0) are its top left corner."""
    alpha: Literal["opaque", "mask", "blend"] | None = None
    """By default it blends if `color` is translucent, and ignores the texture's alpha."""
    two_sided: bool = True
    unlit: bool = False

    def _add_to(self, scene: _native._Scene) -> int:
        return _native.add_material(
            scene,
            as_text("material's color", self.color),
            as_fraction("material's metallic", self.metallic),
            as_fraction("material's roughness", self.roughness),
            as_bool("material's two_sided", self.two_sided),
            as_bool("material's unlit", self.unlit),
            NONE if self.alpha is None else as_choice("material's alpha", self.alpha, _ALPHA_MODES),
            None if self.texture is None else as_image("material's texture", self.texture),
        )


class Environment:
    """An equirectangular panorama, filtered once for any number of pictures and threads.

    It is a file, or height x width x 3: floats as linear light, or bytes in sRGB.
    """

    def __init__(self, panorama: Path | ArrayLike) -> None:
        self._panorama = panorama
        if isinstance(panorama, (str, os.PathLike)):
            path = as_path("panorama", panorama)
            os.stat(panorama)
            self._handle = _native.make_environment(path, None)
        else:
            self._handle = _native.make_environment(
                None, as_image("panorama", panorama, light=True)
            )

    def __reduce__(self) -> tuple[object, ...]:
        return Environment, (self._panorama,)


@functools.lru_cache(maxsize=8)
def _environment_of_file(path: bytes, version: tuple[int, ...]) -> Environment:
    return Environment(os.fsdecode(path))


def as_environment(environment: Environment | Path) -> Environment:
    if isinstance(environment, Environment):
        return environment
    if not isinstance(environment, (str, os.PathLike)):
        raise wrong_type("environment", "a path or an Environment", environment)
    path = as_path("environment", environment)
    file = os.stat(environment)
    return _environment_of_file(path, (file.st_dev, file.st_ino, file.st_size, file.st_ctime_ns))
