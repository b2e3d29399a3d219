"""Views a second from Python, beside pyrender on llvmpipe: colour and depth, from all around.

It needs the rastrum package, pyrender (from conda-forge, with NumPy 1) and Mesa's EGL. Both take
the same cameras, with 4 samples a pixel and new arrays for each view. pyrender has one directional
light; rastrum has its studio, at draft quality. Each figure is the best of several rounds.
"""

import argparse
import os
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

import rastrum

SIZES = (128, 128), (640, 480)
VIEWS = 12
LIGHTHOUSE = Path(__file__).resolve().parents[1] / "samples/models/lighthouse.obj"

Size: TypeAlias = tuple[int, int]
Drawer: TypeAlias = Callable[[rastrum.Camera], tuple[NDArray[Any], NDArray[Any]]]


def open_rastrum(scene: rastrum.Scene, size: Size) -> Drawer:
    def draw(camera: rastrum.Camera) -> tuple[NDArray[Any], NDArray[Any]]:
        picture = scene.render(size=size, camera=camera, quality="draft", depth=True)
        return picture.color, picture.depth

    return draw


def open_pyrender(model: Path, size: Size, first: rastrum.Camera) -> Drawer:
    import pyrender
    import trimesh

    scene = pyrender.Scene(bg_color=(0, 0, 0, 0), ambient_light=(0.3, 0.3, 0.3))
    parts = trimesh.load(model, force="scene")
    for name in parts.graph.nodes_geometry:
        pose, geometry = parts.graph[name]
        scene.add(pyrender.Mesh.from_trimesh(parts.geometry[geometry]), pose=pose)
    fx, fy, cx, cy = first.intrinsics.take([0, 4, 2, 5])
    reach = float(np.linalg.norm(first.pose[:3, 3] - scene.centroid))
    node = scene.add(pyrender.IntrinsicsCamera(fx, fy, cx, cy, reach / 10, reach * 10))
    scene.add(pyrender.DirectionalLight(intensity=3), parent_node=node)
    renderer = pyrender.OffscreenRenderer(*size)

    def draw(camera: rastrum.Camera) -> tuple[NDArray[Any], NDArray[Any]]:
        scene.set_pose(node, camera.pose)
        color, depth = renderer.render(scene, pyrender.RenderFlags.RGBA)
        return color, depth

    return draw


def check_alike(ours: Drawer, theirs: Drawer, camera: rastrum.Camera) -> None:
    own, other = ours(camera)[1], theirs(camera)[1]
    both = (own > 0) & (other > 0)
    overlap = both.sum() / ((own > 0) | (other > 0)).sum()
    if not (overlap > 0.8 and np.median(np.abs(own[both] / other[both] - 1)) < 0.01):
        sys.exit("the two do not show the same view of the model")


def views_a_second(draw: Drawer, cameras: Sequence[rastrum.Camera], seconds: float) -> float:
    rounds: list[float] = []
    while sum(rounds) < seconds or len(rounds) < 2:
        start = time.perf_counter()
        for camera in cameras:
            draw(camera)
        rounds.append(time.perf_counter() - start)
    return len(cameras) / min(rounds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="*", type=Path, default=[LIGHTHOUSE], metavar="MODEL")
    parser.add_argument("--threads", type=int, help="for both (default: every core)")
    parser.add_argument("--seconds", type=float, default=1, help="for each figure")
    options = parser.parse_args()
    os.environ.update(PYOPENGL_PLATFORM="egl", EGL_PLATFORM="surfaceless")
    os.environ.update(LIBGL_ALWAYS_SOFTWARE="1", GALLIUM_DRIVER="llvmpipe")
    if options.threads:
        os.environ["RASTRUM_THREADS"] = str(options.threads)
        # With 0, llvmpipe draws on the caller's thread.
        os.environ["LP_NUM_THREADS"] = str(options.threads if options.threads > 1 else 0)

    print("| Model | Size | pyrender | rastrum | Ratio |\n|---|---|--:|--:|--:|")
    for model in options.models:
        scene = rastrum.load(model)
        for size in SIZES:
            pictures = (scene.render(size=size, azimuth=360 * i / VIEWS) for i in range(VIEWS))
            cameras = [picture.camera.to("opengl") for picture in pictures]
            ours, theirs = open_rastrum(scene, size), open_pyrender(model, size, cameras[0])
            check_alike(ours, theirs, cameras[1])
            slow, fast = (views_a_second(each, cameras, options.seconds) for each in (theirs, ours))
            row = f"{size[0]}x{size[1]} | {slow:,.0f} | {fast:,.0f} | {fast / slow:.1f}"
            print(f"| {model.name} | {row} |", flush=True)
            del theirs  # Before the next opens, since it closes the display.


if __name__ == "__main__":
    main()
