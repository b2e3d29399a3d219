from __future__ import annotations

import os
import weakref
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, NoReturn

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arguments import (
    NONE,
    USUAL_THREADS,
    Color,
    Numbers,
    Path,
    as_array,
    as_bool,
    as_numbers,
    as_options,
    as_path,
    as_rgba,
    as_string,
    as_threads,
    wrong_type,
)
from ._camera import Camera, as_lens
from ._locks import new_lock
from ._looks import Environment, Material, as_environment
from ._node import Node, as_matrix
from ._picture import Picture

# As file_hit in shots.c.
_HIT = np.dtype(
    [
        ("position", np.float64, 3),
        *((name, np.int32) for name in ("node", "part", "instance", "triangle")),
        ("distance", np.float32),
        ("normal", np.float32, 3),
        ("barycentric", np.float32, 3),
    ],
    align=True,
)


class Animation(NamedTuple):
    name: str
    seconds: float


@dataclass(frozen=True, eq=False)
class Hits:
    """What each ray met. A miss has indices of -1, an infinite distance, and zeros otherwise."""

    node: NDArray[np.int32]
    part: NDArray[np.int32]
    """Which of the scene's meshes."""
    instance: NDArray[np.int32]
    triangle: NDArray[np.int32]
    """Within the part: for `add_mesh`, a row of its faces."""
    distance: NDArray[np.float32]
    """In lengths of the ray's direction."""
    position: NDArray[np.float64]
    normal: NDArray[np.float32]
    """The triangle's own, facing the ray."""
    barycentric: NDArray[np.float32]
    """The weights of its three corners."""


def _as_indices(faces: ArrayLike, vertex_count: int) -> NDArray[np.uint32]:
    indices = as_numbers("faces", faces, (None, (2, 3)))
    if indices.size == 0:
        raise ValueError("faces is empty; leave it out to draw points")
    if indices.dtype.kind == "f":
        raise TypeError(f"faces must hold integers, not {indices.dtype.name}")
    for index in int(indices.min()), int(indices.max()):
        if not 0 <= index < vertex_count:
            raise IndexError(f"faces holds {index}, but there are {vertex_count} vertices")
    return np.ascontiguousarray(indices, np.uint32)


class Scene:
    """A tree of nodes that show meshes: empty at first, or from `load`.

    Threads may share one, and then take turns.
    """

    def __init__(self) -> None:
        self._adopt(_native.open_scene(None, None, None, USUAL_THREADS))

    def _adopt(self, handle: _native._Scene) -> None:
        tree, clips, cameras, variants, origin = _native.describe_scene(handle)
        self._handle = handle
        self._lock = new_lock()
        self._tree = list(tree)
        self._materials: weakref.WeakKeyDictionary[Material, int] = weakref.WeakKeyDictionary()
        self.animations = tuple(Animation(*clip) for clip in clips)
        self.cameras = cameras
        self.variants = variants
        self.origin = origin

    # ---- Pictures -------------------------------------------------------------------------------

    def render(
        self,
        *,
        depth: bool = False,
        ids: bool = False,
        normals: bool = False,
        linear: bool = False,
        threads: int | None = None,
        size: int | tuple[int, int] | None = None,
        background: Color | None = None,
        color: Color | None = None,
        quality: Literal["draft", "normal", "best"] | None = None,
        samples: Literal[1, 4] | None = None,
        edges: bool = False,
        wireframe: bool = False,
        environment: Environment | Path | None = None,
        environment_rotation: float | None = None,
        file_lights: Literal["full", "limited", "off"] | None = None,
        shadows: bool = False,
        exposure: float | None = None,
        tone_curve: Literal["neutral", "aces", "none"] | None = None,
        view: str | None = None,
        azimuth: float | None = None,
        elevation: float | None = None,
        up: str | None = None,
        fov: float | None = None,
        intrinsics: ArrayLike | None = None,
        ortho: bool = False,
        zoom: float | None = None,
        camera: Camera | int | str | None = None,
        camera_position: Numbers | None = None,
        camera_focal_point: Numbers | None = None,
        animation: int | str | None = None,
        time: float | None = None,
        variant: int | str | None = None,
    ) -> Picture:
        """Draws a picture, which depends on no earlier call but those that change the scene.

        `depth`, `ids` and `normals` add those arrays to it, and `linear` makes its colour floats
        of linear light. From `size`, which is (width, height), the keywords are the options of
        `rastrum render`, and None is that command's default.
        """
        keywords = dict(locals())
        for name in "self", "depth", "ids", "normals", "linear", "threads":
            del keywords[name]
        # The options only note that these two are given, to tell what conflicts with them.
        if environment is not None:
            keywords["environment"] = "given"
        if isinstance(camera, Camera):
            keywords["camera"] = "given"
            if intrinsics is not None:
                raise ValueError("intrinsics conflicts with a Camera, which has its own")
        elif camera is not None and not isinstance(camera, (str, int, np.integer)):
            raise wrong_type("camera", "a Camera, or the index or name of the model's", camera)
        if intrinsics is not None:
            keywords["intrinsics"] = as_lens(intrinsics)
        arguments = (
            as_options(keywords),
            camera._values if isinstance(camera, Camera) else None,
            None if environment is None else as_environment(environment)._handle,
            as_threads(threads),
            as_bool("linear", linear),
            as_bool("depth", depth),
            as_bool("ids", ids),
            as_bool("normals", normals),
        )
        with self._lock:
            shape, (colors, depths, labels, vectors), seen = _native.render(
                self._handle, *arguments
            )
        measures: dict[str, NDArray[Any]] = {}
        if depths is not None:
            measures["depth"] = np.ndarray(shape, np.float32, depths)
        if labels is not None:
            measures["ids"] = np.ndarray(shape, np.uint32, labels)
        if vectors is not None:
            measures["normals"] = np.ndarray((*shape, 3), np.float32, vectors)
        channel = np.float32 if linear else np.uint8
        return Picture(np.ndarray((*shape, 4), channel, colors), measures, seen)

    def _repr_png_(self) -> bytes | None:
        return None if self.bounds() is None else self.render()._repr_png_()

    # ---- Questions ------------------------------------------------------------------------------

    @property
    def nodes(self) -> list[Node]:
        return [Node(self, index) for index in range(len(self._tree))]

    def node(self, node: int | str) -> Node:
        """The node of that index, or the first of that name."""
        return Node(self, self._find("node", node))

    def _find(self, name: str, node: object) -> int:
        if isinstance(node, Node):
            if node._scene is not self:
                raise ValueError(f"{name} belongs to another scene")
            return node.index
        if isinstance(node, str):
            for index, (known, _) in enumerate(self._tree):
                if known == node:
                    return index
            raise KeyError(f"{name} {node!r} does not exist")
        if isinstance(node, bool) or not isinstance(node, (int, np.integer)):
            raise wrong_type(name, "a Node, an index or a name", node)
        if not 0 <= node < len(self._tree):
            raise IndexError(f"{name} {node} does not exist; the scene has {len(self._tree)} nodes")
        return int(node)

    def bounds(
        self, *, animation: int | str | None = None, time: float | None = None
    ) -> NDArray[np.float64] | None:
        """2 x 3: the least and greatest corner of what is shown. None if nothing is."""
        options = as_options({"animation": animation, "time": time})
        with self._lock:
            corners = _native.measure(self._handle, options)
        return None if corners is None else np.array(corners)

    def pick(
        self,
        origins: ArrayLike,
        directions: ArrayLike,
        *,
        animation: int | str | None = None,
        time: float | None = None,
        threads: int | None = None,
    ) -> Hits:
        """The nearest triangle along each ray. The two arrays are ... x 3, and broadcast."""
        starts = as_array("origins", origins, np.float64, (..., 3))
        steps = as_array("directions", directions, np.float64, (..., 3))
        try:
            shape = np.broadcast_shapes(starts.shape, steps.shape)[:-1]
        except ValueError:
            raise ValueError(
                f"origins {starts.shape} and directions {steps.shape} do not broadcast"
            ) from None
        rays = np.empty((*shape, 2, 3))
        rays[..., 0, :], rays[..., 1, :] = starts, steps
        options = as_options({"animation": animation, "time": time})
        with self._lock:
            found = _native.pick(self._handle, options, as_threads(threads), rays)
        hits = np.frombuffer(found, _HIT).reshape(shape)
        return Hits(**{name: hits[name][()] for name in _HIT.names or ()})

    # ---- Building -------------------------------------------------------------------------------

    def add_node(
        self,
        *,
        name: str = "",
        parent: Node | int | str | None = None,
        matrix: ArrayLike | None = None,
    ) -> Node:
        """Adds a node that shows nothing, to move others together."""
        return self._add(self._place(name, parent, matrix))

    def add_mesh(
        self,
        vertices: ArrayLike,
        faces: ArrayLike | None = None,
        *,
        normals: ArrayLike | None = None,
        colors: ArrayLike | None = None,
        uvs: ArrayLike | None = None,
        material: Material | None = None,
        name: str = "",
        parent: Node | int | str | None = None,
        matrix: ArrayLike | None = None,
    ) -> Node:
        """Adds a node that shows a copy of the arrays.

        `vertices` is N x 3. `faces` is M x 3 for counter-clockwise triangles, M x 2 for lines, or
        None for points. `normals`, `colors` (sRGB) and `uvs` have a row for each vertex.
        """
        place = self._place(name, parent, matrix)
        positions = as_array("vertices", vertices, np.float32, (None, 3))
        count = len(positions)
        if count == 0:
            raise ValueError("vertices is empty")
        indices = None if faces is None else _as_indices(faces, count)
        attributes = (
            None if normals is None else as_array("normals", normals, np.float32, (count, 3)),
            None if colors is None else as_rgba("colors", colors, (count,)),
            None if uvs is None else as_array("uvs", uvs, np.float32, (count, 2)),
        )
        if material is not None and not isinstance(material, Material):
            raise wrong_type("material", "a Material", material)
        if material is not None and material.texture is not None and uvs is None:
            raise ValueError("uvs are needed for the material's texture")
        with self._lock:
            if material is not None and material not in self._materials:
                self._materials[material] = material._add_to(self._handle)
            part = _native.add_part(
                self._handle,
                1 if indices is None else indices.shape[1],
                NONE if material is None else self._materials[material],
                positions,
                *attributes,
                indices,
            )
        return self._add(place, part=part)

    def add_copy(
        self,
        node: Node | int | str,
        *,
        name: str = "",
        parent: Node | int | str | None = None,
        matrix: ArrayLike | None = None,
    ) -> Node:
        """Adds a node that shares the mesh of another, but not its transform, skin or children."""
        return self._add(self._place(name, parent, matrix), original=self._find("node", node))

    def _place(
        self, name: str, parent: object, matrix: ArrayLike | None
    ) -> tuple[str, int, bytes | None]:
        return (
            as_string("name", name),
            NONE if parent is None else self._find("parent", parent),
            None if matrix is None else as_matrix(matrix),
        )

    def _add(
        self, place: tuple[str, int, bytes | None], part: int = NONE, original: int = NONE
    ) -> Node:
        name, parent, matrix = place
        with self._lock:
            node = Node(self, _native.add_node(self._handle, name, parent, part, original))
            self._tree.append((name, parent))
            if matrix is not None:
                node._set("matrix", matrix)
        return node

    def __reduce__(self) -> NoReturn:
        raise TypeError(
            "a Scene cannot be pickled or copied; pass the model's path or arrays, and make the "
            "scene in each process"
        )

    def __repr__(self) -> str:
        return f"<rastrum.Scene of {len(self._tree)} nodes>"


def load(model: Path | bytes, *, root: Path | None = None, threads: int | None = None) -> Scene:
    """Reads a model from a path, or from a file's contents.

    It takes glTF, GLB, OBJ, STL, PLY and 3MF, and from a path whatever the program rastrum-import
    reads. The files that the model names must lie under `root`, which is by default its folder.
    """
    path, contents = None, None
    if isinstance(model, (bytes, bytearray, memoryview)):
        contents = bytes(model)
    else:
        path = as_path("model", model)
        os.stat(model)
    folder = None if root is None else as_path("root", root)
    if folder is not None and not os.path.isdir(folder):
        raise NotADirectoryError(f"root {os.fsdecode(folder)!r} is no folder")
    scene = Scene.__new__(Scene)
    scene._adopt(_native.open_scene(path, contents, folder, as_threads(threads)))
    return scene
