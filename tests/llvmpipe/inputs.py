"""The meshes, textures and uniforms that both renderers are given."""

import random
import re
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from cases import Values

PICTURE_COUNT, PICTURE_SIZE = 4, 512
# A vertex has four floats for each, in the order that runner.c expects.
ATTRIBUTES = ("position|^vertex$", "normal", "tangent", "color", "uv|tex")

Pixels = NDArray[np.uint8]


@dataclass(frozen=True)
class Uniform:
    name: str
    kind: str  # The C type of a component, or a texture_kind of runner.h.
    components: int
    length: int
    is_matrix: bool

    @property
    def is_sampler(self) -> bool:
        return self.kind.startswith("AS_")


@dataclass(frozen=True)
class Drawing:
    pixels: Pixels  # Moments, rows from the top, columns, and the bytes of a pixel.
    seconds: float  # For a frame.


def attribute_index(name: str) -> int:
    return next(i for i, words in enumerate(ATTRIBUTES) if re.search(words, name, re.IGNORECASE))


def picture_index(sampler: str) -> int:
    return {"from": 0, "to": 1}.get(sampler, zlib.crc32(sampler.encode()) % PICTURE_COUNT)


@cache
def pictures() -> Pixels:
    """Opaque waves that repeat without a seam, so that a shift of a texel shows, but no edge."""
    y, x = np.mgrid[0:PICTURE_SIZE, 0:PICTURE_SIZE] * (2 * np.pi / PICTURE_SIZE)
    texels = np.full((PICTURE_COUNT, PICTURE_SIZE, PICTURE_SIZE, 4), 255, np.uint8)
    for i in range(PICTURE_COUNT):
        for c in range(3):
            broad = np.sin((1 + (i + c) % 3) * x + i + 2 * np.sin((1 + c) * y + i))
            fine = np.sin((9 + 2 * i) * x + c) * np.sin((13 - 3 * c) * y)
            texels[i, :, :, c] = 128 + 85 * broad + 40 * fine
    return texels


@cache
def mesh(is_surface: bool) -> tuple[NDArray[np.float32], NDArray[np.uint32]]:
    """A square from -1 to 1; as a surface, with 2,592 triangles and with hills."""
    columns, rows = (48, 27) if is_surface else (1, 1)
    v, u = np.meshgrid(np.linspace(0, 1, rows + 1), np.linspace(0, 1, columns + 1), indexing="ij")
    x, y, zero, one = 2 * u - 1, 2 * v - 1, 0 * u, 0 * u + 1
    height = 0.12 if is_surface else 0
    z = height * np.sin(5 * x) * np.cos(4 * y)
    dx, dy = 5 * height * np.cos(5 * x) * np.cos(4 * y), -4 * height * np.sin(5 * x) * np.sin(4 * y)
    normal = [part / np.sqrt(dx * dx + dy * dy + 1) for part in (-dx, -dy, one)]
    tangent = [part / np.sqrt(dx * dx + 1) for part in (one, zero, dx)]
    parts = [x, y, z, one, *normal, one, *tangent, one, u, v, 1 - u * v, one, u, v, zero, one]
    first = (np.arange(rows)[:, None] * (columns + 1) + np.arange(columns)).reshape(-1, 1)
    indices = first + np.array([0, 1, columns + 1, 1, columns + 2, columns + 1])
    return np.stack(parts, axis=-1).astype(np.float32), indices.astype(np.uint32)


def matrix(name: str, side: int) -> list[float]:
    """By columns. The surface leans back, and fills nine tenths of the picture."""
    cos, sin = np.cos(0.4), np.sin(0.4)
    turn = np.array([[1, 0, 0, 0], [0, cos, sin, 0], [0, -sin, cos, 0], [0, 0, 0, 1]])
    view = turn.copy()
    view[2, 3] = -2.5
    lens = np.array([[2.5, 0, 0, 0], [0, 2.9, 0, 0], [0, 0, -1.1, -1.05], [0, 0, -1, 0]])
    name = name.lower()
    if "normal" in name or "invtranspose" in name:
        chosen = turn
    elif "proj" in name and "view" not in name:
        chosen = lens
    else:
        chosen = lens @ view if "proj" in name or "light" in name else view
    return [float(value) for value in chosen[:side, :side].T.flat]


# Where a value from 0 to 1 would leave nothing to see.
USUAL: Values = {
    "Viewport": [320, 180],
    "resolution": [512, 512],
    "uvScale": [0.9, 0.9],
    "uvOffset": [0.02, 0.01],
    "height": [0.15],
    "currentTime": [11],
    "uDisplacementScale": [0.2],
    "uDisplacementBias": [-0.1],
    "uLightRadius": [8],
    "uShininess": [20],
    "pointLightDistance": [9],
    "lightPosition": [0.3, 1.5, 1],
    "direction": [1.5, 0.5],
}


def values_of(uniform: Uniform, moment: Values) -> Sequence[float]:
    known = moment.get(uniform.name, USUAL.get(uniform.name))
    count = uniform.components * uniform.length
    if known is not None:
        return known
    if uniform.is_matrix:
        return matrix(uniform.name, round(uniform.components**0.5)) * uniform.length
    if uniform.kind != "float":
        return [1 if uniform.kind == "bool" else 5] * count
    numbers = random.Random(uniform.name)
    return [round(0.2 + 0.7 * numbers.random(), 3) for _ in range(count)]
