from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arguments import NONE, as_array, as_bool

if TYPE_CHECKING:
    from ._scene import Scene


def as_matrix(value: ArrayLike) -> bytes:
    """An rst_mat4, which is for row vectors."""
    matrix = as_array("matrix", value, np.float32, (4, 4))
    if np.abs(matrix[3] - (0, 0, 0, 1)).max() > 1e-6:
        raise ValueError("matrix must end in the row 0, 0, 0, 1; is it transposed?")
    return np.vstack([matrix[:3], np.array([0, 0, 0, 1], np.float32)]).T.tobytes()


class _Vector:
    """A node's field of so many floats."""

    def __init__(self, size: int) -> None:
        self._size = size

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, node: Node | None, owner: type) -> NDArray[np.float32]:
        if node is None:
            return self  # type: ignore[return-value]
        return np.frombuffer(node._get(self._name), np.float32)

    def __set__(self, node: Node, value: ArrayLike) -> None:
        vector = as_array(self._name, value, np.float32, (self._size,))
        if self._name == "rotation" and not vector.any():
            raise ValueError("rotation must not be all zeros")
        node._set(self._name, vector.tobytes())


class Node:
    """A place in a scene's tree, which may show a mesh.

    It scales, turns and moves that, then applies `matrix`, and then its parent's transform. The
    arrays that it gives are read-only: assign whole values.
    """

    __slots__ = ("_index", "_scene")

    scale = _Vector(3)
    rotation = _Vector(4)
    """A quaternion: x, y, z, w."""
    translation = _Vector(3)

    def __init__(self, scene: Scene, index: int) -> None:
        self._scene = scene
        self._index = index

    def _get(self, field: str) -> bytes:
        with self._scene._lock:
            return _native.get_node(self._scene._handle, self._index, field)

    def _set(self, field: str, value: bytes) -> None:
        with self._scene._lock:
            _native.set_node(self._scene._handle, self._index, field, value)

    @property
    def index(self) -> int:
        return self._index

    @property
    def id(self) -> int:
        """Its value in a picture's `ids`."""
        return self._index + 1

    @property
    def name(self) -> str:
        return self._scene._tree[self._index][0]

    @property
    def parent(self) -> Node | None:
        parent = self._scene._tree[self._index][1]
        return None if parent == NONE else Node(self._scene, parent)

    @property
    def hidden(self) -> bool:
        """It hides its descendants too."""
        return any(self._get("hidden"))

    @hidden.setter
    def hidden(self, value: bool) -> None:
        self._set("hidden", bytes([as_bool("hidden", value)]))

    @property
    def matrix(self) -> NDArray[Any]:
        """4x4, for column vectors. Animations leave it alone."""
        return np.frombuffer(self._get("matrix"), np.float32).reshape(4, 4).T

    @matrix.setter
    def matrix(self, value: ArrayLike) -> None:
        self._set("matrix", as_matrix(value))

    @property
    def world(self) -> NDArray[np.float64]:
        """4x4, from its mesh to the world, at rest."""
        world = np.frombuffer(self._get("world"), np.float32).reshape(4, 4).T.astype(np.float64)
        world[:3, 3] += self._scene.origin
        world.flags.writeable = False
        return world

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Node) and (self._scene, self._index) == (
            other._scene,
            other._index,
        )

    def __hash__(self) -> int:
        return hash((self._scene, self._index))

    def __repr__(self) -> str:
        return f"<rastrum.Node {self._index} {self.name!r}>"
