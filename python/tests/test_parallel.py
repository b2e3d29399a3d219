"""Threads, signals and processes."""

import contextlib
import multiprocessing
import re
import shutil
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from conftest import CRATE, HALVES, LIGHTHOUSE, PROJECT, SLIDE, SQUARE, moved, plan
from PIL import Image

import rastrum

PATIENCE = 120  # Seconds after which something has hung.
inherited = None


def frame(scene, step):
    options = dict(time=step / 8) if step % 3 else dict(up="+x")
    return scene.render(size=(40, 24 + step), azimuth=step, depth=True, threads=step % 3, **options)


def frame_in_worker(step):
    return frame(inherited or rastrum.load(SLIDE), step)


def assert_frames_of_one_thread(pictures):
    assert len(pictures) == 16
    for step, picture in enumerate(pictures):
        expected = frame(rastrum.load(SLIDE), step)
        assert np.array_equal(picture.color, expected.color)
        assert np.array_equal(picture.depth, expected.depth)
        assert np.array_equal(picture.camera.pose, expected.camera.pose)


@pytest.mark.parametrize("shared", [True, False])
def test_threads_draw_the_pixels_of_one(shared):
    scene = rastrum.load(SLIDE)
    with ThreadPoolExecutor(4) as pool:
        work = (lambda step: frame(scene, step)) if shared else frame_in_worker
        assert_frames_of_one_thread(list(pool.map(work, range(16))))


def test_a_scene_may_grow_while_other_threads_draw_it(square):
    def work(step):
        square.add_copy(0, matrix=moved(0, 0, -1 - step))
        return plan(square).ids

    with ThreadPoolExecutor(4) as pool:
        assert all(ids.sum() == 64 for ids in pool.map(work, range(200)))
    assert sorted(node.world[2, 3] for node in square.nodes) == list(range(-200, 1))


@pytest.mark.parametrize("method", ["fork", "spawn"])
@pytest.mark.filterwarnings("ignore:.*multi-threaded:DeprecationWarning")
def test_processes_draw_the_pixels_of_one_even_if_a_thread_is_drawing(method, monkeypatch):
    monkeypatch.setitem(globals(), "inherited", rastrum.load(SLIDE))
    drawing, done = threading.Event(), threading.Event()

    def keep_drawing():
        while not done.wait(0.001):
            drawing.set()
            inherited.render(size=400, time=1)

    thread = threading.Thread(target=keep_drawing)
    thread.start()
    drawing.wait()
    try:
        pool = multiprocessing.get_context(method).Pool(2)
    finally:
        done.set()
        thread.join()
    with pool:
        assert_frames_of_one_thread(pool.map_async(frame_in_worker, range(16)).get(PATIENCE))


@pytest.fixture
def slow_scene():
    """Its large pictures take minutes, unless they are stopped."""
    scene = rastrum.Scene()
    material = rastrum.Material((255, 255, 255, 3))
    scene.add_mesh(SQUARE, np.tile(HALVES, (20_000, 1)), material=material)
    return scene


@contextlib.contextmanager
def interrupting(handler):
    """Another thread sends Ctrl-C, which it can only do while the GIL is released."""
    previous = signal.signal(signal.SIGINT, handler)
    timer = threading.Timer(0.2, signal.raise_signal, [signal.SIGINT])
    timer.start()
    try:
        yield
    finally:
        timer.join()
        signal.signal(signal.SIGINT, previous)


def test_ctrl_c_stops_a_picture_from_within_and_the_scene_lives_on(slow_scene):
    def handler(*_):
        # Only the call in progress makes the scene refuse this.
        with pytest.raises(RuntimeError, match="in use"):
            slow_scene.add_node()
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt), interrupting(handler):
        slow_scene.render(size=1024, view="front")
    slow_scene.node(0).hidden = True
    slow_scene.add_mesh(SQUARE, HALVES)
    assert plan(slow_scene).ids.sum() == 2 * 64


def test_ctrl_c_stops_an_import(monkeypatch, tmp_path):
    importer = tmp_path / "rastrum-import"
    importer.write_text(f"#!{sys.executable}\nimport time\ntime.sleep(20)\nopen('finished', 'w')")
    importer.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("RASTRUM_IMPORT_SECONDS", str(PATIENCE))
    with pytest.raises(KeyboardInterrupt), interrupting(signal.default_int_handler):
        rastrum.load(CRATE)
    assert not Path("finished").exists()


def run_recipe(name):
    """Runs the block of docs/python.md that starts with that name."""
    manual = (PROJECT / "docs/python.md").read_text()
    Path(name).write_text(re.search(f"```python\n(# {name}\n.*?)```", manual, re.S)[1])
    subprocess.run([sys.executable, name], check=True, timeout=PATIENCE)


def test_the_manuals_dask_recipe_gives_the_pixels_of_one_process():
    shutil.copytree(LIGHTHOUSE.parent, "models")
    run_recipe("views.py")
    Path("dataset").rename("alone")
    run_recipe("spread.py")
    names = sorted(path.relative_to("alone") for path in Path("alone").glob("*/*"))
    assert names == sorted(path.relative_to("dataset") for path in Path("dataset").glob("*/*"))
    assert len(names) == 2000
    for name in names:
        alone, spread = Path("alone", name), Path("dataset", name)
        if name.suffix == ".png":
            assert np.array_equal(Image.open(alone), Image.open(spread))
        else:
            with np.load(alone) as expected, np.load(spread) as actual:
                assert all(np.array_equal(expected[key], actual[key]) for key in expected)
    shutil.rmtree("alone")
    shutil.rmtree("dataset")
