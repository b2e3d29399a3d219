"""Cameras and picking, against the pinhole model worked out here."""

import pickle
from pathlib import Path

import numpy as np
import pytest
from conftest import CUBE, HALVES, LIGHTHOUSE, SLIDE, SQUARE, box_of, moved

import rastrum

K = np.array([[120, 0, 40.25], [0, 100, 27.5], [0, 0, 1]])


def random_pose(random):
    rotation, _ = np.linalg.qr(random.normal(size=(3, 3)))
    pose = moved(*random.normal(size=3) * 5)
    pose[:3, :3] = rotation * np.linalg.det(rotation)
    return pose


def all_pixels(width, height):
    return np.stack(np.meshgrid(np.arange(width), np.arange(height)), axis=-1)


@pytest.mark.parametrize("seed", range(4))
def test_a_rectangle_covers_the_pixels_that_opencv_projects_it_to(seed):
    pose = random_pose(np.random.default_rng(seed))
    # In OpenCV a pixel's centre is whole, so these reach a fiftieth past columns 10 and 59, and
    # nearly to rows 4 and 45.
    corners = np.array([[9.98, 4.02, 1], [9.98, 44.98, 1], [59.02, 44.98, 1], [59.02, 4.02, 1]])
    scene = rastrum.Scene()
    scene.add_mesh(3 * corners @ np.linalg.inv(K).T, HALVES, matrix=pose)

    in_opengl = rastrum.Camera(pose * [1, -1, -1, 1], (120, 100, 40.75, 28), "opengl")
    for camera in rastrum.Camera(pose, K), in_opengl, pickle.loads(pickle.dumps(in_opengl)):
        picture = scene.render(size=(80, 50), camera=camera, depth=True, normals=True)
        assert box_of(picture.depth) == (10, 5, 60, 45)
        assert np.allclose(picture.depth[5:45, 10:60], 3, rtol=1e-5)
        assert np.allclose(picture.normals[5:45, 10:60], (0, 0, 1), atol=1e-3)
        assert np.array_equal(picture.camera.pose, pose)
        assert np.array_equal(picture.camera.intrinsics, K)
    assert np.array_equal(in_opengl.to("opencv").pose, pose)
    assert np.array_equal(in_opengl.to("opencv").intrinsics, K)


VIEWS = [
    {},
    dict(view="top", ortho=True, zoom=0.8),
    dict(up="+x", intrinsics=[[90, 0, 30], [0, 70, 25], [0, 0, 1]]),
    dict(camera_position=(9, 8, 7), camera_focal_point=(0, 1, 0), fov=50),
]


@pytest.mark.parametrize("view", VIEWS, ids=str)
def test_a_pictures_camera_explains_its_depth_and_takes_it_again(view):
    scene = rastrum.load(CUBE)
    picture = scene.render(size=(64, 48), depth=True, ids=True, **view)
    camera, seen = picture.camera, picture.ids > 0
    assert seen.sum() > 50

    plane = np.dstack([all_pixels(64, 48), np.ones((48, 64))]) @ np.linalg.inv(camera.intrinsics).T
    local = plane[..., :2] * (1 if camera.ortho else picture.depth[..., None])
    points = np.dstack([local, picture.depth]) @ camera.pose[:3, :3].T + camera.pose[:3, 3]
    assert np.allclose(np.abs(points[seen]).max(axis=1), 1, atol=5e-3)  # On the cube.

    origins, directions = camera.rays(all_pixels(64, 48))
    assert np.allclose((origins + picture.depth[..., None] * directions)[seen], points[seen])
    hits = scene.pick(origins, directions)
    agree = hits.node + 1 == picture.ids
    assert agree.mean() > 0.995
    assert np.allclose(hits.distance[seen & agree], picture.depth[seen & agree], atol=5e-3)

    again = scene.render(size=(64, 48), camera=camera.to("opengl"), ids=True)
    assert (again.ids == picture.ids).mean() > 0.999


def test_a_hit_names_its_triangle_and_a_miss_nothing(square):
    square.add_copy("square", matrix=moved(5, 0, -1))
    hits = square.pick([[0.5, -0.5, 4], [4.5, 0.75, 4], [2.5, 0, 4]], (0, 0, -2))
    assert hits.node.tolist() == hits.triangle.tolist() == [0, 1, -1]
    assert hits.distance.tolist() == [2, 2.5, np.inf]
    assert np.allclose(hits.position, [[0.5, -0.5, 0], [4.5, 0.75, -1], [0, 0, 0]])
    assert hits.normal.tolist() == [[0, 0, 1], [0, 0, 1], [0, 0, 0]]
    assert np.allclose(hits.barycentric[0] @ SQUARE[HALVES[0]], (0.5, -0.5, 0))
    assert np.allclose(hits.barycentric[1] @ SQUARE[HALVES[1]], (-0.5, 0.75, 0))
    assert square.node(square.pick((5, 0, 1), (0, 0, -1)).node).index == 1
    assert square.pick(np.empty((0, 3)), (0, 0, 1)).position.shape == (0, 3)
    assert rastrum.Scene().pick((0, 0, 0), (0, 0, 0)).node == -1


def test_more_rays_than_a_batch_all_arrive(square):
    x = np.linspace(-0.9, 0.9, 40_000)
    hits = square.pick(np.stack([x, x / 2, x + 2], axis=1), (0, 0, -1))
    assert np.allclose(hits.distance, x + 2)


def test_questions_take_their_own_pose_and_not_the_last_pictures():
    scene = rastrum.load(SLIDE)
    scene.render(size=8, time=2)
    assert scene.pick((4, 0, 1), (0, 0, -1)).node == -1
    assert scene.pick((4, 0, 1), (0, 0, -1), time=2).node == scene.node("square").index
    assert scene.node("square").translation.tolist() == [0, 0, 0]
    assert scene.bounds(animation="Slide", time=1).tolist() == [[1, -1, 0], [3, 1, 0]]
    assert scene.node("square").world[0, 3] == 0
    assert scene.bounds().tolist() == [[-1, -1, 0], [1, 1, 0]]


def test_a_model_far_from_zero_keeps_its_files_coordinates():
    far = np.array([4e6, 5e6, 300]) + 0.125
    lines = [f"v {x} {y} {z}" for x, y, z in SQUARE + far]
    Path("far.obj").write_text("\n".join([*lines, "f 1 2 3 4", ""]))
    scene = rastrum.load("far.obj")
    assert any(scene.origin)
    assert np.array_equal(scene.bounds(), far + np.array([[-1, -1, 0], [1, 1, 0]]))
    camera = rastrum.Camera(moved(*far) @ moved(0, 0, 2), (8, 8, 16, 16), "opengl")
    picture = scene.render(size=32, camera=camera, depth=True)
    assert box_of(picture.depth) == (12, 12, 20, 20)
    fitted = scene.render(size=8, view="front").camera
    assert np.allclose(fitted.pose[:2, 3], far[:2], rtol=0, atol=1e-5)
    hit = scene.pick(*camera.rays((17.5, 15.5)))
    assert np.allclose(hit.position - far, (0.5, 0, 0), atol=1e-5)


def test_framing_is_kept_for_no_longer_than_it_is_true():
    scene, fresh = rastrum.load(LIGHTHOUSE), rastrum.load(LIGHTHOUSE)
    scene.render(size=24)
    for each in scene, fresh:
        each.node(0).translation = (3, 0, 0)
    assert np.array_equal(scene.render(size=24, azimuth=9), fresh.render(size=24, azimuth=9))
