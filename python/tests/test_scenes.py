"""Scenes from arrays."""

import numpy as np
import pytest
from conftest import HALVES, SQUARE, box_of, moved, plan

import rastrum

UNLIT = rastrum.Material(unlit=True)


@pytest.mark.parametrize(
    ("vertices", "faces"),
    [
        (SQUARE.tolist(), HALVES.tolist()),
        (SQUARE.astype(np.int8), HALVES.astype(np.uint8)),
        (SQUARE.astype(">f4"), HALVES.astype(">u8")),
        (np.asfortranarray(SQUARE, np.float32), np.asfortranarray(HALVES, np.uint32)),
        (np.repeat(SQUARE, 2, axis=1)[::-1, ::2], 3 - HALVES),
    ],
)
def test_arrays_of_any_type_and_order_make_one_square(vertices, faces):
    scene = rastrum.Scene()
    node = scene.add_mesh(vertices, faces)
    picture = plan(scene)
    assert (picture.ids[12:20, 12:20] == node.id).all() and picture.ids.sum() == 64
    assert np.allclose(picture.depth[12:20, 12:20], 10)


def test_arrays_are_copied_and_pictures_are_independent():
    scene, vertices = rastrum.Scene(), SQUARE.astype(np.float32)
    node = scene.add_mesh(vertices, HALVES)
    vertices *= 2
    first = plan(scene)
    node.translation = (1, 0, 0)
    second = plan(scene)
    del scene, node
    assert box_of(first.ids) == (12, 12, 20, 20)
    assert box_of(second.ids) == (16, 12, 24, 20)


def test_a_node_scales_turns_moves_and_then_follows_its_matrix_and_parent():
    scene = rastrum.Scene()
    group = scene.add_node(name="group", matrix=moved(0, 1, 0))
    node = scene.add_mesh(SQUARE, HALVES, parent="group", name="wall é")
    node.scale = (2, 0.5, 1)
    node.rotation = (0, 0, 1, 1)  # A quarter turn about Z.
    node.translation = (1, 0, 0)
    node.matrix = np.diag([2, 1, 1, 1])
    assert box_of(plan(scene).ids) == (20, 4, 28, 20)
    assert np.allclose(node.world @ (1, 1, 0, 1), (1, 3, 0, 1), atol=1e-6)
    assert np.array_equal(group.matrix, moved(0, 1, 0))
    assert (node.parent, group.parent, scene.nodes) == (group, None, [group, node])
    assert scene.node("wall é") == node
    with pytest.raises(ValueError, match="read-only"):
        node.translation[0] = 5

    copy = scene.add_copy(node, matrix=moved(-2, 0, 0))
    group.hidden = True
    assert group.hidden and not node.hidden
    assert box_of(plan(scene).ids == copy.id) == box_of(plan(scene).ids) == (4, 12, 12, 20)


@pytest.mark.parametrize("color", [(200, 100, 50), (200 / 255, 100 / 255, 50 / 255, 1)])
def test_vertex_colours_are_srgb(color):
    scene = rastrum.Scene()
    scene.add_mesh(SQUARE, HALVES, colors=[color] * 4, material=UNLIT)
    assert plan(scene).color[16, 16].tolist() == [200, 100, 50, 255]


def test_a_texture_starts_at_its_top_left_and_may_mask():
    quarters = np.array([[[255, 0, 0, 255], [0, 90, 0, 255]], [[0, 0, 255, 255], [9, 9, 9, 0]]])
    texture = quarters.repeat(4, axis=0).repeat(4, axis=1)
    scene = rastrum.Scene()
    material = rastrum.Material(texture=texture, alpha="mask", unlit=True)
    scene.add_mesh(SQUARE, HALVES, uvs=[[0, 1], [1, 1], [1, 0], [0, 0]], material=material)
    quarters[1, 1] = 0
    assert np.array_equal(plan(scene).color[[13, 18]][:, [13, 18]], quarters)


def test_translucency_is_straight_and_one_sided_faces_are_counter_clockwise():
    scene = rastrum.Scene()
    material = rastrum.Material((255, 0, 0, 128), unlit=True, two_sided=False)
    scene.add_mesh(SQUARE, HALVES, material=material)
    scene.add_mesh(SQUARE, HALVES[:, ::-1], material=material, matrix=moved(2, 0, 0))
    color = plan(scene).color
    assert box_of(color[..., 3]) == (12, 12, 20, 20)
    assert color[16, 16].tolist() == [255, 0, 0, 128]


def test_given_normals_are_those_of_the_picture():
    scene = rastrum.Scene()
    scene.add_mesh(SQUARE, HALVES, normals=[[0, 3, 4]] * 4)
    assert np.allclose(plan(scene, normals=True).normals[16, 16], (0, 0.6, 0.8), atol=1e-3)


def test_pairs_are_lines_and_no_faces_are_points():
    scene = rastrum.Scene()
    line = scene.add_mesh([[-3, 2.125, 0], [3, 2.125, 0]], [[0, 1]])
    points = scene.add_mesh(SQUARE)
    ids = plan(scene).ids
    assert box_of(ids == line.id) == (4, 7, 28, 8)
    assert (ids == points.id).sum() == 4 * 4


def test_many_scenes_in_turn_keep_their_pictures():
    scenes = [rastrum.Scene() for _ in range(20)]
    for step, scene in enumerate(scenes):
        scene.add_mesh(SQUARE, HALVES, matrix=moved(step / 4 - 3, 0, 0))
    for _ in range(2):
        assert [box_of(plan(scene).ids)[0] for scene in scenes] == list(range(20))
