"""Pictures of 3D models without a GPU or a display, with the same pixels on every machine.

picture = rastrum.load("fox.glb").render(size=(640, 480), depth=True)
picture.save("fox.png")
"""

from ._camera import Camera
from ._looks import Environment, Material
from ._native import VERSION, Error, ModelWarning
from ._node import Node
from ._picture import Picture, assert_baseline
from ._scene import Animation, Hits, Scene, load

__version__ = VERSION
__all__ = [
    "Animation",
    "Camera",
    "Environment",
    "Error",
    "Hits",
    "Material",
    "ModelWarning",
    "Node",
    "Picture",
    "Scene",
    "assert_baseline",
    "load",
]
