"""The tests need pytest, Pillow and Dask, and the commands rastrum and rastrum-import on PATH."""

import subprocess
from pathlib import Path

import numpy as np
import pytest

import rastrum

PROJECT = Path(__file__).resolve().parents[2]
CUBE = PROJECT / "tests/cli/models/cube.gltf"
SLIDE = PROJECT / "tests/cli/models/slide.gltf"
LIGHTHOUSE = PROJECT / "samples/models/lighthouse.obj"
CRATE = PROJECT / "tests/reported/dae/both-sides.dae"

# From -1 to 1 in the plane z = 0, facing +Z.
SQUARE = np.array([[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]], float)
HALVES = np.array([[0, 1, 2], [0, 2, 3]])


def pytest_configure(config):
    config.addinivalue_line("filterwarnings", "error::rastrum.ModelWarning")


@pytest.fixture(autouse=True)
def _in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("RASTRUM_UPDATE_BASELINES", raising=False)


@pytest.fixture
def square():
    scene = rastrum.Scene()
    scene.add_mesh(SQUARE, HALVES, name="square")
    return scene


def command(*arguments):
    subprocess.run(["rastrum", *map(str, arguments)], check=True)


def moved(x, y, z):
    matrix = np.eye(4)
    matrix[:3, 3] = x, y, z
    return matrix


def plan(scene, **options):
    """From z = 10, without perspective: 32 pixels from -4 to 4, so that a unit is 4 of them."""
    camera = rastrum.Camera(moved(0, 0, 10), (4, 4, 16, 16), "opengl", ortho=True)
    return scene.render(size=32, camera=camera, samples=1, depth=True, ids=True, **options)


def box_of(mask):
    """Left, top, right and bottom; the last two just outside."""
    rows, columns = np.nonzero(mask)
    return columns.min(), rows.min(), columns.max() + 1, rows.max() + 1
