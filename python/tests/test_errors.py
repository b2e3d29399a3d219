"""A wrong argument raises an exception that names it, and changes nothing."""

import inspect
import pickle
import warnings
from pathlib import Path

import numpy as np
import pytest
from conftest import CUBE, HALVES, SQUARE, moved, plan

import rastrum
from rastrum import Camera, Material

K = (50, 50, 16, 16)


def mesh(scene, **arguments):
    return scene.add_mesh(**{"vertices": SQUARE, "faces": HALVES, **arguments})


def assign(scene, **fields):
    for name, value in fields.items():
        setattr(scene.node(0), name, value)


def camera(_, **arguments):
    return Camera(**{"pose": np.eye(4), "intrinsics": K, **arguments})


def material(scene, **arguments):
    return mesh(scene, material=Material(**arguments), uvs=SQUARE[:, :2])


def pick(scene, **arguments):
    return scene.pick(**{"origins": np.ones((2, 3)), "directions": (0, 0, -1), **arguments})


def load(_, **arguments):
    return rastrum.load(**{"model": CUBE, **arguments})


def baseline(_, **arguments):
    given = {"picture": np.zeros((2, 2, 3)), "baseline": "a.png", "update": True, **arguments}
    return rastrum.assert_baseline(**given)


def render(scene, **arguments):
    return scene.render(**{"size": 8, **arguments})


# The first keyword is at fault.
MISTAKES = [
    (ValueError, render, dict(size=(0, 4))),
    (ValueError, render, dict(size=(4, 4, 4))),
    (ValueError, render, dict(size=(64.5, 48))),
    (ValueError, render, dict(size=10**30)),
    (TypeError, render, dict(size=True)),
    (TypeError, render, dict(azimuth={})),
    (ValueError, render, dict(azimuth=float("nan"))),
    (ValueError, render, dict(background=(0.5, 0.5, 0.5))),
    (ValueError, render, dict(background=(0, 0, 256))),
    (ValueError, render, dict(color="red\0")),
    (ValueError, render, dict(tone_curve="filmic")),
    (ValueError, render, dict(view="front,top")),
    (ValueError, render, dict(variant="all")),
    (ValueError, render, dict(animation=0)),
    (ValueError, render, dict(camera="Wide")),
    (TypeError, render, dict(camera=np.eye(4))),
    (ValueError, render, dict(size=[[8, 8]])),
    (TypeError, render, dict(shadows="no")),
    (TypeError, render, dict(depth="depth.pfm")),
    (ValueError, render, dict(threads=-1)),
    (ValueError, render, dict(camera_position=(1, 2, 3))),
    (ValueError, render, dict(environment_rotation=1)),
    (TypeError, render, dict(environment=3)),
    (ValueError, render, dict(fov=40, camera=Camera(np.eye(4), K))),
    (ValueError, render, dict(intrinsics=K, camera=Camera(np.eye(4), K))),
    (ValueError, mesh, dict(vertices=SQUARE.T)),
    (ValueError, mesh, dict(vertices=SQUARE * 1e300)),
    (ValueError, mesh, dict(vertices=[[0, 0, 0], [1, 1]])),
    (ValueError, mesh, dict(vertices=np.empty((0, 3)))),
    (TypeError, mesh, dict(vertices="cube")),
    (IndexError, mesh, dict(faces=HALVES + 1)),
    (IndexError, mesh, dict(faces=HALVES - 1)),
    (IndexError, mesh, dict(faces=HALVES + 2**32)),
    (TypeError, mesh, dict(faces=HALVES / 1)),
    (ValueError, mesh, dict(faces=[[0, 1, 2, 3]])),
    (ValueError, mesh, dict(normals=SQUARE[:3])),
    (ValueError, mesh, dict(colors=np.full((4, 3), 255.0))),
    (ValueError, mesh, dict(uvs=SQUARE)),
    (ValueError, mesh, dict(uvs=None, material=Material(texture=np.zeros((2, 2, 3))))),
    (TypeError, mesh, dict(material="red")),
    (IndexError, mesh, dict(parent=1)),
    (KeyError, mesh, dict(parent="nobody")),
    (ValueError, mesh, dict(parent=rastrum.Scene().add_node())),
    (ValueError, mesh, dict(matrix=moved(1, 2, 3).T)),
    (ValueError, material, dict(color="rde")),
    (ValueError, material, dict(roughness=2)),
    (ValueError, material, dict(alpha="clip")),
    (ValueError, material, dict(texture=np.zeros((4, 4)))),
    (ValueError, material, dict(texture=np.zeros((0, 4, 3)))),
    (ValueError, assign, dict(translation=(1, 2))),
    (ValueError, assign, dict(rotation=(0, 0, 0, 0))),
    (ValueError, assign, dict(scale=(1, np.inf, 1))),
    (ValueError, camera, dict(pose=np.eye(3))),
    (ValueError, camera, dict(pose=moved(1, 2, 3).T)),
    (ValueError, camera, dict(pose=np.diag([1, 1, -1, 1]))),
    (ValueError, camera, dict(pose=np.diag([1, 2, 2, 1]))),
    (ValueError, camera, dict(pose=np.diag([0, 0, 0, 1]))),
    (ValueError, camera, dict(intrinsics=(-1, 1, 0, 0))),
    (ValueError, camera, dict(intrinsics=[[9, 1, 4], [0, 9, 4], [0, 0, 1]])),
    (ValueError, camera, dict(convention="blender")),
    (ValueError, pick, dict(origins=(0, 0))),
    (ValueError, pick, dict(directions=np.ones((3, 3)))),
    (TypeError, load, dict(model=3)),
    (NotADirectoryError, load, dict(root="absent")),
    (ValueError, baseline, dict(tolerance=256)),
    (ValueError, baseline, dict(picture=np.zeros(4))),
]


@pytest.mark.parametrize(("kind", "call", "arguments"), MISTAKES)
def test_a_mistake_is_named(square, kind, call, arguments):
    before = plan(square)
    with pytest.raises(kind, match=rf"(?<!-)\b{next(iter(arguments))}\b"):
        call(square, **arguments)
    assert len(square.nodes) == 1
    assert np.array_equal(plan(square), before)


ODD_VALUES = [
    *(None, True, 0, -1, 2, 2**63, 10**400, 1e-320, 1e30, 1e308, np.nan, 1j, "", "\udc80", b"a"),
    *((), (0, 0, 0), (1e38, 1e38, 1e38), (1e-30,) * 4, (1e300,) * 4, [[]], [None], object()),
    *(
        np.array(3),
        np.zeros((4, 3)),
        np.eye(4),
        np.diag([3e38, 3e38, 1e-44, 1]),
        np.ones((3, 3, 4)),
    ),
]
ARGUMENTS = {
    render: list(inspect.signature(rastrum.Scene.render).parameters)[1:],
    mesh: list(inspect.signature(rastrum.Scene.add_mesh).parameters)[1:],
    pick: list(inspect.signature(rastrum.Scene.pick).parameters)[1:],
    material: list(inspect.signature(Material).parameters),
    camera: list(inspect.signature(Camera).parameters),
    load: list(inspect.signature(rastrum.load).parameters),
    baseline: list(inspect.signature(rastrum.assert_baseline).parameters),
    assign: ["translation", "rotation", "scale", "matrix", "hidden"],
}


@pytest.mark.parametrize("call", ARGUMENTS)
def test_any_value_anywhere_draws_or_raises(call):
    warnings.simplefilter("ignore", rastrum.ModelWarning)
    refused = 0
    for name in ARGUMENTS[call]:
        for value in ODD_VALUES:
            scene = rastrum.Scene()
            mesh(scene)
            try:
                made = call(scene, **{name: value})
                render(scene, camera=made if call is camera else None, depth=True)
            except (TypeError, ValueError, LookupError, OSError, rastrum.Error):
                refused += 1
    assert refused > len(ARGUMENTS[call]) * len(ODD_VALUES) / 2


def test_a_scene_recovers_from_a_transform_that_overflows(square):
    before = plan(square)
    node = square.node(0)
    node.scale, node.matrix = (3e38,) * 3, np.diag([3e38, 3e38, 3e38, 1])
    with pytest.raises((ValueError, rastrum.Error)):
        plan(square)
    node.scale, node.matrix = (1, 1, 1), np.eye(4)
    assert np.array_equal(plan(square), before)


def test_files_and_absent_arrays_explain_themselves(square, monkeypatch):
    with pytest.raises(FileNotFoundError, match=r"absent\.glb"):
        rastrum.load("absent.glb")
    Path("cut.gltf").write_bytes(CUBE.read_bytes()[:100])
    with pytest.raises(rastrum.Error, match=r"^cut\.gltf: ") as caught:
        rastrum.load("cut.gltf")
    assert pickle.loads(pickle.dumps(caught.value)).args == caught.value.args
    with pytest.raises(rastrum.Error, match=r"^cut\.gltf: "):
        render(square, environment="cut.gltf")
    with pytest.raises(AttributeError, match="normals=True"):
        _ = render(square).normals
    with pytest.raises(TypeError, match="each process"):
        pickle.dumps(square)
    monkeypatch.setenv("RASTRUM_THREADS", "many")
    with pytest.raises(ValueError, match="RASTRUM_THREADS"):
        render(square)
