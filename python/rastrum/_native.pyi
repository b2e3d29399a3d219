from typing import Any, TypeAlias, final

from numpy.typing import NDArray

VERSION: str

class Error(Exception): ...
class ModelWarning(UserWarning): ...

@final
class _Scene: ...

@final
class _Environment: ...

_Array: TypeAlias = NDArray[Any]  # In C order.
_Point: TypeAlias = tuple[float, float, float]
# A pose of 16 doubles; fx, fy, cx and cy; an rst_convention; whether it is orthographic.
_Camera: TypeAlias = tuple[bytes, tuple[float, ...], int, bool]
# The command's options as keywords and texts. A switch has None.
_Options: TypeAlias = dict[str, str | None]

def open_scene(
    path: bytes | None, contents: bytes | None, root: bytes | None, threads: int, /
) -> _Scene: ...
def describe_scene(
    scene: _Scene, /
) -> tuple[
    tuple[tuple[str, int], ...],  # The nodes' names and parents.
    tuple[tuple[str, float], ...],  # The clips' names and durations.
    tuple[str, ...],  # Cameras.
    tuple[str, ...],  # Variants.
    _Point,  # The origin.
]: ...
def add_material(
    scene: _Scene,
    color: str,
    metallic: float,
    roughness: float,
    two_sided: bool,
    unlit: bool,
    alpha_mode: int,
    texture: _Array | None,
    /,
) -> int: ...
def add_part(
    scene: _Scene,
    corners: int,
    material: int,
    positions: _Array,
    normals: _Array | None,
    colors: _Array | None,
    uvs: _Array | None,
    indices: _Array | None,
    /,
) -> int: ...
def add_node(scene: _Scene, name: str, parent: int, part: int, original: int, /) -> int: ...
def get_node(scene: _Scene, node: int, field: str, /) -> bytes: ...
def set_node(scene: _Scene, node: int, field: str, value: bytes, /) -> None: ...
def render(
    scene: _Scene,
    options: _Options,
    camera: _Camera | None,
    environment: _Environment | None,
    threads: int,
    linear: bool,
    depth: bool,
    ids: bool,
    normals: bool,
    /,
) -> tuple[
    tuple[int, int],  # Height and width.
    tuple[bytearray, bytearray | None, bytearray | None, bytearray | None],
    _Camera,
]: ...
def measure(scene: _Scene, options: _Options, /) -> tuple[_Point, _Point] | None: ...
def pick(scene: _Scene, options: _Options, threads: int, rays: _Array, /) -> bytearray: ...
def check_camera(camera: _Camera, /) -> None: ...
def convert_camera(camera: _Camera, convention: int, /) -> _Camera: ...
def camera_rays(camera: _Camera, pixels: _Array, /) -> bytearray: ...
def make_environment(path: bytes | None, pixels: _Array | None, /) -> _Environment: ...
def save_image(path: bytes, quick: bool, pixels: _Array, /) -> None: ...
def encode_png(pixels: _Array, /) -> bytes: ...
def check_against_baseline(
    baseline: bytes,
    difference: bytes | None,
    tolerance: int,
    max_pixels: int,
    update: bool,
    pixels: _Array,
    /,
) -> str | None: ...
